//! This crate as the loader sees it.

use std::path::Path;

use emberlane_common::{Context, Format, Imported};

use crate::{lower, parse, parse::is_particle_file};

/// The Fission [`Format`].
#[derive(Clone, Copy, Debug)]
pub struct Fission;

impl Format for Fission {
    fn name(&self) -> &'static str {
        "fission"
    }

    /// Particle files end in `.txt`, which says nothing.
    fn matches_name(&self, _file_name: &str) -> bool {
        false
    }

    fn shares_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".txt")
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        is_particle_file(bytes)
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        lower(&parse(path, bytes, &context.limits, &mut context.diagnostics)?, context)
    }
}
