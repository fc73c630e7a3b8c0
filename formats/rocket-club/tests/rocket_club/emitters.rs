use std::f32::consts::FRAC_PI_2;

use emberlane::draw::Camera;
use emberlane::effect::{Blend, Order};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane_common::Code;

use crate::support::{ONE, assert_near, clean, import, ini, play};

fn turned_at(x: f32) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_z(FRAC_PI_2), Vec3::X * x)
}

#[test]
fn position_velocity_and_radius_fill_their_ranges_times_their_scales() {
    let particles = play(
        "[emitter0] spawnRate=10000 maxParticles=5000 posScale=2 minPosX=1 maxPosX=3 minPosY=4 maxPosY=4 \
         velScale=-3 minVelZ=2 maxVelZ=1 radiusScale=0.5 minRadius=2 maxRadius=5 [stage1]",
    )
    .at(0.5)
    .particles();
    let values = || particles.iter().map(|it| Vec3::new(it.position.x, it.velocity.z, it.size));
    assert_near(values().reduce(Vec3::min).unwrap(), [2.0, -6.0, 2.0], 0.02);
    assert_near(values().reduce(Vec3::max).unwrap(), [6.0, -3.0, 5.0], 0.02);
    assert_near(values().sum::<Vec3>() / particles.len() as f32, [4.0, -4.5, 3.5], 0.06);
    assert!(particles.iter().all(|particle| particle.position.y == 8.0));
}

#[test]
fn each_emitter_has_one_cap_over_all_its_stages() {
    let mut player = play(
        "[emitter0] name=jet spawnRate=100 maxParticles=30 [emitter1] spawnRate=100 maxParticles=100 stage=2 \
         [stage1] name=hot lifeTime=0.1 stageOnTimeOut=2 [stage2] lifeTime=0",
    );
    let names: Vec<_> = player.effect.pools.iter().map(|pool| pool.name.as_str()).collect();
    assert_eq!(names, ["jet/hot", "jet/stage2", "emitter1/stage2"]);
    let mut counts = |time| [0, 1, 2].map(|pool| player.at(time).pool(pool).len());
    assert_eq!(counts(0.35)[..2].iter().sum::<usize>(), 30);
    assert_eq!(counts(3.0), [0, 30, 100]);
}

#[test]
fn the_host_drives_each_emitters_multiplier_from_its_start_rate() {
    let mut player = play(
        "[emitter0] spawnRate=40 startRate=0.5 maxParticles=100 \
         [emitter1] spawnRate=10 startRate=0 maxParticles=100 [stage1] lifeTime=0",
    );
    assert_eq!(player.at(1.02).count(), 20);
    let second = player.effect.parameter("emitter1.rate").unwrap();
    player.world.set_parameter(player.handle, second, 3.0).unwrap();
    assert_eq!(player.at(2.04).count(), 40 + 30);
}

#[test]
fn the_camera_node_has_the_cameras_position_and_not_the_instances_rotation() {
    let mut player = play(&format!("{ONE} node=Camera minPosX=1 maxPosX=1 [stage1]"));
    player.world.teleport(player.handle, turned_at(50.0)).unwrap();
    player.change_environment(|it| it.camera = Vec3::new(3.0, 4.0, 5.0));
    assert_near(player.at(1.5).single().position, [4.0, 4.0, 5.0], 1e-5);
}

#[test]
fn a_named_node_is_the_root_until_the_host_binds_it() {
    for (bound, expected) in [(None, [50.0, 1.0, 0.0]), (Some(turned_at(-7.0)), [-7.0, 1.0, 0.0])] {
        let mut player =
            play(&format!("{ONE} node=exhaust minPosX=1 maxPosX=1 [emitter1] node=EXHAUST [stage1]"));
        assert_eq!(player.effect.nodes.len(), 1);
        player.world.teleport(player.handle, turned_at(50.0)).unwrap();
        player.world.bind_node(player.handle, player.effect.node("exhaust").unwrap(), bound).unwrap();
        assert_near(player.at(1.5).single().position, expected, 1e-4);
    }
}

#[test]
fn movement_mode_1_carries_particles_with_their_node_through_all_stages() {
    for (node, mode, expected) in [("root", 0, 0.0), ("root", 1, 2.0), ("camera", 0, 0.0), ("camera", 1, 9.0)]
    {
        let stages = "[stage1] lifeTime=0.3 stageOnTimeOut=2 [stage2]";
        let mut player = play(&format!("{ONE} node={node} movementMode={mode} {stages}"));
        player.at(1.1);
        player.world.set_transform(player.handle, Affine3A::from_translation(Vec3::X * 2.0)).unwrap();
        player.change_environment(|it| it.camera = Vec3::X * 9.0);
        assert_near(player.at(1.5).single().position, [expected, 0.0, 0.0], 1e-5);
    }
}

#[test]
fn x_and_z_wrap_around_the_camera_and_y_does_not() {
    let velocity = "minVelX=7 maxVelX=7 minVelY=7 maxVelY=7 minVelZ=-7 maxVelZ=-7";
    let mut player = play(&format!("[texture] wrapDist=10 {ONE} {velocity} [stage1] lifeTime=0"));
    assert_near(player.at(2.0).single().position, [-3.0, 7.0, 3.0], 1e-3);
    player.change_environment(|it| it.camera = Vec3::new(100.0, 100.0, 0.0));
    assert_near(player.at(3.0).single().position, [104.0, 14.0, -4.0], 1e-2);
}

#[test]
fn a_particle_near_the_camera_lives_on_undrawn() {
    let mut player = play(&format!("[texture] minCamDist=2 {ONE} [stage1]"));
    let particle = player.at(1.5).single();
    let item = player.item(0);
    let camera = |distance: f32| Camera::perspective(Vec3::Z * distance, Vec3::NEG_Z, Vec3::Y, 1.0, 100);
    assert_eq!([1.9, 2.1].map(|distance| item.quad(&particle, &camera(distance)).is_some()), [false, true]);
}

#[test]
fn blend_mode_and_sort_choose_how_every_stage_is_drawn() {
    for (keys, expected) in [
        ("", (Blend::Alpha, Order::BackToFront)),
        ("blendMode=1", (Blend::Additive, Order::BackToFront)),
        ("blendMode=0 sort=0", (Blend::Alpha, Order::Unsorted)),
    ] {
        let effect = clean(&format!("[texture] {keys} [emitter0] [stage1] stageOnTimeOut=2 [stage2]"));
        let drawn: Vec<_> =
            effect.pools.iter().map(|pool| (pool.draw.material.blend, pool.draw.order)).collect();
        assert_eq!(drawn, [expected; 2]);
    }
}

#[test]
fn a_default_cap_that_would_drop_births_warns() {
    let warnings = |text: &str| {
        let outcome = import(ini(text));
        outcome.diagnostics.iter().map(|warning| warning.code).collect::<Vec<_>>()
    };
    for stages in ["lifeTime=3", "lifeTime=0", "stageOnTimeOut=1", "stageOnTimeOut=2 [stage2] lifeTime=2"] {
        assert_eq!(warnings(&format!("[emitter0] spawnRate=40 [stage1] {stages}")), [Code::OVER_LIMIT]);
        assert_eq!(warnings(&format!("[emitter0] spawnRate=40 maxParticles=100 [stage1] {stages}")), []);
    }
    assert_eq!(warnings("[emitter0] spawnRate=40 [stage1] lifeTime=2"), []);
}
