//! One palette for a whole animation, and a dither that holds still.
//!
//! A palette for each frame, or error diffusion, would make pixels flicker that have not changed.

use std::collections::BTreeMap;

use color_quant::NeuQuant;
use glam::{IVec3, U8Vec3};
use image::RgbImage;

/// The quantiser needs about this many pixels to settle.
const LEAST_TRAINING: usize = 200_000;
/// Bayer's ordered dither.
const THRESHOLDS: [[u8; 4]; 4] = [[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]];
/// Two colours that are further apart than this are not mixed: the pattern would show.
const WIDEST_MIX: i32 = 40;

/// At most 255 colours, which leaves a GIF one index for transparency. The first is exactly the background.
pub struct Palette {
    colors: Vec<IVec3>,
    /// For each 24-bit colour that has been seen, its `mix` with 1 added to the share. The rest is
    /// zero, and so takes no real memory.
    mixes: Vec<[u8; 3]>,
}

impl Palette {
    /// Learns `count` colours, the background among them, from `pictures`.
    pub fn new(pictures: impl Iterator<Item = RgbImage>, background: [u8; 3], count: u8) -> Self {
        let mut cells = BTreeMap::new();
        for picture in pictures {
            for pixel in picture.pixels().filter(|pixel| pixel.0 != background) {
                cells.entry(pixel.0.map(|level| level / 4)).or_insert((pixel.0, 0_usize)).1 += 1;
            }
        }
        // The square root stops a wide, faint glow from taking the colours of a few bright sparks.
        let repeated = |&([r, g, b], count): &([u8; 3], usize)| [r, g, b, u8::MAX].repeat(count.isqrt());
        let training: Vec<u8> = cells.values().flat_map(repeated).collect();

        let mut colors = vec![U8Vec3::from(background).as_ivec3()];
        if !training.is_empty() {
            let training = training.repeat((4 * LEAST_TRAINING).div_ceil(training.len()));
            let learned = NeuQuant::new(1, usize::from(count) - 1, &training).color_map_rgb();
            colors.extend(learned.chunks(3).map(|color| U8Vec3::from_slice(color).as_ivec3()));
        }
        Self { colors, mixes: vec![[0; 3]; 1 << 24] }
    }

    /// Red, green and blue of each colour in turn.
    pub fn bytes(&self) -> Vec<u8> {
        self.colors.iter().flat_map(|color| color.as_u8vec3().to_array()).collect()
    }

    /// The index for each pixel. It depends on nothing but that pixel's colour and place.
    pub fn indices(&mut self, picture: &RgbImage) -> Vec<u8> {
        let index = |(x, y, pixel): (u32, u32, &image::Rgb<u8>)| {
            let [r, g, b] = pixel.0;
            let key = u32::from_be_bytes([0, r, g, b]) as usize;
            if self.mixes[key] == [0; 3] {
                let (first, second, sixteenths) = self.mix(U8Vec3::from(pixel.0).as_ivec3());
                self.mixes[key] = [first, second, sixteenths + 1];
            }
            let [first, second, share] = self.mixes[key];
            if THRESHOLDS[y as usize % 4][x as usize % 4] + 1 < share { second } else { first }
        };
        picture.enumerate_pixels().map(index).collect()
    }

    /// The nearest colour, one on the other side of `wanted`, and the sixteenths of that to mix in.
    fn mix(&self, wanted: IVec3) -> (u8, u8, u8) {
        let first = self.nearest(wanted);
        let error = wanted - self.colors[usize::from(first)];
        let second = self.nearest(wanted + error * 2);
        let apart = self.colors[usize::from(second)] - self.colors[usize::from(first)];
        if apart == IVec3::ZERO || apart.abs().max_element() > WIDEST_MIX {
            return (first, first, 0);
        }
        (first, second, (16 * error.dot(apart) / apart.length_squared()).clamp(0, 16) as u8)
    }

    fn nearest(&self, wanted: IVec3) -> u8 {
        let indexed = self.colors.iter().zip(0..=u8::MAX);
        indexed.min_by_key(|(color, _)| color.distance_squared(wanted)).map_or(0, |(_, index)| index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gradient_stays_close_and_the_background_exact() {
        let background = [10, 12, 20];
        let picture = RgbImage::from_fn(256, 64, |x, y| {
            image::Rgb(if y < 32 { background } else { [x as u8, (x * x / 256) as u8, (y * 2) as u8] })
        });
        let mut palette = Palette::new([picture.clone()].into_iter(), background, 255);
        let (indices, bytes) = (palette.indices(&picture), palette.bytes());
        let mut total_error = 0;
        for (pixel, index) in picture.pixels().zip(indices) {
            let shown = &bytes[usize::from(index) * 3..][..3];
            assert!(pixel.0 != background || shown == background);
            total_error +=
                (0..3).map(|channel| usize::from(shown[channel].abs_diff(pixel[channel]))).sum::<usize>();
        }
        assert!(total_error < 4 * 3 * 256 * 32, "{total_error}");
    }
}
