//! Runs the `emberlane` program as a user would.

mod bad_input;
mod check;
mod dump;
mod fixtures;
mod formats;
mod framing;
mod output;
mod profile;
mod render;
mod staging;
mod support;
