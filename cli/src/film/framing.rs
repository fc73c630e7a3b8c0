//! A camera that fills the picture with an effect.

use clap::Args;
use emberlane::draw::Camera;
use emberlane::effect::{Axes, Handedness};
use glam::{UVec2, Vec2, Vec3};

use super::outline::{Mark, marks};
use super::{Moment, Silhouette};
use crate::{args::values, preview::Lens, statistics::trimmed_max};

/// The share of the effect's weight that may lie beyond each edge of the picture.
const STRAY_SHARE: f64 = 0.008;
/// Strays that are no further out than this share of the effect's extent are shown after all.
const STRAY_REACH: f32 = 0.1;
/// The share of the picture's width or height that the effect takes.
const FILL: f32 = 0.92;
/// The near and far planes, as multiples of the distance to the effect.
const NEAR: f32 = 0.01;
const FAR: f32 = 20.0;

/// What the user can say about the camera. A 2D effect is always seen straight on.
#[derive(Debug, Args)]
#[command(next_help_heading = "Camera")]
pub struct Framing {
    /// Degrees to walk around the effect, to the right
    #[arg(long, value_name = "DEG", default_value = "0", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(-360.0, 360.0))]
    yaw: f64,
    /// Degrees to look down on it
    #[arg(long, value_name = "DEG", default_value = "12", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(-90.0, 90.0))]
    pitch: f64,
    /// The vertical field of view
    #[arg(long, value_name = "DEG", default_value = "35", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(1.0, 150.0))]
    fov: f64,
    /// Draws without perspective
    #[arg(long)]
    orthographic: bool,
    /// Moves in from the automatic framing, or out if below 1
    #[arg(long, value_name = "FACTOR", default_value = "1", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(0.01, 100.0))]
    zoom: f64,
    /// The point in the middle of the picture [default: the middle of the effect]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::vector)]
    look_at: Option<Vec3>,
    /// The picture's height at that point, in the effect's units [default: to fit]
    #[arg(long, value_name = "UNITS", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(1e-6, 1e9))]
    view_height: Option<f64>,
}

impl Framing {
    /// One still camera for all of `moments`, with one sample a pixel.
    pub fn fit(&self, moments: &[Moment], silhouettes: &[Silhouette], axes: &Axes, size: UVec2) -> Lens {
        let mut camera = self.turned(axes, size);
        let marks: Vec<_> =
            moments.iter().flat_map(|moment| marks(moment.frame.view(), silhouettes, &camera)).collect();
        let half_tangent = (self.fov.to_radians() / 2.0).tan() as f32;
        let fitted = enclose(&marks, &camera, size.x as f32 / size.y as f32, half_tangent);
        let (middle, height) = fitted.unwrap_or((Vec3::ZERO, 1.0));

        let middle = self.look_at.unwrap_or(middle);
        let height = self.view_height.map_or(height, |height| height as f32) / self.zoom as f32;
        let distance = height / (2.0 * half_tangent);
        camera.position = middle - camera.forward * distance;
        let mut near = NEAR * distance;
        if camera.orthographic {
            camera.pixel_size = height / size.y as f32;
            near = -FAR * distance;
        }
        // Zooming in must not pull the far plane into the effect.
        let deepest = marks.iter().map(|mark| camera.depth(mark.position)).fold(0.0, f32::max);
        Lens { camera, size, supersample: 1, near, far: (FAR * distance).max(2.0 * deepest), flat: axes.flat }
    }

    /// A camera at the origin that looks the right way.
    fn turned(&self, axes: &Axes, size: UVec2) -> Camera {
        let front = Vec3::X.cross(axes.up).normalize_or(Vec3::Z);
        if axes.flat {
            return Camera::orthographic(Vec3::ZERO, -front, axes.up, 1.0, size.y);
        }
        let [(yaw_sin, yaw_cos), (pitch_sin, pitch_cos)] =
            [self.yaw, self.pitch].map(|degrees| (degrees.to_radians() as f32).sin_cos());
        let hand = if axes.handedness == Handedness::Left { -1.0 } else { 1.0 };
        let outward = front * (hand * yaw_cos) + axes.up.cross(front) * yaw_sin;
        let forward = -(outward * pitch_cos + axes.up * pitch_sin);
        let up = axes.up * pitch_cos - outward * pitch_sin;
        let mut camera = Camera::perspective(Vec3::ZERO, forward, up, self.fov.to_radians() as f32, size.y);
        camera.right *= hand;
        camera.orthographic = self.orthographic;
        camera
    }
}

