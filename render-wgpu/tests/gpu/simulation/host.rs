//! What a host does to a pool on the GPU has the effect that it has on the CPU.

use emberlane::draw::Frame;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3, Vec4, vec3};
use emberlane::{Checkpoint, Lod, World};

use super::twins::{Twins, particles};
use super::{field, varied};
use crate::support::with;

fn orbiting(time: f32) -> Affine3A {
    let (scale, turn) = (vec3(1.0 + time, 1.0, 0.7), Quat::from_rotation_z(3.0 * time));
    Affine3A::from_scale_rotation_translation(scale, turn, turn * Vec3::X * 5.0)
}

#[test]
fn moving_emitters_in_each_space() {
    let Some(mut twins) = Twins::new() else { return };
    for (space, scales_velocity) in [(Space::World, true), (Space::Local, true), (Space::Following, false)] {
        let mut effect = varied(|emitter, pool| {
            (pool.space, emitter.scales_velocity, emitter.inherit_velocity) = (space, scales_velocity, 0.3)
        });
        // Two sub-steps, so that one of them ends partway along the path.
        effect.max_substep = 0.01;
        twins.start(&effect).steer(|world, handle, time| world.set_transform(handle, orbiting(time)));
        twins.expect_alike(&format!("{space:?}"));
    }
}

#[test]
fn live_parameters_and_nodes() {
    let Some(mut twins) = Twins::new() else { return };
    let live = || Expr::parameter(0);
    let mut effect = varied(|emitter, pool| {
        (pool.drag, pool.gravity) = (live(), pool.gravity.clone() * live());
        pool.step.force = Expr::attract(Expr::node(0), live() * Expr::instance_scale());
        emitter.position = Expr::shape_point() * Expr::vec(1.0, live(), 1.0) + Expr::vec(live(), 0.0, 0.0);
        (emitter.speed, emitter.direction) =
            (emitter.speed.clone() * live(), Direction::cone(Vec3::Y, live()));
    });
    (effect.parameters, effect.nodes) = (vec![Parameter::new("dial", 1.0)], vec![Node::new("target", None)]);
    twins.start(&effect).steer(|world, handle, time| {
        world.set_parameter(handle, "dial", 1.5 + (20.0 * time).sin())?;
        world.bind_node(handle, "target", Some(orbiting(time)))
    });
    twins.expect_alike("a parameter");
}

#[test]
fn prewarm_long_steps_and_seeking() {
    let Some(mut twins) = Twins::new() else { return };
    twins.start(&with(field(3000), |effect| effect.prewarm = 2.5)).step_by(1, 0.0).expect_alike("a prewarm");
    twins.step_by(3, 0.4).expect_alike("long steps").step_by(1, 1e4).expect_alike("a leap");
    twins.both(|world, handle| world.seek(handle, 0.7)).step_by(1, 0.0).expect_alike("a seek");
}

#[test]
fn controls() {
    let Some(mut twins) = Twins::new() else { return };
    twins.start(&field(3000)).steer(|world, handle, time| {
        world.adjust(handle, |controls| (controls.speed, controls.playback) = (3.0 - time, 0.5 + time))
    });
    twins.expect_alike("speed and playback").both(|world, handle| {
        let tint = Vec4::new(0.9, 0.5, 0.2, 0.7);
        world.adjust(handle, |controls| (controls.paused, controls.size, controls.tint) = (true, 40.0, tint))
    });
    twins.step(5).expect_alike("size and tint in a pause");

    let far = |world: &mut World, handle| world.adjust(handle, |it| it.lod = Some(Lod::new(0.0, 0.0, 0.4)));
    twins.start(&field(3000)).both(far).both(|world, handle| world.teleport(handle, orbiting(0.0))).step(60);
    assert_eq!(twins.expect_alike("less detail").on_cpu.live(), 1200);
}

#[test]
fn sleeping() {
    let Some(mut twins) = Twins::new() else { return };
    twins
        .start(&field(3000))
        .both(|world, handle| world.adjust(handle, |it| it.sleeps_unseen = true))
        .step(5);
    assert!(!twins.both(|world, handle| world.set_visible(handle, false)).step(40).is_offloaded());
    twins.both(|world, handle| world.set_visible(handle, true)).step(1).expect_alike("after a sleep");
}

#[test]
fn stopping_clearing_and_restarting() {
    let Some(mut twins) = Twins::new() else { return };
    for seed in [None, Some(3)] {
        twins.start(&with(field(3000), |effect| effect.seed = seed)).step(10);
        twins.both(World::stop).step(30).expect_alike("a stop");
        assert!((500..2500).contains(&twins.on_cpu.live()));
        // With a seed of its own, the effect gives the new particles ids that old ones may still have.
        if seed.is_some() {
            twins.both(World::clear);
        }
        twins.both(World::restart).step(10).expect_alike("a restart");
        assert!(!twins.both(World::clear).is_offloaded());
        twins.step(10).expect_alike("a clear").both(World::stop).step(77);
        assert!(!twins.rig.world.is_finished(twins.handle()).unwrap());
        assert!(!twins.step(2).is_offloaded() && twins.rig.world.is_finished(twins.handle()).unwrap());
        twins.both(World::restart).step(10).expect_alike("a restart after the end");
    }
}

#[test]
fn converted_axes_and_a_shifted_origin() {
    let Some(mut twins) = Twins::new() else { return };
    let mut effect = varied(|_, pool| {
        pool.step.force = Expr::waves(5.0, 1.0, 0.0, 0.0) + Expr::attract(Expr::placed(Vec3::X), 4.0);
        pool.colliders = vec![Collider::new(
            Solid::Plane { point: Vec3::NEG_Y, normal: Vec3::Y },
            Response::Bounce(0.3.into()),
        )];
    });
    effect.convert(Axes::Z_UP, 100.0);
    twins.start(&effect).step(30).both(|world, _| world.shift_origin(vec3(5000.0, -3000.0, 2000.0)));
    twins.expect_alike("a shift").step(30).expect_alike("steps after a shift");
}

#[test]
fn a_restored_pool_fills_anew_and_a_recalled_one_runs_on_the_cpu() {
    let Some(mut twins) = Twins::new() else { return };
    let (mut checkpoint, handle) = (Checkpoint::new(), twins.start(&field(3000)).step(10).handle());
    twins.rig.world.checkpoint(&mut checkpoint);
    twins.step(10).expect_alike("a checkpoint").rig.world.restore(&checkpoint).unwrap();
    assert!(!twins.is_offloaded() && twins.step(1).is_offloaded());
    let refilled = twins.read_back(twins.rig.world.view());
    let older = refilled.iter().filter(|particle| particle.age > particle.life / 2.0).count();
    assert!(refilled.len() == 3000 && (1350..1650).contains(&older), "{older} of {}", refilled.len());

    twins.rig.world.recall(handle).unwrap();
    assert!(!twins.step(1).is_offloaded() && twins.rig.world.live() == 3000);
}

#[test]
fn a_frame_shows_its_own_step_while_the_world_goes_on() {
    let Some(mut twins) = Twins::new() else { return };
    let mut frame = Frame::new();
    frame.copy_from(twins.start(&field(3000)).step(5).rig.world.view());
    let total_age =
        |particles: Vec<emberlane::draw::Particle>| particles.iter().map(|it| it.age).sum::<f32>();
    let then = total_age(particles(twins.on_cpu.view()));
    twins.step(3);
    assert!((total_age(twins.read_back(frame.view())) - then).abs() < 0.1);
    assert!((total_age(particles(twins.on_cpu.view())) - then).abs() > 1.0);
    twins.expect_alike("the steps after it");
}
