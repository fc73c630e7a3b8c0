//! Version 1 of the model, which had a field for each thing that is now an expression, and its migration.
//!
//! A migrated effect plays as it did, to within rounding: each random term takes the draw that its field had. A value
//! that was out of range is passed on for the compiler to refuse, unless nothing read it.

mod emitter;
mod look;
mod model;
mod motion;
mod terms;

use alloc::{vec, vec::Vec};

use emberlane::effect::{self as new, fingerprint_of};

pub(crate) use model::Effect;
use model::{Action, Link};

impl Effect {
    /// The same effect in the present model. It `replaces` this one, so that old saves find it.
    pub fn upgrade(self) -> new::Effect {
        let mut effect = new::Effect::default();
        effect.replaces = Some(fingerprint_of(&self));
        let takes_turn = self.takes_turn();
        effect.pools =
            self.pools.into_iter().zip(takes_turn).map(|(pool, takes)| pool.upgrade(takes)).collect();
        effect.emitters = self.emitters.into_iter().map(model::Emitter::upgrade).collect();
        effect.links = self.links.iter().map(Link::upgrade).collect();
        carry_over!(self => effect: name, axes, authored, color_space, duration, looping, prewarm, prewarm_step);
        carry_over!(self => effect: max_substep, engine_step, pinned, speed, seed, pauses_unseen, prefers_gpu);
        carry_over!(self => effect: nodes, parameters, signals, clips, opening, closing, properties, textures, meshes);
        effect
    }

    /// For each pool, whether a move can bring it the angle that a particle got at its birth. That angle shared a
    /// column with the sum of `turn_rate`, and so went wherever that column was.
    fn takes_turn(&self) -> Vec<bool> {
        let moves = || {
            self.links.iter().filter_map(|link| match link.action {
                Action::Move { pool, .. } => Some((self.pools.get(link.pool)?, self.pools.get(pool)?, pool)),
                _ => None,
            })
        };
        let mut takes = vec![false; self.pools.len()];
        if moves().any(|(from, ..)| from.turn_at_birth().is_some()) {
            let all_have_column = moves().any(|(from, ..)| from.look.turn_rate.varies_from(0.0));
            moves().for_each(|(_, to, index)| {
                takes[index] = all_have_column || to.look.turn_rate.varies_from(0.0)
            });
        }
        takes
    }
}

impl Link {
    fn upgrade(&self) -> new::Link {
        let action = match self.action {
            Action::Emit { emitter, count, inherit_velocity } => {
                new::Action::emit(emitter, count, inherit_velocity)
            }
            Action::Move { pool, velocity_scale, keeps_age } => {
                new::Action::move_to(pool, velocity_scale, keeps_age)
            }
            Action::Carry { emitter, follow, limit, head_start } => {
                new::Action::carry(emitter, follow, limit, head_start)
            }
            Action::Notify { signal } => new::Action::notify(signal),
            Action::Report => new::Action::Report,
        };
        let mut link = new::Link::new(self.pool, self.trigger, action);
        link.probability = self.probability;
        link
    }
}

/// Moves the fields that have kept their names and types.
macro_rules! carry_over {
    ($old:ident => $new:ident: $($field:ident),*) => { $($new.$field = $old.$field;)* };
}
use carry_over;
