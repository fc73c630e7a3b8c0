//! The bound on what a step does beyond one sub-step of each instance.

use super::{Instance, Page};
use crate::compile::{BIRTH_WORK, Compiled};
use crate::storage::LANES;

/// What a slab costs however empty it is.
const SLAB_WORK: u64 = 50;

/// What is left of [`Config::work_per_step`](crate::Config::work_per_step) in this step. There are two shares, so
/// that a prewarm does not coarsen another instance's step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Work {
    warming: u64,
    stepping: u64,
}

impl Work {
    pub fn new(limit: u64) -> Self {
        Self { warming: limit, stepping: limit }
    }

    /// Pays for the sub-step that has just been planned for an instance with more to do. If that was the last of the
    /// work, its prewarm waits or the rest of its step is one sub-step. Returns whether it goes on in this step.
    #[inline(never)]
    pub fn spend(&mut self, instance: &mut Instance, program: &Compiled, pages: &[Page]) -> bool {
        let slabs = instance.slabs.iter().map(|at| {
            let (slab, each) = (at.get(pages), program.particle_work[pages[at.page as usize].pool]);
            let (live, births) = (usize::from(slab.live), u64::from(slab.capacity - slab.room - slab.live));
            SLAB_WORK + each * (live.next_multiple_of(LANES) as u64 + births) + BIRTH_WORK * births
        });
        let cost = program.instance_work + slabs.sum::<u64>();
        let left = if instance.is_prewarm_step { &mut self.warming } else { &mut self.stepping };
        *left = left.saturating_sub(cost.saturating_add(core::mem::take(&mut instance.late_work)));
        if *left == 0 && instance.is_prewarm_step {
            instance.prewarm_allowance = 0;
        } else if *left == 0 {
            instance.substeps.length = instance.substeps.length.max(instance.substeps.rest);
        }
        instance.has_substep() || instance.calls.is_some()
    }
}
