//! Runs the `emberlane` program as a user would.

mod bad_input;
mod check;
mod dump;
mod output;
mod profile;
mod render;
mod support;
