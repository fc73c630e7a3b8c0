//! A picture of floats that can be filtered.

use glam::{UVec2, Vec2, Vec4};
use rayon::prelude::*;

/// The texels of one axis that make a texel of another picture, each with its weight.
pub type Taps = Vec<(usize, f32)>;

/// Colours, row by row.
#[derive(Clone)]
pub struct Raster {
    pub size: UVec2,
    pub texels: Vec<Vec4>,
}

impl Raster {
    /// The bilinear colour at a place in texels from the middle of the first. The edges go on for ever.
    #[inline]
    pub fn at(&self, place: Vec2) -> Vec4 {
        let [(left, _), (right, across)] = around(place.x, self.size.x);
        let [(top, _), (bottom, down)] = around(place.y, self.size.y);
        let row = |y: usize| {
            let row = &self.texels[y * self.size.x as usize..];
            row[left] + (row[right] - row[left]) * across
        };
        row(top).lerp(row(bottom), down)
    }

    /// Filters what `read` makes of each texel to another `size`, down and then across. `taps` gets the index of a
    /// new texel on one axis, and the old and the new length of that axis.
    pub fn filtered(
        &self,
        size: UVec2,
        read: impl Fn(Vec4) -> Vec4 + Sync,
        taps: impl Fn(u32, u32, u32) -> Taps + Sync,
    ) -> Self {
        let columns = Vec::from_iter((0..size.x).map(|x| taps(x, self.size.x, size.x)));
        let (width, mut texels) = (self.size.x as usize, vec![Vec4::ZERO; size.element_product() as usize]);
        texels.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, new)| {
            let mut row = vec![Vec4::ZERO; width];
            for (old, weight) in taps(y as u32, self.size.y, size.y) {
                for (sum, &texel) in row.iter_mut().zip(&self.texels[old * width..]) {
                    *sum += read(texel) * weight;
                }
            }
            for (sum, taps) in new.iter_mut().zip(&columns) {
                for &(old, weight) in taps {
                    *sum += row[old] * weight;
                }
            }
        });
        Self { size, texels }
    }
}

/// The two texels around a place on an axis of this length, with their weights.
#[inline]
pub fn around(place: f32, len: u32) -> [(usize, f32); 2] {
    let place = place.max(0.0).min((len - 1) as f32);
    let first = place as u32;
    let share = place - first as f32;
    [(first as usize, 1.0 - share), ((first + 1).min(len - 1) as usize, share)]
}
