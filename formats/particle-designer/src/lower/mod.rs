//! A [`Document`] to an [`Effect`] of one emitter and one pool.

mod blend;
mod draws;
mod look;
mod motion;
mod texture;

use emberlane::Effect;
use emberlane::effect::{Axes, ColorSpace, Emitter, Facing, Geometry, Node, Pool, Space, Sprite};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_CAPACITY, MAX_MAGNITUDE, MIN_SECONDS};
use emberlane_common::{Code, Context, Imported, Report, draw_at_least};

use crate::document::{Document, Engine, Mode};
use draws::ends;

/// The engines emit and move in whole frames, this many a second.
const FRAME_RATE: f64 = 60.0;
/// The most particles that Starling draws in one batch.
const STARLING_CAPACITY: f64 = 16383.0;
/// Starling raises a shorter lifespan to this many seconds.
const STARLING_LIFESPAN: f64 = 0.01;
/// People write a huge number for a time without end. This many seconds, about 16 years, serve as well.
const FOR_EVER: f64 = MAX_MAGNITUDE as f64 / 2.0;

/// Lowers a document, with its image from beside it among `context`'s assets or else from within it.
///
/// Returns `None` if there is an error in `context`'s diagnostics.
pub fn lower(document: &Document, context: &mut Context<'_>) -> Option<Imported> {
    let (file, is_cocos) = (&document.origin.0, document.engine == Engine::Cocos);
    let mut picture = texture::find(document, context)?;
    let report = &mut context.diagnostics.about(file);

    let (mut effect, mut emitter, mut pool) = (Effect::default(), Emitter::new(0), Pool::default());
    effect.name = file.path().file_stem().unwrap_or_default().to_string_lossy().into();
    (effect.axes, effect.color_space) = (Axes::SCREEN, ColorSpace::Srgb);
    effect.axes.up = if is_cocos { Vec3::Y } else { Vec3::NEG_Y };
    let [x, y] = document.source_position.map(|it| *it as f32);
    if [x, y] != [0.0; 2] {
        effect.properties.push(("source_position".into(), format!("{x} {y}")));
    }

    let mut sprite = Sprite::default();
    pool.name = "particles".into();
    // Starling's circles are round the emitter's present position.
    if document.is_grouped || (!is_cocos && matches!(document.mode, Mode::Radius(_))) {
        (pool.space, sprite.facing) = (Space::Local, Facing::PlaneXy);
    } else {
        // Particles stay in the world, but their sprites turn with the instance.
        effect.nodes.push(Node::new("plane", None));
        sprite.facing = Facing::NodePlane(0);
    }
    if !is_cocos {
        sprite.extent.y = picture.image.height as f32 / picture.image.width as f32;
    }
    pool.draw.geometry = Geometry::Sprite(sprite);

    emission(document, &mut effect, &mut emitter, &mut pool, report);
    effect.engine_step = motion::lower(document, &mut emitter, &mut pool, report);
    let blending = blend::nearest(&document.blend, picture.is_premultiplied, report);
    look::lower(document, blending.reads_alpha, &mut pool, report);
    blending.texels.apply(&mut picture.image);
    (pool.draw.material.blend, pool.draw.material.texture) = (blending.mode, Some(0));
    (effect.emitters, effect.pools, effect.textures) = (vec![emitter], vec![pool], vec![picture.texture]);

    let (diagnostics, place) = (&mut context.diagnostics, |_| (file, document.max_particles.span));
    (!diagnostics.has_error() && diagnostics.compiles(&effect, "lower `maxParticles`", place))
        .then(|| Imported::new(effect, vec![picture.image]))
}

/// Sets the capacity, the rate, the life and the timeline.
fn emission(
    document: &Document,
    effect: &mut Effect,
    emitter: &mut Emitter,
    pool: &mut Pool,
    report: &mut Report<'_>,
) {
    let Document { max_particles, emission_rate, duration, lifespan, .. } = document;
    let (mut capacity, mut lifespan) = (max_particles.trunc().max(0.0), *lifespan);
    let mut births_in_a_life = capacity;
    if document.engine == Engine::Starling {
        if capacity > STARLING_CAPACITY {
            report.repaired(max_particles, format_args!("is cut to Starling's {STARLING_CAPACITY}"));
            capacity = STARLING_CAPACITY;
        }
        births_in_a_life = (capacity - 1.0).max(0.0);
        lifespan.value.value = lifespan.value.max(STARLING_LIFESPAN);
    }
    if !report.fits(max_particles, capacity as usize, MAX_CAPACITY as usize, "particles") {
        return;
    }
    let rate = match (**emission_rate, *lifespan.value) {
        (stated, _) if stated > 0.0 => stated,
        (_, 0.0) => f64::INFINITY,
        (_, seconds) => (births_in_a_life / seconds).max(0.0),
    };
    for seconds in [&mut lifespan.value, &mut lifespan.variance] {
        seconds.value = seconds.clamp(-FOR_EVER, FOR_EVER);
    }
    let life = ends(&lifespan, 1.0, report);
    if births_in_a_life == 0.0 {
        let message = format_args!("no particle is born with a `maxParticles` of {capacity}");
        report.warn(Code::NO_EFFECT, max_particles.span, message);
    } else if life.max <= 0.0 || rate == 0.0 {
        let message = "no particle is seen, since `particleLifespan` is not positive";
        report.warn(Code::NO_EFFECT, lifespan.value.span, message);
    }

    // The engines can at most fill the pool in each frame.
    emitter.rate = report.bounded(max_particles, rate.min(FRAME_RATE * capacity)).into();
    (pool.capacity, pool.life) = (Some(capacity as u32), Some(draw_at_least(life, MIN_SECONDS)));
    if (0.0..FOR_EVER).contains(&**duration) {
        let frames = (FRAME_RATE * **duration + 0.001).floor() + 1.0;
        (effect.duration, effect.looping) = ((frames / FRAME_RATE) as f32, false);
    }
}
