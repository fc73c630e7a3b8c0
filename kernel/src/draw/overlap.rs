//! Finds how early a draw can come without changing the picture.
//!
//! The screen is cut into tiles, each of which knows the last batch that has drawn in it. Draws that share no tile
//! can change places, and so can those whose blend mode gives one result in any order.

use core::ops::Range;

use glam::{Mat4, Vec4, Vec4Swizzles};

use super::Bounds;

/// Tiles along each side of the screen.
const SIDE: usize = 32;

/// A rectangle of tiles.
#[derive(Clone, Debug)]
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
}

#[derive(Clone, Copy, Debug, Default)]
struct Tile {
    /// The last batch that has drawn here.
    last: u32,
    /// The last that must stay before the latest draw, which has the `class`.
    fixed: u32,
    class: u32,
}

#[derive(Debug)]
pub(super) struct Tiles([[Tile; SIDE]; SIDE]);

impl Tiles {
    pub fn new() -> Self {
        Self([[Tile::default(); SIDE]; SIDE])
    }

    /// Gives `place` the earliest batch that a draw may be added to, and notes it in the batch that `place` returns.
    /// Draws of one `class` may change places.
    #[inline]
    pub fn draw(
        &mut self,
        Footprint { columns, rows }: &Footprint,
        class: u32,
        place: impl FnOnce(u32) -> u32,
    ) {
        let (rows, columns) = (
            &mut self.0[rows.start.into()..rows.end.into()],
            usize::from(columns.start)..usize::from(columns.end),
        );
        let floor = |tile: &Tile| if tile.class == class { tile.fixed } else { tile.last };
        let batch = place(rows.iter().flat_map(|row| &row[columns.clone()]).map(floor).fold(0, u32::max));
        for row in rows {
            for tile in &mut row[columns.clone()] {
                *tile = Tile { last: tile.last.max(batch), fixed: floor(tile), class };
            }
        }
    }
}
