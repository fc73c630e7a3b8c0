//! Decoded pixels.

#[cfg(feature = "tga")]
mod tga;
#[cfg(feature = "tiff")]
mod tiff;

use std::{
    borrow::Cow,
    fmt,
    io::{self, Cursor},
};

use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use crate::Assets;

#[cfg(feature = "tga")]
pub use tga::decode_tga;

/// Bounds a decoder's own buffers: a small PNG can hold metadata that inflates without end.
const DECODER_BYTES: u64 = 32 << 20;

/// An image in RGBA8 with straight alpha.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Pixels across, at least 1.
    pub width: u32,
    /// Pixels down, at least 1.
    pub height: u32,
    /// Four bytes for each pixel, row by row from the top left.
    pub pixels: Vec<u8>,
    /// Whether it stands in for a file that is missing or damaged, whose name its texture keeps.
    pub is_stand_in: bool,
}

impl Image {
    /// An image whose pixel in column `x` of row `y` is `pixel(x, y)`.
    pub fn from_fn(width: u32, height: u32, pixel: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let pixel = &pixel;
        let pixels = (0..height).flat_map(|y| (0..width).flat_map(move |x| pixel(x, y))).collect();
        Self { width, height, pixels, is_stand_in: false }
    }

    /// An image that another decoder has produced.
    ///
    /// # Panics
    ///
    /// If `pixels` does not hold four bytes for each pixel.
    pub fn from_pixels(width: u32, height: u32, pixels: Vec<u8>) -> Self {
        assert_eq!(pixels.len() as u128, u128::from(width) * u128::from(height) * 4);
        Self { width, height, pixels, is_stand_in: false }
    }

    /// The same pixels as a [stand-in](Self::is_stand_in).
    #[must_use]
    pub fn into_stand_in(self) -> Self {
        Self { is_stand_in: true, ..self }
    }

    /// A stand-in that leaves colours as they are.
    pub fn plain_stand_in() -> Self {
        Self::from_pixels(1, 1, vec![u8::MAX; 4]).into_stand_in()
    }

    /// Decodes a PNG, a JPEG or a WebP, if the size in its header fits what `assets` has left.
    pub fn decode(bytes: &[u8], assets: &mut Assets<'_>) -> io::Result<Self> {
        let mut reader = ImageReader::new(Cursor::new(without_color_profile(bytes))).with_guessed_format()?;
        // Another crate may have turned TIFF on, which takes checks of its own.
        if !reader.format().is_some_and(|format| format.reading_enabled() && format != ImageFormat::Tiff) {
            return Err(io::Error::other("it is neither a PNG, a JPEG nor a WebP"));
        }
        let is_png = reader.format() == Some(ImageFormat::Png);
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(DECODER_BYTES);
        reader.limits(limits);
        let decoder = reader.into_decoder().map_err(io::Error::other)?;
        let (width, height) = decoder.dimensions();
        // Any other pixels are converted from a copy, and a JPEG or a WebP is held once more to decode.
        let copies = u64::from(decoder.color_type() != ColorType::Rgba8) + u64::from(!is_png);
        let scratch_bytes = decoder.total_bytes().saturating_mul(copies).saturating_add(bytes.len() as u64);
        assets.reserve_decoding(width, height, scratch_bytes)?;
        assets.decoded(bytes, || {
            let decoded = DynamicImage::from_decoder(decoder).map_err(io::Error::other)?;
            Ok(Self { width, height, pixels: decoded.into_rgba8().into_raw(), is_stand_in: false })
        })
    }
}

/// The PNG decoder inflates a colour profile, up to a thousandfold, though nothing here uses one.
fn without_color_profile(file: &[u8]) -> Cow<'_, [u8]> {
    /// A chunk's length, type and checksum.
    const FRAME_BYTES: usize = 12;
    let Some(mut rest) = file.strip_prefix(b"\x89PNG\r\n\x1a\n") else { return file.into() };
    let mut kept = Vec::with_capacity(file.len());
    kept.extend_from_slice(&file[..file.len() - rest.len()]);
    while let Some(&length) = rest.first_chunk()
        && let Some(chunk) = rest.split_off(..FRAME_BYTES.saturating_add(u32::from_be_bytes(length) as usize))
    {
        if &chunk[4..8] != b"iCCP" {
            kept.extend_from_slice(chunk);
        }
    }
    kept.extend_from_slice(rest);
    kept.into()
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({} x {})", self.width, self.height)
    }
}

#[cfg(test)]
mod tests {
    use super::without_color_profile;

    #[test]
    fn only_profiles_are_left_out() {
        let (start, cut_short) =
            (&b"\x89PNG\r\n\x1a\n\0\0\0\x04IHDRiCCPsum."[..], &b"\xff\xff\xff\xffIDAT"[..]);
        let profile = b"\0\0\0\x02iCCPabsum.";
        assert_eq!(
            without_color_profile(&[start, profile, profile, cut_short].concat()),
            [start, cut_short].concat()
        );
    }
}
