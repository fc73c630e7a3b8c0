//! What the pictures are made of: ramps, symmetry and noise.

use std::f32::consts::TAU;

use glam::{FloatExt, UVec2, Vec2, Vec3};

/// A pixel's middle within its cell, from -1 to 1 with Y up.
pub fn in_cell(pixel: UVec2, cell_pixels: u32) -> Vec2 {
    (((pixel % cell_pixels).as_vec2() + 0.5) / cell_pixels as f32 * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
}

/// Mirrors a point into the half sector above +X, of a figure with this many equal arms.
pub fn fold(at: Vec2, arms: f32) -> Vec2 {
    let sector = TAU / arms;
    let from_arm = (at.to_angle() + sector / 2.0).rem_euclid(sector) - sector / 2.0;
    Vec2::from_angle(from_arm.abs()) * at.length()
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = f32::inverse_lerp(from, to, value).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Four octaves of value noise, from 0 to 1.
pub fn clouds(at: Vec3) -> f32 {
    [1.0, 2.0, 4.0, 8.0].map(|scale| noise(at * scale + scale * 5.3) / scale).iter().sum::<f32>() / 1.875
}

/// Smooth value noise, from 0 to 1.
pub fn noise(at: Vec3) -> f32 {
    let (cell, share) = (at.floor().as_ivec3(), (at - at.floor()).map(|part| ramp(0.0, 1.0, part)));
    let corner = |x: i32, y: i32, z: i32| {
        let mix =
            |hash: u32, part: i32| (hash ^ (hash >> 15) ^ part.cast_unsigned()).wrapping_mul(0x9e37_79b1);
        [cell.x + x, cell.y + y, cell.z + z, 0].into_iter().fold(1, mix) as f32 / u32::MAX as f32
    };
    let edge = |y, z| corner(0, y, z).lerp(corner(1, y, z), share.x);
    let face = |z| edge(0, z).lerp(edge(1, z), share.y);
    face(0).lerp(face(1), share.z)
}
