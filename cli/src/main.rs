//! The `emberlane` program. `docs/cli.md` is its manual.
#![forbid(unsafe_code)]

mod args;
mod breakdown;
mod commands;
mod diagnostics;
mod drops;
mod encode;
mod failure;
mod film;
#[cfg(feature = "gpu")]
mod gpu;
mod input;
mod output;
#[cfg(feature = "viewer")]
mod play;
mod preview;
mod progress;
mod search;
mod simulation;
mod staging;
mod statistics;
mod stdout;
mod units;
mod wording;

use std::process::ExitCode;

use clap::Parser;

use args::Shared;
use commands::Command;

/// Checks, dumps, profiles, converts, renders and plays particle effects.
#[derive(Debug, Parser)]
#[command(name = "emberlane", version, after_help = args::help::PROGRAM)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: Shared,
}

fn main() -> ExitCode {
    let Cli { command, shared } = Cli::parse();
    command.run(&shared).map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
