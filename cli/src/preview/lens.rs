//! From the world to the picture.

use emberlane::draw::Camera;
use glam::{UVec2, Vec2, Vec3, Vec4};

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

    /// The direction, of any length, in which the camera sees `point`.
    pub(super) fn line_of_sight(&self, point: Vec3) -> Vec3 {
        if self.camera.orthographic { self.camera.forward } else { point - self.camera.position }
    }

    /// The line of sight through a column and row of samples: its point at depth 0, and its way for each unit of depth.
    pub(super) fn ray(&self, place: Vec2) -> (Vec3, Vec3) {
        let Camera { position, right, up, forward, orthographic, pixel_size, .. } = self.camera;
        let offset = (place + 0.5 - self.samples().as_vec2() / 2.0) * (pixel_size / self.supersample as f32);
        let aside = right * offset.x - up * offset.y;
        if orthographic { (position + aside, forward) } else { (position, forward + aside) }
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
