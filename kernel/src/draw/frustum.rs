//! What a camera can see.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use super::Bounds;

/// The six planes around a view (Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// Each is positive on the inside.
    planes: [Vec4; 6],
}

impl Frustum {
    /// From a matrix that takes the world to clip space, with depth from 0 to 1 in either direction.
    /// The far plane may be at infinity.
    pub fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        Self { planes: [w + x, w - x, w + y, w - y, z, w - z] }
    }

    /// False only if all of the box is outside. One that lies just off an edge of the frustum may pass.
    pub fn may_see(&self, bounds: Bounds) -> bool {
        !self.planes.iter().any(|plane| {
            let innermost = Vec3::select(plane.xyz().cmpge(Vec3::ZERO), bounds.max, bounds.min);
            plane.xyz().dot(innermost) + plane.w < 0.0
        })
    }
}
