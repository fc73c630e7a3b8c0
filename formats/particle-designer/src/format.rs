//! This crate as the loader sees it.

use std::path::Path;

use emberlane_common::{Context, Format, Imported};

use crate::{lower, parse, parse::is_effect};

/// The Particle Designer [`Format`].
#[derive(Clone, Copy, Debug)]
pub struct ParticleDesigner;

impl Format for ParticleDesigner {
    fn name(&self) -> &'static str {
        "particle-designer"
    }

    fn matches_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".pex")
    }

    fn shares_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".plist")
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        is_effect(bytes)
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        lower(&parse(path, bytes, &context.limits, &mut context.diagnostics)?, context)
    }
}
