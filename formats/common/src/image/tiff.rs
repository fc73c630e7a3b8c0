//! TIFF, which only some engines read.

use std::io::{self, Cursor};

use image::{DynamicImage, ImageDecoder, ImageFormat, codecs::tiff::TiffDecoder};
use tiff::decoder::Decoder;
use tiff::tags::{CompressionMethod, ExtraSamples, Tag};

use super::DECODER_BYTES;
use crate::{Assets, Image};

/// The widest that a tile may be beyond its image, in pixels. The excess is unpacked and thrown away.
const WIDEST_PADDING: u32 = 1024;
/// Colour, alpha and a few masks. Each is unpacked, whether or not it is kept.
const MOST_CHANNELS: u16 = 8;

impl Image {
    /// Decodes a TIFF, or else what [`Image::decode`] does, if its size fits what `assets` has left.
    pub fn decode_with_tiff(bytes: &[u8], assets: &mut Assets<'_>) -> io::Result<Self> {
        match image::guess_format(bytes) {
            Ok(ImageFormat::Tiff) => decode(bytes, assets),
            Ok(format) if format.reading_enabled() => Self::decode(bytes, assets),
            _ => Err(io::Error::other("it is neither a PNG, a JPEG, a WebP nor a TIFF")),
        }
    }
}

fn decode(bytes: &[u8], assets: &mut Assets<'_>) -> io::Result<Image> {
    let Storage { padding, channels, is_bounded, is_premultiplied } =
        Storage::of(bytes).map_err(io::Error::other)?;
    if !is_bounded {
        return Err(io::Error::other("its compression is none of LZW, ZIP and PackBits"));
    }
    if padding > WIDEST_PADDING || channels > MOST_CHANNELS {
        return Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            "it has too wide tiles or too many channels",
        ));
    }
    let mut decoder = TiffDecoder::new(Cursor::new(bytes)).map_err(io::Error::other)?;
    let (width, height) = decoder.dimensions();
    // Twice: the decoder keeps a copy of its own, and hands out another to be converted.
    let stored_bytes = u64::from(width.saturating_add(padding))
        .saturating_mul(height.into())
        .saturating_mul(u64::from(decoder.color_type().bytes_per_pixel()));
    assets.reserve_decoding(width, height, stored_bytes.saturating_mul(2))?;
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(2 * stored_bytes + DECODER_BYTES);
    decoder.set_limits(limits).map_err(io::Error::other)?;
    let mut pixels = DynamicImage::from_decoder(decoder).map_err(io::Error::other)?.into_rgba8().into_raw();
    if is_premultiplied {
        for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
            let alpha = u32::from(*alpha).max(1);
            *color = color.map(|channel| ((u32::from(channel) * 255 + alpha / 2) / alpha).min(255) as u8);
        }
    }
    Ok(Image::from_pixels(width, height, pixels))
}

/// What the `image` crate does not tell of a file.
struct Storage {
    /// Pixels by which a tile is wider than the image.
    padding: u32,
    channels: u16,
    /// Whether its strips unpack to no more than the header says. One that is a JPEG has a size of its own.
    is_bounded: bool,
    is_premultiplied: bool,
}

impl Storage {
    fn of(bytes: &[u8]) -> tiff::TiffResult<Self> {
        use CompressionMethod::{Deflate, LZW, OldDeflate, PackBits};
        let mut file = Decoder::new(Cursor::new(bytes))?;
        let compression =
            file.find_tag_unsigned(Tag::Compression)?.map(CompressionMethod::from_u16_exhaustive);
        let extra = file.find_tag_unsigned_vec(Tag::ExtraSamples)?.unwrap_or_default();
        Ok(Self {
            padding: file.chunk_dimensions().0.saturating_sub(file.dimensions()?.0),
            channels: file.find_tag_unsigned(Tag::SamplesPerPixel)?.unwrap_or(1),
            is_bounded: matches!(
                compression,
                None | Some(CompressionMethod::None | LZW | Deflate | OldDeflate | PackBits)
            ),
            is_premultiplied: extra.first() == Some(&ExtraSamples::AssociatedAlpha.to_u16()),
        })
    }
}
