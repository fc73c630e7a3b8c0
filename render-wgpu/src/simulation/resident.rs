//! One pool of one instance, on the GPU.

use std::any::Any;
use std::sync::{Arc, Mutex};

use bytemuck::cast_slice;
use emberlane::draw::{Camera, Item};
use emberlane::effect::Geometry;
use emberlane::offload::{Recipe, Runner, Substep, runner_of};
use wgpu::BufferUsages as Usage;

use super::backlog::{Backlog, LONGEST_BACKLOG};
use super::plan::{Plan, RUN};
use super::sort::Sorter;
use super::{Shared, WORKGROUP_SIZE, buffer, lock, source};
use crate::device;
use crate::gpu::{bind_group, window};
use crate::offloaded::Held;
use crate::records::{ABSENT, ColumnIndices};

/// A pool's buffers and pipelines. The world and any frames own it, so they go when the instance does.
pub(crate) struct Resident {
    pub simulator: Arc<Shared>,
    pipelines: [wgpu::ComputePipeline; 2],
    pub(super) chunks: Vec<Chunk>,
    /// Holds the records that are being sent.
    substeps: wgpu::Buffer,
    /// The shader's counts of births.
    counters: wgpu::Buffer,
    /// The waiting sub-steps. The lock is held while they are sent, which keeps them in order.
    backlog: Mutex<Backlog>,
    column_count: u32,
    recipe: Recipe,
    sorter: Option<Sorter>,
}

/// A buffer of as many whole runs as one binding and one dispatch allow.
pub(super) struct Chunk {
    pub words: wgpu::Buffer,
    lanes: u32,
    group: wgpu::BindGroup,
}

impl Chunk {
    /// The word at which each run starts, and its lanes.
    fn runs(&self, column_count: u32) -> impl Iterator<Item = (u32, u32)> {
        (0..self.lanes)
            .step_by(RUN as usize)
            .map(move |before| (before * column_count, RUN.min(self.lanes - before)))
    }
}

impl Resident {
    /// Makes the buffers, and lists the pool with the simulator.
    pub(super) fn new(simulator: &Arc<Shared>, plan: &Plan) -> Arc<Self> {
        let (device, queue, recipe) = (&simulator.device, &simulator.queue, &plan.recipe);
        let filled = |label, bytes: &[u8], usage| {
            let made = buffer(device, label, bytes.len().max(16) as u64, usage | Usage::COPY_DST);
            queue.write_buffer(&made, 0, bytes);
            made
        };
        let (pipelines, backlog) =
            (simulator.pipelines(source::shader(recipe)), Backlog::new(recipe, &device.limits()));
        let backlog_bytes = (backlog.stride() * LONGEST_BACKLOG) as u64;
        let substeps = buffer(device, "emberlane sub-steps", backlog_bytes, Usage::UNIFORM | Usage::COPY_DST);
        let table = filled("emberlane curves", cast_slice(recipe.table()), Usage::STORAGE);
        let counters = filled("emberlane births", &[0; 8], Usage::STORAGE | Usage::COPY_SRC);

        let column_count = recipe.column_count() as u32;
        let chunks = (0..plan.capacity).step_by(plan.chunk_lanes as usize).map(|first| {
            let lanes = plan.chunk_lanes.min(plan.capacity - first);
            let bytes = 4 * u64::from(lanes) * u64::from(column_count);
            let words = buffer(
                device,
                "emberlane particles",
                bytes,
                Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
            );
            let place = filled("emberlane chunk", cast_slice(&[first, lanes]), Usage::UNIFORM);
            let [a, b, c, d] = [&place, &table, &counters, &words].map(wgpu::Buffer::as_entire_binding);
            let resources = [window(&substeps, backlog.record_bytes()), a, b, c, d];
            Chunk {
                group: bind_group(device, &pipelines[0].get_bind_group_layout(0), resources),
                words,
                lanes,
            }
        });
        let chunks: Vec<_> = chunks.collect();
        let resident = Arc::new(Self {
            simulator: simulator.clone(),
            sorter: plan.is_sorted.then(|| Sorter::new(simulator, plan, &chunks[0].words)),
            pipelines,
            chunks,
            substeps,
            counters,
            backlog: Mutex::new(backlog),
            column_count,
            recipe: recipe.clone(),
        });
        let mut residents = lock(&simulator.residents);
        residents.retain(|earlier| earlier.strong_count() > 0);
        residents.push(Arc::downgrade(&resident));
        resident
    }

    /// Each run's buffer, the byte at which it starts there, and its bytes in one column.
    fn runs(&self) -> impl Iterator<Item = (&wgpu::Buffer, u64, u64)> {
        self.chunks.iter().flat_map(|chunk| {
            chunk
                .runs(self.column_count)
                .map(|(start, len)| (&chunk.words, 4 * u64::from(start), 4 * u64::from(len)))
        })
    }

