//! Textured strips.
//!
//! Trails and chains both become rows of [knots](knots), which may be [subdivided](curve). Each point then gets an
//! [edge](edges) across it. Vector code takes the points of many strips as one row, so short strips fill its lanes too.

mod curve;
mod edges;
mod knots;
mod points;

use alloc::vec::Vec;
use core::iter::{repeat, repeat_n};

use glam::{Mat4, Vec3};
use points::Row;

use super::rows::{QUAD_GROUPS, Rows, room};
use super::{Buffers, Piece, Writer, indices, row_of};
use crate::base::Simd;
use crate::compile::RibbonProfile;
use crate::draw::{Camera, Counts, Item, Shading};
use crate::effect::{Ribbon, RibbonPath};

/// A row of chains ends once it has so many points, which the cache still holds.
const ROW_POINTS: usize = 512;

/// What decides the way across a ribbon.
#[derive(Clone, Copy, PartialEq)]
enum Across {
    Camera,
    Normal,
    Nodes,
}

/// All that one item's ribbons have in common.
#[derive(Clone, Copy)]
struct Style<'a> {
    item: &'a Item<'a>,
    camera: &'a Camera,
    ribbon: &'a Ribbon,
    profile: &'a RibbonProfile,
    across: Across,
}

impl Style<'_> {
    #[inline(always)]
    fn steps(&self) -> usize {
        self.ribbon.subdivisions as usize
    }

    #[inline(always)]
    fn has_surfaces(&self) -> bool {
        self.across != Across::Camera || self.ribbon.tile.is_some()
    }
}

/// The memory that writing ribbons reuses.
#[derive(Debug, Default)]
pub(super) struct Ribbons {
    row: Row,
    /// One chain before it is subdivided.
    knots: Row,
    /// The material's inputs at each knot of the chains, if they are wanted.
    inputs: Vec<Shading>,
    measures: edges::Measures,
}

/// The segments of one trail, and its edges, which are rounded up to an even number.
#[inline]
fn trail_size(ribbon: &Ribbon, points: u32) -> (usize, usize) {
    let segments = (points * ribbon.subdivisions) as usize;
    (segments, (segments + 1).next_multiple_of(2))
}

impl Item<'_> {
    /// What so many of its particles take as ribbons. Chains are not sorted yet, so for them it is the most.
    pub(in crate::draw) fn ribbon_counts(&self, particles: usize) -> Counts {
        let (Some(ribbon), pool) = (self.draw().ribbon(), self.program.pool(self.pool())) else {
            return Counts::default();
        };
        let steps = ribbon.subdivisions as usize;
        let (segments, edges) = match ribbon.path {
            RibbonPath::Trail { points, .. } => {
                let (segments, edges) = trail_size(ribbon, points);
                (particles.saturating_mul(segments), particles.saturating_mul(edges))
            }
            RibbonPath::Chain => ((particles - 1) * steps, (particles - 1) * steps + 1),
            RibbonPath::Between(_) => {
                // Each strip of two particles or more may have a head.
                let is_single = pool.code.layout.strand().is_none() && pool.wrap == Vec3::ZERO;
                (particles * steps, particles * steps + if is_single { 1 } else { particles / 2 })
            }
        };
        let (vertices, indices) = (edges.div_ceil(2).saturating_mul(4), segments.saturating_mul(6));
        Counts { vertices, indices, ..Counts::default() }
    }
}

impl Writer {
    /// `buffers.shading` is the piece's own, or empty. If it is not, the particles' shading has been staged.
    #[inline(never)]
    pub(super) fn write_ribbons<S: Simd>(&mut self, simd: S, piece: &Piece<'_, '_>, buffers: Buffers<'_>) {
        let (item, pool) = (piece.item, piece.item.program.pool(piece.item.pool()));
        let (Some(ribbon), Some(profile)) = (item.draw().ribbon(), pool.profile.as_deref()) else { return };
        let across = match ribbon.path {
            RibbonPath::Between(_) => Across::Nodes,
            _ if pool.code.layout.direction.is_some() => Across::Normal,
            _ => Across::Camera,
        };
        let style = &Style { item, camera: piece.camera, ribbon, profile, across };
        match ribbon.path {
            RibbonPath::Trail { points, .. } => self.write_ribbon_trails(simd, style, piece, points, buffers),
            _ => self.write_ribbon_chains(simd, style, piece, buffers),
        }
    }

