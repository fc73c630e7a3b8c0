//! Which samples a triangle covers, and its attributes there.
//!
//! Coverage is by edge functions (Pineda, "A Parallel Algorithm for Polygon Rasterization", 1988)
//! in exact integers, with the top-left rule: a sample on a shared edge belongs to just one triangle.

use std::ops::Range;

use glam::{I64Vec2, UVec2, Vec2, Vec4, Vec4Swizzles};

use super::clip::{GUARD_BAND, Vertex};
use super::facet::Facet;

/// Vertices snap to this fraction of a sample, as on a GPU.
const SUBSAMPLES: i64 = 256;

/// A triangle that is ready to fill. Coordinates count from the middle of the top-left sample.
pub struct Triangle {
    /// The corners in subsamples, clockwise on the screen.
    corners: [I64Vec2; 3],
    pub rows: Range<u32>,
    columns: Range<u32>,
    /// Colour ÷ w. Only what is divided by w is linear across the screen.
    pub color: Plane,
    /// (u, v, depth, 1) ÷ w.
    pub surface: Plane,
    /// Opposite corners of the part of the texture that it may read.
    pub cell: [Vec2; 2],
    /// Whether it is sure to leave nothing of what was drawn under it.
    pub hides: bool,
    /// What a material that is not plain needs. With it, u and v are the weights of its corners.
    pub facet: Option<Box<Facet>>,
}

/// Four values that are linear across the screen.
pub struct Plane {
    /// Where `value` holds. Measuring from a corner keeps small triangles precise.
    origin: Vec2,
    value: Vec4,
    pub per_column: Vec4,
    pub per_row: Vec4,
}

impl Plane {
    pub fn at(&self, column: u32, row: u32) -> Vec4 {
        let offset = Vec2::new(column as f32, row as f32) - self.origin;
        self.value + self.per_column * offset.x + self.per_row * offset.y
    }
}

impl Triangle {
    /// Sets up a clipped triangle of either winding. `None` if it is sure to cover no sample.
    pub fn new(mut vertices: [Vertex; 3], samples: UVec2) -> Option<Self> {
        let middle = (samples.as_i64vec2() - 1) * (SUBSAMPLES / 2);
        let mut corners = vertices.map(|vertex| {
            let limit = Vec2::splat(GUARD_BAND);
            let at = (vertex.clip.xy() / vertex.clip.w).max(-limit).min(limit) * SUBSAMPLES as f32;
            (at + Vec2::splat(0.5).copysign(at)).as_i64vec2() + middle
        });
        let area = (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]);
        if area < 0 {
            corners.swap(1, 2);
            vertices.swap(1, 2);
        }

        let [a, b, c] = corners;
        let sample_at_or_after = |at: I64Vec2| {
            (at + (SUBSAMPLES - 1))
                .div_euclid(I64Vec2::splat(SUBSAMPLES))
                .clamp(I64Vec2::ZERO, samples.into())
        };
        let [start, end] = [a.min(b).min(c), a.max(b).max(c)].map(|at| sample_at_or_after(at).as_uvec2());
        if area == 0 || start.cmpge(end).any() {
            return None;
        }

        let [origin, first, second] = [a, b - a, c - a].map(|at| at.as_vec2() / SUBSAMPLES as f32);
        let per_area = (SUBSAMPLES * SUBSAMPLES) as f32 / area.abs() as f32;
        let plane = |attribute: fn(&Vertex) -> Vec4| {
            let [value, at_b, at_c] = vertices.map(|vertex| attribute(&vertex) / vertex.clip.w);
            let (to_b, to_c) = ((at_b - value) * per_area, (at_c - value) * per_area);
            let (per_column, per_row) = (to_b * second.y - to_c * first.y, to_c * first.x - to_b * second.x);
            Plane { origin, value, per_column, per_row }
        };
        Some(Self {
            corners,
            rows: start.y..end.y,
            columns: start.x..end.x,
            color: plane(|vertex| vertex.color),
            surface: plane(|vertex| Vec4::new(vertex.uv.x, vertex.uv.y, vertex.clip.z, 1.0)),
            cell: [Vec2::ZERO, Vec2::ONE],
            hides: false,
            facet: None,
        })
    }

    /// The changes of u and v to the next column and row, from a value of `surface`. They are quotients of planes.
    pub fn steps(&self, surface: Vec4) -> [Vec2; 2] {
        let uv = surface.xy() / surface.w;
        [self.surface.per_column, self.surface.per_row].map(|step| (step.xy() - uv * step.w) / surface.w)
    }

    /// The columns that it covers in one of its `rows`.
    pub fn span(&self, row: u32) -> Range<u32> {
        let (mut start, mut end) = (i64::from(self.columns.start), i64::from(self.columns.end));
        let y = i64::from(row) * SUBSAMPLES;
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let (from, along) = (self.corners[from], self.corners[to] - self.corners[from]);
            // `rows` already keeps a level top edge and leaves out a level bottom one.
            if along.y == 0 {
                continue;
            }
            // The first column at or right of the edge: a left edge keeps it, and a right one does not.
            let crossing = (from.x * along.y + (y - from.y) * along.x) * along.y.signum();
            let column = -(-crossing).div_euclid(along.y.abs() * SUBSAMPLES);
            if along.y < 0 {
                start = start.max(column);
            } else {
                end = end.min(column);
            }
        }
        if start < end { start as u32..end as u32 } else { 0..0 }
    }
}
