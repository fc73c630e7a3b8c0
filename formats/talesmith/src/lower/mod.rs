//! A [`Document`] to an [`Effect`].
//!
//! Each emitter that plays becomes one row of the pools and of the emitters, and in a scene one of the
//! nodes. Every number is checked against [`emberlane::limits`] here, where its line is still known.

mod check;
mod clock;
mod collision;
mod curve;
mod draw;
mod emission;
mod emitters;
mod launch;
mod look;
mod motion;
mod noise;
mod particles;
mod polygon;
mod scene;
mod shape;
mod transform;
mod unused;

use emberlane::{
    Effect,
    effect::{Axes, ColorSpace, Emitter, Obstruction, Pool, Shape},
    glam::Vec2,
};
use emberlane_common::{Budget, Code, Context, Imported, Report};

use self::{
    check::Check,
    clock::Clock,
    emitters::{Emitters, Entry, Source},
    particles::Particles,
    scene::Prefabs,
};
use crate::{
    document::Document,
    references::{Finder, Quota, Textures},
};

/// The kernel cannot do exactly what the file asks.
const APPROXIMATED: Code = Code::new("approximated");

/// Lowers a document, with the prefabs, presets and textures that it refers to among `context`'s assets.
///
/// Returns `None` if there is an error in `context`'s diagnostics.
pub fn lower(document: &Document, context: &mut Context<'_>) -> Option<Imported> {
    let (mut finder, mut quota) = (Finder::new(context), Quota::new(&context.limits));
    let prefabs = Prefabs::of(document, &mut quota, &mut finder, context)?;
    let graph = scene::expand(document, &prefabs, &mut quota, context)?;
    let emitters = Emitters::of(document, &graph, &mut quota, &mut finder, context)?;
    let clock = Clock::of(&emitters.sources, &mut context.diagnostics)?;
    let gravity = context.choices.gravity.unwrap_or(emitters.gravity);

    let mut textures = Textures::default();
    let mut lowered = Vec::new();
    let mut effect = Effect::default();
    let mut budget = Budget::default();
    for entry in &emitters.entries {
        // Sources are numbered in the order of their first use. Lowering each once warns once.
        if entry.source == lowered.len() {
            let Source { settings, origin } = &emitters.sources[entry.source];
            let renderer = Some(&settings.renderer).filter(|renderer| *renderer.enabled);
            let picture = renderer.map(|renderer| textures.picture(renderer, origin, &mut finder, context));
            let timing = clock.timing(entry.source);
            let check =
                &mut Check { report: context.diagnostics.about(&origin.0), time_scale: timing.time_scale };
            let mut particles = Particles::new(settings, timing, gravity, check);
            draw::lower(settings, picture, &mut particles.pool, check);
            let unused = unused::values(settings, particles.launch.shape == Shape::Point, check).into_iter();
            lowered.push(particles);
            let suffix = entry.placement.map(|_| format!(".{}", effect.emitters.len())).unwrap_or_default();
            effect.properties.extend(unused.map(|(path, value)| (format!("{path}{suffix}"), value)));
        }
        let report = &mut context.diagnostics.about(&document.origin.0);
        let rows = scaled(lowered[entry.source].clone(), entry, report);
        budget.add_values(&rows, &context.limits, entry.span, report)?;
        add_rows(&mut effect, rows, entry);
    }

    (effect.axes, effect.color_space) = (Axes::SCREEN, ColorSpace::Srgb);
    clock.apply(&emitters, &mut effect);
    effect.name = emitters.name;
    let images;
    (effect.textures, images) = textures.into_tables();
    let place =
        |row: usize| (document.file(), emitters.entries.get(row).map(|entry| entry.span).unwrap_or_default());
    let diagnostics = &mut context.diagnostics;
    (!diagnostics.has_error() && diagnostics.compiles(&effect, "lower `maxParticles`", place))
        .then(|| Imported::new(effect, images))
}

/// The pool and the emitter of some `particles`, at the scale of their `entry`.
fn scaled(mut particles: Particles, entry: &Entry, report: &mut Report<'_>) -> (Pool, Emitter) {
    let scale = entry.placement.map_or(Vec2::ONE, |placement| placement.scale);
    if scale != Vec2::ONE && !transform::scale(scale, &mut particles) {
        let (x, y) = scale.into();
        let message =
            format_args!("a part of this emitter takes its `scale` of [{x}, {y}] as the mean of the two");
        report.warn(APPROXIMATED, entry.span, message).help("scale both axes alike");
    }
    particles.into_rows()
}

/// In a scene, the emitter stands at a node of its own.
fn add_rows(effect: &mut Effect, (mut pool, mut emitter): (Pool, Emitter), entry: &Entry) {
    let own_node = entry.placement.map(|placement| {
        effect.nodes.push(transform::node(&entry.name, &placement, pool.space));
        effect.nodes.len() - 1
    });
    for surface in &mut pool.surfaces {
        if let Obstruction::Plane { node, .. } = &mut surface.obstruction {
            *node = own_node;
        }
    }
    (pool.name, pool.node) = (entry.name.clone(), own_node);
    (emitter.pool, emitter.node) = (effect.pools.len(), own_node);
    effect.pools.push(pool);
    effect.emitters.push(emitter);
}
