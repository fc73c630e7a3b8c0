//! Giving an instance's pools their slabs.

use super::instance::PoolState;
use super::{Handle, Instance, World, WorldError};
use crate::Program;
use crate::effect::{Action, Trigger};
use crate::limits::MAX_CAPACITY;
use crate::random::IdSequence;
use crate::step::Plan;
use crate::storage::{Kind, Ledger, PAGE_LANES, Store};

/// Why an instance may need more room.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    /// Its timeline or a clip starts again.
    Replay,
    /// The host has asked for particles.
    Request,
}

/// Where the slabs of one instance come from.
pub(super) struct Supply<'a> {
    pub store: &'a mut Store,
    pub plan: &'a mut Plan,
    pub ledger: &'a mut Ledger,
    pub program: &'a Program,
    /// The index of its slot.
    pub owner: u32,
}

/// The bytes of new slabs for so many particles.
pub(super) fn slab_bytes(program: &Program, pool: usize, capacity: usize) -> u64 {
    Kind::of_pool(program, pool, capacity).iter().map(|&(kind, slabs)| kind.slab_bytes() * slabs as u64).sum()
}

/// Those of an instance at its default capacities.
pub(super) fn default_bytes(program: &Program) -> u64 {
    program
        .capacities()
        .enumerate()
        .map(|(pool, capacity)| slab_bytes(program, pool, capacity as usize))
        .sum()
}

impl Supply<'_> {
    /// Makes an empty instance one of the program. If that fails, it has no slabs.
    pub fn furnish(
        &mut self,
        instance: &mut Instance,
        seed: u64,
        capacities: impl Iterator<Item = u32>,
    ) -> Result<(), WorldError> {
        let program = self.program.compiled();
        program.room.reserve_in(instance, self.ledger)?;
        instance.carries.resize(program.schedules.len(), 0.0);
        instance.rig.furnish(program);
        (instance.seed, instance.detail) = (seed, 1.0);
        for (pool, capacity) in capacities.enumerate() {
            instance.pools.push(PoolState::new(IdSequence::of_pool(seed, pool), instance.slabs.len() as u32));
            self.add_slabs(instance, pool, capacity as usize).inspect_err(|_| instance.vacate(self.store))?;
        }
        Ok(())
    }

    fn add_slabs(
        &mut self,
        instance: &mut Instance,
        pool: usize,
        mut missing: usize,
    ) -> Result<(), WorldError> {
        let slabs = instance.slabs.len() + missing.div_ceil(PAGE_LANES);
        self.ledger.reserve(&mut instance.slabs, slabs)?;
        while missing > 0 {
            let share = missing.min(PAGE_LANES);
            let slab = self.store.take_slab(self.program, pool, self.owner, share, self.ledger)?;
            self.plan
                .reserve_pages(self.ledger, self.store.pages.len())
                .inspect_err(|_| self.store.give_back(slab))?;
            instance.add_slab(pool, slab);
            instance.pools[pool].capacity += share as u32;
            missing -= share;
        }
        Ok(())
    }
}

impl Instance {
    /// Gives its slabs back and forgets all else, but keeps its lists' memory.
    pub fn vacate(&mut self, store: &mut Store) {
        self.slabs.drain(..).for_each(|slab| store.give_back(slab));
        self.copy_from(&Self::default());
    }
}

impl World {
    pub(super) fn supply<'a>(
        &'a mut self,
        program: &'a Program,
        owner: u32,
    ) -> (Supply<'a>, &'a mut Instance) {
        let supply = Supply {
            store: &mut self.store,
            plan: &mut self.state.plan,
            ledger: &mut self.ledger,
            program,
            owner,
        };
        (supply, &mut self.state.slots[owner as usize].instance)
    }

    /// Gives a pool of an instance room for at least `capacity` live particles. None of them moves.
    /// In a family, grow each pool.
    ///
    /// # Errors
    /// If there is no such pool, the capacity is past the limit, or the budget or the memory is short. In
    /// the last case the pool may have grown part of the way.
    pub fn grow(&mut self, handle: Handle, pool: usize, capacity: u32) -> Result<(), WorldError> {
        let (program, instance) = self.get(handle)?;
        if pool >= instance.pools.len() {
            return Err(WorldError::OutOfRange("pool"));
        }
        if instance.pools[pool].offloaded.is_some() {
            return Err(WorldError::Conflict("an offloaded pool cannot grow"));
        }
        if capacity > MAX_CAPACITY {
            return Err(WorldError::OutOfRange("capacity"));
        }
        let (pages, last) = (&self.store.pages, instance.slabs_of(pool).last().copied());
        let missing = capacity.saturating_sub(instance.pools[pool].capacity) as usize;
        let spare = last
            .map_or(0, |at| pages[at.page as usize].slab_lanes() - usize::from(at.get(pages).capacity))
            .min(missing);
        let (program, priority) = (program.clone(), instance.controls.priority);
        self.state.budget.admit(
            slab_bytes(&program, pool, missing - spare),
            self.store.taken_bytes(),
            priority,
        )?;

        let (mut supply, instance) = self.supply(&program, handle.index);
        if let Some(last) = last {
            last.get_mut(&mut supply.store.pages).capacity += spare as u16;
            instance.pools[pool].capacity += spare as u32;
        }
        supply.add_slabs(instance, pool, missing - spare)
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
            if effect.pools[pool].capacity.is_none() && instance.pools[pool].offloaded.is_none() {
                self.grow(
                    handle,
                    pool,
                    wanted.min(effect.pools[pool].capacity_limit.unwrap_or(MAX_CAPACITY)),
                )?;
            }
        }
        Ok(())
    }
}
