//! What only the outermost effect has: a clock, births of its own, and a wish for the GPU.

use emberlane::{
    Effect,
    effect::{Burst, Emitter},
    limits::{MAX_ROWS, MIN_SECONDS},
};
use emberlane_common::Code;

use super::check::{Check, is_set, items};
use crate::document::{self, Document, Emission, ShapeType, Simulation};

/// Most forces that Modoki's GPU simulator takes.
const GPU_FORCES: usize = 8;

/// Sets the effect's timeline, and the births of its first emitter.
pub(super) fn lower(document: &Document, effect: &mut Effect, check: &mut Check<'_>) {
    effect.duration = check.number(&document.duration);
    if effect.duration < MIN_SECONDS {
        let message = format_args!("`duration` is shorter than the limit of {MIN_SECONDS} seconds");
        check.report.error(Code::OUT_OF_RANGE, document.duration.span, message);
    }
    effect.looping = *document.looping;
    effect.prewarm = if *document.prewarm { effect.duration } else { 0.0 };
    effect.prefers_gpu = prefers_gpu(document, effect.axes.flat, check);
    if is_set(&document.emission.fill_pool) {
        check.unread(&document.looping, true, "with `fillPool`, which never ends; use a burst to play once");
    }
    let loop_length = effect.looping.then_some(effect.duration);
    births(&document.emission, loop_length, &mut effect.emitters[0], check);
}

fn births(emission: &Emission, loop_length: Option<f32>, emitter: &mut Emitter, check: &mut Check<'_>) {
    emitter.fill = is_set(&emission.fill_pool);
    if emitter.fill {
        if *emission.rate_over_time != 0.0 {
            check.unread(&emission.rate_over_time, Emission::STARTER_RATE, "with `fillPool`");
        }
        check.unread(&emission.bursts, Vec::new(), "with `fillPool`");
        return;
    }
    emitter.rate = check.at_least(&emission.rate_over_time, 0.0).into();
    if let Some(bursts) = &emission.bursts
        && check.report.fits(bursts, bursts.len(), MAX_ROWS, "bursts")
    {
        emitter.bursts = bursts.iter().filter_map(|item| burst(item, loop_length, check)).collect();
    }
}

fn burst(burst: &document::Burst, loop_length: Option<f32>, check: &mut Check<'_>) -> Option<Burst> {
    let time = check.at_least(&burst.time, 0.0);
    check.at_least(&burst.count, 0.0);
    // Rounded from the `f64`, where a small fraction is not yet lost.
    let count = libm::ceil(*burst.count) as u32;
    (count > 0).then(|| Burst::new(loop_length.map_or(time, |length| time.min(length)), count))
}

/// Passes the wish on only where Modoki would grant it.
fn prefers_gpu(document: &Document, flat: bool, check: &mut Check<'_>) -> bool {
    if *document.simulation != Simulation::Gpu {
        return false;
    }
    let obstacles = [
        (flat, "it is 2D"),
        (!is_set(&document.emission.fill_pool), "it lacks `emission.fillPool`"),
        (document.trail.as_ref().is_some_and(|trail| is_set(&trail.enabled)), "it has a trail"),
        (!items(&document.sub_emitters).is_empty(), "it has sub-emitters"),
        (items(&document.forces).len() > GPU_FORCES, "it has more than 8 forces"),
        (*document.shape.kind == ShapeType::Polyline, "its shape is a polyline"),
    ];
    let reasons: Vec<_> =
        obstacles.iter().filter(|(applies, _)| *applies).map(|(_, reason)| *reason).collect();
    if !reasons.is_empty() {
        let message = format_args!("this effect cannot use the GPU: {}", reasons.join(", and "));
        check.report.warn(Code::NO_EFFECT, document.simulation.span, message);
    }
    reasons.is_empty()
}
