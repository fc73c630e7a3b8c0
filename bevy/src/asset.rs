//! Effects as assets, and their loader.

use std::sync::Arc;

use bevy::asset::{AssetLoader, LoadContext, io::Reader};
use bevy::prelude::*;
use emberlane::effect::Handedness;
use emberlane::{CompileOptions, Program};
use emberlane_formats::{Choices, Diagnostic, Image, LoadError, LoadOptions, Severity, load_from};
use serde::{Deserialize, Serialize};

use crate::files::{Fetcher, Files};

/// A compiled effect with its textures. Clones share both.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct EffectAsset {
    /// What its instances play.
    pub program: Program,
    /// The pixels of each of the effect's textures, in the same order.
    pub images: Arc<[Image]>,
}

/// How to load an [`EffectAsset`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EffectSettings {
    /// Bevy's units in one of the file's: 100 takes an effect in metres to a 2D game in pixels. By default it is 1.
    pub scale: Option<f32>,
    /// Whether the effect is for the 2D cameras, where both kinds share its render layer. By default the file says.
    pub flat: Option<bool>,
    /// What some formats leave to the host. A `.meta` file cannot set these.
    #[serde(skip)]
    pub choices: Choices,
}

#[derive(TypePath)]
pub(crate) struct EffectLoader(Fetcher);

impl FromWorld for EffectLoader {
    fn from_world(world: &mut World) -> Self {
        Self(Fetcher::new(world.resource::<AssetServer>().clone()))
    }
}

impl AssetLoader for EffectLoader {
    type Asset = EffectAsset;
    type Settings = EffectSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &EffectSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<EffectAsset> {
        let mut options = LoadOptions::default();
        options.choices = settings.choices.clone();
        let conversion = &mut options.conversion;
        (conversion.up, conversion.handedness) = (Some(emberlane::glam::Vec3::Y), Some(Handedness::Right));
        (conversion.scale, conversion.flat) = (settings.scale, settings.flat);

        let path = context.path().path().to_string_lossy().into_owned();
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let mut files = Files::new(&path, bytes);
        let loaded = loop {
            let attempt = load_from(&files, &path, &options);
            if !self.0.fetch_wanted(&mut files, context).await? {
                break attempt.map_err(|error| errors(&error))?;
            }
        };
        loaded.diagnostics.iter().for_each(|warning| warn!("{}", with_help(warning)));
        let mut options = CompileOptions::default();
        options.key = Some(context.path().to_string());
        let program = Program::compile_with(&loaded.effect, &options)?;
        Ok(EffectAsset { program, images: loaded.images.into() })
    }

    /// These serve untyped loads. A load that asks for an [`EffectAsset`] takes any name, such as `.ini` and `.plist`.
    fn extensions(&self) -> &[&str] {
        &["ember", "emberc", "mdl", "particle.json", "pex", "tparticles", "tprefab", "tscene"]
    }
}

/// One on each line. The first may only say that an included file has the others.
fn errors(error: &LoadError) -> String {
    let errors = error.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    Vec::from_iter(errors.map(with_help)).join("\n")
}

fn with_help(diagnostic: &Diagnostic) -> String {
    diagnostic.help.as_ref().map_or_else(|| diagnostic.to_string(), |help| format!("{diagnostic} ({help})"))
}
