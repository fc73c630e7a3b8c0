//! What a world counts for one instance.

use super::World;
use crate::base::{Handle, WorldError};

/// Counts of particles, over all of an instance's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Alive now.
    pub live: u64,
    /// The most that can be alive.
    pub capacity: u64,
    /// Born since the instance was spawned.
    pub born: u64,
    /// Births that were due but found their pool full or the budget spent, or were past the limit on linked births.
    pub dropped: u64,
    /// Events that the host was not told of, as there were [too many](crate::limits::MAX_EVENTS) in a step.
    pub missed_events: u64,
}

impl World {
    /// An instance's counts of particles.
    pub fn stats(&self, handle: Handle) -> Result<Stats, WorldError> {
        let (_, instance) = self.get(handle)?;
        let mut stats =
            Stats { dropped: instance.dropped, missed_events: instance.outbox.missed, ..Stats::default() };
        for slab in instance.slabs.iter().map(|at| at.get(&self.store.pages)) {
            stats.live += u64::from(slab.live);
            stats.capacity += u64::from(slab.capacity);
            stats.born += slab.born;
        }
        Ok(stats)
    }
}
