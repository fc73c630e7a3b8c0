//! The lengths of an instance's lists, so that they can be reserved before it is known what will play there.

use alloc::vec::Vec;

use super::Instance;
use crate::WorldError;
use crate::effect::Effect;
use crate::program::CompiledPool;
use crate::storage::{Ledger, PAGE_LANES};

#[derive(Clone, Copy, Default)]
pub(crate) struct Room {
    pub slabs: usize,
    schedules: usize,
    pools: usize,
    emitters: usize,
    parameters: usize,
    nodes: usize,
    pub firings: usize,
}

impl Room {
    pub fn of(effect: &Effect, pools: &[CompiledPool], schedules: usize) -> Self {
        let has_volleys = effect.emitters.iter().any(|emitter| emitter.volley.is_some());
        Self {
            slabs: pools.iter().map(|pool| (pool.capacity as usize).div_ceil(PAGE_LANES)).sum(),
            schedules,
            pools: pools.len(),
            emitters: effect.emitters.len(),
            parameters: effect.parameters.len(),
            nodes: effect.nodes.len(),
            firings: if has_volleys { effect.emitters.len() } else { 0 },
        }
    }

    /// Enough for either.
    pub fn max(self, other: Self) -> Self {
        Self {
            slabs: self.slabs.max(other.slabs),
            schedules: self.schedules.max(other.schedules),
            pools: self.pools.max(other.pools),
            emitters: self.emitters.max(other.emitters),
            parameters: self.parameters.max(other.parameters),
            nodes: self.nodes.max(other.nodes),
            firings: self.firings.max(other.firings),
        }
    }

    /// About the bytes of an instance with lists of these lengths.
    #[cfg(feature = "serde")]
    pub fn bytes(&self) -> u64 {
        let small = self.slabs + self.schedules + self.emitters + 2 * self.parameters;
        (size_of::<Instance>() + 8 * small + 32 * (self.pools + self.firings) + 128 * self.nodes) as u64
    }

    #[inline]
    pub fn reserve_in(&self, instance: &mut Instance, ledger: &mut Ledger) -> Result<(), WorldError> {
        let rig = &mut instance.rig;
        ledger.reserve_exact(&mut instance.slabs, self.slabs)?;
        ledger.reserve_exact(&mut instance.carries, self.schedules)?;
        ledger.reserve_exact(&mut instance.pools, self.pools)?;
        ledger.reserve_exact(&mut instance.pending, self.emitters)?;
        ledger.reserve_exact(&mut rig.values, self.parameters)?;
        ledger.reserve_exact(&mut rig.earlier, self.parameters)?;
        ledger.reserve_exact(&mut rig.areas, self.parameters)?;
        ledger.reserve_exact(&mut rig.joints, self.nodes)?;
        ledger.reserve_exact(&mut rig.firings, self.firings)
    }

    /// Frees all the lists of an instance that is in no slot.
    pub fn release(
        Instance { mut slabs, mut carries, mut pools, mut pending, mut rig, mut driven, .. }: Instance,
        ledger: &mut Ledger,
    ) {
        ledger.release(&mut slabs);
        ledger.release(&mut carries);
        ledger.release(&mut pools);
        ledger.release(&mut pending);
        ledger.release(&mut rig.values);
        ledger.release(&mut rig.earlier);
        ledger.release(&mut rig.areas);
        ledger.release(&mut rig.joints);
        ledger.release(&mut rig.firings);
        ledger.release(&mut driven.reach);
        ledger.release(&mut driven.needs);
    }
}

/// Most of these lists have no item or one, for which a call to `memcpy` would be most of the cost.
#[inline(always)]
pub(crate) fn copy_list<T: Clone>(list: &mut Vec<T>, items: &[T]) {
    list.clear();
    match items {
        [] => {}
        [only] => list.push(only.clone()),
        _ => list.extend_from_slice(items),
    }
}
