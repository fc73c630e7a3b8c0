//! Decoding animated GIFs and PNGs.

use std::io::{self, Cursor};

use emberlane::limits::MAX_CELLS;
use emberlane_common::{Assets, Image};
use image::{
    AnimationDecoder, Frames, ImageDecoder, ImageFormat, ImageResult,
    codecs::{gif::GifDecoder, png::PngDecoder},
};

/// Bounds a decoder's own buffers, which hold a few copies of the canvas.
const DECODER_BYTES: u64 = 128 << 20;
/// What a frame with no delay lasts, as in web browsers.
const DEFAULT_SECONDS: f64 = 0.1;
/// A keyed flipbook has one key more than it has frames.
pub(super) const MOST_FRAMES: usize = MAX_CELLS as usize - 1;

/// One picture of an animation.
pub(super) struct Frame {
    pub image: Image,
    pub seconds: f64,
}

/// The frames of a GIF or an animated PNG, at least one. `None` for any other file.
pub(super) fn decode(bytes: &[u8], assets: &mut Assets<'_>) -> io::Result<Option<Vec<Frame>>> {
    let Some(((width, height), mut decoder)) = open(bytes).map_err(io::Error::other)? else {
        return Ok(None);
    };
    let mut frames = Vec::new();
    loop {
        // Whether there is another frame shows only when it has been allocated.
        assets.reserve_image(width, height)?;
        let Some(frame) = decoder.next().transpose().map_err(io::Error::other)? else { break };
        if frames.len() == MOST_FRAMES {
            return Err(too_many_frames());
        }
        let seconds = match frame.delay().numer_denom_ms() {
            (0, _) => DEFAULT_SECONDS,
            (numerator, denominator) => f64::from(numerator) / f64::from(denominator) / 1000.0,
        };
        let pixels = frame.into_buffer();
        frames.push(Frame {
            image: Image::from_pixels(pixels.width(), pixels.height(), pixels.into_raw()),
            seconds,
        });
    }
    if frames.is_empty() { Err(io::Error::other("it has no frames")) } else { Ok(Some(frames)) }
}

pub(super) fn too_many_frames() -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it has more than the limit of {MOST_FRAMES} frames"))
}

/// The size of the canvas, and the frames.
fn open(bytes: &[u8]) -> ImageResult<Option<((u32, u32), Frames<'_>)>> {
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(DECODER_BYTES);
    match image::guess_format(bytes) {
        Ok(ImageFormat::Gif) => {
            let mut gif = GifDecoder::new(Cursor::new(bytes))?;
            gif.set_limits(limits)?;
            Ok(Some((gif.dimensions(), gif.into_frames())))
        }
        Ok(ImageFormat::Png) => {
            let png = PngDecoder::with_limits(Cursor::new(bytes), limits)?;
            if png.is_apng()? { Ok(Some((png.dimensions(), png.apng()?.into_frames()))) } else { Ok(None) }
        }
        _ => Ok(None),
    }
}
