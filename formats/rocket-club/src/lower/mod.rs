//! A [`Document`] to an [`Effect`].
//!
//! Each emitter gets a pool for every stage that its particles can reach, and links move particles
//! between those. Every number is checked against [`emberlane::limits`] here, where its line is known.

mod check;
mod emitter;
mod plan;
mod stage;
mod transitions;

use std::sync::Arc;

use emberlane::effect::{ColorSpace, Draw, Texture};
use emberlane::{Effect, limits::MAX_ROWS};
use emberlane_common::{AssetPath, Code, Context, Imported, SourceFile, Span};

use crate::document::{Content, Document, System};
use crate::references::Textures;

/// Lowers a document, with the images and particle files that it names among `context`'s assets.
///
/// Returns `None` if there is an error in `context`'s diagnostics.
pub fn lower(document: &Document, context: &mut Context<'_>) -> Option<Imported> {
    let folder = context.location.as_ref().map(AssetPath::parent).unwrap_or_default();
    let mut lowering = Lowering::default();
    lowering.effect.color_space = ColorSpace::Srgb;
    match &document.content {
        Content::System(system) => {
            let name = system.origin.0.path().file_stem().unwrap_or_default();
            lowering.effect.name = name.to_string_lossy().into();
            let draw = lowering.prepare(system, &folder, context)?;
            lowering.add_emitters(system, "", &draw, context)?;
        }
        Content::Plan(plan) => lowering.add_plan(plan, &folder, context),
    }

    let Lowering { mut effect, textures, places } = lowering;
    let images;
    (effect.textures, images) =
        textures.0.into_iter().map(|(name, image)| (Texture::new(name), image)).unzip();
    let (diagnostics, remedy) = (&mut context.diagnostics, "lower `maxParticles`");
    let place = |row: usize| (&places[row].0, places[row].1);
    (!diagnostics.has_error() && (places.is_empty() || diagnostics.compiles(&effect, remedy, place)))
        .then(|| Imported::new(effect, images))
}

/// An effect under construction.
#[derive(Default)]
struct Lowering {
    effect: Effect,
    textures: Textures,
    /// For each pool, its `maxParticles`.
    places: Vec<(Arc<SourceFile>, Span)>,
}

impl Lowering {
    /// Checks a system whose file lies in `folder`, and gets its image: once, however often it plays.
    fn prepare(&mut self, system: &System, folder: &AssetPath, context: &mut Context<'_>) -> Option<Draw> {
        check::system(system, &mut context.diagnostics.about(&system.origin.0))?;
        Some(stage::draw(&system.texture, self.textures.row(system, folder, context)?))
    }

    /// Adds a system's emitters. The names of their parameters start with `prefix`.
    fn add_emitters(
        &mut self,
        system: &System,
        prefix: &str,
        draw: &Draw,
        context: &mut Context<'_>,
    ) -> Option<()> {
        let report = &mut context.diagnostics.about(&system.origin.0);
        for (index, source) in system.emitters.iter().enumerate() {
            emitter::add(system, index, prefix, draw, &mut self.effect);
            let Effect { pools, links, .. } = &self.effect;
            let span = source.max_particles.span;
            self.places.resize(pools.len(), (system.origin.0.clone(), span));
            if pools.len().max(links.len()) > MAX_ROWS {
                let message =
                    format_args!("the emitters' stages, or their changes, are past the limit of {MAX_ROWS}");
                report.error(Code::OVER_LIMIT, span, message);
                return None;
            }
        }
        Some(())
    }
}
