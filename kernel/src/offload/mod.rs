//! Lets a host simulate a pool somewhere else, such as on a GPU.
//!
//! This module is for those who write such a simulator. To use that of `emberlane-wgpu`, you need none of it.
//!
//! The world goes on running the instance's clock, sub-steps, path, nodes, parameters, controls and
//! life cycle, but holds no particles for that pool. It gives the host's [`Runner`] each
//! [`Substep`], and the pool's [`Recipe`] says what to do with it. The view still has an item for
//! the pool, with bounds that are worked out from the effect and so are loose.
//!
//! Only a pool that is [kept full](crate::effect::Emitter::fill) can be offloaded. Each of its lanes
//! then runs by itself, since a particle's replacement follows from its id.
//!
//! `emberlane-wgpu` has a complete runner, whose shaders define each [`Operation`].

mod envelope;
mod recipe;
mod refusal;
mod state;
mod world;
mod writer;

use core::any::Any;

use glam::Vec3;

pub use recipe::{Operation, Recipe};
pub use refusal::Refusal;
pub(crate) use state::{Offloaded, Shown};
pub use world::attach;
pub(crate) use writer::{Live, Writer};

pub use crate::draw::offloaded::{copy_view, runner_of};

/// Holds the particles of one pool of one instance, and steps them.
pub trait Runner: Any + Send + Sync {
    /// Does a sub-step, now or later, in the order of the calls. They come on the world's thread.
    ///
    /// Returns any number that stands for the state after it. [`runner_of`]
    /// hands that back, so that a render thread knows how far to catch up.
    fn run(&self, substep: &Substep<'_>) -> u64;
}

/// What happens to each lane of an offloaded pool, in the order of the fields.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Substep<'a> {
    /// The operands of the recipe's operations, as they are now.
    pub values: &'a [f32],
    /// Whether every lane is free, whatever it holds. It is so in the first.
    pub starts_empty: bool,
    /// Is added to each position.
    pub shift: Vec3,
    /// Each particle goes through the [flight](Recipe::flight) for so long. With 0 it does not, and only
    /// its look may have changed.
    pub seconds: f32,
    /// Whether one that dies is replaced at that instant, by a [birth](Recipe::birth) whose id is the hash of
    /// its own plus `GOLDEN`. That one flies for the rest of the sub-step.
    pub replaces: bool,
    /// Among this many lanes from the first, those that are free after that get a birth each, which does
    /// not fly. It is 0 once the instance is stopped, and below the capacity at a lower level of detail.
    pub filled_lanes: u32,
    /// Whether those start at a random part of their lives.
    pub staggers: bool,
    /// Whether their serial numbers start at 0 again. Which lane gets which does not matter.
    pub renumbers: bool,
    /// The id of number n is the hash of `first_id` + n × `id_stride`, wrapping.
    pub first_id: u32,
    /// See `first_id`.
    pub id_stride: u32,
}
