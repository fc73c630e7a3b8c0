//! Frames within an instance: their tree, their keys, and who else may hold them.

use std::f32::consts::FRAC_PI_2;

use emberlane::effect::{Key, Segment, Track};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Effect, World};

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_opening, aim, keys, stream};
use crate::support::rig::Rig;
use crate::support::with;

/// A chain of three nodes, each one unit along its parent's X. An emitter stands in the last.
fn arm() -> Effect {
    with(stream(32.0, 8.0), |effect| {
        effect.emitters[0].node = (0..3).fold(None, |parent, _| Some(add_node(effect, parent, Vec3::X)));
        (effect.max_substep, effect.emitters[0].inherit_velocity) = (0.125, 1.0);
    })
}

fn keyed(track: Track) -> Rig {
    Rig::new(&with(arm(), |effect| _ = add_opening(effect, 1.0, vec![track])))
}

fn origin(rig: &Rig, node: usize) -> Vec3 {
    rig.node(node).translation.into()
}

#[test]
fn a_node_stands_in_its_parents_frame() {
    let mut effect = arm();
    effect.nodes[0].rotation = Quat::from_rotation_z(FRAC_PI_2) * 3.0;
    effect.nodes[1].rotation = Quat::from_xyzw(0.0, 0.0, 0.0, 0.0);
    aim(&mut effect.emitters[0], Vec3::X);
    let mut rig =
        Rig::placed(&effect, Affine3A::from_translation(Vec3::Z) * Affine3A::from_scale(Vec3::splat(2.0)));
    assert_near(origin(&rig, 2), Vec3::new(2.0, 4.0, 1.0), 1e-5);
    let newborn = rig.step(1.0 / 32.0).only();
    assert_near(newborn.position, Vec3::new(2.0, 4.0, 1.0), 1e-5);
    assert_near(newborn.velocity, Vec3::Y * 2.0, 1e-5);
}

#[test]
fn a_scale_multiplies_the_positions_below_it_and_nothing_else() {
    let mut effect = arm();
    (effect.nodes[0].scale, effect.nodes[1].scale, effect.nodes[2].scale) = (2.0, 3.0, 5.0);
    aim(&mut effect.emitters[0], Vec3::Y);
    let mut rig = Rig::new(&effect);
    assert_eq!([0, 1, 2].map(|node| origin(&rig, node).x), [1.0, 3.0, 9.0]);
    assert_eq!(rig.node(2).matrix3, Affine3A::IDENTITY.matrix3);
    assert_near(rig.step(1.0 / 32.0).only().velocity, Vec3::Y, 1e-6);
}

#[test]
fn position_keys_follow_their_segments_and_hold_outside_them() {
    let mut rig = keyed(Track::Position(
        0,
        vec![
            Key::new(0.125, Vec3::X),
            Key::with_segment(0.375, Vec3::X * 3.0, Segment::Hold),
            Key::with_segment(0.5, Vec3::ZERO, Segment::Cubic(Vec3::X * 8.0, Vec3::X * 16.0)),
            Key::new(0.75, Vec3::X * 8.0),
        ],
    ));
    // The Bézier weights are 27, 27, 9 and 1 in 64 at a quarter, and 1, 3, 3 and 1 in 8 at a half.
    for expected in [1.0, 1.0, 1.5, 2.0, 2.5, 3.0, 3.0, 0.0, 5.75, 10.0, 11.25, 8.0, 8.0] {
        assert_near(origin(rig.step(0.0625), 0), Vec3::X * expected, 1e-5);
    }
}

#[test]
fn a_rotation_turns_evenly_along_the_shorter_arc() {
    for (degrees, turned) in [(160.0_f32, 160.0_f32), (200.0, -160.0), (0.01, 0.01)] {
        let last = Quat::from_rotation_z(degrees.to_radians()) * 2.0;
        let mut rig = keyed(Track::Rotation(0, keys([(0.0, Quat::IDENTITY), (1.0, last)])));
        for eighth in 1..=8 {
            let (sin, cos) = (turned.to_radians() * eighth as f32 / 8.0).sin_cos();
            assert_near(origin(rig.step(0.125), 1), Vec3::new(1.0 + cos, sin, 0.0), 1e-5);
        }
    }
}

#[test]
fn a_held_rotation_jumps_and_a_keyed_scale_moves_the_children() {
    let held = vec![
        Key::with_segment(0.0, Quat::IDENTITY, Segment::Hold),
        Key::new(0.5, Quat::from_rotation_z(FRAC_PI_2)),
    ];
    let mut rig = keyed(Track::Rotation(0, held));
    assert_near(origin(rig.step(0.375), 1), Vec3::X * 2.0, 1e-6);
    assert_near(origin(rig.step(0.125), 1), Vec3::new(1.0, 1.0, 0.0), 1e-6);

    let mut rig = keyed(Track::Scale(0, keys([(0.0, 1.0), (1.0, 5.0)])));
    assert_near(origin(rig.step(0.5), 2), Vec3::X * 7.0, 1e-5);
}

#[test]
fn births_lie_along_a_keyed_way_and_inherit_its_speed() {
    let mut rig = keyed(Track::Position(0, keys([(0.0, Vec3::Z * 5.0), (1.0, Vec3::new(0.0, 32.0, 5.0))])));
    assert_eq!(rig.step(0.5).stats().live, 16);
    for (particle, number) in rig.particles().iter().zip(1_u8..) {
        assert_near(particle.velocity, Vec3::Y * 32.0, 1e-3);
        let birthplace = particle.position - particle.velocity * particle.age;
        assert_near(birthplace, Vec3::new(2.0, number.into(), 5.0), 1e-3);
    }
}

