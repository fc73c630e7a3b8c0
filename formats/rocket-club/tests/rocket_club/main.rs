//! The importer's rules, through its public API.

mod assets;
mod bad_input;
mod emitters;
mod fields;
mod properties;
mod stages;
mod support;
mod syntax;
