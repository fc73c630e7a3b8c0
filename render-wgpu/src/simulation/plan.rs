//! Whether a pool fits a device, and how it is cut up.

use emberlane::Program;
use emberlane::draw::Columns;
use emberlane::limits::MAX_CAPACITY;
use emberlane::offload::Recipe;

use super::backlog::{Backlog, LONGEST_BACKLOG};
use super::{Ineligible, WORKGROUP_SIZE, sort};
use crate::gpu::storage_limit;

/// The most lanes in a run, which is a group of lanes whose columns lie end to end.
pub(super) const RUN: u32 = Columns::MAX_LEN as u32;

pub(super) struct Plan {
    pub recipe: Recipe,
    pub capacity: u32,
    /// The most lanes in one buffer, and so in one dispatch.
    pub chunk_lanes: u32,
    pub is_sorted: bool,
}

impl Plan {
    pub fn new(
        program: &Program,
        pool: usize,
        capacity: u32,
        limits: &wgpu::Limits,
    ) -> Result<Self, Ineligible> {
        let recipe = Recipe::new(program, pool).map_err(Ineligible::Pool)?;
        let is_sorted = program.passes(pool).iter().any(|pass| pass.is_sorted);
        Self::fit(recipe, is_sorted, capacity, limits)
    }

    pub fn fit(
        recipe: Recipe,
        is_sorted: bool,
        capacity: u32,
        limits: &wgpu::Limits,
    ) -> Result<Self, Ineligible> {
        if !has_compute(limits) {
            return Err(Ineligible::NoCompute);
        }
        if !(1..=MAX_CAPACITY).contains(&capacity) {
            return Err(Ineligible::Capacity(capacity));
        }

        let fits = |what, bytes: u64, limit| match bytes <= limit {
            true => Ok(()),
            false => Err(Ineligible::TooLarge { what, bytes, limit }),
        };
        let (lane_bytes, limit) = (4 * recipe.column_count() as u64, storage_limit(limits));
        let backlog = Backlog::new(&recipe, limits);
        fits("its curves and points", size_of_val(recipe.table()) as u64, limit)?;
        fits("its constants", backlog.record_bytes() as u64, limits.max_uniform_buffer_binding_size)?;
        fits("its waiting steps", (backlog.stride() * LONGEST_BACKLOG) as u64, limits.max_buffer_size)?;
        fits("one run of it", lane_bytes * u64::from(capacity.min(RUN)), limit)?;

        // A dispatch has a row of workgroups for each run, and the sort's has one for each block.
        let groups = u64::from(limits.max_compute_workgroups_per_dimension);
        if is_sorted {
            let most_sorted = lane_bytes * groups * u64::from(sort::BLOCK) / 2;
            fits("a sorted pool", lane_bytes * u64::from(capacity), limit.min(most_sorted))?;
        }
        let room = (limit / lane_bytes).min(groups * u64::from(RUN));
        let chunk_lanes = if u64::from(capacity) <= room { capacity } else { room as u32 / RUN * RUN };
        Ok(Self { recipe, capacity, chunk_lanes, is_sorted })
    }
}

fn has_compute(limits: &wgpu::Limits) -> bool {
    limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x) >= WORKGROUP_SIZE
        && limits.max_compute_workgroups_per_dimension >= RUN / WORKGROUP_SIZE
        && limits.max_compute_workgroup_storage_size >= sort::BLOCK * 8
        && limits.max_storage_buffers_per_shader_stage >= 3
        && limits.max_dynamic_uniform_buffers_per_pipeline_layout >= 1
}
