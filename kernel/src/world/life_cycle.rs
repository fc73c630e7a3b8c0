//! Spawning, stopping, restarting and removing an instance, and letting it sleep.
//!
//! Only a step has the host's collision world and a bound on its work. So a sleeping instance queues the
//! calls that change what it emits, wakes for the next step, and applies them once it has caught up.

use glam::{Affine3A, Vec3};

use super::World;
use super::growth::{Occasion, extra_events, instance_bytes};
use super::parking::position_of;
use super::registry::Count;
use crate::base::{
    Handle, LONGEST_STEP, MAX_CAPACITY, Pose, Substeps, WorldError, checked_amount, step_ticks,
};
use crate::compile::Program;
use crate::sim::{Calls, Controls, Instance, InstanceTable, Place, RequestedRoom, Row, Slot, Visibility};

/// How to start an instance.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spawn<'a> {
    /// The transform from the effect's frame to the world.
    pub transform: Affine3A,
    /// The random seed: equal seeds give equal particles. With `None` it is the effect's, or the world picks
    /// one. Its picks can change with the version of `fastrand`, so set seeds for anything that you store.
    pub seed: Option<u64>,
    /// Room for live particles in the first pools. The rest get the program's defaults. A pool that has its
    /// default grows with its controls, parameters and moves.
    pub capacities: &'a [u32],
    /// The instance's controls from the start.
    pub controls: Controls,
    /// Whether the instance is removed in the step after it has finished. One that would go on for ever is
    /// stopped after one pass of its timeline.
    pub fire_and_forget: bool,
}

impl Spawn<'_> {
    /// A spawn at `position`, unturned and unscaled.
    pub fn at(position: Vec3) -> Self {
        Self::with_transform(Affine3A::from_translation(position))
    }

    /// A spawn with any transform, mirrored and flattened ones included.
    pub fn with_transform(transform: Affine3A) -> Self {
        Self { transform, ..Self::default() }
    }

    /// This spawn with a seed.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// This spawn, [removing its instance](Spawn#structfield.fire_and_forget) when that is over.
    #[must_use]
    pub fn fire_and_forget(self) -> Self {
        Self { fire_and_forget: true, ..self }
    }

    /// This spawn with some of its controls changed.
    #[must_use]
    pub fn adjusted(mut self, change: impl FnOnce(&mut Controls)) -> Self {
        change(&mut self.controls);
        self
    }
}

impl World {
    /// Adds to an instance's queued calls, and applies them unless it is behind.
    pub(super) fn call(&mut self, handle: Handle, add: impl FnOnce(&mut Calls)) -> Result<(), WorldError> {
        let (prewarm_step, camera) = (self.state.prewarm_step, self.state.scenery.environment.camera);
        let row = self.row(handle)?;
        let instance = &mut *row.instance;
        let has_waited = instance.calls.is_some();
        let calls = instance.calls.get_or_insert_default();
        add(calls);
        if calls.restarts || calls.clip.is_some() {
            instance.set_finished(false);
        }
        if instance.sleep_debt > 0 || (has_waited && instance.is_warming()) {
            instance.wake_after = 0;
        } else {
            row.answer(prewarm_step, camera);
        }
        Ok(())
    }

    /// Says whether anyone sees an instance. While nobody does, one whose
    /// [controls](crate::Controls::sleeps_unseen) allow it sleeps, and one whose
    /// [effect](crate::Effect::pauses_unseen) asks for it stands still and does not catch up, unless it is to
    /// free itself.
    pub fn set_visible(&mut self, handle: Handle, visible: bool) -> Result<(), WorldError> {
        self.with_program(handle, |instance, _| {
            instance.visibility = if visible { Visibility::Seen } else { Visibility::Unseen }
        })
    }

    /// Ends emission and lets the particles live out their lives. Their links still fire. An effect
    /// that has a closing clip plays that first.
    pub fn stop(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.call(handle, |calls| calls.stops = true)
    }

    /// Stops an instance, and has it removed in the step after it has finished. This is the call for a trail
    /// whose owner is gone. Particles that never die do not [keep it](crate::limits::MAX_LINGER_SECONDS).
    pub fn release(&mut self, handle: Handle) -> Result<(), WorldError> {
        let place = self.place_of(handle)?;
        let table = self.store.table_mut(place);
        let instance = &mut table.rows[place.row as usize];
        instance.frees_itself = true;
        table.has_spent |= instance.is_finished();
        self.state.has_spent |= table.has_spent;
        self.stop(handle)
    }

    /// Whether an instance has been reported as finished, and has not been set going again.
    pub fn is_finished(&self, handle: Handle) -> Result<bool, WorldError> {
        Ok(self.get(handle)?.1.is_finished())
    }

    /// Whether an instance is out of the view, with some of a prewarm, a seek or a sleep still to make up.
    pub fn is_warming(&self, handle: Handle) -> Result<bool, WorldError> {
        Ok(self.get(handle)?.1.is_warming())
    }

    /// Removes an instance's particles without firing their links. Emission goes on.
    pub fn clear(&mut self, handle: Handle) -> Result<(), WorldError> {
        let Row { instance, pages, .. } = self.row(handle)?;
        instance.clear(pages);
        self.call(handle, |calls| calls.clears = true)
    }

    /// Plays the timeline and the opening again from their start, prewarm included, and keeps the live
    /// particles. As with a new instance, it starts where it is put, with no path from where it was.
    ///
    /// A pool whose effect states no capacity grows to hold both the old particles and the new.
    ///
    /// # Errors
    /// If there is not enough memory for that.
    pub fn restart(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.make_room(handle, Occasion::Replay)?;
        self.call(handle, |calls| *calls = Calls { clears: calls.clears, restarts: true, ..Calls::default() })
    }

