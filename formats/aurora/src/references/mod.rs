//! The files that a model names. One that is missing or damaged is a warning, never an error.

mod chunk;
mod finder;
mod mesh;
mod models;
mod placeholder;
mod pose;
mod textures;

use std::collections::HashMap;

use emberlane_common::{Context, Image};

use self::finder::Finder;

/// Reads each name once, and keeps the row of the effect that it became.
pub(crate) struct AssetCache {
    finder: Finder,
    /// What the supermodels and chunks have taken of the one budget that they share.
    model_bytes: u64,
    /// By name, and by whether the texture repeats.
    texture_of_name: HashMap<(String, bool), Option<usize>>,
    stand_ins: HashMap<(String, Option<[u32; 2]>), Option<usize>>,
    mesh_of_name: HashMap<String, Option<usize>>,
    /// The pixels of each of the effect's textures.
    pub images: Vec<Image>,
}

impl AssetCache {
    pub fn new(context: &Context<'_>) -> Self {
        Self {
            finder: Finder::new(context),
            model_bytes: 0,
            texture_of_name: HashMap::new(),
            stand_ins: HashMap::new(),
            mesh_of_name: HashMap::new(),
            images: Vec::new(),
        }
    }
}
