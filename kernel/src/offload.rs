//! Lets a host simulate a pool somewhere else, such as on a GPU.
//!
//! This module is for those who write such a simulator. To use that of `emberlane-wgpu`, you need none of it.
//!
//! The world goes on running the instance's clock, sub-steps, schedules, path, nodes, parameters, controls
//! and life cycle, but holds no particles for that pool. It gives the host's [`Runner`] each [`Substep`], and
//! the pool's [`Recipe`] says what to do with it. The view still has an item for the pool, with bounds that
//! are worked out from the ranges of its operations and so are loose.
//!
//! No lane needs another. In a pool that is [kept full](crate::effect::Emitter::fill), a particle's
//! replacement follows from its id. In any other, each lane that is free takes the next birth that is due.

pub use crate::compile::{Recipe, Refusal};
pub use crate::draw::frame::{copy_view, runner_of};
pub use crate::sim::{Births, Runner, Substep};
pub use crate::world::attach;
