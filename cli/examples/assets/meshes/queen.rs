//! A chess queen, 2 m tall. Her texture is painted from the same points as her mesh.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec2, Vec3};

use super::part::{Part, turned};
use crate::maths::ramp;

/// The heights that are gilded.
pub const GILT: [Range<f32>; 4] = [0.085..0.125, 0.36..0.42, 1.235..1.3, 1.87..2.1];

/// Radii and heights, from the top down.
#[rustfmt::skip]
const OUTLINE: [[f32; 2]; 38] = [
    [0.0, 2.0], [0.055, 1.995], [0.075, 1.93], [0.025, 1.875], [0.05, 1.85], [0.14, 1.81], [0.18, 1.73], // finial, dome
    [0.22, 1.75], [0.285, 1.82], [0.3, 1.78], [0.22, 1.66], [0.165, 1.52], [0.15, 1.43], // coronet
    [0.2, 1.42], [0.2, 1.375], [0.15, 1.365], [0.17, 1.32], [0.28, 1.3], [0.29, 1.245], [0.16, 1.22], // collars
    [0.125, 1.17], [0.125, 1.0], [0.145, 0.8], [0.19, 0.6], [0.26, 0.45], [0.28, 0.425], // stem
    [0.335, 0.42], [0.335, 0.365], [0.285, 0.355], [0.32, 0.31], [0.44, 0.25], [0.47, 0.16], [0.41, 0.12], // base
    [0.48, 0.09], [0.49, 0.06], [0.49, 0.0], [0.47, 0.0], [0.0, 0.0],
];

/// The outline, with its corners cut off.
pub fn profile() -> Vec<Vec2> {
    let outline = OUTLINE.map(Vec2::from);
    let cut = outline.windows(2).flat_map(|ends| [0.25, 0.75].map(|share| ends[0].lerp(ends[1], share)));
    [outline[0]].into_iter().chain(cut).chain([Vec2::ZERO]).collect()
}

/// The point of her surface at a texture coordinate.
pub fn point(profile: &[Vec2], uv: Vec2) -> Vec3 {
    let at = turned(profile, uv);
    let coronet = ramp(1.6, 1.8, at.y) * ramp(0.17, 0.28, at.with_y(0.0).length());
    let spike = 0.55 - (4.0 * TAU * uv.x).sin().abs();
    at + coronet * spike * at.with_y(0.5) * 0.2
}

pub fn mesh() -> Vec<Part> {
    let profile = profile();
    vec![Part::grid(48, profile.len() as u16 - 1, |uv| point(&profile, uv))]
}
