//! From a host's image to the texels of each mipmap.
//!
//! They are half floats: eight bits cannot hold linear colours that are multiplied by their alpha.

use emberlane::glam::Vec4;
use half::f16;

use crate::Image;

/// How an image's bytes become texels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Conversion {
    pub decodes_srgb: bool,
    /// Keeps the hidden colour of clear texels from being filtered into a dark rim.
    pub premultiplies: bool,
}

pub(crate) struct Level {
    pub width: u32,
    pub height: u32,
    pub texels: Vec<[u16; 4]>,
}

impl Level {
    pub fn new(image: &Image<'_>, conversion: Conversion) -> Self {
        let table: [f32; 256] = std::array::from_fn(|byte| match byte as f32 / 255.0 {
            level if !conversion.decodes_srgb => level,
            level if level <= 0.04045 => level / 12.92,
            level => ((level + 0.055) / 1.055).powf(2.4),
        });
        let texels = image.pixels.as_chunks().0.iter().map(|&[r, g, b, a]| {
            let ([r, g, b], alpha) = ([r, g, b].map(|byte| table[usize::from(byte)]), f32::from(a) / 255.0);
            pack(if conversion.premultiplies {
                Vec4::new(r, g, b, 1.0) * alpha
            } else {
                Vec4::new(r, g, b, alpha)
            })
        });
        Self { width: image.width, height: image.height, texels: texels.collect() }
    }

    /// The next mipmap, each texel of which is a bilinear sample of this one.
    pub fn halved(&self) -> Self {
        let (width, height) = ((self.width / 2).max(1), (self.height / 2).max(1));
        let mut texels = Vec::with_capacity(width as usize * height as usize);
        for (top, bottom, down) in neighbours(self.height, height) {
            texels.extend(neighbours(self.width, width).map(|(left, right, across)| {
                let row = |y| self.texel(left, y).lerp(self.texel(right, y), across);
                pack(row(top).lerp(row(bottom), down))
            }));
        }
        Self { width, height, texels }
    }

    fn texel(&self, x: usize, y: usize) -> Vec4 {
        self.texels[y * self.width as usize + x].map(|bits| f16::from_bits(bits).to_f32()).into()
    }
}

fn pack(color: Vec4) -> [u16; 4] {
    color.to_array().map(|channel| f16::from_f32(channel).to_bits())
}

/// For each of `to` texels along a side: the two of `from` around its middle, and the share of the second.
fn neighbours(from: u32, to: u32) -> impl Iterator<Item = (usize, usize, f32)> {
    (0..to).map(move |texel| {
        let middle = (texel as f32 + 0.5) * (from as f32 / to as f32) - 0.5;
        let first = middle as usize;
        (first, (first + 1).min(from as usize - 1), middle - first as f32)
    })
}
