//! Starting, growing and removing instances: the only calls that take or free memory.

use core::mem::take;
use core::ops::{Add, Sub};

use super::instance::PoolState;
use super::path::Pose;
use super::{Handle, Instance, Slot, Spawn, World, WorldError};
use crate::Program;
use crate::effect::{Action, Trigger};
use crate::limits::MAX_CAPACITY;
use crate::program::Compiled;
use crate::random::IdSequence;
use crate::storage::PAGE_LANES;

/// What instances may ask of the world's lists in one sub-step, all together.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    requests: usize,
    events: usize,
    pub blasts: usize,
}

impl Demand {
    /// With an instance of `program` added to it or taken from it.
    fn with(self, program: &Compiled, change: fn(usize, usize) -> usize) -> Self {
        Self {
            requests: change(self.requests, program.schedules.len() + program.effect.emitters.len()),
            events: change(self.events, program.event_room as usize + 1),
            blasts: change(self.blasts, program.blasts),
        }
    }
}

/// Why an instance may need more room.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    /// Its timeline or a clip starts again.
    Replay,
    /// The host has asked for particles.
    Request,
}

impl World {
    /// Starts an instance of `program`. Its first particles, and its prewarm, come in the next step.
    ///
    /// # Errors
    /// If the transform or a capacity is out of range, or there is not enough memory.
    pub fn spawn(&mut self, program: &Program, spawn: Spawn<'_>) -> Result<Handle, WorldError> {
        let pose = Pose::new(spawn.transform)?;
        if spawn.capacities.len() > program.capacities().len() {
            return Err(WorldError::OutOfRange("number of capacities"));
        }
        let handle = self.take_slot(program)?;
        let mut seeds = self.seeds.clone();
        let seed = spawn.seed.or(program.effect().seed).unwrap_or_else(|| seeds.u64(..));
        if let Err(error) = self.furnish(handle, program, seed, spawn.capacities) {
            self.remove(handle)?;
            self.trim();
            return Err(error);
        }
        self.seeds = seeds;
        let instance = &mut self.state.slots[handle.index as usize].instance;
        instance.jump_to(pose);
        instance.start_timeline(program.compiled(), self.prewarm_step);
        instance.update_pace(program.effect());
        instance.place_nodes(program.compiled(), self.state.surroundings.environment.camera);
        Ok(handle)
    }

    /// Ends an instance at once, with its particles. Its memory is kept for later instances.
    pub fn remove(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.demand = self.demand.with(self.get(handle)?.0.compiled(), Sub::sub);
        let Slot { generation, program, instance } = &mut self.state.slots[handle.index as usize];
        instance.slabs.drain(..).for_each(|slab| self.store.give_back(slab));
        instance.carries.clear();
        instance.pools.clear();
        instance.pending.clear();
        instance.rig.clear();
        let Instance { slabs, carries, pools, pending, rig, .. } = take(instance);
        (*instance, *program) =
            (Instance { slabs, carries, pools, pending, rig, ..Instance::default() }, None);
        // A slot that has run out of generations is retired, so that no old handle comes back to life.
        if let Some(next) = generation.checked_add(1) {
            *generation = next;
            self.free_slots.push(handle.index);
        }
        Ok(())
    }

    /// Gives a pool of an instance room for at least `capacity` live particles. None of them moves.
    /// In a family, grow each pool.
    ///
    /// # Errors
    /// If there is no such pool, the capacity is past the limit, or there is not enough memory. In
    /// the last case the pool may have grown part of the way.
    pub fn grow(&mut self, handle: Handle, pool: usize, capacity: u32) -> Result<(), WorldError> {
        let (program, instance) = self.get(handle)?;
        if pool >= instance.pools.len() {
            return Err(WorldError::OutOfRange("pool"));
        }
        if capacity > MAX_CAPACITY {
            return Err(WorldError::OutOfRange("capacity"));
        }
        let (program, mut missing) =
            (program.clone(), capacity.saturating_sub(instance.pools[pool].capacity) as usize);

        let instance = &mut self.state.slots[handle.index as usize].instance;
        if let Some(&last) = instance.slabs_of(pool).last() {
            let lanes = self.store.pages[last.page as usize].slab_lanes();
            let slab = last.get_mut(&mut self.store.pages);
            let spare = missing.min(lanes - usize::from(slab.capacity));
            slab.capacity += spare as u16;
            instance.pools[pool].capacity += spare as u32;
            missing -= spare;
        }
        let slabs = instance.slabs.len() + missing.div_ceil(PAGE_LANES);
        self.budget.reserve(&mut instance.slabs, slabs)?;
        while missing > 0 {
            let share = missing.min(PAGE_LANES);
            let slab = self.store.take_slab(&program, pool, handle.index, share, &mut self.budget)?;
            self.state
                .plan
                .reserve_pages(&mut self.budget, self.store.pages.len())
                .inspect_err(|_| self.store.give_back(slab))?;
            instance.add_slab(pool, slab);
            instance.pools[pool].capacity += share as u32;
            missing -= share;
        }
        Ok(())
    }

