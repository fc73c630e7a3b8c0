//! The importer, as a host sees it.

mod animations;
mod bad_input;
mod clouds;
mod collectables;
mod detection;
mod drawing;
mod emission;
mod fields;
mod motion;
mod nesting;
mod properties;
mod support;
mod syntax;
