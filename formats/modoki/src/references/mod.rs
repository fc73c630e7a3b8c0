//! The files that an effect refers to.

mod disc;
mod finder;
mod sidecar;
mod textures;

pub(crate) use finder::{Finder, Kind};
pub(crate) use textures::{Grid, Sheet, Textures};
