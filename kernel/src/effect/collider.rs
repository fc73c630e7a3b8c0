//! What particles run into.

use glam::Vec3;

/// A solid in the pool's own space, and what it does to particles.
///
/// A particle's centre is swept along its path, so it cannot pass through. Touching the surface is
/// not a hit. One that is born in the solid, and is still in it after its first move, hits the
/// face that is then nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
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
#[non_exhaustive]
pub enum Response {
    /// It dies at the point and instant of contact.
    Kill,
    /// It slides along the surface for the rest of the step, and keeps this share of its speed
    /// into the surface, reversed. A hop too small to outlast a step ends in rest.
    Bounce(f32),
}
