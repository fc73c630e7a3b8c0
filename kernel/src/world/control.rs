//! What a host can do to a live instance. Each change holds from the next step.

use glam::{Affine3A, Vec3};

use super::growth::Occasion;
use super::path::{Pose, checked};
use super::{Controls, Handle, Instance, Slot, World, WorldError};
use crate::effect::Space;
use crate::program::{Compiled, tamed};
use crate::step::Step;
use crate::storage::{Column, Page};
use crate::time::{LONGEST_STEP, Substeps, step_ticks};

impl World {
    /// Moves an instance. It travels there during the next step, and births are spread along the
    /// way. Before an instance's first step this is the same as [`World::teleport`].
    pub fn set_transform(&mut self, handle: Handle, transform: Affine3A) -> Result<(), WorldError> {
        let (pose, instance) = (self.own_pose(handle, transform)?, self.get_mut(handle)?);
        if instance.placed {
            (instance.target, instance.moved) = (pose, true);
        } else {
            instance.jump_to(pose);
        }
        Ok(())
    }

    /// Puts an instance somewhere at once: nothing is born on the way, or inherits speed from it.
    pub fn teleport(&mut self, handle: Handle, transform: Affine3A) -> Result<(), WorldError> {
        let pose = self.own_pose(handle, transform)?;
        self.with_program(handle, |instance, _| instance.jump_to(pose))
    }

    /// Where the host has last put an instance.
    pub fn transform(&self, handle: Handle) -> Result<Affine3A, WorldError> {
        let (program, instance) = self.get(handle)?;
        Ok(program.compiled().basis.world_pose(instance.target).to_affine())
    }

    pub(super) fn own_pose(&self, handle: Handle, transform: Affine3A) -> Result<Pose, WorldError> {
        let pose = Pose::new(transform)?;
        Ok(self.get(handle)?.0.compiled().basis.own_pose(pose))
    }

    /// An instance's present controls.
    pub fn controls(&self, handle: Handle) -> Result<Controls, WorldError> {
        Ok(self.get(handle)?.1.controls)
    }

    /// Replaces an instance's controls. Live particles keep their age, place and velocity.
    pub fn set_controls(&mut self, handle: Handle, controls: Controls) -> Result<(), WorldError> {
        let controls = controls.checked()?;
        self.with_program(handle, |instance, _| {
            instance.restyled |=
                (controls.size, controls.tint) != (instance.controls.size, instance.controls.tint);
            instance.controls = controls;
        })
    }

    /// Changes some of them, as in `world.adjust(fire, |controls| controls.paused = true)`.
    pub fn adjust(&mut self, handle: Handle, change: impl FnOnce(&mut Controls)) -> Result<(), WorldError> {
        let mut controls = self.controls(handle)?;
        change(&mut controls);
        self.set_controls(handle, controls)
    }

    /// Ends emission and lets the particles live out their lives. Their links still fire. An effect
    /// that has a closing clip plays that first.
    pub fn stop(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.settle(handle)?;
        self.with_program(handle, Instance::stop)
    }

    /// Stops an instance, and has it removed in the step after it has finished. This is the call for a
    /// trail whose owner is gone. Particles that never die do not [keep it](crate::limits::MAX_LINGER_SECONDS).
    pub fn release(&mut self, handle: Handle) -> Result<(), WorldError> {
        let instance = self.get_mut(handle)?;
        instance.frees_itself = true;
        self.state.has_spent |= instance.finished;
        self.stop(handle)
    }

    /// Whether an instance has been reported as finished, and has not been set going again.
    pub fn is_finished(&self, handle: Handle) -> Result<bool, WorldError> {
        Ok(self.get(handle)?.1.finished)
    }

    /// Removes an instance's particles without firing their links. Emission goes on.
    pub fn clear(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.settle(handle)?;
        self.get_mut(handle)?.filled = false;
        self.get_mut(handle)?.clear_offloaded();
        for at in &self.state.slots[handle.index as usize].instance.slabs {
            at.get_mut(&mut self.store.pages).live = 0;
        }
        Ok(())
    }

    /// Plays the timeline and the opening again from their start, prewarm included, and keeps the live particles. As
    /// with a new instance, it starts where it is put, with no path from where it was.
    ///
    /// A pool whose effect states no capacity grows to hold both the old particles and the new.
    ///
    /// # Errors
    /// If there is not enough memory for that.
    pub fn restart(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.settle(handle)?;
        self.make_room(handle, Occasion::Replay)?;
        let prewarm_step = self.prewarm_step;
        self.with_program(handle, |instance, program| instance.start_timeline(program, prewarm_step))
    }

