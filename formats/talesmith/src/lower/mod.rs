//! A [`Document`] to an [`Effect`].
//!
//! Each emitter that plays becomes one row of the pools and of the emitters, and in a scene one of the
//! nodes. Every number is checked against [`emberlane::limits`] here, where its line is still known.

mod cast;
mod check;
mod clock;
mod collision;
mod curve;
mod draw;
mod emission;
mod hierarchy;
mod look;
mod motion;
mod noise;
mod polygon;
mod shape;
mod unused;

use emberlane::{
    Effect,
    effect::{Axes, ColorSpace, Emitter, Node, Obstruction, Pool, Space},
    glam::Vec2,
};
use emberlane_common::{Budget, Code, Context, Field, Imported};

use self::{
    cast::{Cast, Part},
    check::Check,
    clock::{Clock, Timing},
};
use crate::{
    document::{Document, Settings, SimulationSpace},
    references::{Finder, Textures},
};

/// The shortest life that Talesmith gives a particle, in seconds.
const SHORTEST_LIFE: f32 = 0.001;
/// Talesmith takes any number, and some authors write the largest for "no limit".
const MOST_PARTICLES: i32 = 1 << 22;

/// Lowers a document, with the presets and textures that it refers to among `context`'s assets.
///
/// Returns `None` if there is an error in `context`'s diagnostics.
pub fn lower(document: &Document, context: &mut Context<'_>) -> Option<Imported> {
    let mut finder = Finder::new(context);
    let cast = Cast::of(document, &mut finder, context)?;
    let clock = Clock::of(&cast.parts, &mut context.diagnostics)?;
    let gravity = context.choices.gravity.unwrap_or(cast.gravity);

    let mut textures = Textures::default();
    let mut lowered = Vec::new();
    let mut effect = Effect::default();
    let mut budget = Budget::new("lower `maxParticles`");
    for role in &cast.roles {
        // Parts are numbered in the order of their first roles. Lowering each once warns once.
        if role.part == lowered.len() {
            let Part { settings, origin } = &cast.parts[role.part];
            let renderer = Some(&settings.renderer).filter(|renderer| *renderer.enabled);
            let picture = renderer.map(|renderer| textures.picture(renderer, origin, &mut finder, context));
            let timing = clock.timing(role.part);
            let check = &mut Check { report: context.diagnostics.about(&origin.0), tempo: timing.tempo };
            let (mut pool, emitter) = particles(settings, timing, gravity, check);
            draw::lower(settings, picture, &mut pool, check);
            lowered.push((pool, emitter));
            let suffix = role.position.map(|_| format!(".{}", effect.emitters.len())).unwrap_or_default();
            let unused = unused::values(settings).into_iter();
            effect.properties.extend(unused.map(|(path, value)| (format!("{path}{suffix}"), value)));
        }
        let report = &mut context.diagnostics.about(&document.origin.0);
        budget.add_particles(&lowered[role.part].0, 0, role.span, report)?;
        budget.add_values(&lowered[role.part], &context.limits, role.span, report)?;
        add_rows(&mut effect, lowered[role.part].clone(), &role.name, role.position);
    }

    (effect.axes, effect.color_space) = (Axes::SCREEN, ColorSpace::Srgb);
    clock.apply(&cast, &mut effect);
    effect.name = cast.name;
    let images;
    (effect.textures, images) = textures.into_tables();
    (!context.diagnostics.has_error()).then(|| Imported::new(effect, images))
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
    pool.shortest_life = (f64::from(SHORTEST_LIFE) / timing.tempo) as f32;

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
    pool.look = look::lower(settings, check);
    (pool, emitter)
}

fn capacity(max_particles: &Field<i32>, check: &mut Check<'_>) -> u32 {
    if **max_particles > MOST_PARTICLES {
        let message = format_args!("`maxParticles` is above our limit; using {MOST_PARTICLES}");
        check.report.warn(Code::OVER_LIMIT, max_particles.span, message);
    }
    check.at_least(max_particles, 0).min(MOST_PARTICLES).cast_unsigned()
}

/// With a position, the emitter stands at a node of its own.
fn add_rows(
    effect: &mut Effect,
    (mut pool, mut emitter): (Pool, Emitter),
    name: &str,
    position: Option<Vec2>,
) {
    let own_node = position.map(|position| {
        let mut node = Node::new(name, None);
        node.position = position.extend(0.0);
        effect.nodes.push(node);
        effect.nodes.len() - 1
    });
    for surface in &mut pool.surfaces {
        if let Obstruction::Plane { node, .. } = &mut surface.obstruction {
            *node = own_node;
        }
    }
    (pool.name, pool.node) = (name.to_owned(), own_node);
    (emitter.pool, emitter.node) = (effect.pools.len(), own_node);
    effect.pools.push(pool);
    effect.emitters.push(emitter);
}
