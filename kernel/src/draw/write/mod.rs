//! Finished geometry, written with vector code.
//!
//! A register of particles is transposed into rows of words. Vertices stay in the order of the columns, and only
//! the indices follow a pool's order. A sprite that this camera is not to see has no area, so all sizes are known
//! before any is written.

mod indices;
mod lines;
mod models;
mod output;
mod reader;
mod ribbons;
mod rows;
mod shading;
mod sprites;
mod turns;

use alloc::vec::Vec;
use core::ops::Range;

pub use output::{Buffers, ModelRecord, SpriteRecord, Vertex, VertexShading};
use reader::Reader;
use ribbons::Ribbons;
use rows::{Group, QUAD_GROUPS, Rows, room};

use super::{Camera, Columns, Counts, DrawJob, DrawList, DrawPass, Item, ParticleIndex, Primitive, Sorter};
use crate::base::{Backend, Simd, SimdLevel, prefetch, with_simd};

/// Writes a [`DrawList`]'s vertices, indices and records. Keep one for each thread, since it reuses its memory.
#[derive(Debug)]
pub struct Writer {
    backend: Backend,
    sorter: Sorter,
    /// Rows that are not in their final order: one item's records, a chain's points or a register's trails.
    staged: Vec<Group>,
    spare: [Group; 16 * QUAD_GROUPS],
    /// The points of one chain, in order.
    chain: Vec<lines::ChainPoint>,
    ribbons: Ribbons,
    /// The shading of each particle of a piece.
    shades: Vec<VertexShading>,
    /// For each of the item's runs, the particles in those before it.
    offsets: Vec<u32>,
}

impl Default for Writer {
    fn default() -> Self {
        Self::new()
    }
}

/// Some runs of one item in one pass.
struct Piece<'a, 'item> {
    item: &'a Item<'item>,
    pass: &'a DrawPass,
    camera: &'a Camera,
    runs: Range<usize>,
    /// The number of its first vertex in the whole buffer.
    first_vertex: u32,
    /// What it takes in each buffer.
    count: Counts,
}

impl<'item> Piece<'_, 'item> {
    /// Each run that has particles, with the number of those before it.
    #[inline(always)]
    fn runs(&self, offsets: &[u32]) -> impl Iterator<Item = (Columns<'item>, usize)> {
        let runs = self.runs.clone().map(|run| self.item.run(run));
        runs.zip(offsets.iter().map(|&before| before as usize)).filter(|(run, _)| !run.is_empty())
    }
}

impl Writer {
    /// A writer that uses the fastest vector instructions that the CPU has.
    pub fn new() -> Self {
        Self::with_backend(Backend::best())
    }

    /// A writer that uses these vector instructions, if they are available.
    pub fn with_simd(level: SimdLevel) -> Option<Self> {
        Backend::new(level).map(Self::with_backend)
    }

    fn with_backend(backend: Backend) -> Self {
        let (sorter, staged, chain, ribbons, shades, offsets) = Default::default();
        Self { backend, sorter, staged, spare: [[0; 4]; _], chain, ribbons, shades, offsets }
    }

