//! What moves particles other than their velocity.

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Curve, Value};

/// Movement that never enters the velocity. It is in the pool's space.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Drift {
    /// A constant velocity, in units a second.
    pub linear: Vec3,
    /// Multiplies `linear`.
    pub linear_curve: Curve,
    /// Multiplies the distance that the particle's own velocity moves it.
    pub speed_curve: Curve,
    /// Speed away from the pool's node, in units a second. There is none within 0.0001 units of it.
    pub radial: f32,
    /// Radians a second about the Z axis through the pool's node, from +X toward +Y.
    pub orbital: f32,
    /// Whether sprites that are aligned or stretched go by the velocity alone, and ignore this movement.
    #[cfg_attr(feature = "serde", serde(default))]
    pub keeps_heading: bool,
}

impl Default for Drift {
    /// A drift that moves nothing.
    fn default() -> Self {
        let one = Curve::constant(1.0);
        Self {
            linear: Vec3::ZERO,
            linear_curve: one.clone(),
            speed_curve: one,
            radial: 0.0,
            orbital: 0.0,
            keeps_heading: false,
        }
    }
}

/// An oscillation: an offset on a particle's position that forces and colliders do not see.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Sway {
    /// The offset where the curve is 1, in the pool's space.
    pub axis: Vec3,
    /// Multiplies `axis`. Its domain is the particle's life or its age.
    pub curve: Curve,
    /// Each particle multiplies the offset by a draw from 1 − this to 1 + this.
    pub amplitude_range: f32,
    /// Each particle multiplies the curve's clock by a draw from 1 − this to 1 + this, at least 0.05.
    pub tempo_range: f32,
}

impl Sway {
    /// An oscillation that is the same for all particles.
    pub const fn new(axis: Vec3, curve: Curve) -> Self {
        Self { axis, curve, amplitude_range: 0.0, tempo_range: 0.0 }
    }
}

/// A ball around a node. A particle dies where it enters it, as if of age.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Sink {
    /// Index of the node at the ball's centre.
    pub node: usize,
    /// The ball's radius in units, at least 0; at 0 it takes no particle. It scales with the instance.
    pub radius: Value,
}

impl Sink {
    /// A ball of `radius` around `node`.
    pub const fn new(node: usize, radius: Value) -> Self {
        Self { node, radius }
    }
}

/// Sets a particle's position outright, between two nodes. Its lengths scale with the instance. The pool can
/// have [no other motion](super::Pool#fields-that-go-together). Particles that top up a pool that is kept
/// full are placed from their second sub-step on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Guide {
    /// Each particle travels along a curve.
    Bezier(Bezier),
    /// The particles are the points of a jagged line.
    Bolt(Bolt),
}

/// A cubic Bézier curve from a particle's birthplace to where a node is now. The velocity is along it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bezier {
    /// Index of the node along whose Z the curve leaves.
    pub from: usize,
    /// Index of the node at which the curve ends.
    pub to: usize,
    /// The distance from the birthplace to the second control point, along the Z of `from`.
    pub departure: Value,
    /// The distance from the end to the third control point, along the Z of `to`.
    pub arrival: Value,
    /// Seconds that a particle takes along the curve. If this is not positive, it takes its whole life.
    pub seconds: Value,
}

impl Bezier {
    /// A straight path that takes a whole life.
    pub const fn new(from: usize, to: usize) -> Self {
        Self { from, to, departure: Value::ZERO, arrival: Value::ZERO, seconds: Value::ZERO }
    }
}

/// Spaces the particles of a [kept count](super::Upkeep) evenly between two nodes, at rest. They should never
/// die.
///
/// The one at fraction t of the way is pushed sideways, uniformly within a disc of radius
/// sin(πt) × (`radius` + `roughness` × the spacing). Its look takes t for its life fraction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bolt {
    /// Index of the node at t = 0, where the newest particle is.
    pub from: usize,
    /// Index of the node at t = 1, where the line ends.
    pub to: usize,
    /// The fixed part of the sideways push's radius, in units of length.
    pub radius: Value,
    /// The part of the sideways push's radius that grows with the spacing of the points, in spacings.
    pub roughness: Value,
    /// The longest spacing that `roughness` multiplies, in units of length.
    #[cfg_attr(feature = "serde", serde(default))]
    pub longest_spacing: Option<f32>,
    /// Seconds for which the bolt keeps one shape. If not positive, one [beat](super::Pool#beats).
    pub period: Value,
}

impl Bolt {
    /// A bolt that is a straight line.
    pub const fn new(from: usize, to: usize) -> Self {
        let zero = Value::ZERO;
        Self { from, to, radius: zero, roughness: zero, longest_spacing: None, period: zero }
    }
}
