//! A flipbook of one puff of smoke as it rolls outward, seen through its volume, and the normals that go with it.

use glam::{Vec2, Vec3};
use image::RgbImage;

use super::normal_map;
use crate::maths::{bumps, noise, ramp};

/// Cells along each side of the sheet.
pub const CELLS: u32 = 4;

/// The brightness has only the shade in the creases, since lights do the rest. Thin parts have the least alpha, and so
/// erode first.
pub fn puff(at: Vec2, phase: f32) -> (f32, f32) {
    let Ray { opacity, height, crease } = Ray::through(at, phase);
    (1.0 - 0.5 * ramp(0.15, 0.8, crease), opacity * (0.75 + 0.55 * height - 0.5 * crease).min(1.0))
}

pub fn normals() -> RgbImage {
    let cells = CELLS as f32;
    normal_map(CELLS * 64, |uv| {
        let (cell, within) = ((uv * cells).floor(), (uv * cells).fract());
        let at = (within * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        Ray::through(at, (cell.y * cells + cell.x) / (cells * cells)).height * 0.35 / cells
    })
}

/// What a line of sight meets. The height and the depth of the crease are means over what it sees.
struct Ray {
    opacity: f32,
    height: f32,
    crease: f32,
}

impl Ray {
    fn through(at: Vec2, phase: f32) -> Self {
        const STEP: f32 = 0.025;
        let reach = (1.0 - at.length_squared()).max(0.0).sqrt();
        let mut ray = Self { opacity: 0.0, height: 0.0, crease: 0.0 };
        let mut z = reach;
        while z > -reach && ray.opacity < 0.99 {
            let point = at.extend(z);
            let crease = crease(point, phase);
            let inside = 1.0 - 0.55 * crease - point.length();
            let density = (26.0 - 10.0 * phase) * ramp(0.0, 0.16, inside);
            let seen = (1.0 - ray.opacity) * (1.0 - (-density * STEP).exp());
            ray.opacity += seen;
            ray.height += seen * z.max(0.0);
            ray.crease += seen * crease;
            z -= STEP;
        }
        ray.crease /= ray.opacity.max(1e-6);
        ray
    }
}

/// Billows upon billows, from 0 at their tops to 1. They well up in the middle, and spread.
fn crease(point: Vec3, phase: f32) -> f32 {
    let flowed = point * (1.1 - 0.25 * phase) - Vec3::Z * 0.4 * phase + 7.0;
    let curl = Vec3::from([0.0, 11.0, 23.0].map(|seed| noise(flowed * 4.0 + seed + phase) - 0.5));
    let at = flowed + (0.08 + 0.14 * phase) * curl;
    0.8 * bumps(at * 1.9) + 0.3 * bumps(at * 4.4) + 0.09 * bumps(at * 10.5)
}
