//! Taking memory ahead of need, and giving it back.

use super::World;
use super::growth::instance_bytes;
use super::parking::set_place;
use super::registry::{Count, Demand, Entry};
use crate::base::WorldError;
use crate::compile::Program;
use crate::sim::Instance;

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
        // Do not grow the lists for a number that is plainly too large.
        let each = instance_bytes(program, |_| Default::default()) + size_of::<Instance>() as u64;
        self.tracker.allows(each.saturating_mul(instances as u64))?;
        let entry = self.register(program)?;
        let count = Count { reserved: instances, ..self.registry.entries[entry].count };
        let demand = self.registry.demand_with(entry, count);
        // A blast can outlast the instance that set it off.
        self.provide(Demand { blasts: demand.blasts.saturating_mul(2), ..demand }, 0)?;
        let provided = self.store.provide(program, instances, &mut self.tracker);
        provided.and_then(|()| self.state.plan.reserve(&self.store, &mut self.tracker))?;
        self.registry.set(entry, count);
        self.store.set_reserved(program, instances);
        Ok(())
    }

    /// Frees the memory that is neither used nor reserved, such as that of a level that has ended, and lets
    /// go of the programs that have none left. It changes no result and no handle.
    pub fn trim(&mut self) {
        self.store.trim(None, &mut self.tracker);
        self.compact(|_, _| true);
        self.park();

        let (state, tracker, demand) = (&mut self.state, &mut self.tracker, self.registry.demand);
        let slots = self.slots.len().max(demand.instances);
        tracker.shrink(&mut self.slots, slots);
        tracker.shrink(&mut self.free_slots, slots);
        tracker.shrink(&mut state.events, demand.events);
        let blasts = state.scenery.blasts.len() + 2 * demand.blasts;
        tracker.shrink(&mut state.scenery.blasts, blasts);
        state.plan.shrink(&self.store, slots, tracker);
        self.store.shrink(tracker);
        tracker.shrink(&mut self.registry.entries, 0);
    }

    /// Drops the tables that have no memory, and the programs without instances that are `unwanted`, given the
    /// number of the world's own holds on them.
    fn compact(&mut self, unwanted: impl Fn(&Program, usize) -> bool) {
        self.store.compact(|handle, place| set_place(&mut self.slots, handle, place));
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
                self.store.trim(Some(program), &mut self.tracker);
                any = true;
            }
        }
        if any {
            self.compact(|program, ours| program.holders() == ours);
            if self.registry.entries.is_empty() {
                // An empty list needs no smaller one.
                self.store.shrink(&mut self.tracker);
                self.tracker.shrink(&mut self.registry.entries, 0);
                self.state.plan.shrink(&self.store, 0, &mut self.tracker);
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
        tracker.reserve(&mut self.slots, slots)?;
        tracker.reserve(&mut state.plan.line, demand.instances)
    }
}
