//! Mipmapped textures, sampled as a GPU samples them.

use std::sync::Arc;

use emberlane::effect::{ColorSpace, Filter, Texture, Wrap};
use emberlane_formats::Image;
use glam::{UVec2, Vec2, Vec4};

use super::cell::Cell;
use super::color::{Alpha, decode};

/// The stored value of a full channel.
const FULL: f32 = u16::MAX as f32;

/// A texture with its sampling rules.
#[derive(Clone)]
pub struct Sampler {
    /// The mipmaps from the whole image down to one texel, or only the whole image.
    levels: Arc<[Level]>,
    wrap: [Wrap; 2],
    filter: Filter,
}

struct Level {
    size: UVec2,
    /// RGBA texels. Sixteen bits hold dark linear colours at half the memory of floats.
    texels: Vec<[u16; 4]>,
}

/// A choice of mipmaps: one level, and the share that comes from the next smaller one.
#[derive(Clone, Copy, Default)]
pub struct Lod {
    level: usize,
    share_of_next: f32,
}

impl Lod {
    /// The number of mipmaps that a sample reads.
    pub fn mipmaps(self) -> u8 {
        1 + u8::from(self.share_of_next > 0.0)
    }
}

impl Sampler {
    /// Converts `image` to the space that its effect blends in.
    pub fn new(texture: &Texture, image: &Image, blend_space: ColorSpace, alpha: Alpha) -> Self {
        let is_encoded = texture.color_space == ColorSpace::Srgb;
        let channel = |byte| if is_encoded { decode(byte, blend_space) } else { f32::from(byte) / 255.0 };
        let table: Vec<f32> = (0..=u8::MAX).map(channel).collect();
        let texels = image.pixels.as_chunks().0.iter().map(|&[r, g, b, a]| {
            let [r, g, b] = [r, g, b].map(|byte| table[usize::from(byte)]);
            pack(alpha.hold(Vec4::new(r, g, b, f32::from(a) / 255.0), blend_space))
        });

        let mut levels =
            vec![Level { size: UVec2::new(image.width, image.height), texels: texels.collect() }];
        while let Some(last) = levels.last().filter(|last| texture.mipmaps && last.size != UVec2::ONE) {
            levels.push(last.halved());
        }
        Self { levels: levels.into(), wrap: texture.wrap, filter: texture.filter }
    }

    /// The same texels, with something else beyond their edges.
    pub fn wrapping(&self, wrap: [Wrap; 2]) -> Self {
        Self { wrap, ..self.clone() }
    }

    /// The mipmaps that suit these changes of UV from one sample to the next, across and down.
    pub fn lod(&self, steps: [Vec2; 2]) -> Lod {
        let [across, down] = steps.map(|step| (step * self.levels[0].size.as_vec2()).length_squared());
        let level = (0.5 * across.max(down).max(1.0).log2()).min((self.levels.len() - 1) as f32);
        Lod { level: level as usize, share_of_next: level.fract() }
    }

    /// The colour at `uv`.
    #[inline(always)]
    pub fn sample(&self, uv: Vec2, Lod { level, share_of_next }: Lod) -> Vec4 {
        let color = self.sample_level(level, uv);
        if share_of_next > 0.0 { mix(color, self.sample_level(level + 1, uv), share_of_next) } else { color }
    }

    /// The part of the texture between two corners, unless nothing needs to be kept out of it.
    pub fn cell(&self, corners: [Vec2; 2]) -> Option<Cell> {
        Cell::new(corners, self.levels[0].size)
    }

    /// The colour at `uv`, with nothing in it from outside `cell`.
    #[inline(always)]
    pub fn sample_within(&self, cell: Option<&Cell>, uv: Vec2, lod: Lod) -> Vec4 {
        let Some(cell) = cell else { return self.sample(uv, lod) };
        let (Lod { level, share_of_next }, last) = (lod, cell.last_level(uv));
        let sample = |level: usize| self.sample_level(level, cell.clamp(uv, self.levels[level].size));
        let color = sample(level.min(last));
        if share_of_next > 0.0 && level < last { mix(color, sample(level + 1), share_of_next) } else { color }
    }

    #[inline(always)]
    fn sample_level(&self, level: usize, uv: Vec2) -> Vec4 {
        match self.filter {
            Filter::Nearest => self.levels[level].nearest(uv, self.wrap),
            _ => self.levels[level].bilinear(uv, self.wrap),
        }
    }
}

impl Level {
    fn halved(&self) -> Self {
        let size = (self.size / 2).max(UVec2::ONE);
        let middles = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2() + 0.5));
        let texels = middles.map(|middle| pack(self.bilinear(middle / size.as_vec2(), [Wrap::Clamp; 2])));
        Self { size, texels: texels.collect() }
    }

    fn nearest(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec4 {
        let texel = (uv * self.size.as_vec2()).floor().as_ivec2();
        self.texel(wrapped(texel.x, self.size.x, wrap[0]), wrapped(texel.y, self.size.y, wrap[1])) / FULL
    }

    #[inline(always)]
    fn bilinear(&self, uv: Vec2, wrap: [Wrap; 2]) -> Vec4 {
        let (left, right, across) = neighbours(uv.x, self.size.x, wrap[0]);
        let (top, bottom, down) = neighbours(uv.y, self.size.y, wrap[1]);
        let upper = mix(self.texel(left, top), self.texel(right, top), across);
        let lower = mix(self.texel(left, bottom), self.texel(right, bottom), across);
        mix(upper, lower, down) * (1.0 / FULL)
    }

    #[inline(always)]
    fn texel(&self, x: usize, y: usize) -> Vec4 {
        let [r, g, b, a] = self.texels[y * self.size.x as usize + x];
        Vec4::new(r.into(), g.into(), b.into(), a.into())
    }
}

fn pack(color: Vec4) -> [u16; 4] {
    (color * FULL + 0.5).as_u16vec4().to_array()
}

#[inline(always)]
fn mix(from: Vec4, to: Vec4, share: f32) -> Vec4 {
    from + (to - from) * share
}

/// The two texels whose middles are around a coordinate, and the share of the second.
#[inline(always)]
fn neighbours(coordinate: f32, texels: u32, wrap: Wrap) -> (usize, usize, f32) {
    let position = coordinate * texels as f32 - 0.5;
    // Away from the edges nothing wraps, and a cast does for `floor`, which is a call on plain x86-64.
    if position >= 0.0 && position < (texels - 1) as f32 {
        let first = position as i32;
        return (first as usize, first as usize + 1, position - first as f32);
    }
    let first = position.floor() as i32;
    (
        wrapped(first, texels, wrap),
        wrapped(first.saturating_add(1), texels, wrap),
        position - position.floor(),
    )
}

fn wrapped(index: i32, texels: u32, wrap: Wrap) -> usize {
    let texels = texels as i32;
    let inside = match wrap {
        Wrap::Repeat => index.rem_euclid(texels),
        Wrap::Mirror => {
            let place = index.rem_euclid(2 * texels);
            place.min(2 * texels - 1 - place)
        }
        _ => index.clamp(0, texels - 1),
    };
    inside as usize
}
