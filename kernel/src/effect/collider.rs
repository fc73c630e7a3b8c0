//! What particles run into.

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Value;

/// A solid of the effect's own, and what it does to particles.
///
/// A particle's centre is swept along its path, so it cannot pass through. Touching the surface is
/// not a hit. One that is born in the solid hits the nearest face at once. A solid that moves
/// pushes particles along, and gives them none of its speed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Collider {
    /// The shape.
    pub solid: Solid,
    /// Swaps solid and free, which makes a container.
    pub inverted: bool,
    /// What a hit does.
    pub response: Response,
}

impl Collider {
    /// A collider that is solid on the inside.
    pub const fn new(solid: Solid, response: Response) -> Self {
        Self { solid, inverted: false, response }
    }
}

/// A convex shape. A normal or axis need not have unit length; a zero one means +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Solid {
    /// Everything behind a plane.
    Plane {
        /// Any point on it.
        point: Vec3,
        /// The direction of the free side.
        normal: Vec3,
    },
    /// A ball. From its very centre a particle leaves by +Y.
    Sphere {
        /// Its middle.
        center: Vec3,
        /// At least 0.
        radius: f32,
    },
    /// A box along the axes. Between faces that are equally near, X wins over Y and Y over Z.
    Box {
        /// Its middle.
        center: Vec3,
        /// Half its size along X, Y and Z, each at least 0.
        half_extents: Vec3,
    },
    /// A cylinder with flat caps. The wall wins a tie; from the axis a particle leaves by a cap.
    Cylinder {
        /// Its middle.
        center: Vec3,
        /// The direction of its height.
        axis: Vec3,
        /// At least 0.
        radius: f32,
        /// From the middle to a cap, at least 0.
        half_height: f32,
    },
}

/// What a hit does to a particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Response {
    /// It dies at the point and instant of contact.
    Kill,
    /// It keeps this share of its speed into the surface, reversed. In place of a hop of less than two
    /// [beats](super::Pool#beats), it stays on the surface.
    Bounce(f32),
}

/// Something in the world that a pool's particles run into, whatever space they live in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Surface {
    /// What it is.
    pub obstruction: Obstruction,
    /// Which particles it stops.
    pub approach: Approach,
    /// A particle's radius, as a share of its size at birth. At least 0.
    pub radius: f32,
    /// How a particle leaves it. With `None` it dies at the point and instant of contact.
    pub rebound: Option<Rebound>,
    /// A particle that dies on it is first put this many units off it.
    pub clearance: f32,
    /// Whether the host gets an [`Event`](crate::Event) for each particle that arrives at it or dies on it.
    pub reports: bool,
}

impl Surface {
    /// A surface that kills every particle whose centre gets behind it.
    pub const fn new(obstruction: Obstruction) -> Self {
        let approach = Approach::Any;
        Self { obstruction, approach, radius: 0.0, rebound: None, clearance: 0.0, reports: false }
    }
}

/// What a [`Surface`] bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Obstruction {
    /// The host's [ground](crate::Environment::ground), or its height fields if it has any.
    Ground,
    /// Everything behind a plane that moves with a node, but neither turns nor scales with it.
    #[non_exhaustive]
    Plane {
        /// The node.
        node: Option<usize>,
        /// The direction of the free side, along the world's axes. A zero one means +Y.
        normal: Vec3,
        /// How far the node is in front of the plane.
        distance: f32,
    },
    /// Those of the host's [solids](crate::World::set_solids), height fields and own geometry that are on any of these layers.
    Solids(u32),
}

impl Obstruction {
    /// An [`Obstruction::Plane`].
    pub const fn plane(node: Option<usize>, normal: Vec3, distance: f32) -> Self {
        Self::Plane { node, normal, distance }
    }
}

/// Which particles a [`Surface`] stops, of those that are behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Approach {
    /// All.
    Any,
    /// Those that are moving inward, even if they were behind it already.
    Inward,
    /// Those that were in front of it, or on it, before the move.
    Crossing,
}

/// How a particle leaves a [`Surface`]. In place of a hop of less than two [beats](super::Pool#beats) it
/// stays on the surface, which counts as a hit at each beat.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Rebound {
    /// The share of its speed into the surface that it keeps, reversed.
    pub restitution: Value,
    /// The share of its speed along the surface that it keeps in each hit.
    pub slide: f32,
    /// Units a second. If this is positive, it dies in the collision when its new speed is less, or the
    /// restitution is not positive.
    pub least_speed: f32,
    /// The share of its whole life that each hit adds to its age, without spinning it. At least 0.
    pub wear: f32,
}

impl Rebound {
    /// A bounce without friction.
    pub const fn new(restitution: Value) -> Self {
        Self { restitution, slide: 1.0, least_speed: 0.0, wear: 0.0 }
    }
}
