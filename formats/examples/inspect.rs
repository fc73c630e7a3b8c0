//! Loads each file named on the command line, and prints what it holds and what is wrong with it.

use std::{env, process::ExitCode};

use emberlane_formats::{LoadOptions, load};

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in env::args_os().skip(1) {
        let diagnostics = match load(&path, &LoadOptions::default()) {
            Ok(loaded) => {
                println!("{}: {} pools, {:?}", loaded.effect.name, loaded.effect.pools.len(), loaded.images);
                loaded.diagnostics
            }
            Err(error) => {
                status = ExitCode::FAILURE;
                error.diagnostics
            }
        };
        for diagnostic in diagnostics {
            eprintln!("{}[{}] {diagnostic}", diagnostic.severity, diagnostic.code);
        }
    }
    status
}
