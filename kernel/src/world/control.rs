//! What a host can do to a live instance. Each change holds from the next step.

use glam::{Affine3A, Vec3};

use super::path::{Pose, checked};
use super::spawn::Occasion;
use super::{Controls, Handle, Instance, Slot, World, WorldError};
use crate::animation::Player;
use crate::effect::Space;
use crate::program::{Compiled, snap};
use crate::storage::{Column, Page};

impl World {
    /// Moves an instance. It travels there during the next step, and births are spread along the
    /// way. Before an instance's first step this is the same as [`World::teleport`].
    pub fn set_transform(&mut self, handle: Handle, transform: Affine3A) -> Result<(), WorldError> {
        let (pose, instance) = (Pose::new(transform)?, self.get_mut(handle)?);
        if instance.placed {
            (instance.target, instance.moved) = (pose, true);
        } else {
            instance.jump_to(pose);
        }
        Ok(())
    }

    /// Puts an instance somewhere at once: nothing is born on the way, or inherits speed from it.
    pub fn teleport(&mut self, handle: Handle, transform: Affine3A) -> Result<(), WorldError> {
        let pose = Pose::new(transform)?;
        self.with_program(handle, |instance, _| instance.jump_to(pose))
    }

    /// An instance's present controls.
    pub fn controls(&self, handle: Handle) -> Result<Controls, WorldError> {
        Ok(self.get(handle)?.1.controls)
    }

    /// Changes an instance's controls. Live particles keep their age, place and velocity.
    pub fn set_controls(&mut self, handle: Handle, controls: Controls) -> Result<(), WorldError> {
        let [rate, speed, playback] =
            checked(Vec3::new(controls.rate, controls.speed, controls.playback), "control")?.into();
        let bursts = checked(Vec3::splat(controls.bursts), "control")?.x;
        if rate < 0.0 || bursts < 0.0 || playback < 0.0 {
            return Err(WorldError::OutOfRange("control"));
        }
        self.with_program(handle, |instance, _| {
            instance.controls = Controls { rate, bursts, speed, playback }
        })
    }

    /// Ends emission and lets the particles live out their lives. Their links still fire. An effect
    /// that has a closing clip plays that first.
    pub fn stop(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.with_program(handle, |instance, program| match program.effect.closing {
            Some(_) if instance.rig.player.closing => {}
            Some(clip) if instance.emitting => {
                instance.rig.player = Player { closing: true, ..Player::alone(clip) }
            }
            _ => instance.emitting = false,
        })
    }

    /// Removes an instance's particles without firing their links. Emission goes on.
    pub fn clear(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.get_mut(handle)?.filled = false;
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
        self.make_room(handle, Occasion::Replay)?;
        let prewarm_step = self.prewarm_step;
        self.with_program(handle, |instance, program| instance.start_timeline(program, prewarm_step))
    }

    /// Says whether anyone sees an instance. An effect that [asks](crate::Effect::pauses_unseen) stands
    /// still while nobody does, and does not catch up.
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

    /// Changes an instance, and then what follows from its controls and its place.
    fn with_program(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut Instance, &Compiled),
    ) -> Result<(), WorldError> {
        self.get(handle)?;
        if let Slot { program: Some(program), instance, .. } = &mut self.state.slots[handle.index as usize] {
            change(instance, program.compiled());
            instance.update_pace(program.effect());
            instance.place_nodes(program.compiled(), self.state.surroundings.environment.camera);
        }
        Ok(())
    }

    /// Adds `offset` to every position in the world: of particles, trails, instances, the environment, solids and blasts, and of the
    /// forces and colliders of the instances that exist now. Use it to keep the action near the
    /// origin, where floats are precise.
    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), WorldError> {
        let offset = checked(offset, "offset")?;
        self.state.surroundings.shift(offset);
        for instance in
            self.state.slots.iter_mut().filter(|slot| slot.program.is_some()).map(|slot| &mut slot.instance)
        {
            let nodes = instance
                .rig
                .joints
                .iter_mut()
                .flat_map(|joint| joint.binding.iter_mut().chain([&mut joint.path.to]));
            for pose in nodes.chain([&mut instance.target, &mut instance.path.to]) {
                pose.origin = (pose.origin + offset).map(snap);
            }
            for (origin, offset) in instance.origin.iter_mut().zip(offset.to_array()) {
                *origin += f64::from(offset);
            }
        }
        let in_world =
            |page: &&mut Page| !page.slabs.is_empty() && page.program.pool(page.pool).space == Space::World;
        self.store.pages.iter_mut().filter(in_world).for_each(|page| shift_page(page, offset));
        Ok(())
    }
}

fn shift_page(page: &mut Page, offset: Vec3) {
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
