//! A camera that the user turns around a point, slides and zooms.

use emberlane::draw::Camera;
use emberlane::effect::Axes;
use glam::{Quat, UVec2, Vec2, Vec3};

use crate::{auto_framing::Framing, preview::Lens};

/// Radians turned by a drag as long as the picture is high.
const TURN_RATE: f32 = 4.0;
/// The greatest factor by which the camera zooms in or out from its framing.
const MOST_ZOOM: f32 = 1000.0;

/// An orbit camera. Its screen places and drags are in picture heights, right of and below the middle.
#[derive(Clone, Copy)]
pub struct Orbit {
    /// The lens as it was framed, but turned as the camera is now.
    framed: Lens,
    axes: Axes,
    focus: Vec3,
    /// The distance to the focus, as a multiple of the framed one.
    scale: f32,
}

impl Orbit {
    /// Starts with the view of a lens from [`Framing::fit`].
    pub fn new(framed: Lens, axes: Axes) -> Self {
        let focus = framed.camera.position + framed.camera.forward * Framing::focus_distance(&framed);
        Self { framed, axes, focus, scale: 1.0 }
    }

    /// The lens for a picture of `size` pixels. A wider one shows more at the sides.
    pub fn lens(&self, size: UVec2) -> Lens {
        let mut lens = self.framed.resized(size);
        lens.camera.position = self.position();
        if lens.camera.orthographic {
            lens.camera.pixel_size *= self.scale;
        }
        // Moving in must not pull the far plane into the effect.
        lens.far *= self.scale.max(1.0);
        lens.near *= if lens.camera.orthographic { self.scale.max(1.0) } else { self.scale };
        lens
    }

    pub fn position(&self) -> Vec3 {
        self.focus - self.framed.camera.forward * self.distance()
    }

    /// The distance from the camera to the point that it turns around.
    pub fn distance(&self) -> f32 {
        Framing::focus_distance(&self.framed) * self.scale
    }

    /// The length in the world that fills the picture's height at the focus.
    pub fn height(&self) -> f32 {
        self.unit_camera().pixel_size_at(self.focus)
    }

    /// The side of a grid cell: the power of ten of which about 3 to 30 fit in the picture's height.
    pub fn grid_cell(&self) -> f32 {
        10f32.powf((self.height() / 3.0).log10().floor())
    }

    /// Turns the scene with the pointer, as far as straight down or up. A 2D scene slides instead.
    pub fn turn(&mut self, drag: Vec2) {
        if self.axes.flat {
            return self.slide(drag);
        }
        let (camera, up) = (&mut self.framed.camera, self.axes.up);
        // -1 in a left-handed world, where the same rotation looks the other way round.
        let hand = camera.forward.cross(camera.up).dot(camera.right).signum();
        let pitch = (-camera.forward.dot(up)).atan2(camera.up.dot(up));
        let limit = std::f32::consts::FRAC_PI_2;
        let (sin, cos) = (pitch + drag.y * TURN_RATE).clamp(-limit, limit).sin_cos();
        let right = Quat::from_axis_angle(up, -hand * drag.x * TURN_RATE) * camera.right;
        // Rebuilding the other two from this one keeps rounding from ever tilting the horizon.
        camera.right = right.reject_from_normalized(up).normalize();
        let ahead = up.cross(camera.right) * hand;
        (camera.forward, camera.up) = (ahead * cos - up * sin, up * cos + ahead * sin);
    }

    /// Moves the scene with the pointer.
    pub fn slide(&mut self, drag: Vec2) {
        self.focus -= self.across(drag, self.focus);
    }

    /// Magnifies the scene. In 2D the point under the pointer stays where it is.
    pub fn zoom(&mut self, factor: f32, pointer: Vec2) {
        let before = self.across(pointer, self.focus);
        self.scale = (self.scale / factor).clamp(1.0 / MOST_ZOOM, MOST_ZOOM);
        if self.axes.flat {
            self.focus += before - self.across(pointer, self.focus);
        }
    }

    /// The move, across the line of sight, that keeps `point` under a dragging pointer.
    pub fn across(&self, drag: Vec2, point: Vec3) -> Vec3 {
        let camera = self.unit_camera();
        (camera.right * drag.x - camera.up * drag.y) * camera.pixel_size_at(point)
    }

    /// The level move for a drag, where up the screen is away from the camera. In 2D it follows the pointer.
    pub fn along_ground(&self, drag: Vec2, point: Vec3) -> Vec3 {
        let camera = self.unit_camera();
        let level = |direction: Vec3| direction.reject_from_normalized(self.axes.up).try_normalize();
        let away = level(camera.forward).filter(|_| !self.axes.flat).unwrap_or(camera.up);
        (camera.right * drag.x - away * drag.y) * camera.pixel_size_at(point)
    }

    /// Where `point` is on the screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Vec2> {
        let lens = self.lens(UVec2::ONE);
        let seen = lens.project(point);
        (seen.z >= lens.near).then(|| Vec2::new(seen.x, seen.y) / seen.w)
    }

    /// The camera for a picture that is one pixel high.
    fn unit_camera(&self) -> Camera {
        self.lens(UVec2::ONE).camera
    }
}
