//! The glow around what is brighter than a display can show.
//!
//! It is the chain of blurs in Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014.
//! The chain has a fixed number of rows, so the glow is the same share of a picture of any size.

use std::convert::identity;

use glam::{UVec2, Vec4};

use super::raster::{Raster, Taps, around};

const ROWS: u32 = 256;
/// The levels below the first, each half as large as the last.
const LEVELS: u32 = 5;
/// The most light that one sample gives, so that a speck cannot flood the picture.
const BRIGHTEST: f32 = 64.0;

/// The 13 taps that halve a level are the mean of these two filters, each applied across and down.
const INNER: &[(f32, f32)] = &[(-1.0, 0.5), (1.0, 0.5)];
const OUTER: &[(f32, f32)] = &[(-2.0, 0.25), (0.0, 0.5), (2.0, 0.25)];
const TENT: &[(f32, f32)] = &[(-1.0, 0.25), (0.0, 0.5), (1.0, 0.25)];

/// The texels of the chain's first level, for a picture of this size. Each level can be halved exactly.
pub fn bloom_size(picture: UVec2) -> UVec2 {
    let smallest = (ROWS >> LEVELS) as f32 * picture.x as f32 / picture.y as f32;
    UVec2::new((smallest.round() as u32).clamp(1, 64) << LEVELS, ROWS)
}

/// The blur of the light in `samples` that passes `knee`.
pub fn glow(samples: &Raster, knee: f32) -> Raster {
    let excess = |color: Vec4| {
        let peak = color.truncate().max_element();
        let over = peak - knee;
        if over > 0.0 { color * ((over * over / (over + 1.0)).min(BRIGHTEST) / peak) } else { Vec4::ZERO }
    };
    let first = samples.filtered(bloom_size(samples.size), excess, by_area);
    let size = first.size;
    blurs(&first, LEVELS).filtered(size, |sum| sum / LEVELS as f32, bilinear(TENT))
}

/// The sum of so many `levels` below this one, at half its size.
fn blurs(level: &Raster, levels: u32) -> Raster {
    let [inner, outer] = [INNER, OUTER].map(|it| level.filtered(level.size / 2, |it| it * 0.5, bilinear(it)));
    let half = sum(inner, &outer);
    if levels == 1 {
        return half;
    }
    sum(blurs(&half, levels - 1).filtered(half.size, identity, bilinear(TENT)), &half)
}

fn sum(mut one: Raster, other: &Raster) -> Raster {
    one.texels.iter_mut().zip(&other.texels).for_each(|(one, other)| *one += other);
    one
}

/// A filter of bilinear taps, each an offset in old texels and a weight.
fn bilinear(filter: &[(f32, f32)]) -> impl Fn(u32, u32, u32) -> Taps {
    move |index, old, new| {
        let middle = (index as f32 + 0.5) * old as f32 / new as f32 - 0.5;
        let tap = |&(offset, weight): &(f32, f32)| {
            around(middle + offset, old).map(|(at, share)| (at, share * weight))
        };
        filter.iter().flat_map(tap).collect()
    }
}

/// A box filter: each old texel counts by how much of the new one it covers.
fn by_area(index: u32, old: u32, new: u32) -> Taps {
    // In these units an old texel is `new` long, and a new one is `old` long.
    let (start, end) = (index * old, (index + 1) * old);
    let shared = |at: u32| end.min((at + 1) * new) - start.max(at * new);
    (start / new..end.div_ceil(new)).map(|at| (at as usize, shared(at) as f32 / old as f32)).collect()
}
