//! `emberlane new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use crate::console::{Failure, plain, print_line};

/// The gallery's `native/confetti.ember`. A packaged crate has nothing from outside its folder, hence the copy.
const STARTER: &str = include_str!("starter.ember");

#[derive(Debug, Args)]
pub struct New {
    /// The file to make, which must not exist yet
    #[arg(value_name = "FILE.ember")]
    file: PathBuf,
}

impl New {
    pub fn run(&self) -> Result<(), Failure> {
        let name = self.file.display();
        if !self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ember")) {
            return Err(Failure::Usage(format!("{name} must end in .ember")));
        }
        create(&self.file, STARTER).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => Failure::Error(format!("{name} exists; choose another name")),
            _ => Failure::Error(format!("cannot write {name}: {error}")),
        })?;

        let (file, gif) = (shell_word(&self.file), shell_word(&self.file.with_extension("gif")));
        print_line(&format!("Wrote {file}. Its comments say what to change.\n"))?;
        if cfg!(feature = "viewer") {
            print_line(&format!("Edit it in a window:   emberlane edit {file}"))?;
            print_line(&format!("Watch it as you edit:  emberlane play {file}"))?;
        }
        print_line(&format!("Draw it:               emberlane render {file} -o {gif}"))?;
        print_line(&format!("Find mistakes in it:   emberlane check {file}"))
    }
}

/// Writes a new file whole or not at all. It replaces none, not even one that appears meanwhile.
fn create(path: &Path, text: &str) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| _ = fs::remove_file(path))
}

/// A path as it has to be typed, to be one argument that is not taken for an option.
fn shell_word(path: &Path) -> String {
    let text = plain(&path.to_string_lossy());
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    if text.chars().all(|c| c.is_alphanumeric() || "._-:".contains(c) || std::path::is_separator(c)) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
