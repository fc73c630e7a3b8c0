//! A part of an effect whose particles are lost in a picture of the whole.

use emberlane::draw::Camera;
use glam::Vec3;

use super::{evenly_spaced, outline::OutlinePoint};
use crate::statistics::trimmed_max;

/// Particles count as specks if most are thinner than this many pixels.
const SPECK_PIXELS: f32 = 2.0;
/// A close-up makes particles this many pixels thick.
const CLOSE_PIXELS: f32 = 4.0;
/// The share of the outline's weight that is ignored as too thick, when particles are measured.
const THICK_SHARE: f64 = 0.3;
/// The most outline points among which the most crowded place is sought.
const CANDIDATES: usize = 400;

/// The most crowded point and the height of a picture there, if `camera` sees only specks.
pub(super) fn close_up(outline: &[OutlinePoint], camera: &Camera, pixels_high: u32) -> Option<(Vec3, f32)> {
    let most = |measure: &dyn Fn(&OutlinePoint) -> f32| {
        let mut pairs = Vec::from_iter(outline.iter().map(|point| (measure(point), point.weight)));
        trimmed_max(&mut pairs, THICK_SHARE)
    };
    if most(&|point| point.thickness / camera.pixel_size_at(point.position))? >= SPECK_PIXELS {
        return None;
    }
    let height = Some(most(&|point| point.thickness)? / CLOSE_PIXELS * pixels_high as f32)
        .filter(|it| it.is_normal())?;
    let candidates: Vec<_> = evenly_spaced(outline, CANDIDATES).map(|point| point.position).collect();
    let around = |middle: Vec3| candidates.iter().filter(move |point| point.distance(middle) <= height / 2.0);
    let crowded = *candidates.iter().max_by_key(|&&middle| around(middle).count())?;
    Some((around(crowded).sum::<Vec3>() / around(crowded).count() as f32, height))
}
