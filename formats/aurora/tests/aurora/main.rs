//! Tests of the Aurora importer, through its public functions.

mod ascii_blocks;
mod ascii_fields;
mod ascii_keys;
mod binary;
mod corpus;
mod fields;
mod finder;
mod fixture;
mod hostile;
mod leftovers;
mod playing;
mod properties;
mod support;
mod textures;