/// The point to look at, and the picture's height there. `None` if nothing has any extent.
///
/// Each side of the frustum is pushed in until it touches the marks. Opposite sides then meet in
/// a line, and the eye goes on the further of the two lines.
fn enclose(marks: &[Mark], camera: &Camera, aspect: f32, half_tangent: f32) -> Option<(Vec3, f32)> {
    let reach = |direction: Vec3, share: f64| {
        let mut along: Vec<_> =
            marks.iter().map(|mark| (mark.position.dot(direction), mark.weight)).collect();
        trimmed_max(&mut along, share)
    };
    let depth = reach(camera.forward, 0.5)?;
    // The ends of the effect along `axis`, as seen at that depth between sides of this slope.
    let ends = |axis: Vec3, slope: f32| {
        let slope = if camera.orthographic { 0.0 } else { slope * FILL };
        let sides = |share| {
            let [low, high] = [-axis, axis].map(|side| reach(side - camera.forward * slope, share));
            Some(Vec2::new(low?, high?) + slope * depth)
        };
        let (bulk, all) = (sides(STRAY_SHARE)?, sides(0.0)?);
        let shown = all.min(bulk + STRAY_REACH * bulk.element_sum());
        Some((-shown.x, shown.y))
    };
    let (left, right) = ends(camera.right, half_tangent * aspect)?;
    let (bottom, top) = ends(camera.up, half_tangent)?;

    let middle =
        camera.right * left.midpoint(right) + camera.up * bottom.midpoint(top) + camera.forward * depth;
    let height = (top - bottom).max((right - left) / aspect) / FILL;
    (height.is_normal() && height > 0.0).then_some((middle, height))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A grid from (10, 0) to (14, 2), in the plane z = 0.
    fn slab() -> Vec<Mark> {
        let place =
            |index: u32| Vec3::new(10.0 + (index % 41) as f32 / 10.0, (index / 41) as f32 / 10.0, 0.0);
        (0..41 * 21).map(|index| Mark { position: place(index), weight: 1.0 }).collect()
    }

    fn facing_the_slab() -> Camera {
        Camera::perspective(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, 1.0, 100)
    }

    #[test]
    fn the_longer_side_fills_the_picture() {
        for (aspect, expected) in [(1.0, 4.0), (4.0, 2.0)] {
            let (middle, height) = enclose(&slab(), &facing_the_slab(), aspect, 0.5).unwrap();
            assert!(middle.abs_diff_eq(Vec3::new(12.0, 1.0, 0.0), 1e-4), "{middle}");
            assert!((height * FILL - expected).abs() < 1e-4, "{height}");
        }
    }

    #[test]
    fn a_few_strays_hardly_move_the_camera() {
        let mut marks = slab();
        marks.extend([Mark { position: Vec3::new(5000.0, -900.0, 700.0), weight: 1.0 }; 4]);
        let (middle, height) = enclose(&marks, &facing_the_slab(), 1.0, 0.5).unwrap();
        assert!(middle.abs_diff_eq(Vec3::new(12.0, 1.0, 0.0), 0.3), "{middle}");
        assert!(height < 5.5, "{height}");
    }

    #[test]
    fn what_is_near_the_eye_pushes_it_back() {
        let mut marks = slab();
        marks.extend(
            slab().iter().step_by(2).map(|mark| Mark { position: mark.position + Vec3::Z * 3.0, ..*mark }),
        );
        let (middle, height) = enclose(&marks, &facing_the_slab(), 1.0, 0.5).unwrap();
        // With a half tangent of 0.5, the distance equals the height.
        assert!((middle.z + height - (3.0 + 4.0 / FILL)).abs() < 1e-3, "{middle} {height}");
    }
}
