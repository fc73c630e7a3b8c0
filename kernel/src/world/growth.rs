//! Giving an instance's pools their slabs.

use super::World;
use super::drive::travel_births;
use crate::base::{Handle, IdSequence, MAX_CAPACITY, MAX_EVENTS, WorldError};
use crate::compile::{Compiled, Program};
use crate::effect::{Action, Pool, Trigger};
use crate::sim::{Instance, Offloaded, Plan, PoolState, RequestedRoom, SlabKind, Slot, State, Store};
use crate::storage::{MemoryTracker, PAGE_LANES};

/// Why an instance may need more room.
#[derive(Clone, Copy)]
pub(super) enum Occasion {
    /// The instance's timeline or a clip starts again.
    Replay,
    /// The host has asked for particles.
    Request,
    /// The host has moved emitters that have a rate by distance.
    Travel,
}

/// Where the slabs of one instance come from.
pub(super) struct SlabAllocator<'a> {
    pub store: &'a mut Store,
    pub plan: &'a mut Plan,
    pub tracker: &'a mut MemoryTracker,
    pub program: &'a Program,
    /// The index of the instance's slot.
    pub owner: u32,
}

/// The bytes of new slabs for so many particles.
pub(super) fn slab_bytes(program: &Program, pool: usize, capacity: usize) -> u64 {
    let kinds = SlabKind::of_pool(program, pool, capacity);
    kinds.iter().map(|&(kind, slabs)| kind.slab_bytes() * slabs as u64).sum()
}

/// The bytes of an instance's slabs, given the room that the host has `requested` in each pool.
pub(super) fn instance_bytes(program: &Program, requested: impl Iterator<Item = RequestedRoom>) -> u64 {
    let capacities = requested.zip(program.capacities()).map(|(requested, default)| requested.or(default));
    capacities.enumerate().map(|(pool, capacity)| slab_bytes(program, pool, capacity as usize)).sum()
}

/// The events of a step that pools of these `capacities` add to those of the default ones.
pub(super) fn extra_events(program: &Compiled, capacities: impl Iterator<Item = u32>) -> u32 {
    let lanes = capacities.zip(&program.pools).map(|(capacity, pool)| capacity.saturating_sub(pool.capacity));
    let events = lanes.zip(&program.lane_events).map(|(lanes, &each)| u64::from(lanes) * u64::from(each));
    events.sum::<u64>().min((MAX_EVENTS - program.event_room).into()) as u32
}

impl SlabAllocator<'_> {
    /// Makes an empty instance one of the program. If that fails, it has no slabs.
    pub fn initialise(
        &mut self,
        instance: &mut Instance,
        seed: u64,
        requested: impl Iterator<Item = RequestedRoom>,
    ) -> Result<(), WorldError> {
        let program = self.program.compiled();
        program.room.reserve_in(instance, self.tracker)?;
        instance.progress.resize(program.schedules.len(), Default::default());
        instance.rig.initialise(program);
        (instance.seed, instance.detail) = (seed, 1.0);
        for (pool, (requested, compiled)) in requested.zip(&program.pools).enumerate() {
            let state = PoolState::new(IdSequence::of_pool(seed, pool), instance.slabs.len() as u32);
            instance.pools.push(PoolState { requested, ..state });
            self.add_slabs(instance, pool, requested.or(compiled.capacity) as usize)
                .inspect_err(|_| instance.vacate(self.store))?;
        }
        instance.outbox.extra = extra_events(program, instance.pools.iter().map(|pool| pool.capacity));
        Ok(())
    }

    fn add_slabs(&mut self, instance: &mut Instance, pool: usize, lanes: usize) -> Result<(), WorldError> {
        let mut missing = lanes;
        let slabs = instance.slabs.len() + missing.div_ceil(PAGE_LANES);
        self.tracker.reserve(&mut instance.slabs, slabs)?;
        while missing > 0 {
            let share = missing.min(PAGE_LANES);
            let slab = self.store.take_slab(self.program, pool, self.owner, share, self.tracker)?;
            self.plan
                .reserve_pages(self.tracker, self.store.pages.len())
                .inspect_err(|_| self.store.give_back(slab))?;
            instance.add_slab(pool, slab);
            instance.pools[pool].capacity += share as u32;
            missing -= share;
        }
        Ok(())
    }
}

