//! Changing and dropping programs under a running world.

use alloc::vec::Vec;

use glam::Vec3;

use super::World;
use super::growth::instance_bytes;
use super::registry::Count;
use crate::base::{Path, Pose, WorldError};
use crate::compile::{Compiled, Program};
use crate::effect::Effect;
use crate::sim::{Instance, LifeCycle, Place, Priority, RequestedRoom, Store};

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
        let slabs = self.store.tables_of(old).flat_map(|table| table.taken_slabs());
        let freed: u64 = slabs.map(|(kind, slabs)| kind.slab_bytes(old) * slabs as u64).sum();
        let playing = self.store.tables_of(old).flat_map(|table| table.instances());
        let needed: u64 = playing
            .map(|instance| instance_bytes(new, |pool| requested_room(instance, old, new, pool)))
            .sum();
        self.state.budget.admit(needed.saturating_sub(freed), self.store.taken_bytes(), Priority::High)?;

        let mut successors = Vec::new();
        let prepared = self.prepare_swap(old, new, moving, &mut successors);
        for (position, before, after) in successors.drain(..) {
            let both =
                self.store.tables.get_disjoint_mut([before.table, after.table].map(|table| table as usize));
            let (Ok(()), Ok([ours, theirs])) = (prepared, both) else {
                self.store.vacate(after);
                continue;
            };
            let (instance, successor) =
                (&ours.rows[before.row as usize], &mut theirs.rows[after.row as usize]);
            take_over(successor, new.compiled(), instance, old.compiled(), self.state.prewarm_step);
            successor.place_nodes(new.compiled(), self.state.scenery.environment.camera);
            self.registry
                .change_extra_events(instance.outbox.extra as usize, successor.outbox.extra as usize);
            theirs.has_spent = true;
            self.slots[position].place = Some(after);
            self.store.vacate(before);
        }
        self.tracker.release(&mut successors);
        prepared.inspect_err(|_| self.trim())?;
        self.registry.set_live(old, |_| 0);
        self.registry.set_live(new, |live| live + moving.live);
        self.unload(old);
        for position in 0..self.slots.len() {
            let handle = self.slots[position].handle;
            if self.program(handle) == Ok(new) {
                self.grow_for_all_inputs(handle);
            }
        }
        Ok(moving.live)
    }

    /// Takes all the memory that a swap needs. Each of `successors` is the position of a slot, its place and its next.
    fn prepare_swap(
        &mut self,
        old: &Program,
        new: &Program,
        moving: Count,
        successors: &mut Vec<(usize, Place, Place)>,
    ) -> Result<(), WorldError> {
        let entry = self.register(new)?;
        let Count { live, reserved } = self.registry.entries[entry].count;
        let count = Count { live: live + moving.live, reserved: reserved.max(moving.reserved) };
        self.provide(self.registry.demand_with(entry, count), 0)?;
        self.tracker.reserve_exact(successors, moving.live)?;
        for position in 0..self.slots.len() {
            let Some(place) =
                self.slots[position].place.filter(|&place| self.store.table(place).program == *old)
            else {
                continue;
            };
            let requested = |store: &Store, pool| requested_room(store.get(place).1, old, new, pool);
            successors.push((
                position,
                place,
                self.add_instance(new, self.store.get(place).1.seed, requested)?,
            ));
        }
        let extra: usize =
            successors.iter().map(|&(.., after)| self.store.get(after).1.outbox.extra as usize).sum();
        let events = self.registry.demand_with(entry, count).events.saturating_add(extra);
        self.tracker.reserve(&mut self.state.events, events)?;
        if count.reserved > reserved { self.hold(new, count.reserved) } else { Ok(()) }
    }

    /// Removes every instance of `program`, frees their memory and any that is reserved, and drops the
    /// world's hold on it. It also does what [`World::trim`] does.
    pub fn unload(&mut self, program: &Program) {
        self.remove_where(|table, _| table.program == *program);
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

/// The room that the host has asked for in a pool of `new`.
fn requested_room(instance: &Instance, old: &Program, new: &Program, pool: usize) -> RequestedRoom {
    let mut requests = instance.pools.iter().map(|pool| pool.requested);
    // Matching names is slow, and mostly needless.
    let has_requested = requests.any(|requested| requested.capacity > 0 || requested.is_exact);
    let ours = has_requested.then(|| matching_pool(old.effect(), new.effect(), pool)).flatten();
    ours.map_or(RequestedRoom::default(), |pool| instance.pools[pool].requested)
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
    (instance.index, instance.generation, instance.target) = (old.index, old.generation, carried(old.target));
    start_after(instance, old, program, prewarm_step);
    for (index, (parameter, &value)) in before.parameters.iter().zip(&old.rig.values).enumerate() {
        let is_the_hosts = value != parameter.initial && !old_program.animation.keys(index);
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
