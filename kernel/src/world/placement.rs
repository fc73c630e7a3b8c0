//! Moving instances and the origin of the world, and setting the scenery around them.

use glam::{Affine3A, Vec3};

use super::World;
use crate::base::{Handle, Pose, WorldError, checked, checked_amount, checked_number, clamped};
use crate::compile::Compiled;
use crate::effect::{Blast, Solid, Space};
use crate::scenery::{Environment, HeightField, HostSolid, LiveBlast, Scenery};
use crate::sim::{Page, Placement, Row, each_offloaded};

impl World {
    /// Moves an instance. It travels there during the next step, and births are spread along the
    /// way. Before an instance's first step this is the same as [`World::teleport`].
    pub fn set_transform(&mut self, handle: Handle, transform: Affine3A) -> Result<(), WorldError> {
        let (pose, Row { program, instance, .. }) = (Pose::new(transform)?, self.row(handle)?);
        let pose = program.compiled().basis.own_pose(pose);
        if instance.placement == Placement::New {
            instance.jump_to(pose);
            return Ok(());
        }
        (instance.target, instance.placement) = (pose, Placement::Moved);
        if program.compiled().grows_with_travel {
            self.grow_for_travel(handle);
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
        for place in self.slots.iter().filter_map(|slot| slot.place) {
            let Row { program, instance, .. } = self.store.row(place);
            let program = program.compiled();
            let (offset, joints) = (program.basis.own(offset), instance.rig.nodes.edit(program).iter_mut());
            let nodes = joints.flat_map(|joint| joint.binding.iter_mut().chain([&mut joint.path.to]));
            for pose in nodes.chain([&mut instance.target, &mut instance.path.to]) {
                pose.origin = clamped(pose.origin + offset);
            }
            for (origin, offset) in instance.origin.iter_mut().zip(offset.to_array()) {
                *origin += f64::from(offset);
            }
            each_offloaded(instance, |pool, instance| pool.shift(offset, instance, &self.state.scenery));
        }
        for table in self.store.tables.iter_mut().map(|table| &mut **table) {
            table.pages.iter_mut().for_each(|page| shift_page(page, table.program.compiled(), offset));
        }
        Ok(())
    }

    /// The environment that the host has last set.
    pub fn environment(&self) -> Environment {
        self.state.scenery.environment
    }

    /// Changes the environment from the next step. Like transforms, it is an input that equal bits depend on.
    pub fn set_environment(&mut self, environment: Environment) -> Result<(), WorldError> {
        let ambient = checked(environment.ambient, "ambient colour")?;
        if ambient.min_element() < 0.0 || ambient.max_element() > 1.0 {
            return Err(WorldError::OutOfRange("ambient colour"));
        }
        let environment = Environment {
            wind: checked(environment.wind, "wind")?,
            ambient,
            camera: checked(environment.camera, "camera")?,
            ground: environment.ground.map(|point| checked(point, "ground")).transpose()?,
        };
        if ambient != self.environment().ambient {
            self.store
                .tables
                .iter_mut()
                .flat_map(|table| &mut table.rows)
                .for_each(|instance| instance.outdate());
        }
        let Scenery { environment: old, ground, .. } = &mut self.state.scenery;
        let way = old.ground.zip(environment.ground).map(|(from, to)| clamped(ground.pending + (to - from)));
        let camera_moves = old.camera != environment.camera;
        (ground.pending, *old) = (way.unwrap_or_default(), environment);
        if camera_moves {
            self.grow_for_camera_travel();
        }
        Ok(())
    }

    /// Replaces the solids that [surfaces](crate::effect::Obstruction::Solids) run into. Each is in world
    /// space, and has a mask of the layers that it is on. Every such particle is tested against all of them,
    /// so pass only those near the effects, or answer a [query](crate::Collision) instead.
    ///
    /// A solid that differs from the one before it at its index only in its place travels there during the
    /// next step, if it is a plane or has moved by less than its radius.
    pub fn set_solids(&mut self, solids: &[(Solid, u32)]) -> Result<(), WorldError> {
        let bodies = solids.iter().map(|&(solid, layers)| HostSolid::new(solid, layers));
        if bodies.clone().any(|body| body.is_none()) {
            return Err(WorldError::OutOfRange("solid"));
        }
        let scenery = &mut self.state.scenery;
        self.tracker.reserve(&mut scenery.solids, solids.len())?;
        scenery.solids.truncate(solids.len());
        for (index, mut body) in bodies.flatten().enumerate() {
            let Some(earlier) = scenery.solids.get_mut(index) else {
                scenery.solids.push(body);
                continue;
            };
            let way = body.way_from(earlier, scenery.solids_origin);
            body.travel.pending = way.map_or(Vec3::ZERO, |way| clamped(earlier.travel.pending + way));
            *earlier = body;
        }
        scenery.solids_origin = Vec3::ZERO;
        Ok(())
    }

    /// Replaces the height fields. While there are any, they are the ground, in place of the level one.
    pub fn set_height_fields(&mut self, fields: &[HeightField]) -> Result<(), WorldError> {
        let ours = &mut self.state.scenery.height_fields;
        self.tracker.reserve(ours, fields.len())?;
        ours.clear();
        ours.extend_from_slice(fields);
        Ok(())
    }

    /// Sets off a blast of the host's own at `center`.
    pub fn blast(&mut self, center: Vec3, blast: Blast) -> Result<(), WorldError> {
        let (radius, seconds) =
            (checked_amount(blast.radius, "blast")?, checked_amount(blast.seconds, "blast")?);
        let (speed, center) = (checked_number(blast.speed, "blast")?, checked(center, "center")?);
        let blasts = &mut self.state.scenery.blasts;
        self.tracker.reserve(blasts, blasts.len() + self.registry.demand.blasts + 1)?;
        blasts.push(LiveBlast::new(None, center, Blast::new(radius, speed, seconds)));
        Ok(())
    }
}

fn shift_page(page: &mut Page, program: &Compiled, offset: Vec3) {
    let (pool, offset) = (&program.pools[page.pool], program.basis.own(offset));
    if pool.space != Space::World {
        return;
    }
    page.slabs.iter_mut().for_each(|slab| slab.extent.shift(offset));
    for columns in pool.code.layout.points() {
        for (column, offset) in columns.into_iter().zip(offset.to_array()) {
            page.table().column_mut::<f32>(column).iter_mut().for_each(|coordinate| *coordinate += offset);
        }
    }
}
