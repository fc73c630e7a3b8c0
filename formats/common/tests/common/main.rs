//! Tests of what the importers share.

mod assets;
mod diagnostics;
mod json;
mod text;
