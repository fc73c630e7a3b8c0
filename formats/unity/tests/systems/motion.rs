//! Forces, velocities, limits, noise, inheritance and collision.

use std::f32::consts::{FRAC_PI_2, PI};

use emberlane::{
    effect::{Obstruction, Solid},
    glam::{Affine3A, Vec3},
};
use emberlane_common::testing::{Player, assert_near, mean, range};

use crate::support::*;

/// The system as it is, and as one whose renderer shows the velocity. The two keep their flow in different ways.
fn both_ways(system: System) -> [System; 2] {
    [system.clone(), system.renderer("m_RenderMode: 1")]
}

#[test]
fn a_force_and_a_velocity_are_along_the_systems_axes_or_the_worlds_in_either_space() {
    for (module, z) in [("Force", constant(2.0)), ("Velocity", constant(1.0)), ("Velocity", line(0.0, 20.0))]
    {
        for (is_in_world, expected) in [(0, Vec3::Y), (1, Vec3::Z)] {
            let system = system().upright().module(module, &format!("z: {z}; inWorldSpace: {is_in_world}"));
            for system in [system.clone(), system.in_world()].into_iter().flat_map(both_ways) {
                assert_near(system.only(1.0).position, expected, 0.02);
            }
        }
    }
}

#[test]
fn a_force_along_the_systems_axes_turns_with_the_effect() {
    let effect = system().in_world().module("Force", "z: 2").play().effect;
    let mut player = Player::placed(&effect, Affine3A::from_rotation_y(FRAC_PI_2));
    assert_near(player.at(1.0).single().position, Vec3::X, 1e-3);
}

#[test]
fn each_axis_draws_its_own_force_once_or_in_each_frame() {
    let random = |again: u8| {
        let keys = format!("x: {0}; y: {0}; randomizePerFrame: {again}", between(-3.0, 3.0));
        system().burst(2000).module("Force", &keys).after(1.0)
    };
    assert_near(range(&random(0), |it| it.velocity.x - it.velocity.y), [-6.0, 6.0], 0.5);
    // Each draw has a variance of 3, and sixty of them last a sixtieth of a second each.
    assert_near(mean(&random(1), |it| it.velocity.x.powi(2)), 3.0 / 60.0, 0.01);
}

#[test]
fn the_speed_modifier_scales_all_movement() {
    let system = system()
        .main("startSpeed: 1")
        .module("Velocity", &format!("x: {}; speedModifier: 3", line(0.0, 20.0)));
    both_ways(system).iter().for_each(|system| assert_near(system.only(1.0).position, [3.0, 0.0, 3.0], 0.06));
}

#[test]
fn an_orbit_keeps_its_radius_about_the_systems_origin() {
    let start = system().module("Shape", "type: 0; radius: 0; m_Position: {x: 2, y: 0, z: 0}");
    let cases = [
        (format!("orbitalY: {}", 2.5 * PI), [0.0, 0.0, -2.0]),
        (format!("orbitalZ: {}", 2.5 * PI), [0.0, 2.0, 0.0]),
        (format!("orbitalX: {0}; orbitalY: {0}", PI / 2.0_f32.sqrt()), [0.0, 2.0, 0.0]),
        (format!("orbitalZ: {PI}; orbitalOffsetX: 3"), [4.0, 0.0, 0.0]),
        ("radial: 3".into(), [5.0, 0.0, 0.0]),
        ("radial: 1; orbitalOffsetX: 3".into(), [1.0, 0.0, 0.0]),
    ];
    for (keys, expected) in cases {
        let system =
            start.clone().module("Velocity", &keys).under(0).transform("m_LocalPosition: {x: 0, y: 0, z: 7}");
        for child in [system.clone(), system.in_world()].into_iter().flat_map(both_ways) {
            let mut player = play(&[crate::support::system().named("root"), child], "");
            assert_near(player.at(1.0).only("a").position - Vec3::Z * 7.0, expected, 0.01);
        }
    }
}

