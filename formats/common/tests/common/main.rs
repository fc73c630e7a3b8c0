//! Tests of what the importers share.

mod assets;
mod commas;
mod diagnostics;
mod json;
mod text;
