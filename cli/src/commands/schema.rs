//! `emberlane schema`

use std::io::{self, Write};

use crate::console::Failure;

pub fn run() -> Result<(), Failure> {
    writeln!(io::stdout(), "{}", emberlane_native::keys::json_schema()).map_err(Failure::of_stdout)
}