    /// The resident behind an item, with the sub-step that the item shows.
    pub fn of<'a>(item: &Item<'a>) -> Option<(&'a Self, u64)> {
        let (runner, mark) = runner_of(item)?;
        Some(((runner as &dyn Any).downcast_ref()?, mark))
    }

    pub fn is_on(&self, device: &wgpu::Device) -> bool {
        device::is_same(&self.simulator.device, device)
    }

    /// Sends the waiting sub-steps up to `mark`.
    pub fn catch_up(&self, mark: u64) {
        self.send(&mut lock(&self.backlog), mark);
    }

    fn send(&self, backlog: &mut Backlog, mark: u64) {
        let stride = backlog.stride();
        backlog.take(mark, |records| {
            self.simulator.queue.write_buffer(&self.substeps, 0, records);
            let mut encoder = self.simulator.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for offset in (0..records.len() as u32).step_by(stride) {
                pass.set_pipeline(&self.pipelines[0]);
                for Chunk { lanes, group, .. } in &self.chunks {
                    pass.set_bind_group(0, group, &[offset]);
                    pass.dispatch_workgroups(
                        RUN.min(*lanes).div_ceil(WORKGROUP_SIZE),
                        lanes.div_ceil(RUN),
                        1,
                    );
                }
                if self.recipe.most_births() > 0 {
                    pass.set_pipeline(&self.pipelines[1]);
                    pass.dispatch_workgroups(1, 1, 1);
                }
            }
            drop(pass);
            self.simulator.queue.submit([encoder.finish()]);
        });
    }

    /// Where the renderer finds `item`'s columns.
    pub fn held(&self, item: &Item<'_>) -> Vec<Held> {
        let index = |wanted| u8::try_from(source::column(&self.recipe, wanted)).unwrap_or(ABSENT);
        let has_random_axis = matches!(item.draw().geometry, Geometry::Model(model) if model.random_axis);
        let columns = ColumnIndices {
            position: index("POSITION"),
            velocity: if item.lead() == 0.0 { ABSENT } else { index("VELOCITY") },
            size: index("SIZE"),
            height: index("HEIGHT"),
            angle: index("ANGLE"),
            packed_color: index("PACKED_COLOR"),
            float_color: index("FLOAT_COLOR"),
            frame: index("FRAME"),
            age: index("AGE"),
            id: if has_random_axis { index("ID") } else { ABSENT },
            // `ABSENT` is above every index.
            axis_or_rotation: index("AXIS").min(index("ROTATION")),
            tail_or_depth: index("TAIL").min(index("DEPTH")),
            direction: index("DIRECTION"),
            next_frame: index("NEXT_FRAME"),
            shading: index("SHADING"),
            trail: ABSENT,
        };
        let held = |chunk: &Chunk| Held {
            words: chunk.words.clone(),
            columns,
            runs: chunk.runs(self.column_count).collect(),
        };
        self.chunks.iter().map(held).collect()
    }

    /// Writes `item`'s particle numbers, from `first_number` up, into `order` at each of `entries`.
    pub fn sort(
        &self,
        item: &Item<'_>,
        camera: &Camera,
        first_number: u32,
        order: &wgpu::Buffer,
        entries: &[usize],
    ) {
        // Another thread's sort must not come between the write of the rounds and their submission.
        let _held = lock(&self.backlog);
        if let Some(sorter) = &self.sorter {
            let mut encoder = self.simulator.device.create_command_encoder(&Default::default());
            sorter.sort(&self.simulator.queue, &mut encoder, item, camera, first_number);
            for &entry in entries {
                encoder.copy_buffer_to_buffer(&sorter.numbers, 0, order, 4 * entry as u64, None);
            }
            self.simulator.queue.submit([encoder.finish()]);
        }
    }
}

impl Runner for Resident {
    fn run(&self, substep: &Substep<'_>) -> u64 {
        let backlog = &mut *lock(&self.backlog);
        if substep.renumbers || backlog.len() == LONGEST_BACKLOG {
            self.send(backlog, u64::MAX);
        }
        if substep.renumbers {
            self.simulator.queue.write_buffer(&self.counters, 0, &[0; 8]);
        }
        backlog.push(substep)
    }

    fn grown(&self, capacity: u32) -> Option<Arc<dyn Runner>> {
        let Shared { device, queue, .. } = &*self.simulator;
        let plan = Plan::fit(self.recipe.clone(), self.sorter.is_some(), capacity, &device.limits()).ok()?;
        let (grown, backlog) = (Self::new(&self.simulator, &plan), &mut *lock(&self.backlog));
        self.send(backlog, u64::MAX);
        *lock(&grown.backlog) = backlog.clone();

        // A life below 0 marks a free lane. The queue makes these writes before the copies.
        let (free, life) = (vec![-1.0_f32; RUN as usize], u64::from(source::column(&self.recipe, "LIFE")));
        for (words, start, bytes) in grown.runs() {
            queue.write_buffer(words, start + life * bytes, &cast_slice(&free)[..bytes as usize]);
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(&self.counters, 0, &grown.counters, 0, None);
        for ((from, start, bytes), (to, new_start, new_bytes)) in self.runs().zip(grown.runs()) {
            for column in 0..u64::from(self.column_count) {
                encoder.copy_buffer_to_buffer(
                    from,
                    start + column * bytes,
                    to,
                    new_start + column * new_bytes,
                    bytes,
                );
            }
        }
        queue.submit([encoder.finish()]);
        Some(grown)
    }
}
