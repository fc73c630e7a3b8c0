//! Changing and dropping programs under a running world.

use alloc::vec::Vec;

use glam::Vec3;

use super::World;
use super::growth::instance_bytes;
use super::registry::Count;
use crate::base::{Path, Pose, WorldError};
use crate::compile::{Compiled, ListSizes, Program};
use crate::effect::{Effect, Value};
use crate::sim::{Instance, LifeCycle, Priority, RequestedRoom, SlabKind};

impl World {
    /// Has every instance of `old` play `new` from its start, for a hot reload, and unloads `old`. It returns
    /// their number.
    ///
    /// Handles, transforms, seeds, controls and the number reserved stay. So do, by name, bound nodes, the
    /// parameters that the host has changed and the room that it has given pools. The particles go. An
    /// instance that was stopped or had finished does not start again.
    ///
    /// # Errors
    /// If the budget or the memory cannot hold both programs' instances at once. Nothing has then changed.
    pub fn swap_program(&mut self, old: &Program, new: &Program) -> Result<usize, WorldError> {
        let Some(moving) = self.registry.find(old).map(|entry| self.registry.entries[entry].count) else {
            return Ok(0);
        };
        if old == new {
            return Ok(moving.live);
        }
        let pages = self.store.pages.iter().filter(|page| page.program == *old);
        let freed: u64 = pages
            .map(|page| SlabKind::of_page(page).slab_bytes() * (page.slabs.len() - page.free_slabs) as u64)
            .sum();
        let playing = self.state.slots.iter().filter(|slot| slot.program.as_ref() == Some(old));
        let needed: u64 = playing
            .map(|slot| instance_bytes(new, requested_room(&slot.instance, old.effect(), new.effect())))
            .sum();
        self.state.budget.admit(needed.saturating_sub(freed), self.store.taken_bytes(), Priority::High)?;

        let mut successors = Vec::new();
        let prepared = self.prepare_swap(old, new, moving, &mut successors);
        for (index, mut successor) in successors.drain(..) {
            if prepared.is_ok() {
                let (slot, prewarm_step) = (&mut self.state.slots[index], self.state.prewarm_step);
                take_over(&mut successor, new.compiled(), &slot.instance, old.compiled(), prewarm_step);
                successor.place_nodes(new.compiled(), self.state.scenery.environment.camera);
                let (before, after) = (slot.instance.outbox.extra, successor.outbox.extra);
                self.registry.change_extra_events(before as usize, after as usize);
                core::mem::swap(&mut slot.instance, &mut successor);
                slot.program = Some(new.clone());
            }
            successor.vacate(&mut self.store);
            ListSizes::release(successor, &mut self.tracker);
        }
        self.tracker.release(&mut successors);
        prepared.inspect_err(|_| self.trim())?;
        self.registry.set_live(old, |_| 0);
        self.registry.set_live(new, |live| live + moving.live);
        self.unload(old);
        for index in 0..self.state.used {
            if self.state.slots[index].program.as_ref() == Some(new) {
                self.grow_for_all_inputs(self.state.slots[index].handle());
            }
        }
        Ok(moving.live)
    }

    /// Takes all the memory that a swap needs.
    fn prepare_swap(
        &mut self,
        old: &Program,
        new: &Program,
        moving: Count,
        successors: &mut Vec<(usize, Instance)>,
    ) -> Result<(), WorldError> {
        let entry = self.register(new)?;
        let Count { live, reserved } = self.registry.entries[entry].count;
        let count = Count { live: live + moving.live, reserved: reserved.max(moving.reserved) };
        self.provide(self.registry.demand_with(entry, count), 0)?;
        self.tracker.reserve_exact(successors, moving.live)?;
        for index in 0..self.state.used {
            if self.state.slots[index].program.as_ref() != Some(old) {
                continue;
            }
            let reserved_room = if count.reserved > 0 { new.compiled().room } else { ListSizes::default() };
            let (room, mut successor) = (self.room.max(reserved_room), Instance::default());
            let (mut allocator, instance) = self.allocator(new, index as u32);
            let requested = requested_room(instance, old.effect(), new.effect());
            let initialised = room
                .reserve_in(&mut successor, allocator.tracker)
                .and_then(|()| allocator.initialise(&mut successor, instance.seed, requested));
            successors.push((index, successor));
            initialised?;
        }
        let extra: usize = successors.iter().map(|(_, successor)| successor.outbox.extra as usize).sum();
        let events = self.registry.demand_with(entry, count).events.saturating_add(extra);
        self.tracker.reserve(&mut self.state.events, events)?;
        if count.reserved > reserved { self.hold(new, count.reserved) } else { Ok(()) }
    }

