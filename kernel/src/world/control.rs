//! What a host can do to a live instance. Each change holds from the next step.

use glam::{Affine3A, Vec3};

use super::path::{Pose, checked};
use super::{Controls, Handle, World, WorldError};
use crate::effect::{Space, Trigger};
use crate::limits::MAX_CAPACITY;
use crate::program::snap;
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
        self.get_mut(handle).map(|instance| instance.jump_to(pose))
    }

    /// An instance's present controls.
    pub fn controls(&self, handle: Handle) -> Result<Controls, WorldError> {
        Ok(self.get(handle)?.1.controls)
    }

    /// Changes an instance's controls. Live particles keep their age, place and velocity.
    pub fn set_controls(&mut self, handle: Handle, controls: Controls) -> Result<(), WorldError> {
        let [rate, speed, playback] =
            checked(Vec3::new(controls.rate, controls.speed, controls.playback), "control")?.into();
        if rate < 0.0 || playback < 0.0 {
            return Err(WorldError::OutOfRange("control"));
        }
        self.get_mut(handle).map(|instance| instance.controls = Controls { rate, speed, playback })
    }

    /// Ends emission and lets the particles live out their lives. Their links still fire.
    pub fn stop(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.get_mut(handle).map(|instance| instance.emitting = false)
    }

    /// Removes an instance's particles without firing their links. Emission goes on.
    pub fn clear(&mut self, handle: Handle) -> Result<(), WorldError> {
        self.get_mut(handle)?.filled = false;
        for at in &self.state.slots[handle.index as usize].instance.slabs {
            at.get_mut(&mut self.store.pages).live = 0;
        }
        Ok(())
    }

    /// Plays the timeline again from its start, prewarm included, and keeps the live particles. As
    /// with a new instance, it starts where it is put, with no path from where it was.
    ///
    /// A pool whose effect states no capacity grows to hold both the old particles and the new.
    ///
    /// # Errors
    /// If there is not enough memory for that.
    pub fn restart(&mut self, handle: Handle) -> Result<(), WorldError> {
        let program = self.get(handle)?.0.clone();
        let effect = program.effect();
        self.get_mut(handle)?.pools.iter_mut().for_each(|pool| pool.owed = 0);
        for &pool in &program.compiled().parents_first {
            let instance = &mut self.state.slots[handle.index as usize].instance;
            let live: u32 =
                instance.slabs_of(pool).iter().map(|at| u32::from(at.get(&self.store.pages).live)).sum();
            let owed = instance.pools[pool].owed;
            for link in effect.links.iter().filter(|link| link.pool == pool) {
                let (child, count) = link.children(effect);
                let parents = owed.saturating_add(if link.trigger == Trigger::Death { live } else { 0 });
                let child = &mut instance.pools[child].owed;
                *child = child.saturating_add(parents.saturating_mul(count));
            }
            if effect.pools[pool].capacity.is_none() {
                self.grow(
                    handle,
                    pool,
                    owed.saturating_add(live + program.pool(pool).capacity).min(MAX_CAPACITY),
                )?;
            }
        }
        let prewarm_step = self.prewarm_step;
        self.get_mut(handle).map(|instance| instance.start_timeline(program.compiled(), prewarm_step))
    }

    /// Adds `offset` to every position in the world: of particles, trails and instances, and of the
    /// forces and colliders of the instances that exist now. Use it to keep the action near the
    /// origin, where floats are precise.
    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), WorldError> {
        let offset = checked(offset, "offset")?;
        for instance in
            self.state.slots.iter_mut().filter(|slot| slot.program.is_some()).map(|slot| &mut slot.instance)
        {
            for pose in [&mut instance.target, &mut instance.path.to] {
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
    for columns in layout.trail_samples().chain([Column::POSITION]) {
        for (column, offset) in columns.into_iter().zip(offset.to_array()) {
            page.table().column_mut::<f32>(column).iter_mut().for_each(|coordinate| *coordinate += offset);
        }
    }
}
