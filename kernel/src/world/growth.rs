//! Giving an instance's pools their slabs.

use super::World;
use super::drive::travel_births;
use crate::base::{Handle, IdSequence, MAX_CAPACITY, MAX_EVENTS, WorldError};
use crate::compile::{Compiled, Program};
use crate::effect::{Action, Pool, Trigger};
use crate::sim::{Offloaded, Place, PoolState, RequestedRoom, Row, SlabKind, Store};
use crate::storage::PAGE_LANES;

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

/// The bytes of new slabs for so many particles.
pub(super) fn slab_bytes(program: &Program, pool: usize, capacity: usize) -> u64 {
    let kinds = SlabKind::of_pool(pool, capacity);
    kinds.iter().map(|&(kind, slabs)| kind.slab_bytes(program) * slabs as u64).sum()
}

/// The bytes of an instance's slabs, given the room that the host has `requested` in each pool.
pub(super) fn instance_bytes(program: &Program, requested: impl Fn(usize) -> RequestedRoom) -> u64 {
    let pools = program.capacities().enumerate();
    pools.map(|(pool, default)| slab_bytes(program, pool, requested(pool).or(default) as usize)).sum()
}

/// The events of a step that pools of these `capacities` add to those of the default ones.
pub(super) fn extra_events(program: &Compiled, capacities: impl Iterator<Item = u32>) -> u32 {
    let lanes = capacities.zip(&program.pools).map(|(capacity, pool)| capacity.saturating_sub(pool.capacity));
    let events = lanes.zip(&program.lane_events).map(|(lanes, &each)| u64::from(lanes) * u64::from(each));
    events.sum::<u64>().min((MAX_EVENTS - program.event_room).into()) as u32
}

impl World {
    /// Takes a row and its slabs for an instance of `program`, which has yet to get a slot and start. `requested`
    /// gives the room that the host asks for in each pool.
    pub(super) fn add_instance(
        &mut self,
        program: &Program,
        seed: u64,
        requested: impl Fn(&Store, usize) -> RequestedRoom,
    ) -> Result<Place, WorldError> {
        let (compiled, place) = (program.compiled(), self.store.take_row(program, &mut self.tracker)?);
        self.state.plan.reserve(&self.store, &mut self.tracker).inspect_err(|_| self.store.vacate(place))?;
        let instance = self.store.row(place).instance;
        instance.progress.resize(compiled.schedules.len(), Default::default());
        instance.rig.initialise(compiled);
        (instance.seed, instance.detail) = (seed, 1.0);
        for (pool, compiled) in compiled.pools.iter().enumerate() {
            let (requested, instance) = (requested(&self.store, pool), self.store.row(place).instance);
            let state = PoolState::new(IdSequence::of_pool(seed, pool), instance.slabs.len() as u32);
            instance.pools.push(PoolState { requested, ..state });
            self.add_slabs(place, pool, requested.or(compiled.capacity) as usize)
                .inspect_err(|_| self.store.vacate(place))?;
        }
        let instance = self.store.row(place).instance;
        instance.outbox.extra = extra_events(compiled, instance.pools.iter().map(|pool| pool.capacity));
        Ok(place)
    }

    fn add_slabs(&mut self, place: Place, pool: usize, mut lanes: usize) -> Result<(), WorldError> {
        let slabs = &mut self.store.row(place).instance.slabs;
        self.tracker.reserve(slabs, slabs.len() + lanes.div_ceil(PAGE_LANES))?;
        while lanes > 0 {
            let share = lanes.min(PAGE_LANES);
            let slab = self.store.take_slab(place, pool, share, &mut self.tracker)?;
            self.state
                .plan
                .reserve(&self.store, &mut self.tracker)
                .inspect_err(|_| self.store.give_back(place, slab))?;
            let instance = self.store.row(place).instance;
            instance.add_slab(pool, slab);
            instance.pools[pool].capacity += share as u32;
            lanes -= share;
        }
        Ok(())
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
        self.grow_to(self.place_of(handle)?, pool, capacity)?;
        let requested = &mut self.get_mut(handle)?.pools[pool].requested;
        requested.capacity = requested.capacity.max(capacity);
        Ok(())
    }

