//! What particles set off.

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Effect, Expr};

/// Acts each time that something happens to a particle of one pool.
///
/// Links that fire on death may form a cycle. Links that fire on birth may not, since that cycle
/// would never let time pass.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Link {
    /// Index of the pool whose particles are watched.
    pub pool: usize,
    /// The moment in a particle's life at which the link acts.
    pub trigger: Trigger,
    /// The chance from 0 to 1, rolled once for each occasion, that the action happens. More than 1 is always.
    pub probability: f32,
    /// Whether the link acts, given the particle at that moment. A carried emitter runs while this is true.
    #[cfg_attr(feature = "serde", serde(rename = "if"))]
    pub condition: Expr<bool>,
    /// What the link does.
    pub action: Action,
}

impl Link {
    /// A link that always acts.
    pub fn new(pool: usize, trigger: Trigger, action: Action) -> Self {
        Self { pool, trigger, probability: 1.0, condition: true.into(), action }
    }

    /// The pool that the link feeds, if any.
    pub(crate) fn destination(&self, effect: &Effect) -> Option<usize> {
        match self.action {
            Action::Emit { emitter, .. } | Action::Carry { emitter, .. } => {
                Some(effect.emitters[emitter].pool)
            }
            Action::Move { pool, .. } => Some(pool),
            Action::Notify { .. } | Action::Report => None,
        }
    }
}

/// A moment in a particle's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Trigger {
    /// A particle is born, or moved into the pool.
    Birth,
    /// A particle dies, of age or in a collision.
    Death,
    /// A particle dies of age.
    TimeOut,
    /// A particle dies in a collision.
    Collision,
}

/// What a [`Link`] does.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Action {
    /// Fires an emitter at the particle's instant and position. It is turned and scaled as the
    /// instance is, not by the particle's heading.
    #[non_exhaustive]
    Emit {
        /// Index of the emitter that is fired.
        emitter: usize,
        /// The number of children that each firing makes, rounded with halves to even.
        count: Expr,
        /// The fraction of the particle's velocity that its children take along.
        inherit_velocity: f32,
    },
    /// Takes a particle that has died into another pool, where it spends the rest of the sub-step. It keeps its position
    /// (with any offset), its birth scale, its id with all that it drew from it, the angle that its spin has given it,
    /// and the attributes that both pools declare. The trigger cannot be birth.
    ///
    /// In a cycle of moves that takes no time, or too many hops, it waits for the next sub-step.
    /// If several such links fire on one death, the first takes it.
    #[non_exhaustive]
    Move {
        /// Index of the pool that the particle enters.
        pool: usize,
        /// Multiplies the X, Y and Z of the particle's velocity.
        velocity_scale: Vec3,
        /// Whether the particle keeps its age. If not, a new life starts.
        keeps_age: bool,
    },
    /// The particle carries an emitter for as long as it lives. That emitter's rate and bursts run on
    /// the particle's age, and not for the instance. The trigger must be birth.
    #[non_exhaustive]
    Carry {
        /// Index of the emitter that is carried.
        emitter: usize,
        /// Whether the children move with the particle until it dies. No other link may feed their pool, which must be in the particle's space.
        follow: bool,
        /// The rate skips the births that would give one particle more live children than this, if
        /// each had the longest life that its pool allows.
        limit: u32,
        /// Seconds for which the emitter has already run, at the birthplace, when the particle is born.
        head_start: f32,
    },
    /// Sends the host a signal as an [`Event`](crate::Event) with the particle's position, except in a
    /// prewarm. It fires no triggered bursts.
    #[non_exhaustive]
    Notify {
        /// Index of the signal that is sent.
        signal: usize,
    },
    /// Sends the host the birth or the death as an [`Event`](crate::Event), except in a prewarm.
    Report,
}

impl Action {
    /// An [`Action::Emit`].
    pub fn emit(emitter: usize, count: u32, inherit_velocity: f32) -> Self {
        Self::Emit { emitter, count: (count as f32).min(crate::base::MAX_MAGNITUDE).into(), inherit_velocity }
    }

    /// An [`Action::Move`].
    pub const fn move_to(pool: usize, velocity_scale: Vec3, keeps_age: bool) -> Self {
        Self::Move { pool, velocity_scale, keeps_age }
    }

    /// An [`Action::Carry`].
    pub const fn carry(emitter: usize, follow: bool, limit: u32, head_start: f32) -> Self {
        Self::Carry { emitter, follow, limit, head_start }
    }

    /// An [`Action::Notify`].
    pub const fn notify(signal: usize) -> Self {
        Self::Notify { signal }
    }
}
