//! From the world to the picture.

use emberlane::draw::Camera;
use glam::{UVec2, Vec3, Vec4};

/// A camera, with what a rasteriser needs besides.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    pub camera: Camera,
    /// The picture's pixels across and down.
    pub size: UVec2,
    /// Samples along each side of a pixel.
    pub supersample: u32,
    /// The least depth that is drawn. In perspective it is positive.
    pub near: f32,
    /// The greatest depth that is drawn.
    pub far: f32,
    /// Puts everything at one depth, as a 2D effect needs.
    pub flat: bool,
}

impl Lens {
    /// The samples across and down.
    pub fn samples(&self) -> UVec2 {
        self.size * self.supersample
    }

    /// The same view in a picture of another size.
    pub fn resized(mut self, size: UVec2) -> Self {
        self.camera.pixel_size *= self.size.y as f32 / size.y as f32;
        Self { size, ..self }
    }

    /// The distance between samples at `point`, in world units.
    pub(super) fn sample_size_at(&self, point: Vec3) -> f32 {
        self.camera.pixel_size_at(point) / self.supersample as f32
    }

    /// `(x·w, y·w, depth, w)`, with x and y in samples right of and below the picture's middle. All
    /// four are linear in `point`, so they can be interpolated to clip.
    pub fn project(&self, point: Vec3) -> Vec4 {
        let camera = &self.camera;
        let offset = (point - camera.position) * (self.supersample as f32 / camera.pixel_size);
        let depth = if self.flat { self.near } else { camera.depth(point) };
        let w = if camera.orthographic { 1.0 } else { depth };
        Vec4::new(offset.dot(camera.right), -offset.dot(camera.up), depth, w)
    }
}
