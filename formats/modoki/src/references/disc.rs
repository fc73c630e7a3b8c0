//! The white disc that a billboard shows when it has no texture.

use std::io;

use emberlane::effect::Texture;
use emberlane_common::{Assets, Dimensions, Image};

use super::Grid;

/// The side of a disc, in pixels. In 2D that is also its drawn size at a scale of 1.
pub(super) const DISC_PIXELS: u32 = 64;
/// A sheet of many discs has smaller ones, to stay near this many pixels each way.
const SHEET_PIXELS: u32 = 1024;

/// A sheet with a disc in every cell, so that a flipbook without its texture still shows whole discs.
pub(super) fn sheet(
    dimensions: Dimensions,
    grid: Grid,
    assets: &mut Assets<'_>,
) -> io::Result<(Texture, Image)> {
    let Grid { columns, rows } = grid;
    let [cell_width, cell_height] = [columns, rows].map(|cells| (SHEET_PIXELS / cells).clamp(1, DISC_PIXELS));
    let (width, height) = (cell_width * columns, cell_height * rows);
    assets.reserve_image(width, height)?;
    let from_middle = |pixel: u32, cell: u32| ((pixel % cell) as f32 + 0.5) / cell as f32 - 0.5;
    let image = Image::from_fn(width, height, |x, y| {
        let (x, y) = (from_middle(x, cell_width), from_middle(y, cell_height));
        [255, 255, 255, (alpha(dimensions, libm::sqrtf(x * x + y * y)) * 255.0 + 0.5) as u8]
    });
    let kind = if dimensions == Dimensions::Two { "glow" } else { "disc" };
    Ok((Texture::new(format!("builtin:{kind}-{columns}x{rows}")), image))
}

/// Alpha at a distance from the middle of a cell whose side is 1.
fn alpha(dimensions: Dimensions, distance: f32) -> f32 {
    match dimensions {
        Dimensions::Two => (1.0 - 2.0 * distance).max(0.0),
        Dimensions::Three => {
            let edge = ((distance - 0.38) / (0.5 - 0.38)).clamp(0.0, 1.0);
            1.0 - edge * edge * (3.0 - 2.0 * edge)
        }
    }
}