    /// Writes one job of a list to `buffers`, which start at the job's [first](DrawJob::first) places. Indices count
    /// from the first vertex of the whole list. Pools that are simulated on a GPU are left out.
    ///
    /// # Panics
    /// If a buffer is shorter than the job's count. It may if `items` are not those that the list was filled from,
    /// or `job` is from another filling.
    pub fn write(&mut self, list: &DrawList, items: &[Item<'_>], job: &DrawJob, mut buffers: Buffers<'_>) {
        let buffers = &mut buffers.split_off(job.count);
        let (Range { start, end }, entries) = (job.runs.clone(), list.entries());
        let mut first_vertex = job.first.vertices as u32;
        for (index, entry) in entries.iter().enumerate().take(end.0 + 1).skip(start.0) {
            if let Some(later) = entries.get(index + 2) {
                prefetch::whole(&items[later.item]);
            }
            if let Some(next) = entries.get(index + 1) {
                let next = &items[next.item];
                next.runs()
                    .take(1)
                    .for_each(|run| run.prefetch(next.passes()[0].is_sorted || next.passes()[0].is_joined));
            }
            let item = &items[entry.item];
            let runs = if index == start.0 { start.1 } else { 0 }..if index == end.0 {
                end.1
            } else {
                item.runs().len()
            };
            if runs.is_empty() {
                continue;
            }
            let (pass, camera) = (&item.passes()[entry.pass], &list.camera);
            let piece = Piece { item, pass, camera, runs, first_vertex, count: Counts::default() };
            let count = self.write_runs(piece, list.sprite_records, buffers);
            first_vertex = first_vertex.wrapping_add(count.vertices as u32);
        }
    }

    /// Writes one pass of one item, for a renderer that builds the other passes from their columns. Its indices count from
    /// `first_vertex`.
    ///
    /// # Panics
    /// If a buffer is shorter than [`Counts::of_pass`].
    pub fn write_pass(
        &mut self,
        item: &Item<'_>,
        pass: &DrawPass,
        camera: &Camera,
        first_vertex: u32,
        mut buffers: Buffers<'_>,
    ) {
        if !item.is_offloaded() {
            let (runs, count) = (0..item.runs().len(), Counts::of_pass(item, pass));
            self.write_runs(
                Piece { item, pass, camera, runs, first_vertex, count },
                false,
                &mut buffers.split_off(count),
            );
        }
    }

    /// Counts and writes a piece, takes its room off the front of `buffers`, and returns that.
    #[inline(always)]
    fn write_runs(
        &mut self,
        mut piece: Piece<'_, '_>,
        sprite_records: bool,
        buffers: &mut Buffers<'_>,
    ) -> Counts {
        self.offsets.clear();
        let particles = piece.runs.clone().fold(0, |before, run| {
            self.offsets.push(before as u32);
            before + piece.item.run(run).len()
        });
        piece.count = Counts::of(piece.item, piece.pass, particles, sprite_records);
        with_simd!(self.backend, simd => self.write_piece(simd, &piece, buffers));
        _ = buffers.split_off(piece.count);
        piece.count
    }

    /// Writes to the front of `buffers`, and may spoil vertices past the piece's own.
    fn write_piece<S: Simd>(&mut self, simd: S, piece: &Piece<'_, '_>, buffers: &mut Buffers<'_>) {
        let &Piece { item, pass, camera, first_vertex: first, count, .. } = piece;
        let shaded = count.shading.min(buffers.shading.len());
        if shaded > 0 {
            self.write_shading(simd, piece, &mut buffers.shading[..shaded]);
        }
        let Self { sorter, staged, spare, offsets, .. } = self;
        let (vertices, indices) =
            (bytemuck::cast_slice_mut::<_, Group>(buffers.vertices), &mut buffers.indices[..count.indices]);
        prefetch::whole(indices);
        let runs = piece.runs(offsets);
        let row = |at| row_of(offsets, at);
        match pass.primitive {
            Primitive::Sprites if count.sprites == 0 => {
                for (run, before) in runs {
                    sprites::write(
                        simd,
                        item,
                        run,
                        camera,
                        Rows { groups: &mut vertices[before * QUAD_GROUPS..], spare },
                        false,
                    );
                }
                if pass.is_sorted {
                    indices::quads_in_order(indices, first, sorter.sort(item, camera).map(row));
                } else {
                    indices::quads(simd, indices, first);
                }
            }
            Primitive::Sprites | Primitive::Models { .. } => {
                let records: &mut [[Group; 4]] = if count.sprites > 0 {
                    bytemuck::cast_slice_mut(&mut buffers.sprites[..count.sprites])
                } else {
                    bytemuck::cast_slice_mut(&mut buffers.models[..count.models])
                };
                let groups =
                    if pass.is_sorted { room(staged, 4 * records.len()) } else { records.as_flattened_mut() };
                for (run, before) in runs {
                    let rows = Rows { groups: &mut groups[4 * before..], spare };
                    match pass.primitive {
                        Primitive::Models { color, .. } => models::write(simd, item, run, color, rows),
                        _ => sprites::write(simd, item, run, camera, rows, true),
                    }
                }
                if pass.is_sorted {
                    let order = records.iter_mut().zip(sorter.sort(item, camera).map(row));
                    order.for_each(|(record, row)| *record = staged.as_chunks().0[row as usize]);
                }
            }
            Primitive::Ribbons => {
                drop(runs);
                let (vertices, shading) = (&mut *buffers.vertices, &mut buffers.shading[..shaded]);
                self.write_ribbons(simd, piece, Buffers { vertices, indices, shading, ..Buffers::default() });
            }
            Primitive::Chain => {
                prefetch::whole(&vertices[..count.vertices / 4 * QUAD_GROUPS]);
                let groups = room(staged, 3 * (item.count() + 16));
                for (run, before) in runs {
                    lines::write_chain_points(
                        simd,
                        item,
                        run,
                        Rows { groups: &mut groups[3 * before..], spare },
                    );
                }
                self.write_chains(item, camera, buffers.vertices[..count.vertices].as_chunks_mut().0);
                indices::quads(simd, indices, first);
            }
            Primitive::Trails { points } => {
                let stride = QUAD_GROUPS * points.div_ceil(2) as usize;
                for (run, before) in runs {
                    lines::write_trails(
                        simd,
                        item,
                        run,
                        camera,
                        room(staged, S::WIDTH * stride),
                        &mut vertices[before * stride..],
                    );
                }
                self.write_trail_indices(simd, piece, indices, points as usize - 1);
            }
        }
    }

    /// Writes a strip of so many `segments` for each particle. Its edges are rounded up to an even number.
    fn write_trail_indices<S: Simd>(
        &mut self,
        simd: S,
        piece: &Piece<'_, '_>,
        indices: &mut [u32],
        segments: usize,
    ) {
        let (strips, vertices) =
            (indices.chunks_exact_mut(6 * segments), 4 * (segments as u32 + 1).div_ceil(2));
        let first = |row: u32| piece.first_vertex.wrapping_add(row.wrapping_mul(vertices));
        if piece.pass.is_sorted {
            let order = self.sorter.sort(piece.item, piece.camera);
            indices::strips(simd, strips.zip(order.map(|at| first(row_of(&self.offsets, at)))));
        } else {
            indices::strips(simd, strips.zip((0..).map(first)));
        }
    }
}

/// A particle's number among all of its item's.
#[inline(always)]
fn row_of(offsets: &[u32], at: ParticleIndex) -> u32 {
    offsets[at.run as usize] + at.lane
}
