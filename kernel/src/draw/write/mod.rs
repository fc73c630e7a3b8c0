//! Finished geometry, written with vector code.
//!
//! A register of particles becomes rows of words in a small stage, which goes to the host's buffer in long runs from
//! front to back, as write-combined memory needs. Vertices stay in the order of the columns, and only the indices follow
//! a pool's order. A sprite that this camera is not to see has no area, so all sizes are known before any is written.

mod models;
mod output;
mod reader;
mod ribbons;
mod sprites;
mod stage;

use alloc::vec::Vec;
use core::ops::Range;

pub use output::*;
use reader::Reader;
use stage::{Indices, Rows};

use super::{Camera, Counts, DrawJob, DrawList, DrawPass, Item, ParticleIndex, Primitive, Sorter};
use crate::base::{Backend, Simd, SimdLevel, prefetch, with_simd};

/// Writes a [`DrawList`]'s vertices, indices and records. Keep one for each thread, since it reuses its memory.
#[derive(Debug)]
pub struct Writer {
    backend: Backend,
    sorter: Sorter,
    vertices: Rows,
    indices: Indices,
    /// One item's records or a chain's points, in the order of the columns.
    records: Rows,
    /// The records in their pool's order.
    ordered: Vec<[u32; 16]>,
    /// The points of one chain, in order.
    chain: Vec<ribbons::ChainPoint>,
    /// For each of the item's runs, the particles in those before it.
    offsets: Vec<u32>,
}

impl Default for Writer {
    fn default() -> Self {
        Self::new()
    }
}

/// Some runs of one item in one pass.
#[derive(Clone)]
struct Piece<'a, 'item> {
    item: &'a Item<'item>,
    pass: &'a DrawPass,
    camera: &'a Camera,
    runs: Range<usize>,
    /// The number of its first vertex in the whole buffer.
    first_vertex: u32,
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
        let (sorter, vertices, indices, records, ordered, chain, offsets) = Default::default();
        Self { backend, sorter, vertices, indices, records, ordered, chain, offsets }
    }

    /// Writes one job of a list to `buffers`, which stand at the job's [first](DrawJob::first) places. Indices count
    /// from the first vertex of the whole list. Pools that are simulated on a GPU are left out.
    ///
    /// # Panics
    /// It may if `items` are not those that the list was filled from, or `job` is from another filling.
    pub fn write(&mut self, list: &DrawList, items: &[Item<'_>], job: &DrawJob, buffers: &mut dyn Buffers) {
        let (Range { start, end }, entries) = (job.runs.clone(), list.entries());
        let mut first_vertex = job.first.vertices as u32;
        for (index, entry) in entries.iter().enumerate().take(end.0 + 1).skip(start.0) {
            if let Some(later) = entries.get(index + 2) {
                prefetch::whole(&items[later.item]);
            }
            if let Some(next) = entries.get(index + 1) {
                let next = &items[next.item];
                next.runs().take(1).for_each(|run| {
                    run.prefetch(next.passes()[0].is_sorted || next.passes()[0].primitive == Primitive::Chain)
                });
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
            let piece =
                Piece { item, pass: &item.passes()[entry.pass], camera: &list.camera, runs, first_vertex };
            self.offsets.clear();
            let particles = piece.runs.clone().fold(0, |before, run| {
                self.offsets.push(before);
                before + item.run(run).len() as u32
            });
            with_simd!(self.backend, simd => self.write_piece(simd, &piece, particles, list.sprite_records, buffers));
            first_vertex = first_vertex.wrapping_add(
                Counts::of(item, piece.pass, particles as usize, list.sprite_records).vertices as u32,
            );
        }
        self.vertices.flush(buffers);
        self.indices.flush(buffers);
    }

    fn write_piece<S: Simd>(
        &mut self,
        simd: S,
        piece: &Piece<'_, '_>,
        particles: u32,
        sprite_records: bool,
        buffers: &mut dyn Buffers,
    ) {
        let (item, camera) = (piece.item, piece.camera);
        let runs = piece.runs.clone().map(|run| item.run(run)).filter(|run| !run.is_empty());
        match piece.pass.primitive {
            Primitive::Sprites if sprite_records => {
                runs.for_each(|run| sprites::write(simd, item, run, camera, &mut self.records, None));
                buffers.sprites(bytemuck::cast_slice(self.records_in_order(piece)));
            }
            Primitive::Sprites => {
                runs.for_each(|run| {
                    sprites::write(simd, item, run, camera, &mut self.vertices, Some(buffers))
                });
                if piece.pass.is_sorted {
                    let order = self.sorter.sort(item, camera).map(|at| row_of(&self.offsets, at));
                    self.indices.quads_in_order(simd, piece.first_vertex, order, buffers);
                } else {
                    self.indices.quads(simd, piece.first_vertex, particles, buffers);
                }
            }
            Primitive::Chain => {
                runs.for_each(|run| ribbons::write_chain_points(simd, item, run, &mut self.records));
                self.write_chains(piece, buffers);
                self.indices.quads(simd, piece.first_vertex, item.most_chain_quads() as u32, buffers);
            }
            Primitive::Trails { points } => {
                runs.for_each(|run| {
                    ribbons::write_trails(simd, item, run, camera, &mut self.vertices, buffers)
                });
                let first =
                    |row: u32| piece.first_vertex.wrapping_add(row.wrapping_mul(4 * points.div_ceil(2)));
                if piece.pass.is_sorted {
                    let order = self.sorter.sort(item, camera);
                    order
                        .for_each(|at| self.indices.strip(first(row_of(&self.offsets, at)), points, buffers));
                } else {
                    (0..particles).for_each(|row| self.indices.strip(first(row), points, buffers));
                }
            }
            Primitive::Models { color, .. } => {
                runs.for_each(|run| models::write(simd, item, run, color, &mut self.records));
                buffers.models(bytemuck::cast_slice(self.records_in_order(piece)));
            }
        }
        self.records.clear();
    }

    fn records_in_order(&mut self, piece: &Piece<'_, '_>) -> &[[u32; 16]] {
        let records: &[[u32; 16]] = bytemuck::cast_slice(self.records.words());
        if !piece.pass.is_sorted {
            return records;
        }
        self.ordered.clear();
        self.ordered.extend(
            self.sorter.sort(piece.item, piece.camera).map(|at| records[row_of(&self.offsets, at) as usize]),
        );
        &self.ordered
    }
}

/// A particle's number among all of its item's.
#[inline(always)]
fn row_of(offsets: &[u32], at: ParticleIndex) -> u32 {
    offsets[at.run as usize] + at.lane
}
