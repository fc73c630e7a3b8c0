//! The vector code. A module is a few constants, which `compile` makes from one part of an effect,
//! and a pass: one tight loop over a [`Block`](crate::storage::Block).

mod bounds;
mod collide;
mod color;
mod curve;
mod force;
mod input;
mod launch;
mod look;
mod motion;
mod obstacle;
mod place;
mod track;
mod trail;

pub(crate) use bounds::Extent;
pub(crate) use color::fits_rgba8;
pub(crate) use input::Inputs;
pub(crate) use launch::{Launch, begin_life, stagger_ages};
pub(crate) use look::Looks;
pub(crate) use motion::Motion;
pub(crate) use place::{Placement, tame};
pub(crate) use trail::{Flights, TrailClock, TrailPhase};

use glam::Vec3;

/// `axis` at unit length, or +Y if it has no direction.
fn unit_axis(axis: Vec3) -> Vec3 {
    let length = libm::sqrtf(axis.dot(axis));
    if length > 0.0 { (axis / length).map(crate::program::snap) } else { Vec3::Y }
}
