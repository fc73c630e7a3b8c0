//! Results, on stdout.

use std::io::{self, Write};

use emberlane_formats::common::steers;
use serde::Serialize;

use super::Failure;

/// Like `println!`, which would panic on a closed pipe.
pub fn print_line(line: &str) -> Result<(), Failure> {
    writeln!(io::stdout(), "{line}").map_err(Failure::of_stdout)
}

/// Prints a report as JSON, and also escapes the terminal control characters that JSON allows.
pub fn print_json(report: &impl Serialize) -> Result<(), Failure> {
    let json = serde_json::to_string_pretty(report).map_err(|error| Failure::Error(error.to_string()))?;
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character != '\n' && steers(character) {
            true => escaped += &format!("\\u{:04x}", u32::from(character)),
            false => escaped.push(character),
        }
    }
    print_line(&escaped)
}