#[test]
fn a_bound_node_jumps_when_taken_or_let_go_and_travels_in_between() {
    let mut rig = Rig::new(&arm());
    let mut births = |change: &dyn Fn(&mut Rig)| {
        change(rig.call(World::clear));
        let particles = rig.step(0.25).particles();
        assert_eq!(particles.len(), 8);
        particles
            .into_iter()
            .map(|each| (each.position - each.velocity * each.age, each.velocity))
            .collect::<Vec<_>>()
    };
    assert_eq!(births(&|_| ()), [(Vec3::X * 3.0, Vec3::ZERO); 8]);
    assert_eq!(births(&|rig| _ = rig.bind(1, Vec3::Y * 8.0)), [(Vec3::new(1.0, 8.0, 0.0), Vec3::ZERO); 8]);
    for ((place, velocity), number) in births(&|rig| _ = rig.bind(1, Vec3::Y * 16.0)).into_iter().zip(9_u8..)
    {
        assert_near(place, Vec3::new(1.0, number.into(), 0.0), 1e-3);
        assert_near(velocity, Vec3::Y * 32.0, 1e-3);
    }
    let released = births(&|rig| _ = rig.call(|world, handle| world.bind_node(handle, 1, None)));
    assert_eq!(released, [(Vec3::X * 3.0, Vec3::ZERO); 8]);
}

#[test]
fn a_binding_overrides_keys_and_the_instance_and_outlasts_a_restart() {
    let mut rig = keyed(Track::Position(0, keys([(0.0, Vec3::ZERO), (1.0, Vec3::ONE)])));
    assert_eq!(origin(rig.bind(0, Vec3::Z).move_to(Vec3::Y).step(0.5), 0), Vec3::Z);
    assert_eq!(origin(rig.restart().step(0.5), 2), Vec3::new(2.0, 0.0, 1.0));
}

#[test]
fn a_node_at_the_camera_has_the_worlds_axes_unless_it_is_bound() {
    let effect = with(arm(), |effect| effect.nodes[1].at_camera = true);
    let mut rig = Rig::placed(&effect, Affine3A::from_rotation_y(1.0));
    for camera in [Vec3::Y * 4.0, Vec3::Z * 7.0] {
        rig.surround(|environment| environment.camera = camera).step(0.25);
        assert_eq!([rig.node(1), rig.node(2)], [camera, camera + Vec3::X].map(Affine3A::from_translation));
    }
    assert_eq!(origin(rig.bind(1, Vec3::ONE).step(0.25), 1), Vec3::ONE);
}

#[test]
fn a_teleport_takes_the_nodes_along_at_once() {
    let mut rig = Rig::new(&arm());
    rig.step(0.25).call(World::clear);
    rig.call(|world, handle| world.teleport(handle, Affine3A::from_translation(Vec3::Y * 100.0)));
    let hand = Vec3::new(3.0, 100.0, 0.0);
    assert_eq!(origin(&rig, 2), hand);
    assert!(
        rig.step(0.25)
            .particles()
            .iter()
            .map(|each| (each.position, each.velocity))
            .eq([(hand, Vec3::ZERO); 8])
    );
}

#[test]
fn a_shift_of_the_origin_moves_free_bound_and_camera_nodes_without_a_wake() {
    let holds: [fn(&mut Effect) -> Option<Vec3>; 3] =
        [|_| None, |_| Some(Vec3::Y), |effect| with(None, |_| effect.nodes[1].at_camera = true)];
    for hold in holds {
        let mut effect = arm();
        let (binding, mut rig) = (hold(&mut effect), Rig::new(&effect));
        binding.into_iter().for_each(|position| _ = rig.bind(1, position));
        let shifted = origin(rig.step(0.25), 2) + Vec3::Z * 64.0;
        assert_eq!(origin(rig.call(|world, _| world.shift_origin(Vec3::Z * 64.0)), 2), shifted);
        let particles = rig.step(0.25).particles();
        assert!(particles.iter().map(|each| (each.position, each.velocity)).eq([(shifted, Vec3::ZERO); 16]));
    }
}

#[test]
fn an_emitter_that_waits_for_a_node_emits_only_while_that_is_bound() {
    let mut rig = Rig::new(&with(arm(), |effect| effect.emitters[0].waits_for = Some(0)));
    assert_eq!(rig.step(0.5).stats().born, 0);
    assert_eq!(rig.bind(0, Vec3::ZERO).step(0.5).stats().born, 16);
    assert_eq!(rig.call(|world, handle| world.bind_node(handle, 0, None)).step(0.5).stats().born, 16);
}

#[test]
fn a_bound_node_that_moves_during_a_pause_leaves_no_wake() {
    let mut rig = Rig::new(&arm());
    rig.bind(2, Vec3::ZERO).step(0.25).call(World::clear).control(|controls| controls.playback = 0.0);
    rig.bind(2, Vec3::Y * 100.0).step(0.25).control(|controls| controls.playback = 1.0);
    assert!(
        rig.step(0.25)
            .particles()
            .iter()
            .map(|each| (each.position, each.velocity))
            .eq([(Vec3::Y * 100.0, Vec3::ZERO); 8])
    );
}
