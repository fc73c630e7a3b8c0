//! What stands in for a texture that is not there.

use std::io;

use crate::{Assets, Image};

/// The side of a cell, in pixels.
const CELL_PIXELS: u32 = 64;
/// A sheet of many cells has smaller ones, to stay near this many pixels each way.
const SHEET_PIXELS: u32 = 1024;

/// The alpha of a disc that fades out smoothly, at a distance from the middle of a cell whose side is 1.
pub fn soft_disc(distance: f32) -> f32 {
    let inside = (1.0 - 4.0 * distance * distance).max(0.0);
    inside * inside
}

impl Image {
    /// A white sheet with a disc in every cell, so that a flipbook without its texture still shows
    /// whole discs. `alpha` is given the distance from the middle of a cell whose side is 1.
    ///
    /// # Errors
    /// If the sheet has no cells, or does not fit what `assets` has left.
    pub fn discs(
        columns: u32,
        rows: u32,
        assets: &mut Assets<'_>,
        alpha: impl Fn(f32) -> f32,
    ) -> io::Result<Self> {
        let [width, height] =
            [columns, rows].map(|cells| (SHEET_PIXELS / cells.max(1)).clamp(1, CELL_PIXELS));
        assets.reserve_image(width * columns, height * rows)?;
        let from_middle = |pixel: u32, cell: u32| ((pixel % cell) as f32 + 0.5) / cell as f32 - 0.5;
        Ok(Self::from_fn(width * columns, height * rows, |x, y| {
            let (x, y) = (from_middle(x, width), from_middle(y, height));
            [255, 255, 255, (alpha((x * x + y * y).sqrt()) * 255.0 + 0.5) as u8]
        }))
    }
}
