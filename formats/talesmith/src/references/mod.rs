//! The files that a preset or a scene refers to, and the images that need none.

mod built_in;
mod documents;
mod finder;
mod sidecar;
mod textures;

pub(crate) use documents::{Kind, Quota, read_document, value_count};
pub(crate) use finder::Finder;
pub(crate) use textures::{Picture, Textures};