#[test]
fn a_limit_takes_a_share_of_the_excess_thirty_times_a_second() {
    let limited = |keys: &str| system().main("startSpeed: 10").module("ClampVelocity", keys);
    for step in [1.0 / 30.0, 1.0 / 240.0] {
        let speed = |keys| limited(keys).play().with_step(step).at(0.1).single().velocity.z;
        let speeds = [
            "magnitude: 2; dampen: 0.5",
            "magnitude: 0; dampen: 0.5",
            "magnitude: 2; dampen: 1",
            "magnitude: 2; dampen: 0",
        ];
        assert_near(speeds.map(speed), [3.0, 1.25, 2.0, 10.0], 0.01);
    }
}

#[test]
fn a_limit_acts_on_each_axis_and_on_the_flow_too() {
    let keys = |is_in_world: u8| {
        format!("separateAxis: 1; x: 1; y: 2; z: 3; dampen: 1; inWorldSpace: {is_in_world}")
    };
    let fast =
        system().upright().main("startSpeed: 10").module("Velocity", &format!("x: {}", line(-5.0, -50.0)));
    for system in [fast.clone(), fast.in_world()] {
        assert_near(
            system.clone().module("ClampVelocity", &keys(0)).only(1.0).position,
            [-1.0, 3.0, 0.0],
            0.01,
        );
        assert_near(system.module("ClampVelocity", &keys(1)).only(1.0).position, [-1.0, 2.0, 0.0], 0.01);
    }
}

#[test]
fn drag_can_grow_with_the_size_and_the_speed() {
    let speed = |keys: &str| {
        system().main("startSpeed: 4; startSize: 2").module("ClampVelocity", keys).only(1.0).velocity.z
    };
    assert_near(speed("drag: 1"), 4.0 / 1.0_f32.exp(), 0.01);
    assert_near(speed("drag: 0.5; multiplyDragByParticleSize: 1"), 4.0 / FRAC_PI_2.exp(), 0.01);
    assert_near(speed("drag: 0.25; multiplyDragByParticleVelocity: 1"), 2.0, 0.02);
}

/// The root mean square of the speed along an axis, among particles that are spread far and wide.
fn noise(keys: &str, axis: usize) -> f32 {
    let cloud =
        system().burst(3000).module("Shape", "type: 5; m_Scale: {x: 99, y: 99, z: 99}").module("Noise", keys);
    mean(&cloud.renderer("m_RenderMode: 1").after(0.05), |it| it.velocity[axis].powi(2)).sqrt()
}

#[test]
fn noise_is_as_strong_as_unitys() {
    let all_axes = |keys: &str| (0..3).map(|axis| noise(keys, axis).powi(2) / 3.0).sum::<f32>().sqrt();
    assert_near(
        [0, 1, 2].map(|quality| all_axes(&format!("strength: 2; quality: {quality}"))),
        [3.6, 2.5, 2.0],
        0.15,
    );
    assert_near(all_axes("frequency: 3; damping: 0; positionAmount: 0.5"), 1.5, 0.1);
    assert_near(all_axes("octaves: 2; octaveMultiplier: 1"), 0.707, 0.07);
    assert_eq!(noise("separateAxes: 1; strengthY: 0", 1), 0.0);
    assert_near(noise(&format!("remapEnabled: 1; remap: {}", line(0.5, 0.5)), 0), 1.0, 1e-3);
}

#[test]
fn noise_is_a_velocity_that_never_adds_up() {
    let fading = system().main("startLifetime: 2").module("Noise", "strength: {minMaxState: 1, scalar: 1, maxCurve: {m_Curve: [{time: 0.4, value: 1}, {time: 0.5, value: 0}]}}");
    let ends = both_ways(fading).map(|system| [1.1, 1.9].map(|seconds| system.only(seconds).position));
    assert!(ends[0][0].length() > 0.2);
    ends.as_flattened().iter().for_each(|&end| assert_near(end, ends[0][0], 0.03));
}

