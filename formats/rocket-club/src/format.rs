//! This crate as the loader sees it.

use std::path::Path;

use emberlane_common::{AssetPath, Context, Format, Imported};

use crate::{lower, parse, parse::is_particle_file, references::asset_name};

/// The Rocket Club [`Format`].
#[derive(Clone, Copy, Debug)]
pub struct RocketClub;

impl Format for RocketClub {
    fn name(&self) -> &'static str {
        "rocket-club"
    }

    fn matches_name(&self, _file_name: &str) -> bool {
        false
    }

    fn shares_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".ini")
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        is_particle_file(bytes)
    }

    fn asset_paths(&self, name: &str) -> Vec<AssetPath> {
        let Some(file) = asset_name::particle_file(name) else { return Vec::new() };
        let folders = asset_name::folders(file, asset_name::PARTICLES, &AssetPath::default());
        folders.iter().filter_map(|folder| folder.join(file)).collect()
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        lower(&parse(path, bytes, &context.limits, &mut context.diagnostics)?, context)
    }
}
