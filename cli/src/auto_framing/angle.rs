//! Which way to look, where the usual way would show little.

use emberlane::draw::Camera;
use emberlane::effect::{Axes, Handedness};
use glam::Vec3;

use super::outline::OutlinePoint;

/// A less preferred angle is taken only if it shows this many times more.
const SWITCH_FACTOR: f64 = 2.0;

/// A viewing direction, in degrees.
#[derive(Clone, Copy)]
pub(super) struct Angle {
    pub yaw: f64,
    pub pitch: f64,
}

impl Angle {
    /// Angles to try on an effect, best first: the front, above for what lies flat, and the side for
    /// what points at the viewer.
    pub const FROM_OUTSIDE: &[Self] = &[Self::new(0.0, 12.0), Self::new(0.0, 40.0), Self::new(60.0, 20.0)];
    /// Angles to try from inside an effect, best first: all around, and then up and down.
    pub const FROM_WITHIN: &[Self] = &[
        Self::new(0.0, 0.0),
        Self::new(-90.0, 0.0),
        Self::new(90.0, 0.0),
        Self::new(180.0, 0.0),
        Self::new(0.0, -70.0),
        Self::new(0.0, 70.0),
    ];

    const fn new(yaw: f64, pitch: f64) -> Self {
        Self { yaw, pitch }
    }

    /// The first of `angles` that shows nearly as much as any.
    pub fn best(angles: &[Self], shows: impl Fn(Self) -> f64) -> Self {
        let shown: Vec<_> = angles.iter().map(|&angle| shows(angle)).collect();
        let most = shown.iter().copied().fold(0.0, f64::max);
        angles[shown.iter().position(|&shown| shown * SWITCH_FACTOR >= most).unwrap_or(0)]
    }

    /// A camera at the origin whose pixels are one unit high. A 2D effect is seen straight on.
    pub fn camera(self, axes: &Axes) -> Camera {
        let front = Vec3::X.cross(axes.up).normalize_or(Vec3::Y.cross(axes.up));
        let degrees = if axes.flat { [0.0; 2] } else { [self.yaw, self.pitch] };
        let [(yaw_sin, yaw_cos), (pitch_sin, pitch_cos)] =
            degrees.map(|degrees| (degrees.to_radians() as f32).sin_cos());
        let hand = if axes.handedness == Handedness::Left { -1.0 } else { 1.0 };
        let outward = front * (hand * yaw_cos) + axes.up.cross(front) * yaw_sin;
        let forward = -(outward * pitch_cos + axes.up * pitch_sin);
        let mut camera =
            Camera::orthographic(Vec3::ZERO, forward, axes.up * pitch_cos - outward * pitch_sin, 1.0, 1);
        camera.right *= hand;
        camera
    }
}

/// The area that the outline spreads over as the camera sees it: the root of its covariance's determinant.
pub(super) fn spread_area(outline: &[OutlinePoint], camera: &Camera) -> f64 {
    let total: f64 = outline.iter().map(|point| f64::from(point.weight)).sum();
    let mean = |of: &dyn Fn([f64; 2]) -> f64| {
        let seen = |at: Vec3| [camera.right, camera.up].map(|axis| f64::from(at.dot(axis)));
        outline.iter().map(|point| f64::from(point.weight) * of(seen(point.position))).sum::<f64>() / total
    };
    let middle = [0, 1].map(|axis| mean(&|at| at[axis]));
    let covariance = |a: usize, b: usize| mean(&|at| (at[a] - middle[a]) * (at[b] - middle[b]));
    (covariance(0, 0) * covariance(1, 1) - covariance(0, 1).powi(2)).max(0.0).sqrt()
}

/// The weight of the outline's points within a cone around the camera's line of sight.
pub(super) fn weight_ahead(outline: &[OutlinePoint], camera: &Camera, half_tangent: f32) -> f64 {
    let is_ahead = |point: &&OutlinePoint| {
        let aside = (point.position - camera.position).reject_from_normalized(camera.forward);
        aside.length() < camera.depth(point.position) * half_tangent
    };
    outline.iter().filter(is_ahead).map(|point| f64::from(point.weight)).sum()
}
