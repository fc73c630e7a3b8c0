//! The images and particle files that a file names.

pub(crate) mod asset_name;
mod textures;

pub(crate) use textures::Textures;
