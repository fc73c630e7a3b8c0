//! What the pictures are made of: ramps, symmetry and noise.

use std::f32::consts::TAU;

use glam::{FloatExt, IVec2, IVec3, UVec2, Vec2, Vec3};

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
    let corner = |x, y, z| hash(cell + IVec3::new(x, y, z)) as f32 / u32::MAX as f32;
    let edge = |y, z| corner(0, y, z).lerp(corner(1, y, z), share.x);
    let face = |z| edge(0, z).lerp(edge(1, z), share.y);
    face(0).lerp(face(1), share.z)
}

/// Octaves of gradient noise, from about -1 to 1, that repeat at each whole X and Y. `cells` is the number of the
/// largest features in one repeat.
pub fn tiling(at: Vec2, cells: [i32; 2], octaves: i32, seed: i32) -> f32 {
    let octave = |octave: i32| {
        let period = IVec2::from(cells) << octave;
        let at = at * period.as_vec2() + 0.37 * octave as f32;
        let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
        let corner = |x, y| {
            let angle =
                TAU * chances((cell + IVec2::new(x, y)).rem_euclid(period).extend(seed * 8 + octave)).x;
            Vec2::from_angle(angle).dot(within - IVec2::new(x, y).as_vec2())
        };
        let edge = |y| corner(0, y).lerp(corner(1, y), ramp(0.0, 1.0, within.x));
        1.5 * edge(0).lerp(edge(1), ramp(0.0, 1.0, within.y)) * 0.5_f32.powi(octave)
    };
    (0..octaves).map(octave).sum()
}

/// Worley noise, squared: round bumps that are 0 at their tops and about 1 in the deepest creases.
pub fn bumps(at: Vec3) -> f32 {
    let cells =
        (0..27).map(|index| at.floor().as_ivec3() + IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
    cells.map(|cell| at.distance_squared(cell.as_vec3() + chances(cell))).fold(1.0, f32::min)
}

/// Three random numbers from 0 to 1, which are always the same for one cell.
pub fn chances(cell: IVec3) -> Vec3 {
    let bits = hash(cell);
    Vec3::from([2, 12, 22].map(|shift| (bits >> shift & 1023) as f32 / 1023.0))
}

fn hash(cell: IVec3) -> u32 {
    let mix = |hash: u32, part: i32| (hash ^ (hash >> 15) ^ part.cast_unsigned()).wrapping_mul(0x9e37_79b1);
    [cell.x, cell.y, cell.z, 0].into_iter().fold(1, mix)
}