    /// Takes one register of particles at a time, whose points stay in the cache.
    fn write_ribbon_trails<S: Simd>(
        &mut self,
        simd: S,
        style: &Style<'_>,
        piece: &Piece<'_, '_>,
        points: u32,
        buffers: Buffers<'_>,
    ) {
        let Self { ribbons, spare, offsets, shades, .. } = self;
        let Ribbons { row, measures, .. } = ribbons;
        let ((segments, edges), vertices) =
            (trail_size(style.ribbon, points), bytemuck::cast_slice_mut(buffers.vertices));
        for (run, before) in piece.runs(offsets) {
            for register in 0..run.len().div_ceil(S::WIDTH) {
                let (first, trails) =
                    (before + register * S::WIDTH, (run.len() - register * S::WIDTH).min(S::WIDTH));
                knots::of_trails(simd, style, run, register, row.points(0, S::WIDTH * edges));
                row.ends.clear();
                row.ends.extend((0..trails).map(|trail| (trail + 1) * edges));
                measures.write(
                    simd,
                    style,
                    row,
                    Rows { groups: &mut vertices[first * edges / 2 * QUAD_GROUPS..], spare },
                );
                if !buffers.shading.is_empty() {
                    let inputs = shades[first..][..trails].iter().flat_map(|it| repeat_n(it.inputs, edges));
                    measures.shade(style, row, inputs, &mut buffers.shading[2 * first * edges..]);
                }
            }
        }
        self.write_trail_indices(simd, piece, buffers.indices, segments);
    }

    fn write_ribbon_chains<S: Simd>(
        &mut self,
        simd: S,
        style: &Style<'_>,
        piece: &Piece<'_, '_>,
        mut buffers: Buffers<'_>,
    ) {
        let Self { ribbons, sorter, staged, spare, offsets, shades, .. } = self;
        let Ribbons { row, knots, inputs, measures } = ribbons;
        let (item, parts, is_shaded) =
            (style.item, 2 + usize::from(style.has_surfaces()), !buffers.shading.is_empty());
        let groups = room(staged, parts * (item.count() + 16));
        for (run, before) in piece.runs(offsets) {
            knots::of_particles(simd, style, run, Rows { groups: &mut groups[parts * before..], spare });
        }
        let (particles, mut chains, mut written) =
            (bytemuck::cast_slice(groups), sorter.chains(item).peekable(), 0);
        while chains.peek().is_some() {
            row.ends.clear();
            inputs.clear();
            // Vertices are written in fours.
            while let Some(order) = chains.next_if(|_| row.len() < ROW_POINTS || !row.len().is_multiple_of(2))
            {
                let ((is_tied, kept), rows) =
                    (knots::ends_of(style, &order), order.map(|at| row_of(offsets, at) as usize));
                let (start, count) = (inputs.len(), usize::from(is_tied) + rows.len());
                let points =
                    if style.steps() > 1 { knots.points(1, count) } else { row.points(row.len(), count) };
                knots::of_chain(style, particles, rows.clone(), kept, points);
                if style.steps() > 1 {
                    curve::subdivide(simd, style, knots, count, row);
                }
                row.ends.push(row.len() + (count - 1) * style.steps() + 1);
                if is_shaded {
                    inputs
                        .extend(rows.clone().take(is_tied.into()).chain(rows).map(|row| shades[row].inputs));
                    if let [.., before, last] = &mut inputs[start..] {
                        *last = mixed(before, last, kept);
                    }
                }
            }
            let first = piece.first_vertex.wrapping_add(2 * written as u32);
            let strips = row.strips().map_while(|strip| {
                let indices = buffers.indices.split_off_mut(..6 * (strip.len() - 1))?;
                Some((indices, first.wrapping_add(2 * strip.start as u32)))
            });
            indices::strips(simd, strips);

            let chains_end = row.ends.len();
            if chains.peek().is_none() {
                // The vertices that are left over repeat the last point, as a strip that no index names.
                let (len, end) = (row.len(), piece.count.vertices / 2 - written);
                for list in row.points(len - 1, end + 1 - len) {
                    list.fill(list[0]);
                }
                row.ends.push(end);
            }
            let groups = bytemuck::cast_slice_mut(&mut buffers.vertices[2 * written..]);
            measures.write(simd, style, row, Rows { groups, spare });
            if is_shaded {
                let (steps, mut knots) = (style.steps(), &inputs[..]);
                let points = row.strips().take(chains_end).flat_map(|strip| {
                    let own = knots.split_off(..strip.len().div_ceil(steps)).unwrap_or_default();
                    (0..strip.len()).map(move |at| {
                        mixed(&own[at / steps], &own[at.div_ceil(steps)], (at % steps) as f32 / steps as f32)
                    })
                });
                let shading = &mut buffers.shading[2 * written..][..2 * row.len()];
                measures.shade(style, row, points.chain(repeat(Shading::default())), shading);
            }
            written += row.len();
        }
        buffers.indices.fill(piece.first_vertex);
    }
}

fn mixed(from: &Shading, to: &Shading, share: f32) -> Shading {
    let [from, to] = [from, to].map(|it| Mat4::from_cols_array(bytemuck::cast_ref(it)));
    bytemuck::cast((from * (1.0 - share) + to * share).to_cols_array())
}
