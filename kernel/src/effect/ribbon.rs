//! Strips that follow a path.

use glam::{Vec3, Vec4};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Expr;

/// A textured strip, which faces the camera unless the look has a `normal`. The texture's left is toward the head.
///
/// Its expressions read only `u`. What differs between particles, or over time, goes in the look, which multiplies them.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Ribbon {
    /// What the ribbon runs along.
    pub path: RibbonPath,
    /// The width in units at a size of 1. Between two nodes it is a share of their distance.
    pub width: Expr,
    /// The factor on the particle's red, green, blue and alpha.
    pub color: Expr<Vec4>,
    /// The factor on the alpha of `color`.
    pub alpha: Expr,
    /// The units of length after which the texture repeats, and stays where it was laid. Without it, one copy is stretched.
    pub tile: Option<f32>,
    /// The line that the ribbon narrows toward, in widths above its middle. At 0.5 it is the top edge, or a blade's tip.
    pub pivot: f32,
    /// The segments from one point of the path to the next, from 1 to 16. More than one follow a smooth curve.
    pub subdivisions: u32,
}

impl Ribbon {
    /// A ribbon of even width and colour, with straight segments and a stretched texture.
    pub fn new(path: RibbonPath) -> Self {
        let (width, color, alpha) = (1.0.into(), Vec3::ONE.into(), 1.0.into());
        Self { path, width, color, alpha, tile: None, pivot: 0.0, subdivisions: 1 }
    }
}

/// What a [`Ribbon`] runs along.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum RibbonPath {
    /// Each particle's own recent path, with the particle at the head.
    #[non_exhaustive]
    Trail {
        /// The number of past positions, at least 2, evenly spaced in time.
        points: u32,
        /// Seconds from the head to the tail, at any frame rate.
        span: f32,
    },
    /// The particles, from the newest to the oldest. Each emitter of several particles has a ribbon of its own, and so has
    /// each parent that carries an emitter or emits several children.
    Chain,
    /// The surface that a line between two nodes sweeps, such as a blade's base and tip. Each particle stays where that
    /// line was at its birth, so the emitter's rate sets the detail and the life sets the length. The top edge is the tip's.
    Between([usize; 2]),
}

impl RibbonPath {
    /// A [`RibbonPath::Trail`].
    pub const fn trail(points: u32, span: f32) -> Self {
        Self::Trail { points, span }
    }

    /// The base and the tip, if it lies between nodes.
    pub(crate) const fn nodes(self) -> Option<[usize; 2]> {
        if let Self::Between(nodes) = self { Some(nodes) } else { None }
    }
}
