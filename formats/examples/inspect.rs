//! Loads and compiles each file named on the command line, and prints what it holds.

use std::{env, error::Error};

use emberlane::Program;
use emberlane_formats::{LoadOptions, load};

fn main() -> Result<(), Box<dyn Error>> {
    for path in env::args_os().skip(1) {
        let loaded = load(&path, &LoadOptions::default()).map_err(|error| error.to_string())?;
        for warning in &loaded.diagnostics {
            eprintln!("warning[{}] {warning}", warning.code);
        }
        let capacities: Vec<u32> = Program::compile(&loaded.effect)?.capacities().collect();
        println!("{}: pools of {capacities:?}, textures {:?}", loaded.effect.name, loaded.images);
    }
    Ok(())
}
