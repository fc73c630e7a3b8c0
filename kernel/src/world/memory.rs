//! Taking memory ahead of need, and giving it back.

use super::World;
use super::growth::instance_bytes;
use super::registry::{Count, Demand, Entry};
use crate::base::WorldError;
use crate::compile::{ListSizes, Program};
use crate::sim::{SlabKind, Slot};

/// How many programs a step, or a new program's first use, checks for having been dropped by the host.
pub(super) const SCAN_LENGTH: usize = 8;

impl World {
    /// Takes the memory for so many `instances` of `program` at once, at its default capacities, in place
    /// of any earlier number. Spawning those allocates nothing, and [`World::trim`] leaves it alone.
    ///
    /// # Errors
    /// If there is not enough memory. The earlier number then stands.
    pub fn reserve(&mut self, program: &Program, instances: usize) -> Result<(), WorldError> {
        self.hold(program, instances).inspect_err(|_| self.trim())
    }

    pub(super) fn hold(&mut self, program: &Program, instances: usize) -> Result<(), WorldError> {
        // Do not grow the lists of slots for a number that is plainly too large.
        let each = instance_bytes(program, core::iter::repeat(Default::default())) + size_of::<Slot>() as u64;
        self.tracker.allows(each.saturating_mul(instances as u64))?;
        let entry = self.register(program)?;
        let count = Count { reserved: instances, ..self.registry.entries[entry].count };
        let demand = self.registry.demand_with(entry, count);
        // A blast can outlast the instance that set it off.
        self.provide(Demand { blasts: demand.blasts.saturating_mul(2), ..demand }, 0)?;
        // Any slot may be the next to be free.
        self.room = self.room.max(program.compiled().room);
        for slot in &mut self.state.slots {
            self.room.reserve_in(&mut slot.instance, &mut self.tracker)?;
        }
        for (pool, capacity) in program.capacities().enumerate() {
            for (kind, slabs) in SlabKind::of_pool(program, pool, capacity as usize) {
                self.provide_slabs(kind, slabs.saturating_mul(instances))?;
            }
        }
        self.registry.set(entry, count);
        self.store.set_reserved(program, instances);
        Ok(())
    }

    /// Frees the memory that is neither used nor reserved, such as that of a level that has ended, and lets
    /// go of the programs that have none left. It changes no result and no handle.
    pub fn trim(&mut self) {
        self.store.trim(&mut self.tracker);
        self.compact(|_, _| true);
        self.park();

        let (state, tracker, demand) = (&mut self.state, &mut self.tracker, self.registry.demand);
        let slots = state.used.max(demand.instances);
        if state.slots.len() > 2 * slots + super::parking::FEW {
            state.slots.drain(slots..).for_each(|slot| ListSizes::release(slot.instance, tracker));
        }
        tracker.shrink(&mut state.slots, 0);
        tracker.shrink(&mut self.free_slots, state.slots.len());
        tracker.shrink(&mut state.events, demand.events);
        let blasts = state.scenery.blasts.len() + 2 * demand.blasts;
        tracker.shrink(&mut state.scenery.blasts, blasts);
        state.plan.shrink(tracker, self.store.pages.len(), state.slots.len(), demand.requests);
        self.store.shrink(tracker);
        tracker.shrink(&mut self.registry.entries, 0);
    }

    /// Drops the pages that have no memory, and the programs without instances that are `unwanted`, given the
    /// number of the world's own holds on them.
    fn compact(&mut self, unwanted: impl Fn(&Program, usize) -> bool) {
        self.store.compact(|owner, from, to| {
            let slabs = self.state.slots[owner as usize].instance.slabs.iter_mut();
            slabs.filter(|at| **at == from).for_each(|at| *at = to);
        });
        self.registry.trim(|program| unwanted(program, 1 + self.state.recorder.holders(program)));
        self.state.recorder.retain(|program| self.registry.find(program).is_some(), &mut self.tracker);
    }

    /// Checks the next `most` programs, and frees those that have no instances and that only the world holds,
    /// as nothing can play them again. It allocates nothing.
    #[inline(never)]
    pub(super) fn free_dropped_programs(&mut self, most: usize) {
        let (entries, mut any) = (&self.registry.entries, false);
        for _ in 0..most.min(entries.len()) {
            self.last_scanned = (self.last_scanned + 1) % entries.len();
            let Entry { program, count } = &entries[self.last_scanned];
            if count.is_idle()
                && program.holders() == 1 + self.store.holders(program) + self.state.recorder.holders(program)
            {
                self.store.release(program, &mut self.tracker);
                any = true;
            }
        }
        if any {
            self.compact(|program, ours| program.holders() == ours);
            if self.registry.entries.is_empty() {
                // An empty list needs no smaller one.
                self.store.shrink(&mut self.tracker);
                self.tracker.shrink(&mut self.registry.entries, 0);
                self.state.plan.shrink(&mut self.tracker, 0, 0, 0);
            }
        }
    }

    /// The index of a program in the registry, to which it is added if it is new.
    pub(super) fn register(&mut self, program: &Program) -> Result<usize, WorldError> {
        if self.registry.has_idle() && self.registry.find(program).is_none() {
            self.free_dropped_programs(SCAN_LENGTH);
        }
        self.state.recorder.register(program, &mut self.tracker)?;
        self.registry.enter(program, &mut self.tracker)
    }

    /// Makes the world's lists long enough for `demand`, with at least so many `slots`.
    pub(super) fn provide(&mut self, demand: Demand, slots: usize) -> Result<(), WorldError> {
        let (state, tracker) = (&mut self.state, &mut self.tracker);
        let (slots, blasts) =
            (slots.max(demand.instances), state.scenery.blasts.len().saturating_add(demand.blasts));
        if slots >= u32::MAX as usize {
            return Err(WorldError::OutOfRange("number of instances"));
        }
        tracker.reserve(&mut state.events, demand.events)?;
        tracker.reserve(&mut state.scenery.blasts, blasts)?;
        tracker.reserve(&mut self.free_slots, slots)?;
        tracker.reserve(&mut state.slots, slots)?;
        state.plan.reserve_instances(tracker, slots, demand.requests)?;
        while state.slots.len() < slots {
            state.slots.push(Slot::default());
            let slot = state.slots.len() - 1;
            self.room.reserve_in(&mut state.slots[slot].instance, tracker)?;
        }
        Ok(())
    }

    pub(super) fn provide_slabs(&mut self, kind: SlabKind<'_>, slabs: usize) -> Result<(), WorldError> {
        let provided = self.store.provide(kind, slabs, &mut self.tracker);
        provided.and(self.state.plan.reserve_pages(&mut self.tracker, self.store.pages.len()))
    }
}
