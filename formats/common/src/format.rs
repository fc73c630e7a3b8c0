//! What an importer offers, and what it is given.

use std::path::Path;

use emberlane::Effect;

use crate::{AssetPath, AssetSource, Assets, Diagnostics, Image, Limits};

/// A file format. Whatever returns `None` has first added an error to the diagnostics.
pub trait Format: Sync {
    /// A short name in lower case.
    fn name(&self) -> &'static str;

    /// Whether a file name, given in lower case, is one of this format's.
    fn matches_name(&self, file_name: &str) -> bool;

    /// Whether a file whose name says nothing starts like this format.
    fn matches_content(&self, bytes: &[u8]) -> bool;

    /// Parses and lowers a file with all that it refers to. `path` only labels diagnostics.
    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported>;

    /// Parses a file and writes it back in its current, complete form.
    fn normalize(
        &self,
        path: &Path,
        bytes: &[u8],
        limits: &Limits,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<u8>>;
}

/// Whether an effect plays on a screen or in a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimensions {
    /// Flat, in pixels.
    Two,
    /// In world units, seen through a camera.
    Three,
}

/// The surroundings of one import.
#[derive(Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The files that the effect may refer to.
    pub assets: Assets<'a>,
    /// Where the effect's own file lies among them, if it does.
    pub location: Option<AssetPath>,
    /// Overrides the file, in formats that serve both.
    pub dimensions: Option<Dimensions>,
    /// What the import may take.
    pub limits: Limits,
    /// What it has found so far.
    pub diagnostics: Diagnostics,
}

impl<'a> Context<'a> {
    /// A context with no location and no override.
    pub fn new(source: &'a dyn AssetSource, limits: Limits) -> Self {
        Self {
            assets: Assets::new(source, limits),
            location: None,
            dimensions: None,
            limits,
            diagnostics: Diagnostics::new(&limits),
        }
    }
}

/// An effect with its pixels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The effect.
    pub effect: Effect,
    /// One image for each of the effect's textures, in the same order.
    pub images: Vec<Image>,
}

impl Imported {
    /// An effect and an image for each of its textures.
    pub fn new(effect: Effect, images: Vec<Image>) -> Self {
        Self { effect, images }
    }
}
