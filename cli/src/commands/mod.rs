//! The command line's parser, and one module for each command.

mod check;
mod completions;
mod convert;
mod dump;
mod edit;
mod help;
mod new;
mod play;
mod profile;
mod render;
mod schema;

use clap::{Parser, Subcommand};

use crate::{args::Shared, console::Failure};

/// Checks, dumps, profiles, converts, renders, plays and edits particle effects.
#[derive(Debug, Parser)]
#[command(name = "emberlane", version, after_help = help::PROGRAM)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

#[derive(Debug, Subcommand)]
enum Command {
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
    Play(play::Play),
    /// Makes or changes an effect in a window, by hand and eye
    #[command(after_help = help::EDIT)]
    Edit(edit::Edit),
    /// Writes an effect as native text (.ember), baked (.emberc), or back in its own format
    #[command(after_help = help::CONVERT)]
    Convert(convert::Convert),
    /// Prints a JSON Schema with which a text editor completes and checks .ember files
    #[command(after_help = help::SCHEMA, help_template = help::WITHOUT_OPTIONS)]
    Schema,
    /// Prints a script with which a shell completes commands and options
    #[command(after_help = help::COMPLETIONS, help_template = help::WITHOUT_OPTIONS)]
    Completions(completions::Completions),
}

impl Cli {
    pub fn run(&self) -> Result<(), Failure> {
        let Self { command, shared } = self;
        // Each thread reserves memory, which a large load may need.
        if !matches!(command, Command::Check(_) | Command::Convert(_)) {
            shared.start_threads()?;
        }
        match command {
            Command::New(new) => new.run(),
            Command::Check(check) => check.run(shared),
            Command::Dump(dump) => dump.run(shared),
            Command::Profile(profile) => profile.run(shared),
            Command::Render(render) => render.run(shared),
            Command::Play(play) => play.run(shared),
            Command::Edit(edit) => edit.run(shared),
            Command::Convert(convert) => convert.run(shared),
            Command::Schema => schema::run(),
            Command::Completions(completions) => completions.run(),
        }
    }
}
