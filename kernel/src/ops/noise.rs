//! Simplex noise.
//!
//! Space is cut into tetrahedra, as in Perlin, "Noise hardware" (2001). Each corner has a random vector that fades out
//! before the next corner. Its parts swing at the corner's own rate, so the field changes in time with no fourth dimension.

use glam::Vec3;

use crate::base::{Floats, Ints, MIX, Simd, Vec3s};

/// What a step along each axis adds to a corner's hash.
const STRIDES: [u32; 3] = [0x8DA6_B343, 0xD816_3841, 0xCB1A_B31F];
/// The hash of the corner at the origin. With 0, its vector's parts would swing as one.
const ORIGIN: u32 = 0x2545_F491;
/// Adding this to a whole number of less than 2²² leaves that number in the low bits.
const INTEGER_BIAS: f32 = 12_582_912.0;
/// The field repeats after this much time. A corner's vector swings 32 to 95 times in it.
const PERIOD: f32 = 256.0;
/// The size of the product that stands in for a sine in [`swing`].
const SWING: f32 = (1_u64 << 60) as f32;

/// From −1 to 1.
#[inline(always)]
pub(crate) fn noise<S: Simd>(point: Vec3s<S>, time: Floats<S>) -> Floats<S> {
    let (simd, point) = (time.simd, point * 0.5);
    let point = point.min(simd.splat3(Vec3::splat(1e6))).max(simd.splat3(Vec3::splat(-1e6)));
    let skew = (point.x + point.y + point.z) * (1.0 / 3.0) - 0.5;
    let cell = Vec3s::new((point.x + skew).round(), (point.y + skew).round(), (point.z + skew).round());
    let back = (cell.x + cell.y + cell.z) * (1.0 / 6.0);
    let Vec3s { x, y, z } = point - cell + Vec3s::new(back, back, back);
    let hash = (cell.x + INTEGER_BIAS).to_bits() * STRIDES[0]
        + (cell.y + INTEGER_BIAS).to_bits() * STRIDES[1]
        + (cell.z + INTEGER_BIAS).to_bits() * STRIDES[2]
        + ORIGIN;
    let passes = time * (1.0 / PERIOD);
    let clock = ((passes - passes.round() + 0.5) * (1 << 24) as f32).truncate() << 8;

    // The way to the far corner goes along the largest offset first, and along the smallest last.
    let (xy, yz, xz) = (x.above(y), y.above(z), x.above(z));
    let (first, last) = ([xy & xz, !xy & yz], [!xy & !xz, xy & !yz]);
    let (first_z, last_z) = (!(first[0] | first[1]), !(last[0] | last[1]));
    let [along_x, along_y, along_z] = STRIDES;
    let far = hash + along_x.wrapping_add(along_y).wrapping_add(along_z);
    let (bits, back) = (
        f32::from_bits,
        #[inline(always)]
        |stride: u32| f32::from_bits(stride.wrapping_neg()),
    );
    let (near, before, mut sum) = (1.0 / 6.0, 1.0 / 3.0, simd.splat(0.0));
    for (offset, hash) in [
        (Vec3s::new(x, y, z), hash),
        (
            Vec3s::new(
                x + first[0].select(near - 1.0, near),
                y + first[1].select(near - 1.0, near),
                z + first_z.select(near - 1.0, near),
            ),
            hash + first[0].select(bits(along_x), first[1].select(bits(along_y), bits(along_z))).to_bits(),
        ),
        (
            Vec3s::new(
                x + last[0].select(before, before - 1.0),
                y + last[1].select(before, before - 1.0),
                z + last_z.select(before, before - 1.0),
            ),
            far + last[0].select(back(along_x), last[1].select(back(along_y), back(along_z))).to_bits(),
        ),
        (Vec3s::new(x - 0.5, y - 0.5, z - 0.5), far),
    ] {
        let hash = (hash ^ (hash >> 15)) * MIX[0];
        let hash = (hash ^ (hash >> 15)) * MIX[1];
        let phase = clock * (((hash >> 4) & 63) + 32);
        let vector =
            Vec3s::new(swing(hash + phase), swing((hash << 11) + phase), swing((hash << 22) + phase));
        let fade = (simd.splat(0.5) - offset.dot(offset)).max(0.0);
        sum = sum + (fade * fade) * (fade * fade) * offset.dot(vector);
    }
    (sum * (62.0 / SWING)).limited(1.0)
}

/// Two parabolas that follow a sine of size [`SWING`]. The `phase` wraps once in a turn.
#[inline(always)]
fn swing<S: Simd>(phase: Ints<S>) -> Floats<S> {
    let phase = phase.to_floats();
    phase * (phase.simd.splat((1_u32 << 31) as f32) - phase.abs())
}
