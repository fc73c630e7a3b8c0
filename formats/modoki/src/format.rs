//! This crate as the loader sees it.

use std::path::Path;

use emberlane_common::{Context, Diagnostics, Format, Imported, Limits, decode_start};

use crate::{lower, parse, write};

/// How the name of an effect file ends.
pub(crate) const EFFECT_SUFFIX: &str = ".particle.json";

/// The Modoki [`Format`].
#[derive(Clone, Copy, Debug)]
pub struct Modoki;

impl Format for Modoki {
    fn name(&self) -> &'static str {
        "modoki"
    }

    fn matches_name(&self, file_name: &str) -> bool {
        file_name.ends_with(EFFECT_SUFFIX)
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        const SAMPLE_BYTES: usize = 16 << 10;
        const DISTINCTIVE_KEYS: [&str; 5] =
            ["\"startLifetime\"", "\"rateOverTime\"", "\"fillPool\"", "\"worldSpace\"", "\"sizeOverLife\""];
        /// Talesmith has a `rateOverTime` too, always under this key.
        const FOREIGN_KEY: &str = "\"settings\"";
        let text = decode_start(bytes, SAMPLE_BYTES);
        let head = text.split_once(FOREIGN_KEY).map_or(&*text, |(head, _)| head);
        head.trim_start().starts_with('{') && DISTINCTIVE_KEYS.iter().any(|key| head.contains(key))
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        lower(&parse(path, bytes, &context.limits, &mut context.diagnostics)?, context)
    }

    fn normalize(
        &self,
        path: &Path,
        bytes: &[u8],
        limits: &Limits,
        diagnostics: &mut Diagnostics,
    ) -> Option<Vec<u8>> {
        Some(write(&parse(path, bytes, limits, diagnostics)?).into_bytes())
    }
}
