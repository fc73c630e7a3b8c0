//! Taking memory ahead of need, and giving it back.

use super::growth::instance_bytes;
use super::roster::{Count, Demand, Entry};
use super::{Room, Slot, World, WorldError};
use crate::Program;
use crate::storage::Kind;

/// The programs that a step, or a new program's first use, looks at to see whether the host has dropped them.
pub(super) const GLANCE: usize = 8;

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
        self.ledger.allows(each.saturating_mul(instances as u64))?;
        let entry = self.enrol(program)?;
        let count = Count { reserved: instances, ..self.roster.entries()[entry].count };
        let demand = self.roster.demand_with(entry, count);
        // A blast can outlast the instance that set it off.
        self.provide(Demand { blasts: demand.blasts.saturating_mul(2), ..demand }, 0)?;
        // Any slot may be the next to be free.
        self.room = self.room.max(program.compiled().room);
        self.state
            .slots
            .iter_mut()
            .try_for_each(|slot| self.room.reserve_in(&mut slot.instance, &mut self.ledger))?;
        for (pool, capacity) in program.capacities().enumerate() {
            for (kind, slabs) in Kind::of_pool(program, pool, capacity as usize) {
                self.provide_slabs(kind, slabs.saturating_mul(instances))?;
            }
        }
        self.roster.set(entry, count);
        self.store.set_reserved(program, instances);
        Ok(())
    }

    /// Frees the memory that is neither used nor reserved, such as that of a level that has ended, and lets go of
    /// the programs that have none left. It changes no result and no handle.
    pub fn trim(&mut self) {
        self.store.trim(&mut self.ledger);
        self.compact(|_, _| true);
        self.park();

        let (state, ledger, demand) = (&mut self.state, &mut self.ledger, self.roster.demand());
        let slots = state.used.max(demand.instances);
        if state.slots.len() > 2 * slots + super::parking::FEW {
            state.slots.drain(slots..).for_each(|slot| Room::release(slot.instance, ledger));
        }
        ledger.shrink(&mut state.slots, 0);
        ledger.shrink(&mut self.free_slots, state.slots.len());
        ledger.shrink(&mut state.events, demand.events);
        let blasts = state.surroundings.blasts.len() + 2 * demand.blasts;
        ledger.shrink(&mut state.surroundings.blasts, blasts);
        state.plan.shrink(ledger, self.store.pages.len(), state.slots.len(), demand.requests);
        self.store.shrink(ledger);
        self.roster.shrink(ledger);
    }

    /// Drops the pages that have no memory, and the programs without instances that are `unwanted`, given the
    /// number of the world's own holds on them.
    fn compact(&mut self, unwanted: impl Fn(&Program, usize) -> bool) {
        self.store.compact(|owner, from, to| {
            let slabs = self.state.slots[owner as usize].instance.slabs.iter_mut();
            slabs.filter(|at| **at == from).for_each(|at| *at = to);
        });
        self.roster.trim(|program| unwanted(program, 1 + self.state.recorder.holders(program)));
        self.state.recorder.retain(|program| self.roster.find(program).is_some(), &mut self.ledger);
    }

    /// Frees those of the next so many programs that have no instances and that only the world holds, as
    /// nothing can play them again. It allocates nothing.
    #[inline(never)]
    pub(super) fn free_dropped_programs(&mut self, most: usize) {
        let (entries, mut any) = (self.roster.entries(), false);
        for _ in 0..most.min(entries.len()) {
            self.last_glanced = (self.last_glanced + 1) % entries.len();
            let Entry { program, count } = &entries[self.last_glanced];
            if count.is_idle()
                && program.holders() == 1 + self.store.holders(program) + self.state.recorder.holders(program)
            {
                self.store.release(program, &mut self.ledger);
                any = true;
            }
        }
        if any {
            self.compact(|program, ours| program.holders() == ours);
            if self.roster.entries().is_empty() {
                // An empty list needs no smaller one.
                self.store.shrink(&mut self.ledger);
                self.roster.shrink(&mut self.ledger);
                self.state.plan.shrink(&mut self.ledger, 0, 0, 0);
            }
        }
    }

    /// The index of a program in the roster.
    pub(super) fn enrol(&mut self, program: &Program) -> Result<usize, WorldError> {
        if self.roster.has_idle() && self.roster.find(program).is_none() {
            self.free_dropped_programs(GLANCE);
        }
        self.state.recorder.enrol(program, &mut self.ledger)?;
        self.roster.enter(program, &mut self.ledger)
    }

    /// Makes the world's lists long enough for `demand`, with at least so many `slots`.
    pub(super) fn provide(&mut self, demand: Demand, slots: usize) -> Result<(), WorldError> {
        let (state, ledger) = (&mut self.state, &mut self.ledger);
        let (slots, blasts) =
            (slots.max(demand.instances), state.surroundings.blasts.len().saturating_add(demand.blasts));
        if slots >= u32::MAX as usize {
            return Err(WorldError::OutOfRange("number of instances"));
        }
        ledger.reserve(&mut state.events, demand.events)?;
        ledger.reserve(&mut state.surroundings.blasts, blasts)?;
        ledger.reserve(&mut self.free_slots, slots)?;
        ledger.reserve(&mut state.slots, slots)?;
        state.plan.reserve_instances(ledger, slots, demand.requests)?;
        while state.slots.len() < slots {
            state.slots.push(Slot::default());
            let slot = state.slots.len() - 1;
            self.room.reserve_in(&mut state.slots[slot].instance, ledger)?;
        }
        Ok(())
    }

    pub(super) fn provide_slabs(&mut self, kind: Kind<'_>, slabs: usize) -> Result<(), WorldError> {
        let provided = self.store.provide(kind, slabs, &mut self.ledger);
        provided.and(self.state.plan.reserve_pages(&mut self.ledger, self.store.pages.len()))
    }
}
