//! Starting and removing instances.

use glam::{Affine3A, Vec3};

use super::World;
use super::growth::{extra_events, instance_bytes};
use super::registry::Count;
use crate::base::{Handle, MAX_CAPACITY, Pose, WorldError};
use crate::compile::Program;
use crate::sim::{Controls, RequestedRoom, Slot};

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
        let stated = spawn.capacities.iter().zip(&compiled.pools).map(|(&capacity, pool)| {
            let exact = RequestedRoom { capacity, is_exact: true };
            if capacity == pool.capacity { RequestedRoom::default() } else { exact }
        });
        let requested = stated.chain(core::iter::repeat(RequestedRoom::default()));
        if self.state.budget.bytes < u64::MAX {
            let bytes = instance_bytes(program, requested.clone());
            self.state.budget.admit(bytes, self.store.taken_bytes(), controls.priority)?;
        }

        let entry = self.register(program)?;
        let count = self.registry.entries[entry].count;
        let count = Count { live: count.live + 1, ..count };
        let mut demand = self.registry.demand_with(entry, count);
        let extra = extra_events(compiled, spawn.capacities.iter().copied());
        demand.events += extra as usize;
        self.provide(demand, self.slots_for_one_more())?;
        let index = self.next_slot();
        let mut seeds = self.seeds.clone();
        let seed = spawn.seed.or(program.effect().seed).unwrap_or_else(|| seeds.u64(..));
        let (mut allocator, instance) = self.allocator(program, index as u32);
        allocator.initialise(instance, seed, requested).inspect_err(|_| self.trim())?;

        self.registry.set(entry, count);
        self.registry.change_extra_events(0, extra as usize);
        self.free_slots.pop();
        (self.seeds, self.state.used) = (seeds, self.state.used.max(index + 1));
        let handle = self.state.slots[index].handle();
        let Slot { program: playing, instance, .. } = &mut self.state.slots[index];
        (*playing, instance.controls, instance.frees_itself) =
            (Some(program.clone()), controls, spawn.fire_and_forget);
        instance.target = compiled.basis.own_pose(pose);
        instance.start_timeline(compiled, self.state.prewarm_step);
        instance.refresh(compiled);
        instance.place_nodes(compiled, self.state.scenery.environment.camera);
        self.grow_for_inputs(handle, 0..0);
        Ok(handle)
    }

    /// Ends an instance at once, with its particles. Its memory is kept for later instances.
    pub fn remove(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.index_of(handle).map(|index| self.free_slot(index))
    }

    pub(super) fn remove_where(&mut self, should_remove: impl Fn(&Slot) -> bool) {
        for index in 0..self.state.used {
            if should_remove(&self.state.slots[index]) {
                self.free_slot(index);
            }
        }
    }

    fn free_slot(&mut self, index: usize) {
        let Slot { generation, program, instance, .. } = &mut self.state.slots[index];
        let Some(program) = program.take() else { return };
        self.registry.set_live(&program, |live| live - 1);
        self.registry.change_extra_events(instance.outbox.extra as usize, 0);
        instance.vacate(&mut self.store);
        // A slot that has run out of generations is retired, so that no old handle comes back to life.
        if let Some(next) = generation.checked_add(1) {
            *generation = next;
            self.free_slots.push(index as u32);
        }
    }
}
