//! Taking and freeing the memory of an instance's lists.

use alloc::vec::Vec;

use super::Instance;
use crate::base::{Interval, WorldError};
use crate::compile::ListSizes;
use crate::storage::{MemoryTracker, copy_list};

impl ListSizes {
    /// About the bytes of an instance with lists of these lengths.
    #[cfg(feature = "serde")]
    pub fn bytes(&self) -> u64 {
        let small = self.slabs + self.schedules + self.emitters + 2 * self.parameters;
        (size_of::<Instance>() + 8 * small + 32 * (self.pools + self.firings) + 128 * self.nodes) as u64
    }

    #[inline]
    pub fn reserve_in(&self, instance: &mut Instance, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        let rig = &mut instance.rig;
        tracker.reserve_exact(&mut instance.slabs, self.slabs)?;
        tracker.reserve_exact(&mut instance.progress, self.schedules)?;
        tracker.reserve_exact(&mut instance.pools, self.pools)?;
        tracker.reserve_exact(&mut instance.pending, self.emitters)?;
        tracker.reserve_exact(&mut rig.values, self.parameters)?;
        tracker.reserve_exact(&mut rig.earlier, self.parameters)?;
        tracker.reserve_exact(&mut rig.areas, self.parameters)?;
        tracker.reserve_exact(&mut rig.joints, self.nodes)?;
        tracker.reserve_exact(&mut rig.firings, self.firings)
    }

    /// Frees all the lists of an instance that is in no slot.
    pub fn release(
        Instance { mut slabs, mut progress, mut pools, mut pending, mut rig, mut host_ranges, .. }: Instance,
        tracker: &mut MemoryTracker,
    ) {
        tracker.release(&mut slabs);
        tracker.release(&mut progress);
        tracker.release(&mut pools);
        tracker.release(&mut pending);
        tracker.release(&mut rig.values);
        tracker.release(&mut rig.earlier);
        tracker.release(&mut rig.areas);
        tracker.release(&mut rig.joints);
        tracker.release(&mut rig.firings);
        tracker.release(&mut host_ranges.reach);
        tracker.release(&mut host_ranges.needs);
    }
}

/// What the host's controls and parameters have asked of an instance's pools. Both lists are empty until the host goes beyond what the default capacities allow for.
#[derive(Default)]
pub(crate) struct HostRanges {
    /// The values that the pools have room for. Only a value outside them costs any work.
    pub reach: Vec<Interval>,
    /// The [needs](Compiled::needs) that follow from them.
    pub needs: Vec<u32>,
}

impl HostRanges {
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        copy_list(&mut self.reach, &other.reach);
        copy_list(&mut self.needs, &other.needs);
    }
}
