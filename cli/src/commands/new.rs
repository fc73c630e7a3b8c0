//! `emberlane new`

use std::path::{Path, PathBuf};

use clap::{Args, builder::PossibleValuesParser};
use emberlane_document::{Document, gallery};

use crate::console::{Failure, plain, print_line};

#[derive(Debug, Args)]
pub struct New {
    /// The file to make, which must not exist yet
    #[arg(value_name = "FILE.ember")]
    file: PathBuf,
    /// The effect of the gallery to start from. Its textures and meshes are written beside the file
    #[arg(long, value_name = "NAME", default_value = "confetti")]
    #[arg(value_parser = PossibleValuesParser::new(gallery().iter().map(|template| template.name)))]
    from: String,
}

impl New {
    pub fn run(&self) -> Result<(), Failure> {
        let name = self.file.display();
        if !self.file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ember")) {
            return Err(Failure::Usage(format!("{name} must end in .ember")));
        }
        if self.file.symlink_metadata().is_ok() {
            return Err(Failure::Error(format!("{name} exists; choose another name")));
        }
        self.create().map_err(|error| Failure::Error(error.to_string()))?;

        let (file, gif) = (shell_word(&self.file), shell_word(&self.file.with_extension("gif")));
        print_line(&format!("Wrote {file}. Its comments say what to change.\n"))?;
        if cfg!(feature = "viewer") {
            print_line(&format!("Edit it in a window:   emberlane edit {file}"))?;
            print_line(&format!("Watch it as you edit:  emberlane play {file}"))?;
        }
        print_line(&format!("Draw it:               emberlane render {file} -o {gif}"))?;
        print_line(&format!("Find mistakes in it:   emberlane check {file}"))
    }

    /// A save replaces no file, not even one that appears meanwhile.
    fn create(&self) -> emberlane_document::Result<()> {
        let mut document = Document::open(&self.file, &Default::default(), None)?;
        let mut chosen = gallery().into_iter().filter(|template| template.name == self.from);
        chosen.try_for_each(|template| document.start_from(&template))?;
        document.save()
    }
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
