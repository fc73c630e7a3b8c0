//! Where particles start, and which way they leave.

use alloc::vec::Vec;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Expr;
use crate::base::Interval;

/// The region in which particles start. An axis need not have unit length; a zero axis means +Y.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Shape {
    /// The origin.
    Point,
    /// Uniform by volume in a ball or a shell.
    Sphere {
        /// The inner and outer radius, in units. Equal ends give the surface.
        radius: Span,
    },
    /// Uniform by volume in half of a ball or a shell.
    Hemisphere {
        /// The direction from the flat side to the top.
        axis: Expr<Vec3>,
        /// The inner and outer radius, in units. Equal ends give the dome.
        radius: Span,
    },
    /// Uniform by volume in a centred rod or tube. With no length it is a disc or a ring.
    Cylinder {
        /// The direction of the cylinder's length.
        axis: Expr<Vec3>,
        /// The inner and outer radius, in units.
        radius: Span,
        /// The cylinder's full length, in units.
        length: Expr,
    },
    /// Uniform by volume in a cone whose tip is at the origin.
    Cone {
        /// The direction from the tip to the base.
        axis: Expr<Vec3>,
        /// The radius of the base, in units.
        radius: Expr,
        /// The distance from the tip to the base, in units.
        length: Expr,
    },
    /// Round a circle, and uniform by area across the tube that surrounds it.
    Torus {
        /// The direction through the hole.
        axis: Expr<Vec3>,
        /// The radius of the circle, in units.
        radius: Expr,
        /// The inner and outer radius of the tube, in units.
        thickness: Span,
    },
    /// Uniform by area in part of a disc or a ring, at random or in order.
    Arc {
        /// The direction that the arc goes round, anticlockwise.
        axis: Expr<Vec3>,
        /// The inner and outer radius, in units.
        radius: Span,
        /// The radians at which it starts and ends, from as near to +X as can be.
        angle: Span,
        /// The number of evenly spaced angles that births take in turn, short of the end. With 0 each takes any.
        steps: Expr,
    },
    /// Uniform by volume in a centred box.
    Box {
        /// Half its size along X, Y and Z, in units.
        half_extents: Expr<Vec3>,
    },
    /// On a box whose size is drawn between two: each face is equally likely, whatever its area.
    BoxFaces {
        /// Half-extents of the smallest box, in units.
        inner: Expr<Vec3>,
        /// Half-extents of the largest box, in units.
        outer: Expr<Vec3>,
    },
    /// Uniform along a straight line. Its normal is any direction that is square to it.
    Line {
        /// One end of the line, in units.
        start: Expr<Vec3>,
        /// The line's other end, in units.
        end: Expr<Vec3>,
    },
    /// Uniform by length along an open chain of points. Its normal is in the XY plane: a part along +X has −Y.
    Polyline(Vec<Vec3>),
    /// Uniform by area over triangles. With no area it is the first corner, or the origin.
    Triangles(Vec<[Vec3; 3]>),
    /// Uniform by area over the effect's mesh with this index, with the mesh's own normals.
    Mesh(usize),
    /// One of a list of points, or the origin if there are none.
    Points {
        /// The points at which particles can start, in units.
        points: Vec<Vec3>,
        /// Whether successive births take the points in turn. If not, each picks one at random.
        in_turn: bool,
    },
}

/// The two ends of a [`Shape`]'s radius or angle.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Span {
    /// One end, usually the lower.
    pub min: Expr,
    /// The other end.
    pub max: Expr,
}

impl Span {
    /// The span from `min` to `max`.
    pub fn new(min: impl Into<Expr>, max: impl Into<Expr>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// Its ends, if both are plain numbers.
    pub fn as_interval(&self) -> Option<Interval> {
        Some(Interval::new(self.min.as_constant()?, self.max.as_constant()?))
    }
}

impl From<Interval> for Span {
    fn from(Interval { min, max }: Interval) -> Self {
        Self::new(min, max)
    }
}

/// The direction in which particles leave. An axis need not have unit length; a zero axis means +Y.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Direction {
    /// Along this axis.
    Along(Expr<Vec3>),
    /// Tilted from an axis by an angle that is uniform from 0 to `angle`, so denser in the middle.
    #[non_exhaustive]
    Cone {
        /// The cone's axis.
        axis: Expr<Vec3>,
        /// The largest tilt, in radians.
        angle: Expr,
    },
    /// From the origin through the point of the shape; from the origin itself, any way with equal chance.
    Outward,
    /// Along the shape's normal. For a shape that has none of its own, that is outward.
    Normal,
}

impl Direction {
    /// A [`Direction::Along`].
    pub fn along(axis: impl Into<Expr<Vec3>>) -> Self {
        Self::Along(axis.into())
    }

    /// A [`Direction::Cone`].
    pub fn cone(axis: impl Into<Expr<Vec3>>, angle: impl Into<Expr>) -> Self {
        Self::Cone { axis: axis.into(), angle: angle.into() }
    }
}
