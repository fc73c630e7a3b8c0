//! Textured strips.
//!
//! Trails and chains both become rows of [knots](knots), which may be [subdivided](curve). Each point then gets an
//! [edge](edges) across it. Vector code takes the points of many strips as one row, so short strips fill its lanes too.

mod curve;
mod edges;
mod knots;

use alloc::vec::Vec;
use core::iter::repeat_n;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};

use super::rows::{Group, QUAD_GROUPS, Rows, room};
use super::{Buffers, Piece, Writer, indices, row_of};
use crate::base::Simd;
use crate::compile::RibbonProfile;
use crate::draw::{Camera, Counts, Item, Shading};
use crate::effect::{Ribbon, RibbonPath};

/// The points past a row's end that vector code may read.
const SLACK: usize = 33;
/// Squared lengths are cut to this, so that sums of lengths stay finite.
const LONGEST_SQUARED: f32 = 1e36;

/// A place on a ribbon's path, in the world.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Point {
    /// The position, and the factor on the width.
    place: [f32; 4],
    color: [f32; 4],
    /// The normal of a flat ribbon or the way from base to tip, and then the X in a tiled texture.
    surface: [f32; 4],
}

impl Point {
    const GROUPS: usize = size_of::<Self>() / size_of::<Group>();

    #[inline(always)]
    fn lerp(&self, to: &Self, share: f32) -> Self {
        let mix = |from: [f32; 4], to: [f32; 4]| {
            (Vec4::from(from) + (Vec4::from(to) - Vec4::from(from)) * share).to_array()
        };
        Self {
            place: mix(self.place, to.place),
            color: mix(self.color, to.color),
            surface: mix(self.surface, to.surface),
        }
    }

    #[inline(always)]
    fn position(&self) -> Vec3 {
        Vec3::from_slice(&self.place)
    }
}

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

/// The memory that writing ribbons reuses.
#[derive(Debug, Default)]
pub(super) struct Ribbons {
    knots: Vec<Point>,
    /// The points of the subdivided strips.
    curves: Vec<Point>,
    /// Where each strip ends in its row.
    ends: Vec<usize>,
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
        let Ribbons { knots, curves, ends, measures, .. } = ribbons;
        let (steps, (segments, edges)) =
            (style.ribbon.subdivisions as usize, trail_size(style.ribbon, points));
        let stride = (points as usize + 1).next_multiple_of(2);
        let (knots, vertices) =
            (room(knots, S::WIDTH * stride + SLACK), bytemuck::cast_slice_mut(buffers.vertices));
        for (run, before) in piece.runs(offsets) {
            for register in 0..run.len().div_ceil(S::WIDTH) {
                let (first, trails) =
                    (before + register * S::WIDTH, (run.len() - register * S::WIDTH).min(S::WIDTH));
                knots::of_trails(simd, style, run, register, knots, stride);
                let mut row = &*knots;
                if steps > 1 {
                    let curves = room(curves, trails * edges + SLACK);
                    for (knots, curve) in knots.chunks(stride).zip(curves.chunks_mut(edges)).take(trails) {
                        curve::subdivide(style, &knots[..=points as usize], curve);
                    }
                    row = curves;
                }
                ends.clear();
                ends.extend((1..=trails).map(|trail| trail * edges));
                let rows = Rows { groups: &mut vertices[first * edges / 2 * QUAD_GROUPS..], spare };
                measures.write(simd, style, row, ends, rows);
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
        buffers: Buffers<'_>,
    ) {
        let Self { ribbons, sorter, staged, spare, offsets, shades, .. } = self;
        let Ribbons { knots, curves, ends, inputs, measures } = ribbons;
        let (item, steps, edges) = (style.item, style.ribbon.subdivisions as usize, piece.count.vertices / 2);
        let groups = room(staged, Point::GROUPS * (item.count() + 16));
        for (run, before) in piece.runs(offsets) {
            knots::of_particles(
                simd,
                style,
                run,
                Rows { groups: &mut groups[Point::GROUPS * before..], spare },
            );
        }
        let (particles, mut row) = (bytemuck::cast_slice(groups), room(knots, 2 * item.count() + SLACK));
        ends.clear();
        inputs.clear();
        for order in sorter.chains(item) {
            let (start, (is_tied, kept)) = (ends.last().map_or(0, |&end| end), knots::ends_of(style, &order));
            let rows = order.map(|at| row_of(offsets, at) as usize);
            let chain = &mut row[start..][..usize::from(is_tied) + rows.len()];
            knots::of_chain(style, rows.clone().map(|row| &particles[row]), kept, chain);
            ends.push(start + chain.len());
            if !buffers.shading.is_empty() {
                let rows = rows.clone().take(is_tied.into()).chain(rows);
                inputs.extend(rows.map(|row| shades[row].inputs));
                if let [.., before, last] = &mut inputs[start..] {
                    *last = mixed(before, last, kept);
                }
            }
        }
        if steps > 1 {
            let (curves, mut from, mut to) = (room(curves, edges + SLACK), 0, 0);
            for end in &mut *ends {
                let len = (*end - from - 1) * steps + 1;
                curve::subdivide(style, &row[from..*end], &mut curves[to..][..len]);
                (from, to) = (*end, to + len);
                *end = to;
            }
            row = curves;
        }

        let (mut unused, mut start) = (&mut *buffers.indices, 0);
        let strips = ends.iter().map_while(|&end| {
            let first = core::mem::replace(&mut start, end);
            let indices = unused.split_off_mut(..6 * (end - first - 1))?;
            Some((indices, piece.first_vertex.wrapping_add(2 * first as u32)))
        });
        indices::strips(simd, strips);
        unused.fill(piece.first_vertex);

        // The vertices that are left over repeat the last point, as a strip that no index names.
        let last = row[start - 1];
        row[start..edges].fill(last);
        ends.push(edges);
        measures.write(
            simd,
            style,
            row,
            ends,
            Rows { groups: bytemuck::cast_slice_mut(buffers.vertices), spare },
        );
        if !buffers.shading.is_empty() {
            let (mut knots, mut start) = (&inputs[..], 0);
            let strips = ends.iter().flat_map(|&end| {
                let len = end - core::mem::replace(&mut start, end);
                let own = knots.split_off(..len.div_ceil(steps).min(knots.len())).unwrap_or_default();
                (0..len).map(move |point| match own.get(point / steps..).unwrap_or_default() {
                    [from, to, ..] => mixed(from, to, (point % steps) as f32 / steps as f32),
                    rest => rest.first().copied().unwrap_or_default(),
                })
            });
            measures.shade(style, row, strips, buffers.shading);
        }
    }
}

fn mixed(from: &Shading, to: &Shading, share: f32) -> Shading {
    let [from, to] = [from, to].map(|it| Mat4::from_cols_array(bytemuck::cast_ref(it)));
    bytemuck::cast((from * (1.0 - share) + to * share).to_cols_array())
}
