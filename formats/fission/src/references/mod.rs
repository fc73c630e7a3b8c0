//! The other files that a particle file needs.

mod animation;
mod atlas;
mod cloud;
mod frames;
mod pictures;
mod search;

use emberlane_common::{Asset, AssetError, Assets, Image};

pub(crate) use self::{cloud::cloud_points, pictures::Pictures, search::Search};

fn decode(file: &Asset, assets: &mut Assets<'_>) -> Result<Image, AssetError> {
    Image::decode(&file.bytes, assets).map_err(AssetError::damaged)
}

/// A path without its extension.
fn stem(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains(['/', '\\']) => stem,
        _ => path,
    }
}

/// The red, green, blue and alpha in column `x` of row `y`.
pub(crate) fn pixel(image: &Image, x: u32, y: u32) -> [u8; 4] {
    image.pixels.as_chunks().0[y as usize * image.width as usize + x as usize]
}