#[test]
fn noise_scrolls_and_can_act_on_size_and_rotation() {
    let still = |keys: &str| {
        [1.0, 2.0]
            .map(|seconds| system().module("Noise", &format!("positionAmount: 0; {keys}")).only(seconds))
    };
    let ([first, second], [early, late]) =
        (still("sizeAmount: 1; rotationAmount: 90"), still("sizeAmount: 1; scrollSpeed: 1"));
    assert_eq!((first.position, first.size), (Vec3::ZERO, second.size));
    assert!(first.size != 1.0 && first.angle != 0.0 && early.size != late.size);
    assert_near(second.angle, 2.0 * first.angle, 1e-3);
}

#[test]
fn particles_in_the_world_inherit_the_emitters_velocity_at_birth_or_as_it_is() {
    let born_late = system().in_world().module("Emission", "m_Bursts: [{time: 0.5, countCurve: 1}]");
    let inheriting = |keys: &str| born_late.clone().module("InheritVelocity", keys);
    // The emitter moves at 2 for a second, and then stands still for another.
    let end = |system: System| {
        let mut player = system.play().moving(Vec3::X * 2.0);
        player.at(1.0);
        player.moving(Vec3::ZERO).at(2.0).single().position.x
    };
    assert_near(end(inheriting("m_Mode: 0; m_Curve: 0.5")), 2.5, 0.02);
    assert_near(end(born_late.clone().main("inheritVelocity: 0.5")), 2.5, 0.02);
    assert_near(end(inheriting(&format!("m_Mode: 0; m_Curve: {}", line(0.0, 10.0)))), 3.25, 0.02);
    assert_near(end(inheriting("m_Mode: 1; m_Curve: 0.5")), 1.5, 0.02);
    assert_near(end(inheriting("m_Mode: 0; m_Curve: 0.5").fields("moveWithTransform: 0")), 2.0, 0.02);
}

/// A particle that flies at (1, −2, 0) toward a plane 1 below it.
pub fn falling(keys: &str) -> [System; 2] {
    let floor = system().named("floor").under(0).burst(0).transform("m_LocalPosition: {x: 0, y: -1, z: 0}");
    [system().module("Velocity", "x: 1; y: -2").module("Collision", &format!("type: 0; {keys}")), floor]
}

#[test]
fn a_plane_bounces_dampens_and_ages_particles_at_their_radius() {
    let (listed, old) = (format!("m_Planes: [{}]", transform_of(1)), format!("plane0: {}", transform_of(1)));
    let new_keys =
        format!("{listed}; m_Bounce: 0.5; m_Dampen: 0.2; m_EnergyLossOnCollision: 0.1; radiusScale: 0.4");
    for keys in [
        new_keys,
        format!("{old}; bounce: 0.5; dampen: 0.2; energyLossOnCollision: 0.1; particleRadius: 0.2"),
    ] {
        let particle = play(&falling(&keys), "").at(1.4).only("a");
        assert_near(particle.position, [1.2, 0.0, 0.0], 0.01);
        assert_near(particle.age, 2.4, 0.01);
    }
}

#[test]
fn a_hit_kills_what_is_too_slow_too_fast_or_has_no_life_left() {
    for (keys, count) in [
        ("minKillSpeed: 2", 1),
        ("minKillSpeed: 3", 0),
        ("maxKillSpeed: 3", 1),
        ("maxKillSpeed: 2", 0),
        ("m_EnergyLossOnCollision: 1", 0),
    ] {
        let mut player = play(&falling(&format!("m_Planes: [{}]; {keys}", transform_of(1))), "");
        assert_eq!([0.4, 0.6].map(|seconds| player.at(seconds).count()), [1, count], "{keys}");
    }
}

#[test]
fn world_collision_is_with_the_hosts_solids_on_its_layers() {
    let mut player =
        system().main("startSpeed: 2").module("Collision", "type: 1; collidesWith: {m_Bits: 6}").play();
    assert_eq!(player.effect.pools[0].surfaces[0].obstruction, Obstruction::Solids(6));
    let wall = |z| Solid::Plane { point: Vec3::Z * z, normal: Vec3::NEG_Z };
    player.world.set_solids(&[(wall(0.5), 1), (wall(1.0), 2)]).unwrap();
    assert_near(player.at(0.75).single().position.z, 0.5, 0.01);
}
