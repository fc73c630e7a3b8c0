//! Sorts a pool for one view without reading it back. `shaders/sort.wgsl` has the algorithm.

use bytemuck::{Pod, Zeroable, bytes_of};
use emberlane::draw::{Camera, Item};
use emberlane::effect::Order;
use emberlane::glam::Vec3;
use wgpu::BufferBindingType::{Storage, Uniform};
use wgpu::BufferUsages as Usage;

use super::plan::{Plan, RUN};
use super::{Shared, WORKGROUP_SIZE, buffer, compile, source};
use crate::gpu::{bind_group, window};

/// The entries that one workgroup sorts in its own memory.
pub(super) const BLOCK: u32 = 1024;

/// The pipelines of the entry points `measure`, `merge_far` and `merge_near`.
pub(super) type Pipelines = [wgpu::ComputePipeline; 3];

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Round {
    toward: [f32; 3],
    lead: f32,
    per_age: f32,
    per_life_fraction: f32,
    lanes: u32,
    first_number: u32,
    columns: u32,
    stretch: u32,
    group: u32,
    padding: u32,
}

pub(super) struct Sorter {
    /// The sorted particle numbers.
    pub numbers: wgpu::Buffer,
    /// Each round's pipeline, number of workgroups and uniform values.
    rounds: Vec<(wgpu::ComputePipeline, u32, Round)>,
    records: wgpu::Buffer,
    stride: usize,
    group: wgpu::BindGroup,
}

impl Sorter {
    pub fn new(simulator: &Shared, plan: &Plan, words: &wgpu::Buffer) -> Self {
        let (device, lanes) = (&simulator.device, plan.capacity);
        let [measure, merge_far, merge_near] = simulator.sorting.get_or_init(|| {
            // The columns that it reads have the same places in every pool.
            let sizes = [("BLOCK", BLOCK), ("LONGEST_RUN", RUN), ("WORKGROUP_SIZE", WORKGROUP_SIZE)];
            let constants = source::constants(source::columns(&plan.recipe).chain(sizes));
            let (read, write) = (Storage { read_only: true }, Storage { read_only: false });
            let source = constants + include_str!("shaders/sort.wgsl");
            compile(device, &source, &[Uniform, read, write, write], ["measure", "merge_far", "merge_near"])
        });

        let columns = plan.recipe.column_count() as u32;
        let round = |stretch, group| Round { lanes, columns, stretch, group, ..Round::default() };
        let (blocks, whole) = (lanes.div_ceil(BLOCK), lanes.next_power_of_two());
        let mut rounds =
            vec![(measure.clone(), blocks, round(0, 0)), (merge_near.clone(), blocks, round(2, 0))];
        for power in BLOCK.ilog2() + 1..=whole.ilog2() {
            let groups = (BLOCK.ilog2() + 1..=power).rev();
            rounds.extend(
                groups.map(|group| (merge_far.clone(), whole / BLOCK, round(1 << power, 1 << group))),
            );
            rounds.push((merge_near.clone(), blocks, round(1 << power, 0)));
        }

        let stride =
            size_of::<Round>().next_multiple_of(device.limits().min_uniform_buffer_offset_alignment as usize);
        let records = buffer(
            device,
            "emberlane rounds",
            (stride * rounds.len()) as u64,
            Usage::UNIFORM | Usage::COPY_DST,
        );
        let [keys, numbers] = ["emberlane keys", "emberlane numbers"]
            .map(|label| buffer(device, label, 4 * u64::from(lanes), Usage::STORAGE | Usage::COPY_SRC));
        let [a, b, c] = [words, &keys, &numbers].map(wgpu::Buffer::as_entire_binding);
        let group = bind_group(
            device,
            &measure.get_bind_group_layout(0),
            [window(&records, size_of::<Round>()), a, b, c],
        );
        Self { numbers, rounds, records, stride, group }
    }

    pub fn sort(
        &self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        item: &Item<'_>,
        camera: &Camera,
        first_number: u32,
    ) {
        let (in_world, per_age, per_life_fraction) = match item.draw().order {
            Order::BackToFront => (camera.forward, 0.0, 0.0),
            Order::LowestYFirst => (-item.program().effect().basis().y_axis, 0.0, 0.0),
            Order::MostSpentFirst => (Vec3::ZERO, 0.0, 1.0),
            Order::LeastSpentFirst => (Vec3::ZERO, 0.0, -1.0),
            _ => (Vec3::ZERO, 1.0, 0.0),
        };
        let (toward, lead) = ((item.transform().matrix3.transpose() * in_world).into(), item.lead());
        let mut records = vec![0; self.stride * self.rounds.len()];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (&(ref pipeline, workgroups, round), offset) in self.rounds.iter().zip((0..).step_by(self.stride))
        {
            let round = Round { toward, lead, per_age, per_life_fraction, first_number, ..round };
            records[offset..][..size_of::<Round>()].copy_from_slice(bytes_of(&round));
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &self.group, &[offset as u32]);
            pass.dispatch_workgroups(workgroups, 1, 1);
        }
        queue.write_buffer(&self.records, 0, &records);
    }
}