    /// Makes an instance what it would be `seconds` after its spawn, had it always had its present place,
    /// controls and parameters, but a `playback` of 1 and no pause. The time passes at the start of the next step, as a prewarm does, so a
    /// step of 0 shows the result.
    ///
    /// Up to [`MAX_PREWARM_STEPS`](crate::limits::MAX_PREWARM_STEPS) of [`Config::prewarm_step`](super::Config::prewarm_step),
    /// the particles are those that stepping gives. Past that, the steps get longer.
    pub fn seek(&mut self, handle: Handle, seconds: f32) -> Result<(), WorldError> {
        if checked(Vec3::splat(seconds), "time")?.x < 0.0 {
            return Err(WorldError::OutOfRange("time"));
        }
        self.get_mut(handle)?.owed = 0;
        self.clear(handle)?;
        for at in &self.state.slots[handle.index as usize].instance.slabs {
            at.get_mut(&mut self.store.pages).born = 0;
        }
        let prewarm_step = self.prewarm_step;
        self.with_program(handle, |instance, program| {
            (instance.clock, instance.replays, instance.has_pending) = (0, 0, false);
            (instance.dropped, instance.outbox.missed, instance.takes) =
                (0, 0, instance.takes.wrapping_add(1));
            instance.pending.clear();
            instance.rig.firings.fill(Default::default());
            instance
                .pools
                .iter_mut()
                .for_each(|pool| (pool.serial, pool.upkept, pool.lapsed) = (0, 0, false));
            instance.start_timeline(program, prewarm_step);
            // As if it were playing, also while it is paused.
            instance.pace = program.effect.speed;
            // Each whole step is rounded to its own time by itself, as in stepping.
            let (steps, rest) = (step_ticks(seconds) / prewarm_step, step_ticks(seconds) % prewarm_step);
            let step = instance.own_time(prewarm_step);
            let time = step.saturating_mul(steps).saturating_add(instance.own_time(rest)).min(LONGEST_STEP);
            instance.queue(Substeps::of_prewarm(time, step.max(1), program.cadence));
        })
    }

    /// Says whether anyone sees an instance. While nobody does, one whose
    /// [controls](Controls::sleeps_unseen) allow it sleeps, and one whose [effect](crate::Effect::pauses_unseen)
    /// asks for it stands still and does not catch up, unless it is to free itself.
    pub fn set_visible(&mut self, handle: Handle, visible: bool) -> Result<(), WorldError> {
        self.with_program(handle, |instance, _| instance.unseen = !visible)
    }

    /// Removes the particle of a pool that has this [id](crate::draw::Columns::id), without firing its
    /// links, and says whether there was one.
    pub fn remove_particle(&mut self, handle: Handle, pool: usize, id: u32) -> Result<bool, WorldError> {
        let program = self.get(handle)?.0.clone();
        let layout = &program.compiled().pools.get(pool).ok_or(WorldError::OutOfRange("pool"))?.layout;
        for at in self.state.slots[handle.index as usize].instance.slabs_of(pool) {
            let (page, slab) = (&mut self.store.pages[at.page as usize], usize::from(at.slab));
            if let Some(found) = page.live_words(slab, Column::ID.0).iter().position(|&known| known == id) {
                let lanes = page.live_lanes(slab);
                page.table().copy_lane(0..layout.trail.end, lanes.end - 1, lanes.start + found);
                page.slabs[slab].live -= 1;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Has a sleeper make up its time now, so that what the host does next happens in the present. No
    /// collision query is at hand for that.
    pub(super) fn settle(&mut self, handle: Handle) -> Result<(), WorldError> {
        if self.get(handle)?.1.owed > 0 {
            Step::catch_up(self.store.claims(), &mut self.state, handle.index as usize);
        }
        Ok(())
    }

    /// Changes an instance, and then what follows from its controls and its place.
    pub(super) fn with_program(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Instance, &Compiled),
    ) -> Result<(), WorldError> {
        self.get(handle)?;
        if let Slot { program: Some(program), instance, .. } = &mut self.state.slots[handle.index as usize] {
            change(instance, program.compiled());
            instance.refresh(program.compiled());
            instance.place_nodes(program.compiled(), self.state.surroundings.environment.camera);
        }
        Ok(())
    }

    /// Adds `offset` to every position in the world: of particles, trails, instances, the environment,
    /// solids, height fields and blasts, and of the forces and colliders of the instances that exist now.
    /// Use it to keep the action near the origin, where floats are precise.
    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), WorldError> {
        let offset = checked(offset, "offset")?;
        self.state.surroundings.shift(offset);
        for Slot { program, instance, .. } in &mut self.state.slots {
            let Some(offset) = program.as_ref().map(|program| program.compiled().basis.own(offset)) else {
                continue;
            };
            let nodes = instance
                .rig
                .joints
                .iter_mut()
                .flat_map(|joint| joint.binding.iter_mut().chain([&mut joint.path.to]));
            for pose in nodes.chain([&mut instance.target, &mut instance.path.to]) {
                pose.origin = tamed(pose.origin + offset);
            }
            for (origin, offset) in instance.origin.iter_mut().zip(offset.to_array()) {
                *origin += f64::from(offset);
            }
            instance.shift_offloaded(offset, &self.state.surroundings);
        }
        let in_world =
            |page: &&mut Page| !page.slabs.is_empty() && page.program.pool(page.pool).space == Space::World;
        self.store.pages.iter_mut().filter(in_world).for_each(|page| shift_page(page, offset));
        Ok(())
    }
}

fn shift_page(page: &mut Page, offset: Vec3) {
    let offset = page.program.compiled().basis.own(offset);
    page.slabs.iter_mut().for_each(|slab| slab.extent.shift(offset));
    let layout = page.program.pool(page.pool).layout.clone();
    for columns in
        layout.trail_samples().chain([Column::POSITION]).chain(layout.tail).chain(layout.birthplace)
    {
        for (column, offset) in columns.into_iter().zip(offset.to_array()) {
            page.table().column_mut::<f32>(column).iter_mut().for_each(|coordinate| *coordinate += offset);
        }
    }
}
