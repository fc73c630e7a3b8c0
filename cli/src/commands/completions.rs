//! `emberlane completions`

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::console::Failure;

#[derive(Debug, Args)]
pub struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

impl Completions {
    pub fn run(&self) -> Result<(), Failure> {
        // The generator would panic on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "emberlane", &mut script);
        io::stdout().write_all(&script).map_err(Failure::of_stdout)
    }
}
