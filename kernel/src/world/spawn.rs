//! Starting and removing instances, and the memory that is kept for them.

use super::growth::{default_bytes, slab_bytes};
use super::path::Pose;
use super::roster::{Count, Demand};
use super::{Handle, Slot, Spawn, World, WorldError};
use crate::Program;
use crate::limits::MAX_CAPACITY;
use crate::storage::Kind;

impl World {
    /// Starts an instance of `program`. Its first particles, and its prewarm, come in the next step.
    ///
    /// # Errors
    /// If the transform, a capacity or a control is out of range, or the budget or the memory is short.
    pub fn spawn(&mut self, program: &Program, spawn: Spawn<'_>) -> Result<Handle, WorldError> {
        let (compiled, pose, controls) =
            (program.compiled(), Pose::new(spawn.transform)?, spawn.controls.checked()?);
        if spawn.capacities.len() > compiled.pools.len() {
            return Err(WorldError::OutOfRange("number of capacities"));
        }
        if spawn.capacities.iter().any(|&capacity| capacity > MAX_CAPACITY) {
            return Err(WorldError::OutOfRange("capacity"));
        }
        let capacities =
            || spawn.capacities.iter().copied().chain(program.capacities().skip(spawn.capacities.len()));
        if self.state.budget.bytes < u64::MAX {
            let bytes =
                capacities().enumerate().map(|(pool, capacity)| slab_bytes(program, pool, capacity as usize));
            self.state.budget.admit(bytes.sum(), self.store.taken_bytes(), controls.priority)?;
        }

        let entry = self.enrol(program)?;
        let count = self.roster.entries()[entry].count;
        let count = Count { live: count.live + 1, ..count };
        let index = self.free_slots.last().map_or(self.state.used, |&index| index as usize);
        self.provide(self.roster.demand_with(entry, count), index + 1)?;
        let mut seeds = self.seeds.clone();
        let seed = spawn.seed.or(program.effect().seed).unwrap_or_else(|| seeds.u64(..));
        let (mut supply, instance) = self.supply(program, index as u32);
        supply.furnish(instance, seed, capacities()).inspect_err(|_| self.trim())?;

        self.roster.set(entry, count);
        self.free_slots.pop();
        (self.seeds, self.state.used) = (seeds, self.state.used.max(index + 1));
        let Slot { generation, program: playing, instance } = &mut self.state.slots[index];
        (*playing, instance.controls, instance.frees_itself) =
            (Some(program.clone()), controls, spawn.fire_and_forget);
        instance.target = compiled.basis.own_pose(pose);
        instance.start_timeline(compiled, self.prewarm_step);
        instance.refresh(compiled);
        instance.place_nodes(compiled, self.state.surroundings.environment.camera);
        Ok(Handle { index: index as u32, generation: *generation })
    }

    /// Ends an instance at once, with its particles. Its memory is kept for later instances.
    pub fn remove(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.get(handle)?;
        self.free_slot(handle.index as usize);
        Ok(())
    }

    /// Removes the instances for which `doomed` holds.
    pub(super) fn remove_where(&mut self, doomed: impl Fn(&Slot) -> bool) {
        for index in 0..self.state.used {
            if doomed(&self.state.slots[index]) {
                self.free_slot(index);
            }
        }
    }

    fn free_slot(&mut self, index: usize) {
        let Slot { generation, program, instance } = &mut self.state.slots[index];
        let Some(program) = program.take() else { return };
        self.roster.set_live(&program, |live| live - 1);
        instance.vacate(&mut self.store);
        // A slot that has run out of generations is retired, so that no old handle comes back to life.
        if let Some(next) = generation.checked_add(1) {
            *generation = next;
            self.free_slots.push(index as u32);
        }
    }

    /// Takes the memory for so many `instances` of `program` at once, at its default capacities, in place
    /// of any earlier number. Spawning those allocates nothing, and [`World::trim`] leaves it alone.
    ///
    /// # Errors
    /// If there is not enough memory. The earlier number then stands.
    pub fn reserve(&mut self, program: &Program, instances: usize) -> Result<(), WorldError> {
        self.hold(program, instances).inspect_err(|_| self.trim())
    }

    pub(super) fn hold(&mut self, program: &Program, instances: usize) -> Result<(), WorldError> {
        // The lists of slots never shrink, so do not grow them for a number that is plainly too large.
        let each = default_bytes(program) + size_of::<Slot>() as u64;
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

    /// Frees the particle storage that is neither used nor reserved, such as that of a level that has
    /// ended, and lets go of the programs that have none left.
    pub fn trim(&mut self) {
        self.store.trim(&mut self.ledger);
        self.store.compact(|owner, from, to| {
            let slabs = self.state.slots[owner as usize].instance.slabs.iter_mut();
            slabs.filter(|at| **at == from).for_each(|at| *at = to);
        });
        self.roster.trim();
        self.state.recorder.retain(|program| self.roster.find(program).is_some(), &mut self.ledger);
    }

    /// The index of a program in the roster.
    pub(super) fn enrol(&mut self, program: &Program) -> Result<usize, WorldError> {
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
