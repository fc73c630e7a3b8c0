//! Steps, parameters, events and rollback, against the bare kernel.

use std::time::Duration;

use bevy::ecs::entity::MapEntities;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_emberlane::{
    EmberlanePlugin, ParticleCheckpoint, ParticleEffect, ParticleEvent, ParticleParameters, to_affine,
};
use emberlane::{EventKind, Program, Spawn};

use crate::stage::{FRAME, Folder, Stage};

const FOUNTAIN: &str = r#"
version = 2
parameters = [
    { name = "flow", initial = 300 }, { name = "push", initial = [0, 1, 0] }, { name = "tint", initial = [1, 1, 1, 1] },
]
emitters = [{ rate = "flow", speed = [1, 2], direction.cone.angle = "40 deg" }]
pools = [{ life = 1, gravity = "push", look.color = "tint" }]
"#;

const POP: &str = r#"
version = 2
signals = ["bang"]
emitters = [{ bursts = [{ time = 0, count = 1 }], speed = 0, cycle = { duration = 0.05, looping = false } }]
pools = [{ life = 0.1 }]
links = [{ trigger = "death", action.notify.signal = "bang" }]
"#;

fn place(tick: u32) -> Transform {
    Transform::from_xyz(tick as f32 * 0.125, 1.0, 0.0)
}

/// The hash of a fountain with a seed of 7 that goes along its `place`s.
fn kernel_hash(program: &Program, flow: f32, ticks: u32) -> u64 {
    let mut world = emberlane::World::new();
    let instance = world.spawn(program, Spawn::default().seeded(7)).unwrap();
    world.set_vector_parameter(instance, "flow", &[flow]).unwrap();
    for tick in 0..ticks {
        world.set_transform(instance, to_affine(place(tick).compute_affine())).unwrap();
        // The kernel is not optimised here, which is how a game's first build has it.
        world.step(FRAME.as_secs_f32());
    }
    assert!(world.live() > 0);
    world.state_hash()
}

fn fountain(stage: &mut Stage, flow: f32) -> (Entity, Program) {
    let effect = stage.effect("fountain.ember", FOUNTAIN);
    let program = stage.asset(&effect).program;
    let parameters = ParticleParameters::default().with("flow", flow);
    (stage.spawn((ParticleEffect::new(effect).seeded(7), parameters)), program)
}

fn hash_by_frames(mut stage: Stage, flow: f32) {
    let (entity, program) = fountain(&mut stage, flow);
    for tick in 0..20 {
        stage.entity(entity).insert(place(tick));
        stage.play(1, FRAME);
    }
    assert_eq!(stage.particles().state_hash(), kernel_hash(&program, flow, 20));
}

#[test]
fn an_app_that_draws_gets_the_kernels_hash() {
    let Some(mut stage) = Stage::rendering() else { return };
    stage.camera((Camera3d::default(), Transform::from_xyz(0.0, 0.0, 8.0)));
    hash_by_frames(stage, 500.0);
}

#[test]
fn many_jobs_on_the_task_pool_get_the_kernels_hash() {
    hash_by_frames(Stage::new(default()), 250_000.0);
}

#[test]
fn fixed_steps_follow_a_parent_alike_at_any_frame_rate() {
    for (frames, each) in [(48, FRAME / 2), (6, FRAME * 4)] {
        let mut stage = Stage::new(EmberlanePlugin::fixed());
        let (entity, program) = fountain(&mut stage, 500.0);
        let parent = stage.spawn((Transform::default(), Visibility::default()));
        stage.entity(entity).insert(ChildOf(parent));
        stage.app.add_systems(FixedUpdate, move |mut commands: Commands, mut tick: Local<u32>| {
            commands.entity(parent).insert(place(*tick));
            *tick += 1;
        });
        stage.play(frames, each);
        assert_eq!(stage.particles().state_hash(), kernel_hash(&program, 500.0, 24));
        assert_eq!(stage.particles().view().items().count(), 1, "the last tick of a frame is drawn");
    }
}

#[test]
fn parameters_and_controls_reach_the_instance_and_outlast_a_reload() {
    let folder = Folder::watched();
    folder.write("fountain.ember", FOUNTAIN);
    let mut stage = Stage::on(folder, default());
    let effect = stage.load("fountain.ember");
    let program = stage.asset(&effect).program;
    let entity =
        stage.spawn((ParticleEffect::new(effect), ParticleParameters::default().with("flow", 500.0)));
    let values = |stage: &mut Stage, names: [&str; 3]| {
        stage.play(1, FRAME);
        let (instance, particles) = (stage.particles().instance(entity).unwrap(), stage.particles());
        names.map(|name| particles.parameter(instance, name).unwrap())
    };
    assert_eq!(values(&mut stage, ["flow", "push.y", "tint.r"]), [500.0, 1.0, 1.0]);
    let others = ParticleParameters::default().with("later", 9.0).with("push", Vec3::Y * 3.0);
    stage.entity(entity).insert(others.with("tint", Color::linear_rgb(0.25, 0.0, 0.0)));
    assert_eq!(values(&mut stage, ["flow", "push.y", "tint.r"]), [300.0, 3.0, 0.25]);

    stage.folder.write("fountain.ember", &FOUNTAIN.replace("flow", "later"));
    stage.until("the reload", |stage| stage.particles().instances().all(|(_, playing)| *playing != program));
    assert_eq!(values(&mut stage, ["later", "push.y", "tint.r"]), [9.0, 3.0, 0.25]);

    stage.entity(entity).get_mut::<ParticleEffect>().unwrap().controls.paused = true;
    let hash = stage.particles().state_hash();
    stage.play(3, FRAME);
    assert_eq!(stage.particles().state_hash(), hash);
}

