//! Room for the pools that the kernel cannot size.
//!
//! It sizes a pool from its keys, and grows it at the host's requests. So a pool gets a limit only if its births
//! have no bound, or if the model's pools do not fit in one instance together.

use std::ops::Range;

use emberlane::{Analysis, CompileError, Problem, limits::MAX_OPERATIONS};
use emberlane_common::{Code, Span};

use super::births::BOLT_POINTS;
use crate::{
    document::{Controller, Document, Emitter, Update},
    lower::{Builder, Place, fields::Fields},
};

/// Particles in all of a model's pools.
const MODEL_PARTICLES: u32 = 1 << 21;
/// The least and the most room for births that have no bound.
const LEAST_GUESS: u32 = 64;
const LARGEST_GUESS: u32 = 1 << 18;
/// The births that an emitter of immortal particles has room for: seconds of them, or detonations.
const IMMORTAL_SECONDS: f32 = 600.0;
const IMMORTAL_DETONATIONS: f32 = 256.0;

/// What one emitter asks of each of its pools.
pub(super) struct Wish {
    pools: Range<usize>,
    births: Births,
    /// The room that it would like, should its births have no bound.
    guess: u32,
    /// The field to change if it cannot have its particles.
    cause: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Births {
    /// A Single or a bolt, which never has more than the guess.
    Kept,
    Mortal,
    Immortal,
}

impl Wish {
    pub fn new(emitter: &Emitter, fields: &Fields<'_, '_, '_>, pools: Range<usize>) -> Self {
        let rate = *fields.span_of(Controller::Birthrate).end();
        let (shortest, longest) = fields.span_of(Controller::LifeExp).into_inner();
        let guess = |particles: f32| (particles as u32).max(LEAST_GUESS);
        let (births, guess) = match *emitter.update {
            Update::Single => (Births::Kept, 1),
            Update::Lightning => (Births::Kept, BOLT_POINTS),
            Update::Explosion if shortest < 0.0 => (Births::Immortal, guess(rate * IMMORTAL_DETONATIONS)),
            Update::Fountain if shortest < 0.0 => {
                (Births::Immortal, guess(rate * longest.max(IMMORTAL_SECONDS)))
            }
            Update::Fountain | Update::Explosion => (Births::Mortal, u32::MAX),
        };
        let cause = if births == Births::Immortal { Controller::LifeExp } else { Controller::Birthrate };
        Self { pools, births, guess, cause: fields.rest(cause).span }
    }

    /// The room to ask for, given what the kernel has found that it needs.
    fn wanted(&self, need: Option<u32>) -> u32 {
        need.unwrap_or(if self.births == Births::Mortal { u32::MAX } else { self.guess.min(LARGEST_GUESS) })
    }
}

/// Grants the smallest wishes first, so that the largest share what is left.
pub(super) fn grant(wishes: &[Wish], document: &Document, builder: &mut Builder<'_, '_>) {
    let analysis = Analysis::of(&builder.effect);
    if let (Err(CompileError { problem: Problem::TooComplex, .. }), Some(last)) = (&analysis, wishes.last()) {
        builder.admit(
            usize::MAX,
            MAX_OPERATIONS,
            "operations on its particles",
            Place::new(document, last.cause),
        );
        return;
    }
    let analysis = analysis.ok();
    let need = |pool: usize| analysis.as_ref()?.pools[pool].need.filter(|&need| need < MODEL_PARTICLES);
    let need_of = |wish: &Wish| match wish.births {
        Births::Kept => Some(wish.guess),
        _ => wish.pools.clone().try_fold(0, |most, pool| Some(most.max(need(pool)?))),
    };
    let mut wishes: Vec<_> = wishes.iter().map(|wish| (wish, need_of(wish))).collect();
    wishes.sort_by_key(|&(wish, need)| wish.wanted(need));
    let (mut particles_left, mut pools_left) = (MODEL_PARTICLES, builder.effect.pools.len() as u32);
    for (wish, need) in wishes {
        let (room, pools) = (wish.wanted(need).min(particles_left / pools_left), wish.pools.len() as u32);
        particles_left -= room * pools;
        pools_left -= pools;
        let is_whole = need == Some(room);
        let limit = (!is_whole || wish.births == Births::Kept).then_some(room);
        builder.effect.pools[wish.pools.clone()].iter_mut().for_each(|pool| pool.capacity_limit = limit);

        let (problem, cure) = match wish.births {
            _ if is_whole => continue,
            Births::Immortal if need.is_none() => (
                "these particles never die, and more keep coming",
                "give `lifeExp` a positive value, or end the births with keys on `birthrate`",
            ),
            _ => (
                "the emitter can have more particles than there is room for",
                "lower `birthrate` or `lifeExp`",
            ),
        };
        let message = format_args!("{problem}; births past {room} are dropped");
        builder.advise(Code::OVER_LIMIT, Place::new(document, wish.cause), message, cure);
    }
}
