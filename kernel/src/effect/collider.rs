//! What particles run into.

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Expr;

/// A solid of the effect's own, and what it does to particles.
///
/// A particle's centre is swept along its path, so it cannot pass through. Touching the surface is
/// not a hit. One that is born in the solid hits the nearest face at once. A solid that moves
/// pushes particles along, and gives them none of its speed.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Collider {
    /// The collider's shape.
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
        /// Any point on the plane, in units.
        point: Vec3,
        /// The direction of the free side.
        normal: Vec3,
    },
    /// A ball. From its very centre a particle leaves by +Y.
    Sphere {
        /// The ball's centre, in units.
        center: Vec3,
        /// The ball's radius in units, at least 0.
        radius: f32,
    },
    /// A box along the axes. Between faces that are equally near, X wins over Y and Y over Z.
    Box {
        /// The box's centre, in units.
        center: Vec3,
        /// Half its size along X, Y and Z in units, each at least 0.
        half_extents: Vec3,
    },
    /// A cylinder with flat caps. The wall wins a tie; from the axis a particle leaves by a cap.
    Cylinder {
        /// The cylinder's centre, in units.
        center: Vec3,
        /// The direction of the cylinder's height.
        axis: Vec3,
        /// The cylinder's radius in units, at least 0.
        radius: f32,
        /// The distance in units from the centre to a cap, at least 0.
        half_height: f32,
    },
}

/// What a hit does to a particle.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Response {
    /// The particle dies at the point and instant of contact.
    Kill,
    /// The particle keeps this fraction of its speed into the surface, reversed. In place of a hop of less
    /// than two [beats](super::Pool#beats), it stays on the surface.
    Bounce(Expr),
}

/// Something in the world that a pool's particles run into, whatever space they live in.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Surface {
    /// The ground, plane or solids whose surface this is.
    pub obstruction: Obstruction,
    /// Which particles the surface stops.
    pub approach: Approach,
    /// A particle's radius in units, at least 0.
    pub particle_radius: Expr,
    /// How a particle bounces off the surface. With `None` it dies at the point and instant of contact.
    pub rebound: Option<Rebound>,
    /// The distance in units by which a particle that dies on the surface is first put off it.
    pub clearance: f32,
    /// Whether the host gets an [`Event`](crate::Event) for each particle that arrives at it or dies on it.
    pub reports: bool,
}

impl Surface {
    /// A surface that kills every particle whose centre gets behind it.
    pub fn new(obstruction: Obstruction) -> Self {
        let approach = Approach::Any;
        Self {
            obstruction,
            approach,
            particle_radius: 0.0.into(),
            rebound: None,
            clearance: 0.0,
            reports: false,
        }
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
        /// Index of the node that the plane moves with. `None` is the instance itself.
        node: Option<usize>,
        /// The direction of the free side, along the world's axes. A zero one means +Y.
        normal: Vec3,
        /// How far the node is in front of the plane, in units.
        distance: f32,
    },
    /// The host's [solids](crate::World::set_solids), height fields and own geometry on any of these layers, which have a bit each.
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
    /// Every particle that is behind the surface.
    Any,
    /// Particles that are moving inward, even if they were behind the surface already.
    Inward,
    /// Particles that were in front of the surface, or on it, before the move.
    Crossing,
}

/// How a particle leaves a [`Surface`]. In place of a hop of less than two [beats](super::Pool#beats) it
/// stays on the surface, which counts as a hit at each beat.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Rebound {
    /// The fraction of its speed into the surface that a particle keeps, reversed.
    pub restitution: Expr,
    /// The fraction of its speed along the surface that a particle keeps in each hit.
    pub slide: f32,
    /// The least speed that survives a hit, in units a second. If this is positive, a particle dies when its
    /// new speed is less, or the restitution is not positive.
    pub least_speed: f32,
    /// The fraction of its life that each hit adds to a particle's age. At least 0.
    pub life_loss: f32,
}

impl Rebound {
    /// A bounce without friction.
    pub fn new(restitution: impl Into<Expr>) -> Self {
        Self { restitution: restitution.into(), slide: 1.0, least_speed: 0.0, life_loss: 0.0 }
    }
}
