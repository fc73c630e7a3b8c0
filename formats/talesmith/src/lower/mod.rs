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
mod look;
mod motion;
mod noise;
mod polygon;
mod scene;
mod shape;
mod transform;
mod unused;

use emberlane::{
    Effect,
    effect::{Axes, ColorSpace, Emitter, Obstruction, Pool, Shape, Space},
    glam::Vec2,
};
use emberlane_common::{Budget, Code, Context, Field, Imported, Report};

use self::{
    check::Check,
    clock::{Clock, Timing},
    emitters::{Emitters, Entry, Source},
    scene::Prefabs,
};
use crate::{
    document::{Document, Range, Settings, SimulationSpace},
    references::{Finder, Quota, Textures},
};

/// The kernel cannot do exactly what the file asks.
const APPROXIMATED: Code = Code::new("approximated");
/// The shortest life that Talesmith gives a particle, in seconds.
const SHORTEST_LIFE: f32 = 0.001;
/// Talesmith takes any number, and some authors write the largest for "no limit".
const MOST_PARTICLES: i32 = 1 << 22;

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
            let (mut pool, emitter) = particles(settings, timing, gravity, check);
            draw::lower(settings, picture, &mut pool, check);
            let unused = unused::values(settings, emitter.shape == Shape::Point, check).into_iter();
            lowered.push((pool, emitter));
            let suffix = entry.placement.map(|_| format!(".{}", effect.emitters.len())).unwrap_or_default();
            effect.properties.extend(unused.map(|(path, value)| (format!("{path}{suffix}"), value)));
        }
        let report = &mut context.diagnostics.about(&document.origin.0);
        budget.add_values(&lowered[entry.source], &context.limits, entry.span, report)?;
        add_rows(&mut effect, lowered[entry.source].clone(), entry, report);
    }

    (effect.axes, effect.color_space) = (Axes::SCREEN, ColorSpace::Srgb);
    clock.apply(&emitters, &mut effect);
    effect.name = emitters.name;
    let images;
    (effect.textures, images) = textures.into_tables();
    let place = |row: usize, _: &str| {
        (document.file(), emitters.entries.get(row).map(|entry| entry.span).unwrap_or_default())
    };
    let diagnostics = &mut context.diagnostics;
    (!diagnostics.has_error() && diagnostics.compiles(&effect, "lower `maxParticles`", place))
        .then(|| Imported::new(effect, images))
}

/// All that settings mean, but for drawing.
fn particles(settings: &Settings, timing: Timing, gravity: Vec2, check: &mut Check<'_>) -> (Pool, Emitter) {
    let (mut pool, mut emitter) = (Pool::default(), Emitter::new(0));
    let initial = &settings.initial;
    pool.capacity = Some(capacity(&settings.max_particles, check));
    pool.space = match *settings.simulation_space {
        SimulationSpace::World => Space::World,
        SimulationSpace::Local => Space::Local,
    };
    pool.life = Some(check.range(&initial.lifetime, Check::seconds));
    pool.shortest_life = (f64::from(SHORTEST_LIFE) / timing.time_scale) as f32;

    check_angles(settings, check);
    emission::lower(settings, timing, &mut emitter, check);
    shape::lower(&settings.shape, &mut emitter, check);
    emitter.speed = check.range(&initial.speed, Check::per_second);
    emitter.scales_velocity = false;
    if pool.space == Space::World {
        emitter.inherit_velocity = check.unsigned(&initial.inherit_velocity, Check::number);
    }

    motion::lower(settings, gravity, &mut pool, check);
    pool.forces.extend(noise::lower(&settings.noise, timing, check));
    pool.starts_unforced = true;
    pool.surfaces = collision::lower(&settings.collision, check);
    pool.hits_per_beat =
        pool.surfaces.iter().any(|surface| surface.reports).then_some(collision::HITS_PER_FRAME);
    pool.look = look::lower(settings, check);
    (pool, emitter)
}

fn check_angles(Settings { shape, initial, collision, .. }: &Settings, check: &mut Check<'_>) {
    let Range { min, max, .. } = *initial.rotation;
    let rotation = initial.rotation.with(if min.abs() > max.abs() { min } else { max });
    for angle in [
        shape.arc,
        shape.cone_angle,
        shape.rotation,
        shape.angle,
        shape.spread,
        rotation,
        collision.ground_angle,
    ] {
        check.radians(&angle);
    }
}

fn capacity(max_particles: &Field<i32>, check: &mut Check<'_>) -> u32 {
    if **max_particles > MOST_PARTICLES {
        let message = format_args!("`maxParticles` is above our limit; using {MOST_PARTICLES}");
        check.report.warn(Code::OVER_LIMIT, max_particles.span, message);
    }
    check.at_least(max_particles, 0).min(MOST_PARTICLES).cast_unsigned()
}

/// In a scene, the emitter stands at a node of its own.
fn add_rows(
    effect: &mut Effect,
    (mut pool, mut emitter): (Pool, Emitter),
    entry: &Entry,
    report: &mut Report<'_>,
) {
    let own_node = entry.placement.map(|placement| {
        if placement.scale != Vec2::ONE && !transform::scale(placement.scale, &mut pool, &mut emitter) {
            let (x, y) = placement.scale.into();
            let message =
                format_args!("a part of this emitter takes its `scale` of [{x}, {y}] as the mean of the two");
            report.warn(APPROXIMATED, entry.span, message).help("scale both axes alike");
        }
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
