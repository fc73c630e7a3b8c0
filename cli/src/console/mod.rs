//! What the user sees in a terminal: results, diagnostics, progress and the exit status.

pub mod diagnostics;
mod failure;
mod progress;
mod stdout;
pub mod units;
mod wording;

pub use failure::Failure;
pub use progress::Progress;
pub use stdout::{print_json, print_line};
pub use wording::{counted, listed, plain};
