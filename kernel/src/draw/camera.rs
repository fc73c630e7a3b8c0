//! Where a view is seen from, and what can be seen from there.

use glam::{Mat4, Vec3, Vec4};

use super::Bounds;

/// A viewpoint in world space. It has no effect on the simulation, so one step can serve many.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The eye, or any point on the middle line of an orthographic view.
    pub position: Vec3,
    /// The unit vector toward the right of the screen. A left-handed host negates it.
    pub right: Vec3,
    /// The unit vector toward the top of the screen.
    pub up: Vec3,
    /// The unit vector into the screen.
    pub forward: Vec3,
    /// Whether all lines of sight are parallel.
    pub orthographic: bool,
    /// The height of a pixel in world units: at a depth of 1, or everywhere if orthographic.
    pub pixel_size: f32,
}

impl Camera {
    /// A right-handed camera that sees `fov_y` radians over `pixels_high` rows.
    ///
    /// If `up` lies along `forward`, some other direction is taken for up.
    pub fn perspective(position: Vec3, forward: Vec3, up: Vec3, fov_y: f32, pixels_high: u32) -> Self {
        let height = 2.0 * libm::tanf(fov_y * 0.5);
        Self { orthographic: false, ..Self::orthographic(position, forward, up, height, pixels_high) }
    }

    /// Like [`Camera::perspective`], but it sees `height` world units at any depth.
    pub fn orthographic(position: Vec3, forward: Vec3, up: Vec3, height: f32, pixels_high: u32) -> Self {
        let forward = forward.normalize_or(Vec3::NEG_Z);
        let right = forward.cross(up).try_normalize().unwrap_or_else(|| forward.any_orthonormal_vector());
        let pixel_size = height / pixels_high.max(1) as f32;
        Self { position, right, up: right.cross(forward), forward, orthographic: true, pixel_size }
    }

    /// How far `point` is in front of the camera, along `forward`.
    #[inline]
    pub fn depth(&self, point: Vec3) -> f32 {
        (point - self.position).dot(self.forward)
    }

    /// The height of a pixel at `point`, in world units.
    #[inline]
    pub fn pixel_size_at(&self, point: Vec3) -> f32 {
        if self.orthographic { self.pixel_size } else { self.pixel_size * self.depth(point).abs() }
    }

    /// The unit vector that is to the right on the screen of something at `point` whose top is toward
    /// `top`, in a world of either handedness. There is none if that points at the camera or is zero.
    pub(super) fn right_of(&self, point: Vec3, top: Vec3) -> Option<Vec3> {
        (self.line_of_sight(point).cross(top) * self.handedness()).try_normalize()
    }

    /// 1 for a right-handed camera, and −1 for a left-handed one.
    #[inline]
    pub(super) fn handedness(&self) -> f32 {
        self.up.cross(self.right).dot(self.forward).signum()
    }

    /// The direction, of any length, in which the camera sees `point`.
    #[inline]
    pub(super) fn line_of_sight(&self, point: Vec3) -> Vec3 {
        if self.orthographic { self.forward } else { point - self.position }
    }
}

/// The six planes around a view (Gribb and Hartmann, "Fast Extraction of Viewing Frustum Planes", 2001).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frustum {
    /// The X, Y, Z and constant of the planes' equations, four planes at a time. Each is positive on the inside.
    planes: [Mat4; 2],
}

impl Frustum {
    /// The frustum of a matrix that takes the world to clip space, with depth from 0 to 1 in either
    /// direction. The far plane may be at infinity.
    pub fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        let planes = [Mat4::from_cols(w + x, w - x, w + y, w - y), Mat4::from_cols(z, w - z, z, z)];
        Self { planes: planes.map(|four| four.transpose()) }
    }

    /// Whether any of the box may be inside. A box just off an edge of the frustum may pass.
    #[inline]
    pub fn may_see(&self, Bounds { min, max }: Bounds) -> bool {
        let most = |factors: Vec4, axis: usize| (factors * min[axis]).max(factors * max[axis]);
        let innermost =
            |four: &Mat4| most(four.x_axis, 0) + most(four.y_axis, 1) + most(four.z_axis, 2) + four.w_axis;
        !self.planes.iter().any(|four| innermost(four).cmplt(Vec4::ZERO).any())
    }
}
