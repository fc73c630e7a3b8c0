//! Where particles start, and which way they leave.

use alloc::vec::Vec;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Value;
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
        /// The inner and outer radius. Equal ends give the surface.
        radius: Interval,
    },
    /// Uniform by volume in a centred rod or tube. With no length it is a disc or a ring.
    Cylinder {
        /// The direction of the cylinder's length.
        axis: Vec3,
        /// The inner and outer radius.
        radius: Interval,
        /// The cylinder's full length, in units.
        length: f32,
    },
    /// Uniform by volume in a centred box.
    Box {
        /// Half its size along X, Y and Z.
        half_extents: Vec3,
    },
    /// On a box whose size is drawn between two: each face is equally likely, whatever its area.
    BoxFaces {
        /// Half-extents of the smallest box.
        inner: Vec3,
        /// Half-extents of the largest box.
        outer: Vec3,
    },
    /// Uniform by length along an open chain. With no length it is its first point, or the origin.
    Polyline(Vec<Vec3>),
    /// Uniform by area in part of a disc or a ring in the XY plane.
    Sector {
        /// The inner and outer radius.
        radius: Interval,
        /// The range of the sector, in radians from +X toward +Y.
        angle: Interval,
    },
    /// Uniform by area over triangles. With no area it is the first corner, or the origin.
    Triangles(Vec<[Vec3; 3]>),
    /// One of a list of points, or the origin if there are none.
    Points {
        /// The points at which particles can start.
        points: Vec<Vec3>,
        /// Whether successive births take the points in turn. If not, each picks one at random.
        in_turn: bool,
    },
}

/// The direction in which particles leave. An axis need not have unit length; a zero axis means +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Direction {
    /// Every particle leaves along this axis.
    Along(Vec3),
    /// Tilted from an axis by an angle that is uniform from 0 to `angle`, so denser in the middle.
    #[non_exhaustive]
    ConeByAngle {
        /// The cone's axis.
        axis: Vec3,
        /// The largest tilt, in radians.
        angle: Value,
    },
    /// From the origin through the starting point; from the origin itself, any way with equal chance.
    Outward,
    /// In the XY plane, at radians from +X toward +Y that run evenly from `min` to `max` along a
    /// polyline. With another shape the angle is uniform between them.
    Fan(Interval),
    /// Square to a polyline in the XY plane: a part that runs along +X gives −Y, and one along +Y
    /// gives +X. With another shape it is [`Direction::Outward`].
    Across,
}

impl Direction {
    /// A [`Direction::ConeByAngle`].
    pub const fn cone_by_angle(axis: Vec3, angle: Value) -> Self {
        Self::ConeByAngle { axis, angle }
    }
}
