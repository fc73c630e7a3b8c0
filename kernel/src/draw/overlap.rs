//! Finds how early a draw can come without changing the picture.
//!
//! The screen is cut into tiles, each of which knows the last batch that has drawn in it. Draws that share no tile
//! can change places, and so can those whose blend mode gives one result in any order.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{Mat4, Vec4, Vec4Swizzles};
use wide::i32x4;

use super::Bounds;

/// Tiles along each side of the screen.
const SIDE: usize = 32;

/// A rectangle of tiles.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Footprint {
    columns: Range<u8>,
    rows: Range<u8>,
}

impl Footprint {
    /// For a view whose projection is not known, in which everything may overlap.
    pub const ONE_TILE: Self = Self { columns: 0..1, rows: 0..1 };

    /// The tiles that a box may cover.
    #[inline]
    pub fn of(Bounds { min, max }: Bounds, view_projection: &Mat4) -> Self {
        let (Mat4 { x_axis, y_axis, z_axis, .. }, half) = (view_projection, (max - min) * 0.5);
        let middle = *view_projection * (min + half).extend(1.0);
        let reach = x_axis.abs() * half.x + y_axis.abs() * half.y + z_axis.abs() * half.z;
        let (low, high) = (middle - reach, middle + reach);
        // The least X and Y, and the least of their negatives.
        let least = Vec4::from((low.xy(), -high.xy()));
        let least = (least / low.w).min(least / high.w);
        if !(low.w > 0.0 && least.is_finite()) {
            return Self { columns: 0..SIDE as u8, rows: 0..SIDE as u8 };
        }
        let tiles = (least * Vec4::new(1.0, 1.0, -1.0, -1.0) + 1.0) * (0.5 * SIDE as f32);
        let [left, bottom, right, top] =
            tiles.clamp(Vec4::ZERO, Vec4::splat(SIDE as f32 - 1.0)).to_array().map(|it| it as u8);
        Self { columns: left..right + 1, rows: bottom..top + 1 }
    }

    /// The rectangle round both, if they lie so close that it has no more tiles than the two have apart.
    #[inline]
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let span = |a: &Range<u8>, b: &Range<u8>| a.start.min(b.start)..a.end.max(b.end);
        let both = Self { columns: span(&self.columns, &other.columns), rows: span(&self.rows, &other.rows) };
        let area = |it: &Self| it.columns.len() * it.rows.len();
        (area(&both) <= area(self) + area(other)).then_some(both)
    }
}

/// For each tile, row by row: the last batch that has drawn there, the class of the latest draw there, and the last
/// batch that must stay before that draw.
#[derive(Debug, Default)]
pub(super) struct Tiles(Vec<[[i32; SIDE + 3]; 3]>);

impl Tiles {
    /// Forgets all draws. Without a projection there is only one tile.
    pub fn clear(&mut self, has_projection: bool) {
        self.0.clear();
        self.0.resize(if has_projection { SIDE } else { 1 }, [[0; _]; _]);
    }

    /// Gives `place` the earliest batch that a draw may be added to, notes it in the batch that `place` returns, and
    /// returns that. Draws of one `class` may change places.
    #[inline]
    pub fn draw(
        &mut self,
        Footprint { columns, rows }: &Footprint,
        class: i32,
        place: impl FnOnce(u32) -> u32,
    ) -> u32 {
        let (rows, class) = (&mut self.0[rows.start.into()..rows.end.into()], i32x4::splat(class));
        // Four tiles of a row at a time, each time with a mask of those that count.
        let fours = columns.clone().step_by(4).map(|first| {
            (
                usize::from(first) % SIDE,
                i32x4::from([0, 1, 2, 3]).simd_lt(i32x4::splat((columns.end - first).into())),
            )
        });
        let get =
            |row: &[i32; SIDE + 3], at: usize| i32x4::from([row[at], row[at + 1], row[at + 2], row[at + 3]]);
        let mut floor = i32x4::splat(0);
        for (at, ours) in fours.clone() {
            for [last, classes, fixed] in &*rows {
                floor =
                    floor.max(ours & get(classes, at).simd_eq(class).select(get(fixed, at), get(last, at)));
            }
        }
        let placed = place(floor.reduce_max() as u32);
        let batch = i32x4::splat(placed as i32);
        for (at, ours) in fours {
            for [last, classes, fixed] in &mut *rows {
                let (before, is_new) = (get(last, at), ours & !get(classes, at).simd_eq(class));
                let updated = [
                    before.max(ours & batch),
                    ours.select(class, get(classes, at)),
                    is_new.select(before, get(fixed, at)),
                ];
                for (row, four) in [last, classes, fixed].into_iter().zip(updated) {
                    row[at..at + 4].copy_from_slice(&four.to_array());
                }
            }
        }
        placed
    }
}
