//! The accelerations that a pool can have.

use alloc::vec::Vec;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Curve, Value};
use crate::base::Interval;

/// An acceleration in the pool's own space, in units a second squared.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Force {
    /// A constant acceleration. In a local pool it turns with the instance, which gravity does not.
    Constant(Vec3),
    /// A pull toward a point.
    Attractor(Attractor),
    /// A smooth, moving swirl.
    Waves(Waves),
    /// An acceleration that each particle draws once, each axis by itself.
    Random([Interval; 3]),
    /// A pull toward a node.
    Pull(Pull),
    /// Noise with any spectrum.
    Turbulence(Turbulence),
}

/// A pull that is equally strong at any distance. It fades out within 0.0001 units of the point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Attractor {
    /// The point that particles are pulled toward.
    pub center: Vec3,
    /// The acceleration, in units a second squared. A negative one repels.
    pub strength: f32,
}

impl Attractor {
    /// A pull of `strength` toward `center`.
    pub const fn new(center: Vec3, strength: f32) -> Self {
        Self { center, strength }
    }
}

/// An [`Attractor`] at a node. It scales with the instance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Pull {
    /// Index of the node that particles are pulled toward.
    pub node: usize,
    /// The acceleration, in units a second squared. A negative one repels.
    pub strength: Value,
}

impl Pull {
    /// A pull of `strength` toward `node`.
    pub const fn new(node: usize, strength: Value) -> Self {
        Self { node, strength }
    }
}

/// Divergence-free noise made of six travelling waves (an Arnold–Beltrami–Childress flow).
///
/// With P = position × `frequency` and T the instance's clock, it adds `strength` times:
///
/// ```text
/// x: sin(P.y + sine_rates.x T) + cos(P.z + cosine_rates.x T)
/// y: sin(P.z + sine_rates.y T) + cos(P.x + cosine_rates.y T)
/// z: sin(P.x + sine_rates.z T) + cos(P.y + cosine_rates.z T)
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Waves {
    /// The acceleration at the crest of one wave, in units a second squared.
    pub strength: f32,
    /// The waves' spatial frequency, in radians a unit of length.
    pub frequency: f32,
    /// Radians a second of each axis's sine.
    pub sine_rates: Vec3,
    /// Radians a second of each axis's cosine.
    pub cosine_rates: Vec3,
}

impl Waves {
    /// Waves that stand still.
    pub const fn new(strength: f32, frequency: f32) -> Self {
        Self { strength, frequency, sine_rates: Vec3::ZERO, cosine_rates: Vec3::ZERO }
    }
}

/// The sum of some waves, times a curve.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Turbulence {
    /// The waves that are summed. Each costs about as much as an attractor.
    pub waves: Vec<PlaneWave>,
    /// Multiplies the sum of the waves.
    pub strength: Curve,
}

impl Turbulence {
    /// These waves at full strength.
    pub fn new(waves: Vec<PlaneWave>) -> Self {
        Self { waves, strength: Curve::constant(1.0) }
    }
}

/// `amplitude` × sin(`frequency` · position + `rate` × the instance's clock + `phase`). It is
/// divergence-free if `amplitude` is square to `frequency`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct PlaneWave {
    /// The acceleration at the wave's crest, in units a second squared.
    pub amplitude: Vec3,
    /// The wave's spatial frequency along each axis, in radians a unit of length.
    pub frequency: Vec3,
    /// How fast the wave's phase advances, in radians a second.
    pub rate: f32,
    /// The wave's phase at the origin at time 0, in radians.
    pub phase: f32,
}

impl PlaneWave {
    /// A wave that stands still.
    pub const fn new(amplitude: Vec3, frequency: Vec3) -> Self {
        Self { amplitude, frequency, rate: 0.0, phase: 0.0 }
    }
}
