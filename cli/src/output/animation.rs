//! A GIF that loops for ever.

use std::borrow::Cow;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use glam::UVec2;
use image::RgbImage;

use super::Palette;

/// The index that a [`Palette`] leaves free. It lets the frame before show through.
const UNCHANGED: u8 = u8::MAX;

/// Takes frames one at a time, so that only the compressed ones are held.
pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    palette: Palette,
    fps: f64,
    frames: u32,
    shown: Vec<u8>,
}

impl Animation {
    pub fn new(size: UVec2, fps: f64, palette: Palette) -> Result<Self, EncodingError> {
        let mut colors = palette.bytes();
        colors.resize(256 * 3, 0);
        let mut encoder = Encoder::new(Vec::new(), size.x as u16, size.y as u16, &colors)?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, palette, fps, frames: 0, shown: Vec::new() })
    }

    pub fn push(&mut self, picture: &RgbImage) -> Result<(), EncodingError> {
        let indices = self.palette.indices(picture);
        // Delays are whole hundredths of a second. Rounding the running total keeps the speed true.
        let [start, end] =
            [self.frames, self.frames + 1].map(|frame| (f64::from(frame) * 100.0 / self.fps).round());
        let frame = |buffer, transparent| {
            let (width, height) = (picture.width() as u16, picture.height() as u16);
            let (delay, dispose) = ((end - start) as u16, DisposalMethod::Keep);
            let mut frame = Frame { width, height, delay, dispose, transparent, buffer, ..Frame::default() };
            frame.make_lzw_pre_encoded();
            frame
        };

        // A frame of changes is smaller when little moves, but twice the size for sparks on a plain ground.
        let changes =
            indices.iter().zip(&self.shown).map(|(&new, &old)| if new == old { UNCHANGED } else { new });
        let (whole, partial) = rayon::join(
            || frame(Cow::Borrowed(&indices), None),
            || (self.frames > 0).then(|| frame(changes.collect(), Some(UNCHANGED))),
        );
        let smaller = partial.filter(|partial| partial.buffer.len() < whole.buffer.len()).unwrap_or(whole);
        self.encoder.write_lzw_pre_encoded_frame(&smaller)?;
        (self.shown, self.frames) = (indices, self.frames + 1);
        Ok(())
    }

    /// The file's bytes.
    pub fn finish(self) -> Result<Vec<u8>, EncodingError> {
        self.encoder.into_inner()
    }
}
