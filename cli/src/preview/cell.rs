//! Keeping a sprite's samples within its cell of a sheet. `render-wgpu`'s `cell.wgsl` has the same rules.

use glam::{UVec2, Vec2};

/// An edge that is within this many texels of a texel's edge lies on it.
const SLACK: f32 = 0.01;
/// A sample of a mipmap draws on the image for up to this many times the mipmap's scale, each way.
const REACH: f32 = 2.5;

/// The whole texels of a cell. It is endless along an axis on which the texture's own wrapping rules.
pub struct Cell {
    /// The cell's lowest corner, in UV.
    low: Vec2,
    high: Vec2,
    /// The size of the whole texture, in texels.
    size: Vec2,
    /// Along each axis, the last mipmap in which the cell's edges are those of texels.
    aligned: UVec2,
}

impl Cell {
    /// The cell between two corners of a texture of this `size`, unless it is endless both ways.
    pub fn new([a, b]: [Vec2; 2], size: UVec2) -> Option<Self> {
        let whole = size.as_vec2();
        let (from, to) = (a.min(b) * whole, a.max(b) * whole);
        let is_inside = from.cmpge(Vec2::splat(-SLACK)) & to.cmple(whole + SLACK);
        let is_part = is_inside & (to - from).cmplt(whole - SLACK);
        is_part.any().then(|| {
            // The texel in its middle counts, even if it is not whole.
            let middle = from.midpoint(to).floor().clamp(Vec2::ZERO, whole - 1.0);
            let (low, high) = ((from - SLACK).ceil().min(middle), (to + SLACK).floor().max(middle + 1.0));
            let aligned = (low.as_uvec2() | high.as_uvec2() | size).map(u32::trailing_zeros);
            Self {
                low: Vec2::select(is_part, low / whole, Vec2::NEG_INFINITY),
                high: Vec2::select(is_part, high / whole, Vec2::INFINITY),
                size: whole,
                aligned: UVec2::select(is_part, aligned, UVec2::MAX),
            }
        })
    }

    /// The last mipmap that has nothing of other cells at `uv`. Past the aligned ones, that takes distance.
    #[inline(always)]
    pub fn last_level(&self, uv: Vec2) -> usize {
        let clearance = ((uv - self.low).min(self.high - uv) * self.size / REACH).as_uvec2();
        clearance.map(|texels| texels.max(1).ilog2()).max(self.aligned).min_element() as usize
    }

    /// The point nearest to `uv` at which a mipmap of this `size` mixes only the cell's texels.
    #[inline(always)]
    pub fn clamp(&self, uv: Vec2, size: UVec2) -> Vec2 {
        let half = 0.5 / size.as_vec2();
        uv.max(self.low + half).min(self.high - half)
    }
}
