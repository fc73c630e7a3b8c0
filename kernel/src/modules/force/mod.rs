//! The accelerations that a pool can have.
//!
//! One file holds the whole of a force: its settings, their checks and its loop. To add one, write a file like
//! `turbulence.rs`, and name it here. [`effect`](crate::effect) exports all that is public here.

mod attractor;
mod constant;
mod field;
mod kind;
mod list;
mod random;
mod sum;
mod turbulence;
mod waves;

use alloc::vec::Vec;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub use attractor::{Attractor, Pull};
pub(super) use sum::Forces;
pub use turbulence::{PlaneWave, Turbulence};
pub use waves::Waves;

use crate::effect::Interval;
use crate::offload::{Refusal, Writer};
use crate::program::{Checked, Checker};
use crate::simd::Simd;
use crate::storage::Block;
use kind::{Kind, OwnPass, Setup};

// Passes run in this order, on which the bits of the sum depend. So a new force goes last.
list::forces! {
    /// An acceleration in the pool's own space, in units a second squared.
    #[derive(Clone, Debug, PartialEq)]
    #[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
    #[non_exhaustive]
    pub enum Force {
        /// The same everywhere. In a local pool it turns with the instance, which gravity does not.
        Constant(Vec3),
        /// Toward a point.
        Attractor(Attractor),
        /// A smooth, moving swirl.
        Waves(Waves),
        /// One that each particle draws once, each axis by itself.
        Random([Interval; 3]),
        /// Toward a node.
        Pull(Pull),
        /// Noise with any spectrum.
        Turbulence(Turbulence),
    }
}
