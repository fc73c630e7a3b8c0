//! The smallest view that holds an outline.

use emberlane::draw::Camera;
use glam::{Vec2, Vec3};

use super::outline::OutlinePoint;
use crate::statistics::trimmed_max;

/// The share of the effect's weight that may lie beyond each edge of the picture.
const OUTLIER_SHARE: f64 = 0.008;
/// Outliers are still shown if they are no further out than this share of the effect's extent.
const OUTLIER_REACH: f32 = 0.1;
/// The share of the picture's width or height that the effect takes.
const FILL: f32 = 0.92;

/// The point to look at, and the picture's height there. `None` if nothing has any extent.
///
/// Each side of the frustum is pushed in until it touches the outline. Opposite sides then meet in
/// a line, and the eye goes on the further of the two lines.
pub(super) fn enclose(
    outline: &[OutlinePoint],
    camera: &Camera,
    aspect: f32,
    half_tangent: f32,
) -> Option<(Vec3, f32)> {
    let reach = |direction: Vec3, share: f64| {
        let mut along: Vec<_> =
            outline.iter().map(|point| (point.position.dot(direction), point.weight)).collect();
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
        let (bulk, all) = (sides(OUTLIER_SHARE)?, sides(0.0)?);
        let shown = all.min(bulk + OUTLIER_REACH * bulk.element_sum());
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

    fn point(position: Vec3) -> OutlinePoint {
        OutlinePoint { position, weight: 1.0, thickness: 0.1 }
    }

    /// A grid from (10, 0) to (14, 2), in the plane z = 0.
    fn slab() -> Vec<OutlinePoint> {
        let place =
            |index: u32| Vec3::new(10.0 + (index % 41) as f32 / 10.0, (index / 41) as f32 / 10.0, 0.0);
        (0..41 * 21).map(place).map(point).collect()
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
    fn a_few_outliers_hardly_move_the_camera() {
        let mut outline = slab();
        outline.extend([point(Vec3::new(5000.0, -900.0, 700.0)); 4]);
        let (middle, height) = enclose(&outline, &facing_the_slab(), 1.0, 0.5).unwrap();
        assert!(middle.abs_diff_eq(Vec3::new(12.0, 1.0, 0.0), 0.3), "{middle}");
        assert!(height < 5.5, "{height}");
    }

    #[test]
    fn what_is_near_the_eye_pushes_it_back() {
        let mut outline = slab();
        outline.extend(slab().iter().step_by(2).map(|far| point(far.position + Vec3::Z * 3.0)));
        let (middle, height) = enclose(&outline, &facing_the_slab(), 1.0, 0.5).unwrap();
        // With a half tangent of 0.5, the distance equals the height.
        assert!((middle.z + height - (3.0 + 4.0 / FILL)).abs() < 1e-3, "{middle} {height}");
    }
}
