//! The lengths of an instance's lists, so that they can be reserved before it is known what will play there.

use super::CompiledPool;
use crate::effect::Effect;
use crate::storage::PAGE_LANES;

#[derive(Clone, Copy, Default)]
pub(crate) struct ListSizes {
    pub slabs: usize,
    pub schedules: usize,
    pub pools: usize,
    pub emitters: usize,
    pub parameters: usize,
    pub nodes: usize,
    pub firings: usize,
}

impl ListSizes {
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
}
