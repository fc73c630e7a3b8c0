//! The light that falls on a surface: ambient, one distant light, and the effect's own.

use emberlane::draw::{Camera, Light};
use glam::Vec3;

/// Toward the distant light, in the camera's right, up and backward directions.
const KEY_LIGHT: Vec3 = Vec3::new(-0.48, 0.64, 0.6);
const KEY_STRENGTH: f32 = 0.85;
const AMBIENT_STRENGTH: f32 = 0.15;

/// The lights of one picture.
#[derive(Clone, Copy)]
pub struct Lighting<'a> {
    /// Toward the distant light. It turns with the camera, so that no view is of the dark side.
    key: Vec3,
    points: &'a [Light],
}

impl<'a> Lighting<'a> {
    /// `points` are a draw list's lights.
    pub fn new(camera: &Camera, points: &'a [Light]) -> Self {
        let key = camera.right * KEY_LIGHT.x + camera.up * KEY_LIGHT.y - camera.forward * KEY_LIGHT.z;
        Self { key, points: &points[..points.len().min(Light::MOST_SHADING)] }
    }

    /// The ambient and the distant light.
    #[inline]
    pub fn distant(&self, normal: Vec3, translucency: f32) -> f32 {
        AMBIENT_STRENGTH + KEY_STRENGTH * diffuse(normal.dot(self.key), translucency)
    }

    /// The sum of the effect's lights.
    #[inline]
    pub fn near(&self, position: Vec3, normal: Vec3, translucency: f32) -> Vec3 {
        let mut sum = Vec3::ZERO;
        for light in self.points {
            let way = Vec3::from(light.position) - position;
            let left = 1.0 - way.length_squared() / (light.radius * light.radius);
            if left > 0.0 {
                let cosine = normal.dot(way.normalize_or_zero());
                sum += Vec3::from(light.color) * (left * left * diffuse(cosine, translucency));
            }
        }
        sum
    }
}

/// Lambert's law, wrapped round to the far side of what is translucent.
#[inline]
fn diffuse(cosine: f32, translucency: f32) -> f32 {
    let front = cosine.max(0.0);
    front + (0.5 * (cosine + 1.0) - front) * translucency
}
