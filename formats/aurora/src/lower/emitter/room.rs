//! Limits on the pools' capacities.
//!
//! The kernel sizes each pool from its keys. Some emitters have no such bound, and together they must
//! fit in one instance.

use std::ops::Range;

use emberlane_common::{Code, Span};

use super::births::BOLT_POINTS;
use crate::{
    document::{Controller, Document, Emitter, Spawn, Update},
    lower::{Builder, Place, fields::Fields},
};

/// Particles in all of a model's pools.
const MODEL_PARTICLES: u32 = 1 << 21;
/// Particles in one pool.
const POOL_PARTICLES: u32 = 1 << 18;
/// A limit that is only a guess is at least this, so that the host can raise a birthrate.
const LEAST_GUESS: f32 = 64.0;
/// The births that an emitter of immortal particles has room for: seconds of them, or detonations.
const IMMORTAL_SECONDS: f32 = 120.0;
const IMMORTAL_DETONATIONS: f32 = 64.0;
/// The speed that a per-metre emitter has room for, in metres a second.
const TOP_SPEED: f32 = 50.0;

/// The room that one emitter would like in each of its pools.
pub(super) struct Wish {
    pools: Range<usize>,
    most: u32,
    /// The particles that it is sure to have at once.
    needed: f32,
    birthrate: Span,
}

impl Wish {
    pub fn new(emitter: &Emitter, fields: &Fields<'_, '_, '_>, pools: Range<usize>) -> Self {
        let (least_rate, rate) = fields.span_of(Controller::Birthrate).into_inner();
        let (shortest, longest) = fields.span_of(Controller::LifeExp).into_inner();
        let is_immortal = shortest < 0.0;
        let seconds = if is_immortal { longest.max(IMMORTAL_SECONDS) } else { longest };
        let guess = |particles: f32| (particles.max(LEAST_GUESS) as u32).min(POOL_PARTICLES);
        let steady = least_rate.max(0.0) * shortest.max(0.0);
        let (most, needed) = match (*emitter.update, *emitter.spawn) {
            (Update::Single, _) => (1, 0.0),
            (Update::Lightning, _) => (BOLT_POINTS, 0.0),
            (Update::Explosion, _) if is_immortal => (guess(rate * IMMORTAL_DETONATIONS), rate),
            (Update::Explosion, _) => (POOL_PARTICLES, rate),
            (Update::Fountain, Spawn::PerMetre) => (guess(rate * TOP_SPEED * seconds), 0.0),
            (Update::Fountain, Spawn::PerSecond) if is_immortal => (guess(rate * seconds), 0.0),
            (Update::Fountain, Spawn::PerSecond) => (guess(2.0 * rate * (seconds + 1.0)), steady),
        };
        Self { pools, most, needed, birthrate: fields.rest(Controller::Birthrate).span }
    }
}

/// Grants the smallest wishes first, so that the largest share what is left.
pub(super) fn grant(wishes: &[Wish], document: &Document, builder: &mut Builder<'_, '_>) {
    let mut wishes: Vec<_> = wishes.iter().collect();
    wishes.sort_by_key(|wish| wish.most);
    let (mut particles_left, mut pools_left) = (MODEL_PARTICLES, builder.effect.pools.len() as u32);
    for wish in wishes {
        let (limit, pools) = (wish.most.min(particles_left / pools_left), wish.pools.len() as u32);
        particles_left -= limit * pools;
        pools_left -= pools;
        builder.effect.pools[wish.pools.clone()]
            .iter_mut()
            .for_each(|pool| pool.capacity_limit = Some(limit));
        if wish.needed > limit as f32 {
            let message = format_args!(
                "the emitter would have {} particles, and has room for {limit}",
                wish.needed as u64
            );
            builder.warn(Code::OVER_LIMIT, Place::new(document, wish.birthrate), message);
        }
    }
}
