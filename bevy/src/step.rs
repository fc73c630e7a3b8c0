//! A step: from the components to the kernel, and from its events back.

use std::collections::HashSet;

use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPool};
use emberlane::{EventKind, Executor, Program, Spawn, WorldError};

use crate::world::{Instance, to_affine, to_vec3};
use crate::{EffectAsset, ParticleEffect, ParticleEvent, ParticleParameters, ParticleWorld};

static NO_PARAMETERS: ParticleParameters = ParticleParameters(Vec::new());

#[derive(Resource)]
pub(crate) struct Stepping {
    /// Whether the steps are those of Bevy's fixed update.
    pub is_fixed: bool,
}

type Node = (&'static Transform, Option<&'static Visibility>, Option<&'static ChildOf>);

/// Works out what `GlobalTransform` and `InheritedVisibility` are about to be. Bevy updates those only once a frame,
/// so with them the result of fixed steps would depend on the frame rate.
#[derive(SystemParam)]
pub(crate) struct Hierarchy<'w, 's>(Query<'w, 's, Node>);

impl Hierarchy<'_, '_> {
    fn transform_and_visibility(&self, entity: Entity) -> (Affine3A, bool) {
        let Ok((transform, visibility, parent)) = self.0.get(entity) else {
            return (Affine3A::IDENTITY, true);
        };
        let (own, above) =
            (transform.compute_affine(), parent.map(|it| self.transform_and_visibility(it.parent())));
        let is_visible = match visibility {
            Some(Visibility::Inherited) => above.is_none_or(|(_, is_visible)| is_visible),
            other => other != Some(&Visibility::Hidden),
        };
        (above.map_or(own, |(parent, _)| parent * own), is_visible)
    }
}

/// Logs each failure once, though it may come again in every step.
#[derive(Default)]
pub(crate) struct Warnings(HashSet<String>);

impl Warnings {
    fn check<T>(&mut self, program: &Program, what: &str, result: Result<T, WorldError>) -> Option<T> {
        let message = match result {
            Ok(value) => return Some(value),
            Err(error) => format!("{}: {what}: {error}", program.key()),
        };
        if self.0.insert(message.clone()) {
            warn!("{message}");
        }
        None
    }
}

/// What an entity asks of its instance in this step.
struct Request<'a> {
    entity: Entity,
    program: &'a Program,
    effect: &'a ParticleEffect,
    parameters: &'a ParticleParameters,
    layers: &'a RenderLayers,
    transform: Affine3A,
    is_visible: bool,
}

pub(crate) fn follow_camera(
    mut particles: ResMut<ParticleWorld>,
    cameras: Query<(Entity, &Camera, Has<Camera3d>)>,
    hierarchy: Hierarchy,
) {
    let active = cameras.iter().filter(|(_, camera, _)| camera.is_active);
    let Some((camera, ..)) = active.min_by_key(|&(_, camera, is_3d)| (!is_3d, camera.order)) else {
        return;
    };
    let mut environment = particles.environment();
    environment.camera = to_vec3(hierarchy.transform_and_visibility(camera).0.translation.into());
    if let Err(error) = particles.set_environment(environment) {
        warn_once!("particles cannot follow the camera: {error}");
    }
}

pub(crate) fn follow_entities(
    mut commands: Commands,
    mut particles: ResMut<ParticleWorld>,
    assets: Res<Assets<EffectAsset>>,
    entities: Query<(Entity, &ParticleEffect, Option<&ParticleParameters>, Option<&RenderLayers>)>,
    hierarchy: Hierarchy,
    mut warnings: Local<Warnings>,
) {
    let ParticleWorld { kernel, roles } = &mut *particles;
    let (mut starting, mut kept) = (Vec::new(), 0);
    for (entity, effect, parameters, layers) in &entities {
        let Some(EffectAsset { program, .. }) = assets.get(&effect.effect) else { continue };
        let (transform, is_visible) = hierarchy.transform_and_visibility(entity);
        let (parameters, layers) = (parameters.unwrap_or(&NO_PARAMETERS), layers.unwrap_or_default());
        let request = Request { entity, program, effect, parameters, layers, transform, is_visible };
        let playing = roles.of_entity.get(&entity).and_then(|&it| Some((it, roles.instances.get_mut(&it)?)));
        match playing.filter(|(_, instance)| instance.effect.effect == effect.effect) {
            Some((handle, instance)) => {
                request.apply(kernel, handle, instance, &mut warnings);
                kept += 1;
            }
            None => starting.push(request),
        }
    }

    // Handles and seeds go by the order of these calls. That must not be the order of entities or of queries, which
    // differs between peers and after a rollback.
    if kept < roles.of_entity.len() {
        let goes_on = |entity, instance: &Instance| {
            let effect = &instance.effect.effect;
            assets.contains(effect) && entities.get(entity).is_ok_and(|(_, now, ..)| now.effect == *effect)
        };
        let ended =
            roles.of_entity.extract_if(|&entity, handle| !goes_on(entity, &roles.instances[&*handle]));
        let mut ended = Vec::from_iter(ended.map(|(_, handle)| handle));
        ended.sort_unstable();
        for handle in ended {
            // Both fail only if the instance has gone already.
            let lingers = roles.instances[&handle].effect.lingers;
            _ = if lingers { kernel.release(handle) } else { kernel.remove(handle) };
        }
    }
    starting
        .sort_by_key(|it| (it.effect.seed, it.program.key(), it.transform.to_cols_array().map(f32::to_bits)));
    for request in starting {
        if let Some((handle, instance)) = request.start(kernel, &mut warnings) {
            roles.of_entity.insert(request.entity, handle);
            roles.instances.insert(handle, instance);
        } else if request.effect.plays_once {
            // An explosion that finds no room is dropped, and not shown late.
            commands.entity(request.entity).try_despawn();
        }
    }
    if roles.instances.len() > roles.of_entity.len() {
        let has_entity = |handle, instance: &Instance| roles.of_entity.get(&instance.entity) == Some(&handle);
        roles.instances.retain(|&handle, it| has_entity(handle, it) || kernel.program(handle).is_ok());
    }
}

