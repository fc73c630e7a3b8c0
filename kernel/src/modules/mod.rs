//! The vector code. A module is a few constants, which `compile` makes from one part of an effect,
//! and a pass: one tight loop over a [`Block`](crate::storage::Block).
//!
//! `recipe/` has each module's other half, which writes it out for [`offload`](crate::offload). Those files are
//! children of the modules that they describe, so as to read their private constants.

mod bounds;
mod collide;
mod color;
mod curve;
mod custom;
mod drift;
mod elaborate;
mod flight;
mod flipbook;
pub(crate) mod force;
mod frame;
mod guide;
mod input;
mod integrate;
mod launch;
mod life;
mod look;
mod motion;
mod obstacle;
mod past;
mod place;
mod probe;
mod ramp;
mod region;
mod sampled;
mod scalar;
mod sink;
mod stage;
mod style;
mod surface;
mod sweep;
mod track;
mod trail;
mod turn;
mod wrap;

pub(crate) use bounds::Extent;
pub(crate) use color::fits_rgba8;
pub use custom::{Batch, Module, Modules};
pub(crate) use custom::{HostModules, Moment};
pub(crate) use input::Inputs;
pub(crate) use integrate::BEAT_ROUNDING;
pub(crate) use launch::Launch;
pub(crate) use life::{begin_life, stagger_ages};
pub(crate) use look::Looks;
pub(crate) use motion::{Motion, Steps};
pub(crate) use obstacle::Obstacle;
pub(crate) use place::{Placing, Wake, tame};
pub(crate) use style::restyle;
pub(crate) use surface::HitColumns;
pub(crate) use trail::{Flights, TrailClock, TrailPhase};

use crate::profile::Stopwatch;
use crate::scenery::Collision;
use crate::world::Surroundings;

/// What the passes of a step share, whatever pool they work on.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub surroundings: &'a Surroundings,
    pub collision: Option<&'a dyn Collision>,
    pub stopwatch: &'a Stopwatch,
}
