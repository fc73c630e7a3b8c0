//! One module for each command.

mod check;
mod completions;
mod convert;
mod dump;
mod new;
mod play;
mod profile;
mod render;

use clap::Subcommand;

use crate::args::{Shared, help};
use crate::failure::Failure;
pub use play::Play;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Writes a commented effect to start from
    #[command(after_help = help::NEW, help_template = help::WITHOUT_OPTIONS)]
    New(new::New),
    /// Loads and compiles effects, and prints what is wrong with them
    #[command(after_help = help::CHECK)]
    Check(check::Check),
    /// Prints the live particles as CSV
    #[command(after_help = help::DUMP)]
    Dump(dump::Dump),
    /// Shows what effects cost in time, memory and overdraw, and holds them to budgets
    #[command(after_help = help::PROFILE)]
    Profile(profile::Profile),
    /// Draws a still, a contact sheet or an animation
    #[command(after_help = help::RENDER)]
    Render(render::Render),
    /// Plays effects in a window, and reloads them when they change
    #[command(after_help = help::PLAY)]
    Play(Play),
    /// Writes an effect as native text (.ember), baked (.emberc), or back in its own format
    #[command(after_help = help::CONVERT)]
    Convert(convert::Convert),
    /// Prints a script with which a shell completes commands and options
    #[command(after_help = help::COMPLETIONS, help_template = help::WITHOUT_OPTIONS)]
    Completions(completions::Completions),
}

impl Command {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        // Each thread reserves memory, which a large load may need.
        if !matches!(self, Self::Check(_) | Self::Convert(_)) {
            shared.start_threads()?;
        }
        match self {
            Self::New(new) => new.run(),
            Self::Check(check) => check.run(shared),
            Self::Dump(dump) => dump.run(shared),
            Self::Profile(profile) => profile.run(shared),
            Self::Render(render) => render.run(shared),
            Self::Play(play) => play.run(shared),
            Self::Convert(convert) => convert.run(shared),
            Self::Completions(completions) => completions.run(),
        }
    }
}
