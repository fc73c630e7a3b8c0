//! What an importer offers, and what it is given.

use std::path::Path;

use emberlane::Effect;

use crate::{AssetPath, AssetSource, Assets, Choices, Code, Diagnostics, Image, Limits, SourceFile};

/// A file format. Whatever returns `None` has first added an error to the diagnostics.
pub trait Format: Sync {
    /// A short name in lower case.
    fn name(&self) -> &'static str;

    /// Whether a file name, given in lower case, is one of this format's.
    fn matches_name(&self, file_name: &str) -> bool;

    /// Whether a file name, given in lower case, is one that this format shares with other kinds of
    /// file. Only its content makes such a file an effect. If it is loaded though no format knows its
    /// content, this one is left to say what is wrong with it.
    fn shares_name(&self, _file_name: &str) -> bool {
        false
    }

    /// Whether a file whose name says nothing starts like this format. `bytes` may be only its start.
    fn matches_content(&self, bytes: &[u8]) -> bool;

    /// If `name` is an asset name of this format's engine, such as `particle:fire.ini`, the paths
    /// under the asset root at which that file may be, likeliest first.
    fn asset_paths(&self, _name: &str) -> Vec<AssetPath> {
        Vec::new()
    }

    /// Parses and lowers a file with all that it refers to. `path` only labels diagnostics.
    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported>;

    /// Parses a file and writes it back in its current, complete form. By default a format is only read.
    fn normalize(
        &self,
        path: &Path,
        _bytes: &[u8],
        _limits: &Limits,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<u8>> {
        let message = format!("the {} format can be read, but not written", self.name());
        diagnostics.about(&SourceFile::without_text(path)).error(Code::UNKNOWN_FORMAT, None, message);
        None
    }
}

/// The surroundings of one import.
#[derive(Debug)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The files that the effect may refer to.
    pub assets: Assets<'a>,
    /// Where the effect's own file lies among them, if it does.
    pub location: Option<AssetPath>,
    /// Whether the host named the asset root. If not, it was guessed from the file's place.
    pub root_is_given: bool,
    /// What the host has decided for the file.
    pub choices: Choices,
    /// Bounds on the import's time and memory.
    pub limits: Limits,
    /// The warnings and errors so far.
    pub diagnostics: Diagnostics,
}

impl<'a> Context<'a> {
    /// A context with no location and the default choices.
    pub fn new(source: &'a dyn AssetSource, limits: Limits) -> Self {
        Self {
            assets: Assets::new(source, limits),
            location: None,
            root_is_given: true,
            choices: Choices::default(),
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
