//! Copies the columns to the GPU, once for all views.
//!
//! The columns of each run lie end to end in a storage buffer, and a [`RunRecord`] says where. A world
//! that does not fit in one binding takes several such buffers, called chunks. A pool that is simulated
//! on the GPU brings chunks of its own.

use std::ops::Range;

use bytemuck::{Pod, cast_slice};
use emberlane::draw::{Colors, Columns, Item};
use emberlane::effect::Geometry;
use emberlane::glam::Vec2;

use crate::buffer::GrowingBuffer;
use crate::error::{Error, check_fits};
use crate::gpu::{CachedGroup, Gpu, bind_group};
use crate::library::Pool;
use crate::offloaded::Held;
use crate::records::{ABSENT, ColumnIndices, MAX_RUNS, RunRecord};

/// An item, and where its particles are on the device.
pub(crate) struct Visible<'a> {
    pub item: &'a Item<'a>,
    pub pool: &'a Pool,
    /// Whether any view may see it. If none does, it is not uploaded.
    pub is_seen: bool,
    /// Its own chunks, if it is simulated on the GPU.
    pub held: Vec<Held>,
    /// Indices into [`Particles::runs`], once it has been uploaded.
    pub runs: Range<usize>,
}

/// Where a run went.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub chunk: usize,
    pub len: u32,
}

struct Chunk {
    words: GrowingBuffer,
    group: CachedGroup<[wgpu::Buffer; 4]>,
}

pub(crate) struct Particles {
    pub runs: Vec<Run>,
    records: Vec<RunRecord>,
    table: GrowingBuffer,
    chunks: Vec<Chunk>,
}

impl Particles {
    pub fn new() -> Self {
        let table = GrowingBuffer::storage("the table of runs");
        Self { runs: Vec::new(), records: Vec::new(), table, chunks: Vec::new() }
    }

    pub fn group(&self, chunk: usize) -> Option<&wgpu::BindGroup> {
        self.chunks[chunk].group.get()
    }

    /// `pools` and `cells` are the library's tables. `layout` is that of the particles' group.
    pub fn upload(
        &mut self,
        gpu: &mut Gpu,
        visible: &mut [Visible<'_>],
        layout: &wgpu::BindGroupLayout,
        [pools, cells]: [wgpu::Buffer; 2],
    ) -> Result<(), Error> {
        let contents = self.lay_out(visible, gpu.buffer_limit)?;
        let record_bytes = |records: usize| (records * size_of::<RunRecord>()) as u64;
        check_fits("the table of runs", record_bytes(self.records.len()), record_bytes(MAX_RUNS))?;
        let table = self.table.write(gpu, &self.records)?;

        self.chunks.resize_with(self.chunks.len().max(contents.len()), || Chunk {
            words: GrowingBuffer::storage("the particles"),
            group: CachedGroup::default(),
        });
        // A bind group would keep the buffers of a pool that has ended.
        self.chunks[contents.len()..].iter_mut().for_each(|chunk| chunk.group = CachedGroup::default());
        for (chunk, contents) in self.chunks.iter_mut().zip(contents) {
            let words = match contents.held {
                Some(words) => words,
                None => chunk
                    .words
                    .write_with(gpu, 4 * u64::from(contents.words), |append| copy(&contents.runs, append))?,
            };
            let buffers = [pools.clone(), cells.clone(), table.clone(), words];
            chunk.group.update(gpu, buffers, |gpu, buffers| {
                bind_group(&gpu.device, layout, buffers.each_ref().map(wgpu::Buffer::as_entire_binding))
            });
        }
        Ok(())
    }

    /// Gives each run a place in a chunk of at most `limit` bytes, and lists what goes into each chunk.
    fn lay_out<'a>(&mut self, visible: &mut [Visible<'a>], limit: u64) -> Result<Vec<Contents<'a>>, Error> {
        self.runs.clear();
        self.records.clear();
        let (mut chunks, mut open) =
            (vec![Contents { runs: Vec::with_capacity(visible.len()), ..Contents::default() }], 0);
        for Visible { item, pool, held, runs, .. } in
            visible.iter_mut().filter(|it| it.is_seen && it.pool.reads_columns())
        {
            let first_run = self.runs.len();
            for Held { words, columns, runs } in held.drain(..) {
                for (start, len) in runs {
                    self.runs.push(Run { chunk: chunks.len(), len });
                    self.records.push(RunRecord::new(item, pool.record, len as usize, start, columns));
                }
                chunks.push(Contents { held: Some(words), ..Contents::default() });
            }
            for (number, run) in item.runs().enumerate() {
                // One draw reads one chunk, so the runs of a sorted pool have to stay together.
                let (what, together) = match (pool.mixes_runs(), number) {
                    (true, 0) => ("a sorted pool", item.count()),
                    _ => ("one run of a pool", run.len()),
                };
                let mut count = 0;
                let columns = each_column(item, run, |_| count += 1);
                let bytes = 4 * count * together as u64;
                check_fits(what, bytes, limit)?;
                if 4 * u64::from(chunks[open].words) + bytes > limit {
                    open = chunks.len();
                    chunks.push(Contents::default());
                }
                self.records.push(RunRecord::new(item, pool.record, run.len(), chunks[open].words, columns));
                chunks[open].runs.push((item, run));
                chunks[open].words += (count * run.len() as u64) as u32;
                self.runs.push(Run { chunk: open, len: run.len() as u32 });
            }
            *runs = first_run..self.runs.len();
        }
        Ok(chunks)
    }
}

