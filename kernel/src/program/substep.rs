//! How short an effect's sub-steps have to be for one result at any frame rate.

use crate::animation::Score;
use crate::effect::{Effect, Force, Pool};
use crate::time::{Ticks, to_ticks};

/// Seconds. It is one sub-step at 50 Hz and up, and two of 1/60 s at 30 Hz.
const FINE: f32 = 0.02;
/// An effect that allows very long sub-steps gets this share of them instead.
const FINE_SHARE: f32 = 0.4;

pub(super) fn usual(effect: &Effect, score: &Score) -> Ticks {
    let is_exact = effect.pools.iter().all(|pool| moves_exactly(pool, score))
        && !effect.emitters.iter().any(|emitter| score.keys(emitter.rate_scale));
    let longest = effect.max_substep;
    to_ticks(if is_exact { longest } else { longest.min(FINE.max(longest * FINE_SHARE)) })
}

/// Whether a long sub-step takes its particles just where many short ones would.
fn moves_exactly(pool: &Pool, score: &Score) -> bool {
    let is_steady = |force: &Force| matches!(force, Force::Constant(_) | Force::Random(_));
    let meets_nothing = pool.colliders.is_empty() && pool.surfaces.is_empty() && pool.sink.is_none();
    meets_nothing
        && pool.forces.iter().all(is_steady)
        && !(score.keys(pool.gravity_scale) || score.keys(pool.drag))
        && (pool.drift.is_none() && pool.wind == 0.0)
        && (pool.sways.is_empty() || pool.draw.trail.is_none())
        && pool.look.turn_curve.as_constant().is_some()
}
