//! A runner cannot be saved, so its pool is saved as one of the world's own.

use core::mem::take;

use super::Checkpoint;
use super::adopt::resize;
use crate::compile::Program;
use crate::sim::{RequestedRoom, Slot};

impl Checkpoint {
    /// Gives each offloaded pool empty slabs, as [`World::recall`](crate::World::recall) would.
    pub(super) fn recall(&mut self) {
        let mut old = take(&mut self.slabs).into_iter();
        for Slot { program, instance, .. } in &mut self.slots {
            let first = self.slabs.len();
            for (pool, default) in instance.pools.iter_mut().zip(program.iter().flat_map(Program::capacities))
            {
                let start = self.slabs.len();
                self.slabs.extend(old.by_ref().take(pool.slabs.len()));
                if let Some(offloaded) = pool.offloaded.take() {
                    resize(&mut self.slabs, start, offloaded.capacity.max(pool.capacity));
                    pool.requested = RequestedRoom {
                        capacity: offloaded.capacity,
                        is_exact: offloaded.capacity < default,
                    };
                    instance.filled = false;
                }
                pool.slabs = (start - first) as u32..(self.slabs.len() - first) as u32;
            }
        }
    }
}