/// What is to be copied into a chunk.
#[derive(Default)]
struct Contents<'a> {
    runs: Vec<(&'a Item<'a>, Columns<'a>)>,
    words: u32,
    /// The buffer that has them already, if one does.
    held: Option<wgpu::Buffer>,
}

/// Gives `append` the runs' columns. Small runs lie all over the world's memory, so each is fetched ahead.
fn copy(runs: &[(&Item<'_>, Columns<'_>)], append: &mut dyn FnMut(&[u8])) {
    for (index, &(item, run)) in runs.iter().enumerate() {
        runs.get(index + 2).inspect(|(_, later)| later.prefetch(false));
        each_column(item, run, |column| append(cast_slice(column)));
    }
}

/// Calls `visit` for the columns that the shaders will read, and no others. Returns their places.
#[inline]
fn each_column<'a>(item: &Item<'a>, run: Columns<'a>, visit: impl FnMut(&[u32])) -> ColumnIndices {
    let mut cursor = Cursor { columns: 0, visit };
    let (scrolls, has_random_axis) = match item.draw().geometry {
        Geometry::Sprite(sprite) => (sprite.scroll != Vec2::ZERO, false),
        Geometry::Model(model) => (false, model.random_axis),
        _ => (false, false),
    };
    let (packed_color, float_color) = match run.color() {
        Colors::Rgba8(packed) => (Some(packed), None),
        Colors::Float(channels) => (None, Some(channels)),
        _ => (None, None),
    };
    ColumnIndices {
        position: cursor.add(run.position()),
        velocity: cursor.add((item.lead() != 0.0).then(|| run.velocity()).into_iter().flatten()),
        size: cursor.add([run.size()]),
        height: cursor.add(run.height()),
        angle: cursor.add(run.angle()),
        packed_color: cursor.add(packed_color),
        float_color: cursor.add(float_color.into_iter().flatten()),
        frame: cursor.add(run.frame()),
        age: cursor.add(scrolls.then(|| run.age())),
        id: cursor.add(has_random_axis.then(|| run.id())),
        axis_or_rotation: cursor.add(run.axis().or_else(|| run.rotation()).into_iter().flatten()),
        tail_or_depth: cursor.add(run.tail().into_iter().flatten().chain(run.depth())),
        direction: cursor.add(run.direction().into_iter().flatten()),
        next_frame: cursor
            .add(run.next_frame().into_iter().flat_map(|(frame, share)| [frame, cast_slice(share)])),
        shading: cursor.add(run.shading()),
        // It comes last, since only a trail has more columns than a byte can count.
        trail: cursor.add(item.trail_samples(run).flatten()),
    }
}

struct Cursor<F> {
    columns: u8,
    visit: F,
}

impl<F: FnMut(&[u32])> Cursor<F> {
    /// The index of the first of `columns`, or [`ABSENT`] if there are none.
    #[inline]
    fn add<'a, T: Pod>(&mut self, columns: impl IntoIterator<Item = &'a [T]>) -> u8 {
        let mut first = ABSENT;
        columns.into_iter().for_each(|column| {
            (self.visit)(cast_slice(column));
            (first, self.columns) = (first.min(self.columns), self.columns.saturating_add(1));
        });
        first
    }
}
