//! The white disc that a billboard shows when it has no texture.

use std::io;

use emberlane::effect::Texture;
use emberlane_common::{Assets, Dimensions, Image};

use super::Grid;

/// The side of a disc, in pixels. In 2D that is also its drawn size at a scale of 1.
pub(super) const DISC_PIXELS: u32 = 64;

/// A sheet with a disc in every cell, so that a flipbook without its texture still shows whole discs.
pub(super) fn sheet(
    dimensions: Dimensions,
    grid: Grid,
    assets: &mut Assets<'_>,
) -> io::Result<(Texture, Image)> {
    let Grid { columns, rows } = grid;
    let image = Image::discs(columns, rows, assets, |distance| alpha(dimensions, distance))?;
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
