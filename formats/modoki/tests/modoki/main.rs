//! Tests of the Modoki importer, through its public functions.

mod bad_input;
mod drawing;
mod emission;
mod fields;
mod generate;
mod loading;
mod look;
mod motion;
mod properties;
mod references;
mod slips;
mod support;
