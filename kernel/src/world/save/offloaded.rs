//! A runner cannot be saved, so its pool is saved as one of the world's own.

use core::mem::take;

use super::Checkpoint;
use super::adopt::resize;

impl Checkpoint {
    /// Gives each offloaded pool empty slabs, as [`World::recall`](crate::World::recall) would.
    pub(super) fn recall(&mut self) {
        let mut old = take(&mut self.slabs).into_iter();
        for instance in self.slots.iter_mut().map(|slot| &mut slot.instance) {
            let first = self.slabs.len();
            for pool in &mut instance.pools {
                let start = self.slabs.len();
                self.slabs.extend(old.by_ref().take(pool.slabs.len()));
                if let Some(offloaded) = pool.offloaded.take() {
                    resize(&mut self.slabs, start, offloaded.capacity);
                    pool.asked.capacity = offloaded.capacity;
                    instance.filled = false;
                }
                pool.slabs = (start - first) as u32..(self.slabs.len() - first) as u32;
            }
        }
    }
}
