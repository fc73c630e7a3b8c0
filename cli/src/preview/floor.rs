//! An endless, dark, ruled floor, on which an effect's lights and refraction show.

use emberlane::draw::Camera;
use glam::{Vec2, Vec3};

use super::{Lens, lighting::Lighting};

/// The share of the ambient and distant light that it gives back. So little leaves the scene to the effect's lights.
const DISTANT_ALBEDO: f32 = 0.025;
/// The share of the effect's own lights that it gives back.
const NEAR_ALBEDO: f32 = 0.08;
/// Half the width of a line, in cells.
const LINE: f32 = 0.015;
/// What the middle of a line adds to the albedo, as a share of it.
const LINE_CONTRAST: f32 = 1.5;
/// The picture's heights over which it fades.
const REACH: f32 = 1.5;
/// The picture's heights by which it is lowered, so that what lies on it does not flicker.
const SINK: f32 = 1e-3;

/// A level plane, which is seen only from above.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Floor {
    /// The unit directions of its lines, and then up.
    pub axes: [Vec3; 3],
    /// The point of it around which it fades into the background.
    pub centre: Vec3,
    /// The distance from `centre` at which only the background's colour is left.
    pub reach: f32,
    /// The distance between its lines.
    pub cell: f32,
}

impl Floor {
    /// A floor at `height` along `up`, to suit a lens that is aimed at a point this far ahead.
    pub fn new(up: Vec3, height: f32, lens: &Lens, distance: f32) -> Self {
        let focus = lens.camera.position + lens.camera.forward * distance;
        let seen = lens.camera.pixel_size_at(focus) * lens.size.y as f32;
        let across = Vec3::X.reject_from_normalized(up).normalize_or(Vec3::Z);
        Self {
            axes: [across, up.cross(across), up],
            centre: focus.reject_from_normalized(up) + up * (height - SINK * seen),
            reach: REACH * seen,
            cell: (seen / 8.0).log2().round().exp2(),
        }
    }

    /// Its linear grey between the lines, where none of the effect's lights reach.
    pub fn unlit(&self, camera: &Camera) -> f32 {
        DISTANT_ALBEDO * Lighting::new(camera, &[]).distant(self.axes[2], 0.0)
    }

    /// What gives the floor's linear colour and its depth at a place in samples, if it is seen there.
    pub(super) fn shader(
        self,
        lens: Lens,
        lighting: Lighting<'_>,
        backlight: Vec3,
    ) -> impl Fn(Vec2) -> Option<(Vec3, f32)> {
        let ([across, along, up], unlit) = (self.axes, self.unlit(&lens.camera));
        move |place| {
            let (origin, way) = lens.ray(place);
            let descent = -way.dot(up);
            let depth = (origin - self.centre).dot(up) / descent;
            if !(descent > 1e-6 && (depth > 0.0 || lens.camera.orthographic)) {
                return None;
            }
            let (point, kept) = (origin + way * depth, depth.max(lens.near).min(lens.far));
            let left = 1.0 - point.distance_squared(self.centre) / (self.reach * self.reach);
            if left <= 0.0 {
                return Some((backlight, kept));
            }
            let blur = lens.sample_size_at(point) / (self.cell * (descent / way.length()).max(0.05));
            let (cells, blur) = (Vec2::new(point.dot(across), point.dot(along)) / self.cell, blur.max(LINE));
            let line = (1.0 - (cells - cells.round()).abs().min_element() / blur).max(0.0) * LINE / blur;
            let light = unlit + NEAR_ALBEDO * lighting.near(point, up, 0.0);
            Some((backlight.lerp(light * (1.0 + LINE_CONTRAST * line), left * left), kept))
        }
    }
}