impl Request<'_> {
    fn start(
        &self,
        kernel: &mut emberlane::World,
        warnings: &mut Warnings,
    ) -> Option<(emberlane::Handle, Instance)> {
        let &Self { entity, program, effect, transform, .. } = self;
        let mut spawn = Spawn::with_transform(to_affine(transform));
        (spawn.seed, spawn.controls, spawn.fire_and_forget) =
            (effect.seed, effect.controls, effect.plays_once);
        let handle = warnings.check(program, "cannot start", kernel.spawn(program, spawn))?;
        let (effect, program, parameters, layers) = (effect.clone(), program.clone(), default(), default());
        let mut instance =
            Instance { entity, effect, program, parameters, transform, is_visible: true, layers };
        self.apply(kernel, handle, &mut instance, warnings);
        Some((handle, instance))
    }

    /// Tells the kernel what differs from the last step.
    fn apply(
        &self,
        kernel: &mut emberlane::World,
        handle: emberlane::Handle,
        instance: &mut Instance,
        warnings: &mut Warnings,
    ) {
        let &Self { program, effect, parameters, layers, transform, is_visible, .. } = self;
        // The game may have removed it through the kernel.
        let Ok(playing) = kernel.program(handle) else { return };
        if playing != program {
            let playing = playing.clone();
            warnings.check(program, "cannot reload", kernel.swap_program(&playing, program));
        }
        // A reloaded effect may have gained a parameter that was set before, so that counts as a change too.
        if instance.parameters != *parameters || instance.program != *program {
            set_parameters(kernel, handle, program, (&instance.parameters, parameters), warnings);
            (instance.parameters, instance.program) = (parameters.clone(), program.clone());
        }
        if instance.transform != transform {
            let moved = kernel.set_transform(handle, to_affine(transform));
            instance.transform =
                warnings.check(program, "cannot move", moved).map_or(instance.transform, |()| transform);
        }
        if instance.is_visible != is_visible {
            warnings.check(program, "cannot show or hide", kernel.set_visible(handle, is_visible));
        }
        if instance.effect.controls != effect.controls {
            warnings.check(program, "cannot set the controls", kernel.set_controls(handle, effect.controls));
        }
        (instance.is_visible, instance.effect.controls) = (is_visible, effect.controls);
        instance.effect.lingers = effect.lingers;
        instance.layers.clone_from(layers);
    }
}

fn set_parameters(
    kernel: &mut emberlane::World,
    handle: emberlane::Handle,
    program: &Program,
    (before, now): (&ParticleParameters, &ParticleParameters),
    warnings: &mut Warnings,
) {
    let effect = program.effect();
    for (name, _) in before.0.iter().filter(|(name, _)| now.get(name).is_none()) {
        for part in effect.parameter_parts(name).into_iter().flatten().chain(effect.parameter(name)) {
            warnings.check(
                program,
                name,
                kernel.set_parameter(handle, part, effect.parameters[part].initial),
            );
        }
    }
    for (name, value) in &now.0 {
        let (parts, len) = value.parts(effect.color_space);
        warnings.check(program, name, kernel.set_vector_parameter(handle, name, &parts[..len]));
    }
}

struct OnTaskPool;

impl Executor for OnTaskPool {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        if count <= 1 {
            return (0..count).for_each(job);
        }
        ComputeTaskPool::get_or_init(TaskPool::default)
            .scope(|scope| (0..count).for_each(|index| scope.spawn(async move { job(index) })));
    }
}

pub(crate) fn step(
    mut particles: ResMut<ParticleWorld>,
    stepping: Res<Stepping>,
    time: Res<Time>,
    fixed: Res<Time<Fixed>>,
) {
    // Only the last tick of a frame needs sizes, colours and bounds.
    let (is_drawn, seconds) = (!stepping.is_fixed || fixed.overstep() < fixed.timestep(), time.delta_secs());
    let step = if is_drawn { particles.begin(seconds) } else { particles.begin_undrawn(seconds) };
    step.finish_on(&OnTaskPool);
}

pub(crate) fn send_events(
    mut commands: Commands,
    particles: Res<ParticleWorld>,
    mut messages: MessageWriter<ParticleEvent>,
) {
    for &emberlane::Event { id, instance: handle, position, kind, .. } in particles.events() {
        let Some(Instance { entity, effect, .. }) = particles.roles.instances.get(&handle) else { continue };
        let signal = match (kind, particles.program(handle)) {
            (EventKind::Signal { signal, .. }, Ok(program)) => Some(program.effect().signals[signal].clone()),
            _ => None,
        };
        let event = ParticleEvent { entity: *entity, id, position: position.to_array().into(), kind, signal };
        messages.write(event.clone());
        commands.trigger(event);
        if kind == EventKind::Finished && effect.plays_once && particles.instance(*entity) == Some(handle) {
            commands.entity(*entity).try_despawn();
        }
    }
}
