//! This crate as the loader sees it.

use std::path::Path;

use emberlane_common::{Context, Diagnostics, Format, Imported, Limits, decode_start};

use crate::{lower, parse, write};

/// How the name of a preset ends.
pub(crate) const PRESET_SUFFIX: &str = ".tparticles";
/// How the names of scenes and prefabs end.
pub(crate) const SCENE_SUFFIXES: [&str; 2] = [".tscene", ".tprefab"];

/// The Talesmith [`Format`].
#[derive(Clone, Copy, Debug)]
pub struct Talesmith;

impl Format for Talesmith {
    fn name(&self) -> &'static str {
        "talesmith"
    }

    fn matches_name(&self, file_name: &str) -> bool {
        file_name.ends_with(PRESET_SUFFIX) || SCENE_SUFFIXES.iter().any(|suffix| file_name.ends_with(suffix))
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        /// A scene's first emitter may come after many other entities.
        const SAMPLE_BYTES: usize = 1 << 20;
        /// Strings that a file has in this order.
        const SIGNATURES: [&[&str]; 10] = [
            &["settings", "emission", "rateOverTime"],
            &["settings", "emission", "rateOverDistance"],
            &["settings", "emission", "bursts"],
            &["settings", "initial", "lifetime"],
            &["settings", "simulationSpace"],
            &["settings", "emitFrom"],
            &["settings", "colorOverLifetime"],
            &["settings", "builtInTexture"],
            &["settings", "customModules"],
            &["entities", "components", "ParticleEmitter"],
        ];
        let text = decode_start(bytes, SAMPLE_BYTES);
        let has = |words: &[&str]| {
            words
                .iter()
                .try_fold(&*text, |rest, word| Some(rest.split_once(&format!("\"{word}\""))?.1))
                .is_some()
        };
        text.trim_start().starts_with('{') && SIGNATURES.into_iter().any(has)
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
