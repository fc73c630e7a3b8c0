//! The `emberlane` program. `docs/cli.md` is its manual.
//!
//! Its modules are layers, and each uses only those listed before it. A test holds them to this table.
//!
//! | Layer | Job |
//! |---|---|
//! | `statistics` | Quantiles |
//! | `named` | Parameters and attributes by their whole names |
//! | `console` | Results, diagnostics, progress bars and the exit status |
//! | `args` | The flags that all commands share |
//! | `output` | Encoding pictures, and writing files whole or not at all |
//! | `preview` | The CPU rasteriser |
//! | `gpu` | Drawing and simulating with wgpu |
//! | `simulation` | Playing an effect in fixed steps, in a game's place |
//! | `input` | Finding, loading and compiling effect files |
//! | `auto_framing` | Choosing the time range, camera and background that show an effect |
//! | `viewer` | The window of `emberlane play` and `emberlane edit` |
//! | `commands` | The parser, and one module for each command |
#![forbid(unsafe_code)]

mod args;
mod auto_framing;
mod commands;
mod console;
#[cfg(feature = "gpu")]
mod gpu;
mod input;
mod named;
mod output;
mod preview;
mod simulation;
mod statistics;
#[cfg(feature = "viewer")]
mod viewer;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    commands::Cli::parse().run().map_or_else(console::Failure::report, |()| ExitCode::SUCCESS)
}
