//! Numbers that the host changes while an effect plays.

use emberlane::effect::{Direction, Expr, Track};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, Spawn, World, WorldError};

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_opening, add_parameter, keys, shot, stream};
use crate::support::rig::{Rig, compile};
use crate::support::{FRAME, with};

/// A particle at rest, with a gravity of `way` times a parameter.
fn falling(way: Vec3, initial: f32) -> Effect {
    with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
        effect.pools[0].gravity = Expr::<Vec3>::from(way) * add_parameter(effect, initial)
    })
}

#[test]
fn gravity_and_drag_act_on_live_particles_at_once() {
    let mut rig = Rig::new(&falling(Vec3::NEG_Y, 2.0));
    assert_near(rig.step(1.0).only().velocity.y, -2.0, 1e-5);
    assert_near(rig.set(0, -6.0).step(1.0).only().velocity.y, 4.0, 1e-5);

    let mut rig = Rig::new(&with(shot(Vec3::ZERO, Vec3::X), |effect| {
        effect.pools[0].drag = add_parameter(effect, 0.0)
    }));
    assert_near(rig.step(1.0).only().velocity.x, 1.0, 1e-6);
    assert_near(rig.set(0, 2.0).step(1.0).only().velocity.x, (-2.0_f32).exp(), 1e-5);
    assert_near(rig.set(0, -5.0).step(1.0).only().velocity.x, (-2.0_f32).exp(), 1e-5);
}

#[test]
fn a_rate_and_its_scale_multiply_and_count_as_zero_when_negative() {
    let effect = with(stream(0.0, 8.0), |effect| {
        effect.emitters[0].rate = add_parameter(effect, 32.0).max(0.0) * add_parameter(effect, 0.5).max(0.0);
    });
    let mut rig = Rig::new(&effect);
    let mut born = |rate, scale| rig.set(0, rate).set(1, scale).run(32, 1.0 / 32.0).stats().born;
    assert_eq!([born(32.0, 0.5), born(-32.0, -1.0), born(32.0, -1.0), born(8.0, 3.0)], [16, 16, 16, 40]);
}

#[test]
fn what_is_read_at_birth_leaves_live_particles_alone() {
    let effect = with(stream(1.0, 8.0), |effect| {
        let (dial, emitter) = (add_parameter(effect, 0.0), &mut effect.emitters[0]);
        (emitter.direction, emitter.speed) = (Direction::along(Vec3::X), dial.clone() * 2.0 + dial.clone());
        emitter.position = Expr::vec(0.0, 0.0, dial);
    });
    let particles = Rig::new(&effect).set(0, 1.0).step(1.5).set(0, 4.0).step(1.0).particles();
    assert_near(particles[0].position, Vec3::new(3.0 * 1.5, 0.0, 1.0), 1e-4);
    assert_near(particles[1].position, Vec3::new(12.0 * 0.5, 0.0, 4.0), 1e-4);
}

#[test]
fn a_keyed_launch_is_read_at_the_instant_of_each_birth() {
    let effect = with(stream(200.0, 8.0), |effect| {
        let (dial, emitter) = (add_parameter(effect, 0.0), &mut effect.emitters[0]);
        (emitter.speed, emitter.position) = (dial.clone(), Expr::vec(dial, 0.0, 0.0));
        let line = keys([(0.0, 1.0), (1.0, 11.0)]);
        add_opening(effect, 1.0, vec![Track::Parameter(0, line)]);
    });
    let particles = Rig::new(&effect).step(0.5).particles();
    assert_eq!(particles.len(), 100);
    for particle in particles {
        let expected = 1.0 + 10.0 * (0.5 - particle.age);
        assert_near(particle.velocity.y, expected, 1e-4);
        assert_near(particle.position.x, expected, 1e-4);
    }
}

#[test]
fn a_parameter_opens_a_cone() {
    let effect = with(stream(6000.0, 8.0), |effect| {
        let angle = add_parameter(effect, 0.0);
        (effect.emitters[0].direction, effect.emitters[0].speed) =
            (Direction::cone(Vec3::Z, angle), 1.0.into());
    });
    let mut rig = Rig::new(&effect);
    for angle in [0.2, 1.5] {
        let particles = rig.call(World::clear).set(0, angle).step(0.1).particles();
        assert_near(
            particles.iter().map(|each| each.velocity.angle_between(Vec3::Z)).fold(0.0, f32::max),
            angle,
            0.02,
        );
    }
}

#[test]
fn each_instance_has_its_own_copy() {
    let (program, mut world) = (compile(&falling(Vec3::Y, 0.0)), World::new());
    for number in 0..40_u8 {
        let instance = world.spawn(&program, Spawn::default()).unwrap();
        world.set_parameter(instance, 0, number.into()).unwrap();
    }
    world.step(1.0 / 32.0);
    let speeds = world.view().items().flat_map(|item| item.particles()).map(|each| each.velocity.y * 32.0);
    assert!(speeds.eq((0..40_u8).map(f32::from)));
}

#[test]
fn a_step_of_no_time_shows_a_changed_look() {
    let effect = with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
        effect.pools[0].look.size = add_parameter(effect, 1.0).mix(1.0, Expr::t()).into()
    });
    let mut rig = Rig::new(&effect);
    assert_near(rig.step(FRAME).set(0, 5.0).step(0.0).only().size, 5.0, 0.01);
}

#[test]
fn rows_are_found_by_their_first_name_and_refused_when_missing() {
    let mut effect = stream(1.0, 1.0);
    for name in ["a", "b", "b"] {
        add_parameter(&mut effect, 0.0);
        add_node(&mut effect, None, Vec3::ZERO);
        add_opening(&mut effect, 1.0, vec![]).name = name.into();
        effect.signals.push(name.into());
        (effect.nodes.last_mut().unwrap().name, effect.parameters.last_mut().unwrap().name) =
            (name.into(), name.into());
    }
    for find in [Effect::node, Effect::parameter, Effect::signal, Effect::clip] {
        assert_eq!([find(&effect, "b"), find(&effect, "c")], [Some(1), None]);
    }
    let (Rig { mut world, handle }, refused) = (Rig::new(&effect), |name| Err(WorldError::OutOfRange(name)));
    assert_eq!(world.play(handle, 3), refused("clip"));
    assert_eq!(world.signal(handle, 3), refused("signal"));
    assert_eq!(world.emit(handle, 1, 1), refused("emitter"));
    assert_eq!(world.parameter(handle, 3).map(drop), refused("parameter"));
    assert_eq!(world.set_parameter(handle, 3, 0.0), refused("parameter"));
    assert_eq!(world.set_parameter(handle, 0, f32::NAN), refused("value"));
    assert_eq!(world.bind_node(handle, 3, None), refused("node"));
    assert_eq!(world.bind_node(handle, 0, Some(Affine3A::NAN)), refused("transform"));
    assert_eq!(world.node_transform(handle, 3).map(drop), refused("node"));
    assert_eq!(world.remove_particle(handle, 1, 0).map(drop), refused("pool"));
}