#[test]
fn a_transform_that_is_not_a_number_leaves_the_instance_where_it_was() {
    let mut stage = Stage::new(default());
    let (entity, _) = fountain(&mut stage, 500.0);
    for (x, expected) in [(1.0, 1.0), (f32::NAN, 1.0), (2.0, 2.0)] {
        stage.entity(entity).insert(Transform::from_xyz(x, 0.0, 0.0));
        stage.play(1, FRAME);
        let instance = stage.particles().instance(entity).unwrap();
        assert_eq!(stage.particles().transform(instance).unwrap().translation.x, expected);
    }
}

#[derive(Resource, Default)]
struct Heard {
    messages: Vec<ParticleEvent>,
    observed: Vec<ParticleEvent>,
}

#[test]
fn events_come_as_messages_and_to_observers_and_one_play_despawns() {
    let mut stage = Stage::new(default());
    let effect = stage.effect("pop.ember", POP);
    let entity = stage.spawn((ParticleEffect::new(effect).once(), Transform::from_xyz(1.0, 2.0, 3.0)));
    stage
        .entity(entity)
        .observe(|event: On<ParticleEvent>, mut heard: ResMut<Heard>| heard.observed.push(event.clone()));
    let read = |mut messages: MessageReader<ParticleEvent>, mut heard: ResMut<Heard>| {
        heard.messages.extend(messages.read().cloned());
    };
    stage.app.init_resource::<Heard>().add_systems(Update, read);
    stage.play(12, FRAME);

    let Heard { messages, observed } = stage.app.world().resource();
    assert_eq!(messages, observed);
    let [bang, end] = &messages[..] else { panic!("{messages:?}") };
    assert_eq!(
        (bang.entity, bang.signal.as_deref(), bang.position),
        (entity, Some("bang"), Vec3::new(1.0, 2.0, 3.0))
    );
    assert_eq!(end.kind, EventKind::Finished);
    assert!(stage.app.world().get_entity(entity).is_err());
    assert_eq!(stage.particles().instances().count(), 0);
}

#[test]
fn particles_go_with_their_entity_unless_they_linger() {
    for lingers in [false, true] {
        let mut stage = Stage::new(default());
        let (entity, _) = fountain(&mut stage, 640.0);
        stage.entity(entity).get_mut::<ParticleEffect>().unwrap().lingers = lingers;
        stage.play(10, FRAME);
        stage.entity(entity).despawn();
        stage.play(5, FRAME);
        assert_eq!(stage.particles().live(), if lingers { 100 } else { 0 });
        assert_eq!(stage.particles().instance(entity), None);
        stage.play(70, FRAME);
        assert_eq!(stage.particles().instances().count(), 0);
        assert!(stage.app.world().resource::<Assets<bevy_emberlane::EffectAsset>>().is_empty());
    }
}

#[test]
fn the_order_of_spawning_entities_does_not_show() {
    let [one, other] = [[0, 1, 2], [2, 0, 1]].map(|order| {
        let mut stage = Stage::new(default());
        let effect = stage.effect("fountain.ember", FOUNTAIN);
        order
            .into_iter()
            .for_each(|tick| _ = stage.spawn((ParticleEffect::new(effect.clone()), place(tick))));
        stage.play(5, FRAME);
        assert!(stage.particles().live() > 0);
        stage.particles().state_hash()
    });
    assert_eq!(one, other);
}

#[test]
fn effects_know_the_camera_unless_they_roll_back() {
    for (plugin, expected) in [(default(), 5.0), (EmberlanePlugin::rollback(PostUpdate), 0.0)] {
        let mut stage = Stage::new(plugin);
        stage.spawn((Camera3d::default(), Transform::from_xyz(5.0, 0.0, 0.0)));
        stage.play(1, FRAME);
        assert_eq!(stage.particles().environment().camera.x, expected);
    }
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Tick;

#[test]
fn a_rollback_undoes_a_wrong_guess() {
    let mut stage = Stage::new(EmberlanePlugin::rollback(Tick));
    let (entity, program) = fountain(&mut stage, 500.0);
    let run = |stage: &mut Stage, entity, ticks: std::ops::Range<u32>| {
        for tick in ticks {
            stage.entity(entity).insert(place(tick));
            stage.app.world_mut().resource_mut::<Time>().advance_by(FRAME);
            stage.app.world_mut().run_schedule(Tick);
        }
    };
    run(&mut stage, entity, 0..10);
    let mut checkpoint = ParticleCheckpoint::default();
    stage.particles().checkpoint(&mut checkpoint);
    let components = (
        stage.entity(entity).get::<ParticleEffect>().unwrap().clone(),
        stage.entity(entity).get::<ParticleParameters>().unwrap().clone(),
    );

    // The guess: the fountain is destroyed, and another takes its place.
    stage.entity(entity).despawn();
    let wrong = stage.spawn(components.0.clone().seeded(8));
    run(&mut stage, wrong, 10..15);
    stage.play(1, Duration::ZERO);

    stage.particles().restore(&checkpoint).unwrap();
    stage.entity(wrong).despawn();
    let again = stage.spawn(components);
    stage.particles().map_entities(&mut (entity, again));
    run(&mut stage, again, 10..20);
    assert_eq!(stage.particles().state_hash(), kernel_hash(&program, 500.0, 20));
}