    /// Grows each pool whose effect states no capacity, to hold its live particles and all that they
    /// and the host have yet to make.
    pub(super) fn make_room(&mut self, handle: Handle, occasion: Occasion) -> Result<(), WorldError> {
        let program = self.get(handle)?.0.clone();
        let (effect, Instance { pools, pending, .. }) = (program.effect(), self.get_mut(handle)?);
        pools.iter_mut().for_each(|pool| pool.owed = 0);
        for (emitter, &count) in effect.emitters.iter().zip(&*pending) {
            pools[emitter.pool].owed = pools[emitter.pool].owed.saturating_add(count);
        }
        for &pool in &program.compiled().parents_first {
            let instance = &mut self.state.slots[handle.index as usize].instance;
            let (compiled, alone) = (program.pool(pool), [pool]);
            let (live, owed) = (instance.live_in(&alone, &self.store.pages), instance.pools[pool].owed);
            for &number in &compiled.watchers {
                let link = &effect.links[number];
                let Some(child) = link.destination(effect) else { continue };
                let is_spent = link.trigger == Trigger::Birth
                    && !(owed > 0 && matches!(link.action, Action::Carry { .. }));
                let parents = owed.saturating_add(if is_spent { 0 } else { live });
                let child = &mut instance.pools[child].owed;
                *child = child.saturating_add(parents.saturating_mul(program.compiled().children[number]));
            }

            let family = compiled.family.map_or(&alone[..], |family| &program.compiled().families[family]);
            let (kept, capacity) = (
                owed.saturating_add(instance.live_in(family, &self.store.pages)),
                instance.pools[pool].capacity,
            );
            let wanted = match occasion {
                Occasion::Replay => kept.saturating_add(compiled.capacity),
                Occasion::Request if owed == 0 => 0,
                Occasion::Request => {
                    let wanted =
                        kept.saturating_add(if compiled.runs_by_itself { compiled.capacity } else { 0 });
                    // Growing by half keeps many small requests from making many small slabs.
                    if wanted > capacity { wanted.max(capacity + capacity / 2) } else { 0 }
                }
            };
            if effect.pools[pool].capacity.is_none() {
                self.grow(
                    handle,
                    pool,
                    wanted.min(effect.pools[pool].capacity_limit.unwrap_or(MAX_CAPACITY)),
                )?;
            }
        }
        Ok(())
    }

    /// Frees the particle storage that no instance uses, such as that of a level that has ended.
    pub fn trim(&mut self) {
        self.store.trim(&mut self.budget);
    }

    fn take_slot(&mut self, program: &Program) -> Result<Handle, WorldError> {
        let (state, budget) = (&mut self.state, &mut self.budget);
        let slots = state.slots.len() + usize::from(self.free_slots.is_empty());
        let demand = self.demand.with(program.compiled(), Add::add);
        let last = u32::try_from(slots - 1).map_err(|_| WorldError::OutOfMemory)?;
        budget.reserve(&mut state.slots, slots)?;
        budget.reserve(&mut state.events, demand.events)?;
        let blasts = state.surroundings.blasts.len() + demand.blasts;
        budget.reserve(&mut state.surroundings.blasts, blasts)?;
        budget.reserve(&mut self.free_slots, slots)?;
        state.plan.reserve_instances(budget, slots, demand.requests)?;

        state.slots.resize_with(slots, Slot::default);
        self.demand = demand;
        let index = self.free_slots.pop().unwrap_or(last);
        let slot = &mut state.slots[index as usize];
        slot.program = Some(program.clone());
        Ok(Handle { index, generation: slot.generation })
    }

    fn furnish(
        &mut self,
        handle: Handle,
        program: &Program,
        seed: u64,
        capacities: &[u32],
    ) -> Result<(), WorldError> {
        let instance = &mut self.state.slots[handle.index as usize].instance;
        self.budget.fill(&mut instance.carries, program.compiled().schedules.len(), 0.0)?;
        instance.rig.furnish(program.compiled(), &mut self.budget)?;
        self.budget.reserve_exact(&mut instance.pools, program.capacities().len())?;
        for (pool, default) in program.capacities().enumerate() {
            let instance = self.get_mut(handle)?;
            instance.pools.push(PoolState::new(IdSequence::of_pool(seed, pool), instance.slabs.len() as u32));
            self.grow(handle, pool, capacities.get(pool).copied().unwrap_or(default))?;
        }
        Ok(())
    }
}
