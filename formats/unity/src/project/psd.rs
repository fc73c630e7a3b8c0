//! The flattened picture that Photoshop keeps at the end of a PSD file, after its layers.

use std::io;

use emberlane_common::{Assets, Image};

/// Decodes grey or RGB, of 8 or 16 bits, raw or in runs.
pub(super) fn decode(file: &[u8], assets: &mut Assets<'_>) -> io::Result<Image> {
    let mut rest = Bytes(file);
    let version = rest.take(4).and_then(|_| rest.number(2))?;
    rest.take(6)?;
    let (channels, height, width) = (rest.number(2)?, rest.number(4)?, rest.number(4)?);
    let (sample_bytes, colors) = match (version, rest.number(2)?, rest.number(2)?) {
        (1, bits @ (8 | 16), mode @ (1 | 3)) if channels >= mode => (bits / 8, mode),
        _ => return Err(io::Error::other("only a grey or an RGB PSD of 8 or 16 bits is read")),
    };
    // The palette and the resources.
    rest.section()?;
    rest.section()?;
    // A negative count of layers says that the next channel is their transparency, and that the colours lie on white.
    let is_on_white = rest.section()?.section().is_ok_and(|layers| layers.0.first() >= Some(&0x80));
    let mut run_lengths = match rest.number(2)? {
        0 => None,
        1 => Some(Bytes(rest.take(height.saturating_mul(channels).saturating_mul(2))?)),
        _ => return Err(io::Error::other("the PSD's picture is zipped")),
    };
    assets.reserve_decoding(width as u32, height as u32, width as u64 * 2)?;
    let (mut pixels, mut unpacked) = (vec![[u8::MAX; 4]; width * height], Vec::new());
    for channel in 0..channels.min(colors + 1) {
        let targets = if channel == colors { 3..4 } else { channel..channel + 4 - colors };
        for row in pixels.chunks_exact_mut(width) {
            let samples = match &mut run_lengths {
                Some(lengths) => {
                    unpack(Bytes(rest.take(lengths.number(2)?)?), width * sample_bytes, &mut unpacked)?
                }
                None => rest.take(width * sample_bytes)?,
            };
            for (pixel, &high_byte) in row.iter_mut().zip(samples.iter().step_by(sample_bytes)) {
                pixel[targets.clone()].fill(high_byte);
            }
        }
    }
    for [color @ .., alpha] in pixels.iter_mut().filter(|pixel| is_on_white && pixel[3] > 0) {
        let unmix = |mixed: u8| 255 - (u32::from(255 - mixed) * 255 / u32::from(*alpha)).min(255) as u8;
        *color = color.map(unmix);
    }
    Ok(Image::from_pixels(width as u32, height as u32, pixels.into_flattened()))
}

/// Undoes PackBits for one row of `length` bytes.
fn unpack<'a>(mut runs: Bytes<'_>, length: usize, row: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
    row.clear();
    while row.len() < length {
        match runs.number(1)? {
            count @ ..128 => row.extend(runs.take(count + 1)?),
            128 => {}
            count => row.extend(std::iter::repeat_n(runs.take(1)?[0], 257 - count)),
        }
    }
    Ok(row)
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> io::Result<&'a [u8]> {
        self.0.split_off(..count).ok_or_else(|| io::Error::other("the PSD is cut short"))
    }

    /// A number of `count` bytes, high byte first.
    fn number(&mut self, count: usize) -> io::Result<usize> {
        Ok(self.take(count)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// A part that starts with its length.
    fn section(&mut self) -> io::Result<Self> {
        let length = self.number(4)?;
        self.take(length).map(Self)
    }
}
