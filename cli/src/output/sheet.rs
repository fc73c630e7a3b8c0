//! A contact sheet.

use glam::UVec2;
use image::{Rgb, RgbImage, imageops};

/// Pixels between two cells.
const GUTTER: u32 = 2;
/// The colour between cells, which stands apart from both dark and light backgrounds.
const GUTTER_COLOR: Rgb<u8> = Rgb([72, 74, 82]);

/// Equal cells, row by row from the top left.
#[derive(Clone, Copy)]
pub struct Sheet {
    cell: UVec2,
    grid: UVec2,
}

impl Sheet {
    /// Room for `count` cells, at least one. Without `columns` the grid is about square.
    pub fn new(cell: UVec2, count: u32, columns: Option<u32>) -> Self {
        let columns = columns.unwrap_or((count - 1).isqrt() + 1).min(count);
        Self { cell, grid: UVec2::new(columns, count.div_ceil(columns)) }
    }

    /// Pixels across and down.
    pub fn size(&self) -> UVec2 {
        self.grid * (self.cell + GUTTER) - GUTTER
    }

    pub fn blank(&self) -> RgbImage {
        RgbImage::from_pixel(self.size().x, self.size().y, GUTTER_COLOR)
    }

    /// Copies `picture` to its cell of a page that came from [`Sheet::blank`].
    pub fn paste(&self, page: &mut RgbImage, index: u32, picture: &RgbImage) {
        let corner = UVec2::new(index % self.grid.x, index / self.grid.x) * (self.cell + GUTTER);
        imageops::replace(page, picture, corner.x.into(), corner.y.into());
    }
}
