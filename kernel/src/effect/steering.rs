//! What moves particles other than their velocity.

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Expr;

/// Movement that never enters the velocity. It is in the pool's space.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Drift {
    /// A velocity that moves the particle, in units a second.
    pub linear: Expr<Vec3>,
    /// Multiplies the distance that the particle's own velocity moves it.
    pub speed_factor: Expr,
    /// Speed away from the pool's node, in units a second. There is none within 0.0001 units of it.
    pub radial: Expr,
    /// Radians a second about the Z axis through the pool's node, from +X toward +Y.
    pub orbital: Expr,
    /// Whether `heading` and `apparent_velocity` leave this movement out.
    pub keeps_heading: bool,
}

impl Default for Drift {
    /// A drift that moves nothing.
    fn default() -> Self {
        Self {
            linear: Vec3::ZERO.into(),
            speed_factor: 1.0.into(),
            radial: 0.0.into(),
            orbital: 0.0.into(),
            keeps_heading: false,
        }
    }
}

/// A ball around a node. A particle dies where it enters it, as if of age.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Sink {
    /// Index of the node at the ball's centre.
    pub node: usize,
    /// The ball's radius in units, at least 0; at 0 it takes no particle. It scales with the instance.
    pub radius: Expr,
}

impl Sink {
    /// A ball of `radius` around `node`.
    pub fn new(node: usize, radius: impl Into<Expr>) -> Self {
        Self { node, radius: radius.into() }
    }
}

/// Sets a particle's position outright, between two nodes. Its lengths scale with the instance. The pool can
/// have [no other motion](super::Pool#fields-that-go-together). Particles that top up a pool that is kept
/// full are placed from their second sub-step on.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Guide {
    /// Each particle travels along a curve.
    Bezier(Bezier),
    /// The particles are the points of a jagged line.
    Bolt(Bolt),
}

/// A cubic Bézier curve from a particle's birthplace to where a node is now. The velocity is along it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bezier {
    /// Index of the node along whose Z the curve leaves.
    pub from: usize,
    /// Index of the node at which the curve ends.
    pub to: usize,
    /// The distance in units from the birthplace to the second control point, along the Z of `from`.
    pub departure: Expr,
    /// The distance in units from the end to the third control point, along the Z of `to`.
    pub arrival: Expr,
    /// Seconds that a particle takes along the curve. If this is not positive, it takes its whole life.
    pub seconds: Expr,
}

impl Bezier {
    /// A straight path that takes a whole life.
    pub fn new(from: usize, to: usize) -> Self {
        Self { from, to, departure: 0.0.into(), arrival: 0.0.into(), seconds: 0.0.into() }
    }
}

/// Spaces the particles of a [kept count](super::Emitter::keep) evenly between two nodes, at rest. They should never
/// die.
///
/// The one at fraction t of the way is pushed sideways, uniformly within a disc of radius
/// sin(πt) × (`radius` + `roughness` × the spacing). Its look takes t for its life fraction.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Bolt {
    /// Index of the node at t = 0, where the newest particle is.
    pub from: usize,
    /// Index of the node at t = 1, where the line ends.
    pub to: usize,
    /// The fixed part of the sideways push's radius, in units of length.
    pub radius: Expr,
    /// The part of the sideways push's radius that grows with the spacing of the points, in spacings.
    pub roughness: Expr,
    /// The longest spacing that `roughness` multiplies, in units of length.
    pub longest_spacing: Option<f32>,
    /// Seconds for which the bolt keeps one shape. If not positive, one [beat](super::Pool#beats).
    pub period: Expr,
}

impl Bolt {
    /// A bolt that is a straight line.
    pub fn new(from: usize, to: usize) -> Self {
        Self {
            from,
            to,
            radius: 0.0.into(),
            roughness: 0.0.into(),
            longest_spacing: None,
            period: 0.0.into(),
        }
    }
}