    /// Removes every instance of `program`, frees their memory and any that is reserved, and drops the
    /// world's hold on it. It also does what [`World::trim`] does.
    pub fn unload(&mut self, program: &Program) {
        self.remove_where(|slot| slot.program.as_ref() == Some(program));
        if let Some(entry) = self.registry.find(program) {
            self.registry.set(entry, Count::default());
        }
        self.store.set_reserved(program, 0);
        self.trim();
    }
}

/// The pool of `old` with the name of one of `new`'s. Among pools of one name, the nth matches the nth.
fn matching_pool(old: &Effect, new: &Effect, pool: usize) -> Option<usize> {
    let name = &new.pools[pool].name;
    let nth = new.pools[..pool].iter().filter(|other| other.name == *name).count();
    (0..old.pools.len()).filter(|&other| old.pools[other].name == *name).nth(nth)
}

/// The room that the host has asked for in each pool of `new`.
fn requested_room(instance: &Instance, old: &Effect, new: &Effect) -> impl Iterator<Item = RequestedRoom> {
    let has_requested =
        instance.pools.iter().any(|pool| pool.requested.capacity > 0 || pool.requested.is_exact);
    (0..new.pools.len()).map(move |pool| {
        let ours =
            has_requested.then(|| matching_pool(old, new, pool)).flatten().map(|pool| &instance.pools[pool]);
        ours.map_or(RequestedRoom::default(), |pool| pool.requested)
    })
}

/// Starts an initialised instance in place of `old`, with its controls, unless that was stopped or over.
pub(super) fn start_after(instance: &mut Instance, old: &Instance, program: &Compiled, prewarm_step: u64) {
    (instance.controls, instance.visibility, instance.frees_itself) =
        (old.controls, old.visibility, old.frees_itself);
    instance.rewinds = old.rewinds.wrapping_add(1);
    instance.start_timeline(program, prewarm_step);
    if old.is_finished() || old.is_to_stop() {
        (instance.life_cycle, instance.stops_at) = (LifeCycle::new(false, old.is_finished()), None);
        (instance.prewarm, instance.rig.player) = Default::default();
        instance.stop(program);
    }
}

/// Starts an initialised instance with all that the host has done to `old`.
fn take_over(
    instance: &mut Instance,
    program: &Compiled,
    old: &Instance,
    old_program: &Compiled,
    prewarm_step: u64,
) {
    let (effect, before) = (&program.effect, &old_program.effect);
    let same_axes = (effect.axes, effect.authored) == (before.axes, before.authored);
    let carried = |pose: Pose| {
        if same_axes { pose } else { program.basis.own_pose(old_program.basis.world_pose(pose)) }
    };
    let shift = Pose { origin: Vec3::from(old.origin.map(|part| part as f32)), ..Pose::default() };
    instance.origin = if same_axes { old.origin } else { carried(shift).origin.to_array().map(f64::from) };
    instance.target = carried(old.target);
    start_after(instance, old, program, prewarm_step);
    for (index, (parameter, &value)) in before.parameters.iter().zip(&old.rig.values).enumerate() {
        let is_the_hosts = value != parameter.initial && !old_program.animation.keys(Value::Parameter(index));
        if let Some(same) = effect.parameter(&parameter.name).filter(|_| is_the_hosts) {
            instance.rig.values[same] = value;
        }
    }
    for (index, (node, joint)) in before.nodes.iter().zip(&old.rig.nodes.joints).enumerate() {
        let Some(binding) = joint.binding.map(carried) else { continue };
        // Nodes may share a name, so the nth of them stands for the nth.
        let nth = before.nodes[..index].iter().filter(|other| other.name == node.name).count();
        let mut namesakes = effect
            .nodes
            .iter()
            .zip(&mut instance.rig.nodes.joints)
            .filter(|(other, _)| other.name == node.name);
        if let Some((_, joint)) = namesakes.nth(nth) {
            (joint.binding, joint.path) = (Some(binding), Path::still(binding));
        }
    }
    instance.refresh(program);
}