    /// Grows a pool of the instance at `place` to at least `capacity`.
    pub(super) fn grow_to(&mut self, place: Place, pool: usize, capacity: u32) -> Result<(), WorldError> {
        if let Some(offloaded) = &mut self.store.row(place).instance.pools[pool].offloaded {
            return offloaded.grow(capacity);
        }
        let (program, instance, pages) = self.store.get(place);
        let missing = capacity.saturating_sub(instance.pools[pool].capacity) as usize;
        if missing == 0 {
            return Ok(());
        }
        let last = instance.slabs_of(pool).last().copied();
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

        let Row { instance, pages, .. } = self.store.row(place);
        if let Some(last) = last {
            last.get_mut(pages).capacity += spare as u16;
            instance.pools[pool].capacity += spare as u32;
        }
        let (grown, instance) =
            (self.add_slabs(place, pool, missing - spare), self.store.row(place).instance);
        let after = extra_events(program.compiled(), instance.pools.iter().map(|pool| pool.capacity));
        instance.outbox.extra = after;
        self.registry.change_extra_events(before as usize, after as usize);
        grown
    }

    /// Grows a pool whose effect states no capacity, up to its limit. For what `recurs` it grows by half
    /// where it can, so that many small requests do not make many small slabs.
    pub(super) fn grow_for(
        &mut self,
        place: Place,
        pool: usize,
        wanted: u32,
        recurs: bool,
    ) -> Result<(), WorldError> {
        let (program, instance, _) = self.store.get(place);
        let (Pool { capacity: stated, capacity_limit, .. }, state) =
            (&program.effect().pools[pool], &instance.pools[pool]);
        let held = state.offloaded.as_ref().map_or(state.capacity, |offloaded| offloaded.capacity);
        let limit = capacity_limit.unwrap_or(MAX_CAPACITY).min(MAX_CAPACITY);
        if stated.is_some() || wanted <= held {
            return Ok(());
        }
        let ample = wanted.max(if recurs { held + held / 2 } else { 0 });
        self.grow_to(place, pool, ample.min(limit)).or_else(|_| self.grow_to(place, pool, wanted.min(limit)))
    }

    /// Grows each pool whose effect states no capacity, to hold its live particles and all that they
    /// and the host have yet to make.
    pub(super) fn make_room(&mut self, handle: Handle, occasion: Occasion) -> Result<(), WorldError> {
        let (place, program) = (self.place_of(handle)?, self.program(handle)?.clone());
        let (effect, compiled, instance) =
            (program.effect(), program.compiled(), self.store.row(place).instance);
        instance.pools.iter_mut().for_each(|pool| pool.owed = 0);
        for (number, emitter) in effect.emitters.iter().enumerate() {
            let pending = instance.pending.get(number).copied().unwrap_or(0);
            let births =
                pending.saturating_add(travel_births(instance, number, compiled, &self.state.scenery));
            instance.pools[emitter.pool].owed = instance.pools[emitter.pool].owed.saturating_add(births);
        }
        for &pool in &compiled.parents_first {
            let Row { instance, pages, .. } = self.store.row(place);
            let (need, owed, alone) =
                (instance.host_ranges.need(pool, compiled), instance.pools[pool].owed, [pool]);
            // A sleeping instance may have any number by the time that it has caught up.
            let least = if instance.sleep_debt > 0 { need.min(instance.pools[pool].capacity) } else { 0 };
            let live = instance.live_in(&alone, pages).max(least);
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
            let live_in_family = instance.live_in(family, pages).max(least);
            let kept = owed.saturating_add(live_in_family).saturating_add(unseen);
            let wanted = match occasion {
                Occasion::Replay => kept.saturating_add(need),
                Occasion::Travel if instance.pools[pool].requested.is_exact => 0,
                _ if owed == 0 => 0,
                _ => kept.saturating_add(if compiled.pools[pool].runs_by_itself { need } else { 0 }),
            };
            self.grow_for(place, pool, wanted, !matches!(occasion, Occasion::Replay))?;
        }
        Ok(())
    }
}
