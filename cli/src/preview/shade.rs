//! The fragment stage: depth test, texture, cutoff, softness and blending.

use std::ops::Range;

use emberlane::effect::{Blend, ColorSpace, Material};
use glam::{Vec4, Vec4Swizzles};

use super::texture::{Detail, Sampler};
use super::{Lens, color::brightest, triangle::Triangle};

/// Where w changes by less than this share along a span, one choice of mipmaps serves all of it.
const LEVEL_ENOUGH: f32 = 1e-3;

/// A material, ready to fill triangles with.
pub struct Shader<'a> {
    sampler: Option<&'a Sampler>,
    blend: Blend,
    alpha_cutoff: f32,
    writes_depth: bool,
    /// Where the target saturates.
    ceiling: Vec4,
    /// The gap in depth, in world units, under which a fragment fades into what is behind it.
    soft_gap: f32,
}

impl<'a> Shader<'a> {
    pub fn new(material: &Material, sampler: Option<&'a Sampler>, lens: &Lens, space: ColorSpace) -> Self {
        Self {
            sampler,
            blend: material.blend,
            alpha_cutoff: material.alpha_cutoff,
            writes_depth: material.writes_depth,
            ceiling: Vec4::splat(brightest(space)),
            soft_gap: if material.blend == Blend::Opaque {
                0.0
            } else {
                material.soft_depth * (lens.far - lens.near)
            },
        }
    }

    /// Draws a `span` of the samples that `triangle` covers in one row.
    pub fn fill_span(
        &self,
        triangle: &Triangle,
        row: u32,
        span: Range<u32>,
        colors: &mut [Vec4],
        depths: &mut [f32],
    ) {
        if span.is_empty() {
            return;
        }
        let (first_color, first) = (triangle.color.at(span.start, row), triangle.surface.at(span.start, row));
        let (color_step, step) = (triangle.color.per_column, triangle.surface.per_column);
        let is_level = (step.w * span.len() as f32).abs() < LEVEL_ENOUGH * first.w;
        let span_detail = self.sampler.filter(|_| is_level).map(|sampler| detail(sampler, triangle, first));
        let cell = self.sampler.and_then(|sampler| sampler.cell(triangle.cell));

        let span = span.start as usize..span.end as usize;
        let mut column = -1.0;
        for (target, scene_depth) in colors[span.clone()].iter_mut().zip(&mut depths[span]) {
            column += 1.0;
            let surface = first + step * column;
            let w = 1.0 / surface.w;
            let (uv, depth) = ((surface * w).xy(), surface.z * w);
            let gap = *scene_depth - depth;
            if gap < 0.0 {
                continue;
            }
            let mut source = (first_color + color_step * column) * w;
            if let Some(sampler) = self.sampler {
                let detail = span_detail.unwrap_or_else(|| detail(sampler, triangle, surface));
                source *= match &cell {
                    Some(cell) => sampler.sample_within(cell, uv, detail),
                    None => sampler.sample(uv, detail),
                };
            }
            // Rounding can leave an alpha of 0 a little below that.
            if source.w.max(0.0) < self.alpha_cutoff {
                continue;
            }
            if gap < self.soft_gap {
                let share = gap / self.soft_gap;
                source *= share * share * (3.0 - 2.0 * share);
            }
            *target = blend(self.blend, source, *target).min(self.ceiling);
            // What cannot be seen must not hide anything.
            if self.writes_depth && (source.w > 0.0 || replaces(self.blend)) {
                *scene_depth = depth;
            }
        }
    }
}

/// The mipmaps for one sample. UV is a quotient of two planes, hence the quotient rule.
pub fn detail(sampler: &Sampler, triangle: &Triangle, surface: Vec4) -> Detail {
    let uv = surface.xy() / surface.w;
    let steps = [triangle.surface.per_column, triangle.surface.per_row];
    sampler.detail(steps.map(|step| (step.xy() - uv * step.w) / surface.w))
}

/// Whether a mode leaves nothing of the target, even at an alpha of 0.
pub fn replaces(mode: Blend) -> bool {
    matches!(mode, Blend::Opaque | Blend::Replace)
}

/// The formulas of [`Blend`], for a `source` that is held as its mode needs.
#[inline(always)]
fn blend(mode: Blend, source: Vec4, target: Vec4) -> Vec4 {
    match mode {
        Blend::Additive => source + target,
        Blend::Multiply => target * (source + (1.0 - source.w)),
        Blend::Screen => source + target * (1.0 - source),
        Blend::Subtract => (target - source).max(Vec4::ZERO),
        Blend::Opaque | Blend::Replace => source,
        _ => source + target * (1.0 - source.w),
    }
}