impl World {
    pub(super) fn allocator<'a>(
        &'a mut self,
        program: &'a Program,
        owner: u32,
    ) -> (SlabAllocator<'a>, &'a mut Instance) {
        let Self { store, tracker, state: State { plan, slots, .. }, .. } = self;
        (SlabAllocator { store, plan, tracker, program, owner }, &mut slots[owner as usize].instance)
    }

    /// Gives a pool of an instance room for at least `capacity` live particles. None of them moves, and the
    /// room outlasts a [swap](World::swap_program). In a family, grow each pool.
    ///
    /// # Errors
    /// If there is no such pool, the capacity is past the limit, or the budget or the memory is short. In
    /// the last case the pool may have grown part of the way.
    pub fn grow(&mut self, handle: Handle, pool: usize, capacity: u32) -> Result<(), WorldError> {
        let instance = self.get(handle)?.1;
        if pool >= instance.pools.len() {
            return Err(WorldError::OutOfRange("pool"));
        }
        if capacity > MAX_CAPACITY {
            return Err(WorldError::OutOfRange("capacity"));
        }
        self.grow_to(self.index_of(handle)?, pool, capacity)?;
        let requested = &mut self.get_mut(handle)?.pools[pool].requested;
        requested.capacity = requested.capacity.max(capacity);
        Ok(())
    }

    /// Grows a pool of the instance in the slot with this `index` to at least `capacity`.
    pub(super) fn grow_to(&mut self, index: usize, pool: usize, capacity: u32) -> Result<(), WorldError> {
        if let Some(offloaded) = &mut self.state.slots[index].instance.pools[pool].offloaded {
            return offloaded.grow(capacity);
        }
        let Slot { program: Some(program), instance, .. } = &self.state.slots[index] else { return Ok(()) };
        let missing = capacity.saturating_sub(instance.pools[pool].capacity) as usize;
        if missing == 0 {
            return Ok(());
        }
        let (pages, last) = (&self.store.pages, instance.slabs_of(pool).last().copied());
        let spare = last
            .map_or(0, |at| pages[at.page as usize].slab_lanes() - usize::from(at.get(pages).capacity))
            .min(missing);
        let (program, bytes) = (program.clone(), slab_bytes(program, pool, missing - spare));
        self.state.budget.admit(bytes, self.store.taken_bytes(), instance.controls.priority)?;
        self.tracker.allows(bytes.saturating_add(self.store.taken_bytes()))?;
        let pools = instance.pools.iter().enumerate();
        let capacities = pools.map(|(other, state)| if other == pool { capacity } else { state.capacity });
        let (before, most) = (instance.outbox.extra, extra_events(program.compiled(), capacities));
        self.tracker
            .reserve(&mut self.state.events, self.registry.demand.events + (most - before) as usize)?;

        let (mut allocator, instance) = self.allocator(&program, index as u32);
        if let Some(last) = last {
            last.get_mut(&mut allocator.store.pages).capacity += spare as u16;
            instance.pools[pool].capacity += spare as u32;
        }
        let grown = allocator.add_slabs(instance, pool, missing - spare);
        let after = extra_events(program.compiled(), instance.pools.iter().map(|pool| pool.capacity));
        instance.outbox.extra = after;
        self.registry.change_extra_events(before as usize, after as usize);
        grown
    }

    /// Grows a pool whose effect states no capacity, up to its limit. For what `recurs` it grows by half
    /// where it can, so that many small requests do not make many small slabs.
    pub(super) fn grow_for(
        &mut self,
        index: usize,
        pool: usize,
        wanted: u32,
        recurs: bool,
    ) -> Result<(), WorldError> {
        let Slot { program: Some(program), instance, .. } = &self.state.slots[index] else { return Ok(()) };
        let (Pool { capacity: stated, capacity_limit, .. }, state) =
            (&program.effect().pools[pool], &instance.pools[pool]);
        let held = state.offloaded.as_ref().map_or(state.capacity, |offloaded| offloaded.capacity);
        let limit = capacity_limit.unwrap_or(MAX_CAPACITY).min(MAX_CAPACITY);
        if stated.is_some() || wanted <= held {
            return Ok(());
        }
        let ample = wanted.max(if recurs { held + held / 2 } else { 0 });
        self.grow_to(index, pool, ample.min(limit)).or_else(|_| self.grow_to(index, pool, wanted.min(limit)))
    }

    /// Grows each pool whose effect states no capacity, to hold its live particles and all that they
    /// and the host have yet to make.
    pub(super) fn make_room(&mut self, handle: Handle, occasion: Occasion) -> Result<(), WorldError> {
        let (index, program) = (self.index_of(handle)?, self.program(handle)?.clone());
        let camera = self.state.scenery.environment.camera;
        let (effect, compiled, instance) =
            (program.effect(), program.compiled(), &mut self.state.slots[index].instance);
        instance.pools.iter_mut().for_each(|pool| pool.owed = 0);
        for (number, emitter) in effect.emitters.iter().enumerate() {
            let pending = instance.pending.get(number).copied().unwrap_or(0);
            let births = pending.saturating_add(travel_births(instance, emitter, compiled, camera));
            instance.pools[emitter.pool].owed = instance.pools[emitter.pool].owed.saturating_add(births);
        }
        for &pool in &compiled.parents_first {
            let instance = &mut self.state.slots[index].instance;
            let (need, owed, alone) =
                (instance.host_ranges.need(pool, compiled), instance.pools[pool].owed, [pool]);
            // A sleeping instance may have any number by the time that it has caught up.
            let least = if instance.sleep_debt > 0 { need.min(instance.pools[pool].capacity) } else { 0 };
            let live = instance.live_in(&alone, &self.store.pages).max(least);
            for &number in &compiled.pools[pool].watchers {
                let link = &effect.links[number];
                let Some(child) = link.destination(effect) else { continue };
                let is_spent = link.trigger == Trigger::Birth
                    && !(owed > 0 && matches!(link.action, Action::Carry { .. }));
                let parents = owed.saturating_add(if is_spent { 0 } else { live });
                let children = parents.saturating_mul(instance.host_ranges.children(number, compiled));
                instance.pools[child].owed = instance.pools[child].owed.saturating_add(children);
            }

            let family = compiled.pools[pool].family.map_or(&alone[..], |family| &compiled.families[family]);
            let unseen = instance.pools[pool].offloaded.as_deref().map_or(0, Offloaded::most_live);
            let live_in_family = instance.live_in(family, &self.store.pages).max(least);
            let kept = owed.saturating_add(live_in_family).saturating_add(unseen);
            let wanted = match occasion {
                Occasion::Replay => kept.saturating_add(need),
                Occasion::Travel if instance.pools[pool].requested.is_exact => 0,
                _ if owed == 0 => 0,
                _ => kept.saturating_add(if compiled.pools[pool].runs_by_itself { need } else { 0 }),
            };
            self.grow_for(index, pool, wanted, !matches!(occasion, Occasion::Replay))?;
        }
        Ok(())
    }
}
