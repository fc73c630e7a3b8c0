//! The float colour and depth of every sample.

use emberlane::effect::ColorSpace;
use glam::{Vec2, Vec3, Vec4};
use image::RgbImage;
use rayon::prelude::*;

use super::color::{encode, from_linear, to_linear};
use super::finish::{expose, filmic};
use super::{
    Lens, Staging, ToneMap, bloom, occlusion::visible, raster::Raster, shade::Shader, triangle::Triangle,
};

/// Rows that one thread fills at a time. So few stay in cache under any overdraw.
const BAND_ROWS: u32 = 8;

/// An opaque picture in the making. Only red, green and blue reach the result.
pub struct Target {
    lens: Lens,
    pub colors: Raster,
    /// Each sample's depth, linear and in world units.
    depths: Vec<f32>,
}

impl Target {
    pub fn new(lens: &Lens, background: Vec4) -> Self {
        let samples = lens.samples().element_product() as usize;
        let colors = Raster { size: lens.samples(), texels: vec![background; samples] };
        Self { lens: *lens, colors, depths: vec![lens.far; samples] }
    }

    /// Sets each sample for whose column and row `shader` gives a linear colour and a depth.
    pub fn cover(&mut self, space: ColorSpace, shader: impl Fn(Vec2) -> Option<(Vec3, f32)> + Sync) {
        let width = self.lens.samples().x as usize;
        let rows = self.colors.texels.par_chunks_mut(width).zip(self.depths.par_chunks_mut(width));
        rows.enumerate().for_each(|(y, (colors, depths))| {
            for (x, (color, depth)) in colors.iter_mut().zip(depths).enumerate() {
                if let Some((light, distance)) = shader(Vec2::new(x as f32, y as f32)) {
                    (*color, *depth) = (from_linear(light, space).extend(1.0), distance);
                }
            }
        });
    }

    /// Draws triangles in order. Threads share out bands of rows, so no two ever touch one sample.
    pub fn draw<'a>(&mut self, triangles: impl Iterator<Item = &'a Triangle>, shader: &Shader<'_>) {
        let samples = self.lens.samples();
        let mut bins = vec![Vec::new(); samples.y.div_ceil(BAND_ROWS) as usize];
        for triangle in triangles {
            for band in triangle.rows.start / BAND_ROWS..triangle.rows.end.div_ceil(BAND_ROWS) {
                bins[band as usize].push(triangle);
            }
        }

        let (width, band_len) = (samples.x as usize, (samples.x * BAND_ROWS) as usize);
        let bands = self.colors.texels.par_chunks_mut(band_len).zip(self.depths.par_chunks_mut(band_len));
        bands.zip(bins).enumerate().with_max_len(1).for_each(|(band, ((colors, depths), bin))| {
            let top = band as u32 * BAND_ROWS;
            let mut fill = |triangle, row: u32, span| {
                let start = (row - top) as usize * width;
                shader.fill_span(triangle, row, span, &mut colors[start..], &mut depths[start..]);
            };
            if bin.iter().any(|triangle| triangle.hides) {
                for row in top..top + BAND_ROWS {
                    visible(&bin, row).for_each(|(triangle, span)| fill(triangle, row, span));
                }
                return;
            }
            for triangle in bin {
                for row in triangle.rows.start.max(top)..triangle.rows.end.min(top + BAND_ROWS) {
                    fill(triangle, row, triangle.span(row));
                }
            }
        });
    }

    /// Applies exposure, bloom and tone mapping. The samples are then linear light, whatever `space` they were in.
    pub fn finish(&mut self, staging: &Staging, space: ColorSpace) {
        let (Staging { finish, .. }, knee, gain) = (staging, staging.knee(), staging.finish.gain());
        let Lens { size, supersample, .. } = self.lens;
        let (width, side) = (self.lens.samples().x as usize, supersample as usize);
        self.colors.texels.par_chunks_mut(width).for_each(|row| {
            for sample in row {
                *sample = expose(to_linear(sample.truncate(), space), gain).extend(0.0);
            }
        });
        let glow = (finish.bloom > 0.0).then(|| bloom::glow(&self.colors, knee));
        self.colors.texels.par_chunks_mut(width * side).enumerate().for_each(|(y, samples)| {
            for x in 0..size.x as usize {
                let middle = (Vec2::new(x as f32, y as f32) + 0.5) / size.as_vec2();
                let added = glow.as_ref().map_or(Vec4::ZERO, |it| it.at(middle * it.size.as_vec2() - 0.5));
                for row in 0..side {
                    for sample in &mut samples[row * width + x * side..][..side] {
                        *sample += added * finish.bloom;
                        if finish.tone_map == ToneMap::Filmic {
                            *sample = filmic(sample.truncate(), knee).extend(0.0);
                        }
                    }
                }
            }
        });
    }

    /// Averages each pixel's samples and encodes the result, which is the only rounding to bytes.
    pub fn resolve(&self, space: ColorSpace) -> RgbImage {
        let Lens { size, supersample, .. } = self.lens;
        let (width, side) = (self.lens.samples().x as usize, supersample as usize);
        let mut picture = RgbImage::new(size.x, size.y);
        let rows =
            picture.par_chunks_mut(size.x as usize * 3).zip(self.colors.texels.par_chunks(width * side));
        rows.for_each(|(pixels, samples)| {
            // Most pixels are background like their neighbour, and encoding is slow.
            let (mut last_mean, mut last_pixel) = (Vec4::ZERO, [0; 3]);
            for (x, pixel) in pixels.as_chunks_mut().0.iter_mut().enumerate() {
                let sum: Vec4 = (0..side).flat_map(|y| &samples[y * width + x * side..][..side]).sum();
                let mean = sum / (side * side) as f32;
                if mean != last_mean {
                    (last_mean, last_pixel) =
                        (mean, [mean.x, mean.y, mean.z].map(|value| encode(value, space)));
                }
                *pixel = last_pixel;
            }
        });
        picture
    }
}
