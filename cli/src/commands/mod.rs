//! One module for each command.

mod check;
mod convert;
mod dump;
mod play;
mod profile;
mod render;

use std::io::{self, Write};

use clap::Subcommand;
use serde::Serialize;

use crate::{args::Shared, failure::Failure};
pub use play::Play;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Loads and compiles effects, and prints what is wrong with them
    Check(check::Check),
    /// Prints the live particles as CSV
    Dump(dump::Dump),
    /// Shows what effects cost in time, memory and overdraw, and holds them to budgets
    Profile(profile::Profile),
    /// Draws a still, a contact sheet or an animation
    Render(render::Render),
    /// Plays effects in a window, and reloads them when they change
    Play(Play),
    /// Writes an effect as native text (.ember), baked (.emberc), or back in its own format
    Convert(convert::Convert),
}

impl Command {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        shared.start_threads()?;
        match self {
            Self::Check(check) => check.run(shared),
            Self::Dump(dump) => dump.run(shared),
            Self::Profile(profile) => profile.run(shared),
            Self::Render(render) => render.run(shared),
            Self::Play(play) => play.run(shared),
            Self::Convert(convert) => convert.run(shared),
        }
    }
}

/// Like `println!`, which would panic on a closed pipe.
fn print_line(line: &str) -> Result<(), Failure> {
    writeln!(io::stdout(), "{line}").map_err(Failure::of_stdout)
}

fn print_json(report: &impl Serialize) -> Result<(), Failure> {
    print_line(&serde_json::to_string_pretty(report).map_err(|error| Failure::Error(error.to_string()))?)
}

/// Such as "1 file" or "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
