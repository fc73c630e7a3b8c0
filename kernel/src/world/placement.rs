//! Moving instances, and the origin of the world.

use glam::{Affine3A, Vec3};

use super::World;
use crate::base::{Handle, Pose, WorldError, checked, clamped};
use crate::effect::Space;
use crate::sim::{Page, Placement, Slot, each_offloaded};
use crate::storage::Column;

impl World {
    /// Moves an instance. It travels there during the next step, and births are spread along the
    /// way. Before an instance's first step this is the same as [`World::teleport`].
    pub fn set_transform(&mut self, handle: Handle, transform: Affine3A) -> Result<(), WorldError> {
        let (pose, instance) = (self.own_pose(handle, transform)?, self.get_mut(handle)?);
        if instance.placement != Placement::New {
            (instance.target, instance.placement) = (pose, Placement::Moved);
            self.follow_travel(handle);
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

    /// Adds `offset` to every position in the world: of particles, trails, instances, the environment,
    /// solids, height fields and blasts, and of the forces and colliders of the instances that exist now.
    /// Use it to keep the action near the origin, where floats are precise.
    pub fn shift_origin(&mut self, offset: Vec3) -> Result<(), WorldError> {
        let offset = checked(offset, "offset")?;
        self.state.scenery.shift(offset);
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
                pose.origin = clamped(pose.origin + offset);
            }
            for (origin, offset) in instance.origin.iter_mut().zip(offset.to_array()) {
                *origin += f64::from(offset);
            }
            each_offloaded(instance, |pool, instance| pool.shift(offset, instance, &self.state.scenery));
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
    let layout = page.program.pool(page.pool).code.layout.clone();
    for columns in
        layout.trail_samples().chain([Column::POSITION]).chain(layout.tail()).chain(layout.birthplace())
    {
        for (column, offset) in columns.into_iter().zip(offset.to_array()) {
            page.table().column_mut::<f32>(column).iter_mut().for_each(|coordinate| *coordinate += offset);
        }
    }
}
