//! Tests of the Talesmith importer, through its public functions.

mod bad_input;
mod collision;
mod drawing;
mod emission;
mod fields;
mod generate;
mod motion;
mod noise;
mod placing;
mod prefabs;
mod properties;
mod reading;
mod scenes;
mod shapes;
mod slips;
mod support;
mod textures;
mod writing;
