//! What particles set off.

use super::Effect;

/// Acts each time that something happens to a particle of one pool.
///
/// Links that fire on death may form a cycle. Links that fire on birth may not, since that cycle
/// would never let time pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Index of the pool whose particles are watched.
    pub pool: usize,
    /// What is watched for.
    pub trigger: Trigger,
    /// The chance, rolled once for each occasion, that the action happens. 1 or more is always.
    pub probability: f32,
    /// What happens.
    pub action: Action,
}

impl Link {
    /// A link that always acts.
    pub const fn new(pool: usize, trigger: Trigger, action: Action) -> Self {
        Self { pool, trigger, probability: 1.0, action }
    }

    /// The pool that it feeds, and the children that it makes each time.
    pub(crate) fn children(&self, effect: &Effect) -> (usize, u32) {
        let Action::Emit { emitter, count, .. } = self.action;
        (effect.emitters[emitter].pool, count)
    }
}

/// A moment in a particle's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// It is born.
    Birth,
    /// It dies, of age or in a collision.
    Death,
}

/// What a [`Link`] does.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Action {
    /// Fires an emitter at the particle's instant and position. It is turned and scaled as the
    /// instance is, not by the particle's heading. Its pool must be in the same space as the particle's.
    Emit {
        /// Index of the emitter.
        emitter: usize,
        /// Number of children.
        count: u32,
        /// The share of the particle's velocity that they take along.
        inherit_velocity: f32,
    },
}
