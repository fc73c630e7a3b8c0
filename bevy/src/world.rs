//! The kernel's world as a resource, with the entity of each instance.

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::entity::{EntityHashMap, MapEntities};
use bevy::math::Affine3A;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use emberlane::{Checkpoint, Program, WorldError};

use crate::{ParticleEffect, ParticleParameters};

/// All the particles. It dereferences to the kernel's [`World`](emberlane::World), which has the calls for clips,
/// signals, nodes, wind, solids and budgets. Only the instances that entities have started are drawn.
#[derive(Resource, Default, Debug, Deref, DerefMut)]
pub struct ParticleWorld {
    #[deref]
    pub(crate) kernel: emberlane::World,
    pub(crate) roles: Roles,
}

/// A [`ParticleWorld`] at one moment. Keep a ring of them and write into them in turn: they reuse their memory.
#[derive(Default, Debug)]
pub struct ParticleCheckpoint {
    kernel: Checkpoint,
    roles: Roles,
}

#[derive(Default, Debug)]
pub(crate) struct Roles {
    /// It includes the instances that linger.
    pub instances: HashMap<emberlane::Handle, Instance>,
    pub of_entity: EntityHashMap<emberlane::Handle>,
}

/// What the kernel has last been told about an instance.
///
/// The components are compared with this, and not with Bevy's change ticks, since those are not rolled back.
#[derive(Clone, Debug)]
pub(crate) struct Instance {
    pub entity: Entity,
    pub effect: ParticleEffect,
    /// The program for which the `parameters` were set.
    pub program: Program,
    pub parameters: ParticleParameters,
    pub transform: Affine3A,
    pub is_visible: bool,
    pub layers: RenderLayers,
}

impl ParticleWorld {
    /// A world with settings of your own, to insert in place of the default one.
    pub fn new(kernel: emberlane::World) -> Self {
        Self { kernel, roles: default() }
    }

    /// The handle by which the kernel's calls name an entity's effect. There is none before its first step.
    pub fn instance(&self, entity: Entity) -> Option<emberlane::Handle> {
        self.roles.of_entity.get(&entity).copied()
    }

    /// Replaces the contents of `checkpoint` with the present state.
    pub fn checkpoint(&self, checkpoint: &mut ParticleCheckpoint) {
        self.kernel.checkpoint(&mut checkpoint.kernel);
        checkpoint.roles.copy_from(&self.roles);
    }

    /// Goes back to a checkpoint. The entities and their components are yours to put back before the next step.
    /// If that gives any of them a new id, call [`MapEntities::map_entities`] on this world.
    ///
    /// # Errors
    /// If there is not enough memory.
    pub fn restore(&mut self, checkpoint: &ParticleCheckpoint) -> Result<(), WorldError> {
        self.kernel.restore(&checkpoint.kernel)?;
        self.roles.copy_from(&checkpoint.roles);
        Ok(())
    }
}

impl MapEntities for ParticleWorld {
    fn map_entities<E: EntityMapper>(&mut self, mapper: &mut E) {
        let Roles { instances, of_entity } = &mut self.roles;
        instances.values_mut().for_each(|instance| instance.entity = mapper.get_mapped(instance.entity));
        *of_entity = of_entity.iter().map(|(&entity, &handle)| (mapper.get_mapped(entity), handle)).collect();
    }
}

impl Roles {
    fn copy_from(&mut self, other: &Self) {
        self.instances.clone_from(&other.instances);
        self.of_entity.clone_from(&other.of_entity);
    }
}

/// One of Bevy's transforms for the kernel's calls, which use another version of `glam`.
pub fn to_affine(transform: Affine3A) -> emberlane::glam::Affine3A {
    emberlane::glam::Affine3A::from_cols_array(&transform.to_cols_array())
}

pub(crate) fn to_vec3(vector: Vec3) -> emberlane::glam::Vec3 {
    vector.to_array().into()
}
