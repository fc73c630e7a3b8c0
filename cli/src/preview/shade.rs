//! The fragment stage: depth test, texture, cutoff, softness and blending.

use std::ops::Range;

use emberlane::effect::{Blend, ColorSpace, Material};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::surface::{Fragment, Surface};
use super::{Lens, color::brightest, texture::Sampler, triangle::Triangle};

/// Where w changes by less than this share along a span, one choice of mipmaps serves all of it.
const LEVEL_ENOUGH: f32 = 1e-3;

/// A material, ready to fill triangles with.
pub struct Shader<'a> {
    sampler: Option<&'a Sampler>,
    /// What colours the triangles that have facets.
    pub surface: Option<Surface<'a>>,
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
            surface: None,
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
        let first = triangle.surface.at(span.start, row);
        let is_level = (triangle.surface.per_column.w * span.len() as f32).abs() < LEVEL_ENOUGH * first.w;
        if let (Some(surface), Some(facet)) = (&self.surface, &triangle.facet) {
            let (lods, cells) = (|at| surface.lods(facet, triangle.steps(at)), surface.cells(facet));
            let span_lods = is_level.then(|| lods(first));
            return self.fill(triangle, row, span, colors, depths, |fragment, at| {
                surface.shade(facet, &fragment, &span_lods.unwrap_or_else(|| lods(at)), &cells)
            });
        }
        let span_lod = self.sampler.filter(|_| is_level).map(|sampler| sampler.lod(triangle.steps(first)));
        let cell = self.sampler.and_then(|sampler| sampler.cell(triangle.cell));
        self.fill(
            triangle,
            row,
            span,
            colors,
            depths,
            #[inline(always)]
            |Fragment { uv, tint: mut source, softness, .. }, at| {
                if let Some(sampler) = self.sampler {
                    let lod = span_lod.unwrap_or_else(|| sampler.lod(triangle.steps(at)));
                    source *= sampler.sample_within(cell.as_ref(), uv, lod);
                }
                // Rounding can leave an alpha of 0 a little below that.
                if source.w.max(0.0) < self.alpha_cutoff {
                    return None;
                }
                Some(source * softness)
            },
        );
    }

    /// Tests the depth of each sample, and blends what `shade` makes of it and of the triangle's `surface` there.
    #[inline(always)]
    fn fill(
        &self,
        triangle: &Triangle,
        row: u32,
        span: Range<u32>,
        colors: &mut [Vec4],
        depths: &mut [f32],
        shade: impl Fn(Fragment, Vec4) -> Option<Vec4>,
    ) {
        let (first_color, first) = (triangle.color.at(span.start, row), triangle.surface.at(span.start, row));
        let (color_step, step) = (triangle.color.per_column, triangle.surface.per_column);
        let (start, span) = (span.start as f32, span.start as usize..span.end as usize);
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
            let softness = if gap < self.soft_gap { smoothstep(gap / self.soft_gap) } else { 1.0 };
            let (tint, place) =
                ((first_color + color_step * column) * w, Vec2::new(start + column, row as f32));
            let Some(source) = shade(Fragment { uv, tint, softness, place }, surface) else { continue };
            *target = blend(self.blend, source, *target).min(self.ceiling);
            // What cannot be seen must not hide anything.
            if self.writes_depth && (source.max_element() > 0.0 || replaces(self.blend)) {
                *scene_depth = depth;
            }
        }
    }
}

/// Eases a share from 0 to 1.
#[inline(always)]
pub fn smoothstep(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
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
