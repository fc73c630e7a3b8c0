//! Patterns that cover a surface, mask it, or bend its normals.

use std::f32::consts::{GOLDEN_RATIO, PI, TAU};

use glam::{IVec2, Vec2, Vec3};
use image::{GrayAlphaImage, GrayImage, RgbImage};

use super::{normal_map, paint};
use crate::maths::{chances, ramp, tiling};

/// Unrelated clouds in red and green, to mask and distort with. It repeats.
pub fn noise() -> RgbImage {
    paint(128, 128, |uv| [0.5 + 0.55 * tiling(uv, [4, 4], 4, 2), 0.5 + 0.55 * tiling(uv, [4, 4], 3, 3), 0.0])
}

/// White, with an alpha that falls from the top to the bottom.
pub fn gradient() -> GrayAlphaImage {
    paint(1, 256, |uv| [1.0, 1.0 - uv.y])
}

/// A ball of dark steel under a strip light, for polished meshes.
pub fn steel() -> GrayImage {
    paint(64, 64, |uv| {
        let height = 1.0 - 2.0 * uv.y + 0.35 * (2.0 * uv.x - 1.0).powi(2);
        let band = |middle: f32, width: f32| ramp(width, 0.0, (height - middle).abs());
        [0.16 + 0.2 * ramp(0.0, 0.6, height) + 0.7 * band(0.62, 0.26) + 0.25 * band(-0.65, 0.35)]
    })
}

/// Eddies of hot air. It repeats.
pub fn haze_normals() -> RgbImage {
    normal_map(96, |uv| 0.07 * tiling(uv, [5, 5], 2, 4))
}

/// A honeycomb for the sphere, by longitude and latitude. Its cells have bright walls, and each its own faint fill.
pub fn hexagons() -> GrayAlphaImage {
    let middles = geodesic(7);
    paint(1024, 512, |uv| {
        let round = Vec2::from_angle(TAU * uv.x) * (PI * uv.y).sin();
        let at = Vec3::new(round.x, (PI * uv.y).cos(), round.y);
        let nearest = middles.iter().max_by(|a, b| a.dot(at).total_cmp(&b.dot(at))).unwrap_or(&Vec3::Y);
        let others = middles.iter().filter(|other| *other != nearest && other.dot(*nearest) > 0.9);
        let wall = others.map(|other| at.dot((nearest - other).normalize())).fold(1.0, f32::min);
        let fill = 0.16 * chances((nearest * 99.0).as_ivec3()).x.powi(3);
        let light = fill + 0.25 * (-wall * 80.0).exp() + 0.75 * ramp(0.007, 0.001, wall);
        [1.0, (light * 51.0).round() / 51.0]
    })
}

/// The corners of an icosahedron on the unit sphere, whose edges are each cut into this many parts.
fn geodesic(parts: u8) -> Vec<Vec3> {
    let pairs = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|(a, b)| (a, b * GOLDEN_RATIO));
    let corners =
        pairs.map(|(a, b)| [Vec3::new(0.0, a, b), Vec3::new(a, b, 0.0), Vec3::new(b, 0.0, a)]).concat();
    let neighbours = |of: Vec3| corners.iter().copied().filter(move |other| other.distance(of) < 2.1);
    let mut points: Vec<Vec3> = Vec::new();
    for &a in &corners {
        for (b, c) in neighbours(a).flat_map(|b| neighbours(a).map(move |c| (b, c))) {
            for (i, j) in (0..=parts).flat_map(|i| (0..=parts - i).map(move |j| (i, j))) {
                let point = (a * f32::from(i) + b * f32::from(j) + c * f32::from(parts - i - j)).normalize();
                if b.distance(c) < 2.1 && points.iter().all(|other| other.distance(point) > 0.01) {
                    points.push(point);
                }
            }
        }
    }
    points
}

/// Courses of worn stones. It repeats.
pub fn paving() -> GrayImage {
    paint(256, 256, |uv| {
        let (joint, chances) = stone(uv);
        [(0.62 + 0.25 * chances.x + 0.1 * tiling(uv, [12, 12], 3, 5))
            * (0.35 + 0.65 * ramp(0.0, 0.012, joint))]
    })
}

pub fn paving_normals() -> RgbImage {
    normal_map(256, |uv| {
        let (joint, chances) = stone(uv);
        (0.006 + 0.005 * chances.y) * ramp(-0.005, 0.022, joint) + 0.003 * tiling(uv, [12, 12], 3, 6)
    })
}

/// The distance to the nearest joint in the paving, and the stone's own random numbers.
fn stone(uv: Vec2) -> (f32, Vec3) {
    const STONES: Vec2 = Vec2::new(4.0, 6.0);
    let mut at = (uv + 0.005 * Vec2::new(tiling(uv, [7, 7], 2, 7), tiling(uv, [7, 7], 2, 8))) * STONES;
    at.x += at.y.floor().rem_euclid(STONES.y) * 0.41;
    let inside = (0.5 - (at - at.floor() - 0.5).abs()) / STONES;
    let cell: IVec2 = at.floor().rem_euclid(STONES).as_ivec2();
    (0.03 - (0.03 - inside).max(Vec2::ZERO).length(), chances(cell.extend(0)))
}
