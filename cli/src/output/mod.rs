//! Encoding pictures as PNG and GIF, and writing files safely.

mod animation;
mod file;
mod palette;
mod sheet;

use image::{ImageResult, RgbImage, codecs::png};

pub use animation::Animation;
pub use file::Output;
pub use palette::Palette;
pub use sheet::Sheet;

/// An 8-bit RGB PNG.
pub fn encode_png(picture: &RgbImage) -> ImageResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let (compression, filter) = (png::CompressionType::Default, png::FilterType::Adaptive);
    picture.write_with_encoder(png::PngEncoder::new_with_quality(&mut bytes, compression, filter))?;
    Ok(bytes)
}
