//! Tests of the Talesmith importer, through its public functions.

mod bad_input;
mod collision;
mod drawing;
mod emission;
mod fields;
mod generate;
mod motion;
mod noise;
mod properties;
mod reading;
mod scenes;
mod shapes;
mod support;
mod textures;
mod writing;