    /// Makes an instance what it would be `seconds` after its spawn, had it always had its present place,
    /// controls and parameters, but a `playback` of 1 and no pause. The time passes at the start of the next
    /// step, as a prewarm does, so a step of 0 shows the result, unless that is [too much
    /// work](super::Config::work_per_step) for one.
    ///
    /// Up to [`MAX_PREWARM_STEPS`](crate::limits::MAX_PREWARM_STEPS) of
    /// [`Config::prewarm_step`](super::Config::prewarm_step), the particles are those that stepping gives.
    /// Past that, the steps get longer.
    pub fn seek(&mut self, handle: Handle, seconds: f32) -> Result<(), WorldError> {
        checked_amount(seconds, "time")?;
        let (prewarm_step, Row { instance, pages, .. }) = (self.state.prewarm_step, self.row(handle)?);
        (instance.sleep_debt, instance.calls) = (0, None);
        instance.clear(pages);
        instance.slabs.iter().for_each(|at| at.get_mut(pages).born = 0);
        self.with_program(handle, |instance, program| {
            (instance.clock, instance.restart_count) = (0, 0);
            (instance.dropped, instance.outbox.missed, instance.rewinds) =
                (0, 0, instance.rewinds.wrapping_add(1));
            instance.pending.clear();
            instance.progress.fill(Default::default());
            instance.rig.firings.fill(Default::default());
            for pool in &mut instance.pools {
                (pool.serial, pool.kept_count, pool.lapsed) = (0, 0, false);
            }
            instance.start_timeline(program, prewarm_step);
            // As if it were playing, also while it is paused.
            instance.time_scale = program.effect.speed;
            // Each whole step is rounded to its own time by itself, as in stepping.
            let (steps, rest) = (step_ticks(seconds) / prewarm_step, step_ticks(seconds) % prewarm_step);
            let step = instance.own_time(prewarm_step);
            let time = step.saturating_mul(steps).saturating_add(instance.own_time(rest)).min(LONGEST_STEP);
            instance.queue(Substeps::of_prewarm(time, step.max(1), program.substep_limits));
        })
    }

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
        // To state a later pool's capacity, a host has to repeat the defaults before it.
        let requested = |pool: usize| match spawn.capacities.get(pool) {
            Some(&capacity) if capacity != compiled.pools[pool].capacity => {
                RequestedRoom { capacity, is_exact: true }
            }
            _ => RequestedRoom::default(),
        };
        if self.state.budget.bytes < u64::MAX {
            let bytes = instance_bytes(program, requested);
            self.state.budget.admit(bytes, self.store.taken_bytes(), controls.priority)?;
        }

        let entry = self.register(program)?;
        let count = self.registry.entries[entry].count;
        let count = Count { live: count.live + 1, ..count };
        let mut demand = self.registry.demand_with(entry, count);
        let extra = extra_events(compiled, spawn.capacities.iter().copied());
        demand.events += extra as usize;
        self.provide(demand, self.slots_for_one_more())?;
        let mut seeds = self.seeds.clone();
        let seed = spawn.seed.or(program.effect().seed).unwrap_or_else(|| seeds.u64(..));
        let place =
            self.add_instance(program, seed, |_, pool| requested(pool)).inspect_err(|_| self.trim())?;

        self.registry.set(entry, count);
        self.registry.change_extra_events(0, extra as usize);
        self.seeds = seeds;
        let (handle, instance) = (self.take_slot(place), self.store.row(place).instance);
        (instance.index, instance.generation) = (handle.index, handle.generation);
        (instance.controls, instance.frees_itself) = (controls, spawn.fire_and_forget);
        instance.target = compiled.basis.own_pose(pose);
        instance.start_timeline(compiled, self.state.prewarm_step);
        instance.refresh(compiled);
        instance.place_nodes(compiled, self.state.scenery.environment.camera);
        self.grow_for_inputs(handle, 0..0);
        Ok(handle)
    }

    /// Ends an instance at once, with its particles. Its memory is kept for later instances.
    pub fn remove(&mut self, handle: Handle) -> Result<(), WorldError> {
        let place = self.place_of(handle)?;
        position_of(&self.slots, handle.index)
            .into_iter()
            .for_each(|position| self.free_slot(position, place));
        Ok(())
    }

    /// Removes the instances that free themselves and have finished.
    pub(super) fn remove_spent(&mut self) {
        self.remove_where(|table, instance| {
            table.has_spent && instance.is_finished() && instance.frees_itself
        });
        self.store.tables.iter_mut().for_each(|table| table.has_spent = false);
    }

    pub(super) fn remove_where(&mut self, should_remove: impl Fn(&InstanceTable, &Instance) -> bool) {
        for position in 0..self.slots.len() {
            let Some(place) = self.slots[position].place else { continue };
            let table = self.store.table(place);
            if should_remove(table, &table.rows[place.row as usize]) {
                self.free_slot(position, place);
            }
        }
    }

    fn free_slot(&mut self, position: usize, place: Place) {
        let (program, instance, _) = self.store.get(place);
        self.registry.set_live(program, |live| live - 1);
        self.registry.change_extra_events(instance.outbox.extra as usize, 0);
        self.store.vacate(place);
        let Slot { handle, place } = &mut self.slots[position];
        *place = None;
        // A slot that has run out of generations is retired, so that no old handle comes back to life.
        if let Some(next) = handle.generation.checked_add(1) {
            handle.generation = next;
            self.free_slots.push(position as u32);
        }
    }
}
