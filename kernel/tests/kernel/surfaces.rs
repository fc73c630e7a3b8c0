//! What particles run into in the world.

use emberlane::effect::{Approach, Axes, Obstruction, Rebound, Solid, Space, Surface, Trigger};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Effect, Event, EventKind};

use crate::support::check::assert_near;
use crate::support::effects::{add_children, add_node, shot};
use crate::support::formulas::changing;
use crate::support::rig::Rig;
use crate::support::with;

const STEP: f32 = 0.05;

/// Pool 1 marks each death in a collision, and pool 2 each of age.
fn thrown(position: Vec3, velocity: Vec3, edit: impl FnOnce(&mut Surface)) -> Effect {
    with(shot(position, velocity), |effect| {
        let surface = with(Surface::new(Obstruction::Ground), |surface| surface.reports = true);
        effect.pools[0].surfaces.push(with(surface, edit));
        [Trigger::Collision, Trigger::TimeOut]
            .into_iter()
            .for_each(|trigger| _ = add_children(effect, 0, trigger, 1, 8.0));
    })
}

/// It reaches the origin after a fifth of a step.
fn dropped(edit: impl FnOnce(&mut Surface)) -> Effect {
    thrown(Vec3::new(-0.3, 0.4, 0.0), Vec3::new(30.0, -40.0, 0.0), edit)
}

fn bouncing(edit: impl FnOnce(&mut Rebound)) -> Effect {
    dropped(|surface| surface.rebound = Some(with(Rebound::new(0.5), edit)))
}

fn counts(rig: &Rig) -> [usize; 3] {
    [0, 1, 2].map(|pool| rig.pool(pool).len())
}

/// The point, normal and velocity of each.
fn hits(rig: &Rig) -> Vec<[Vec3; 3]> {
    let hit = |event: &Event| match event.kind {
        EventKind::Hit { pool: 0, normal, velocity, .. } if event.instance == rig.handle => {
            Some([event.position, normal, velocity])
        }
        _ => None,
    };
    rig.world.events().iter().filter_map(hit).collect()
}

#[track_caller]
fn assert_hit(rig: &Rig, expected: [Vec3; 3]) {
    assert_eq!(hits(rig).len(), 1);
    hits(rig)[0].into_iter().zip(expected).for_each(|(actual, expected)| assert_near(actual, expected, 1e-3));
}

#[test]
fn the_ground_kills_at_the_point_and_instant_of_contact() {
    let mut rig = Rig::new(&dropped(|surface| surface.clearance = 0.25));
    let mark = rig.step(STEP).only_in(1);
    assert_near(mark.position, Vec3::Y * 0.25, 1e-5);
    assert_near(mark.age, 0.04, 1e-6);
    assert_hit(&rig, [Vec3::ZERO, Vec3::Y, Vec3::new(30.0, -40.0, 0.0)]);
    assert_eq!(counts(&rig), [0, 1, 0]);
    assert!(hits(Rig::new(&dropped(|surface| surface.reports = false)).step(STEP)).is_empty());
}

#[test]
fn the_ground_is_the_hosts_and_level_by_the_effects_up() {
    let effect = with(thrown(Vec3::ZERO, Vec3::splat(-100.0), |_| ()), |effect| effect.axes = Axes::Z_UP);
    let mut rig = Rig::new(&effect);
    rig.surround(|environment| environment.ground = Some(Vec3::new(7.0, 9.0, -2.0))).step(STEP);
    assert_hit(&rig, [Vec3::splat(-2.0), Vec3::Z, Vec3::splat(-100.0)]);
    assert_eq!(
        counts(Rig::new(&effect).surround(|environment| environment.ground = None).step(STEP)),
        [1, 0, 0]
    );
}

#[test]
fn a_plane_moves_with_its_node_but_neither_turns_nor_scales() {
    let plane = Obstruction::plane(Some(0), Vec3::NEG_X * 3.0, 1.0);
    let effect = with(thrown(Vec3::ZERO, Vec3::X * 100.0, |surface| surface.obstruction = plane), |effect| {
        add_node(effect, None, Vec3::X);
        effect.nodes[0].rotation = Quat::from_rotation_z(1.0);
    });
    let mut rig = Rig::placed(&effect, Affine3A::from_scale(Vec3::splat(2.0)));
    assert_hit(rig.step(STEP), [Vec3::X * 3.0, Vec3::NEG_X, Vec3::X * 200.0]);
}

#[test]
fn solids_stop_a_ball_on_a_shared_layer_however_fast_it_is() {
    let center = Vec3::X * 5.0;
    let solids = [
        Solid::Plane { point: Vec3::X * 4.0, normal: Vec3::NEG_X },
        Solid::Sphere { center, radius: 1.0 },
        Solid::Box { center, half_extents: Vec3::ONE },
        Solid::Cylinder { center, axis: Vec3::Y, radius: 1.0, half_height: 3.0 },
        Solid::Cylinder { center, axis: Vec3::X, radius: 3.0, half_height: 1.0 },
    ];
    let mut effect = thrown(Vec3::ZERO, Vec3::X * 1000.0, |surface| {
        (surface.obstruction, surface.particle_radius) = (Obstruction::Solids(6), 0.5.into())
    });
    effect.pools[0].look.size = changing(-2.0, 99.0).into();
    for (solid, shift) in
        solids.into_iter().flat_map(|solid| [(solid, Vec3::ZERO), (solid, Vec3::splat(16.0))])
    {
        let among = |layers| {
            with(Rig::new(&effect), |rig| {
                rig.call(|world, _| {
                    world.set_solids(&[(solid, layers)]).and_then(|()| world.shift_origin(shift))
                })
                .step(STEP);
            })
        };
        assert_eq!(counts(&among(9)), [1, 0, 0]);
        assert_hit(&among(12), [Vec3::X * 4.0 + shift, Vec3::NEG_X, Vec3::X * 1000.0]);
        assert_near(among(2).only_in(1).position, Vec3::X * 3.5 + shift, 1e-3);
    }
}

#[test]
fn of_two_solids_in_the_way_the_nearer_is_hit() {
    let balls = [3.0, 9.0].map(|x| (Solid::Sphere { center: Vec3::X * x, radius: 1.0 }, 1));
    for balls in [balls, [balls[1], balls[0]]] {
        let mut rig = Rig::new(&thrown(Vec3::ZERO, Vec3::X * 1000.0, |surface| {
            surface.obstruction = Obstruction::Solids(1)
        }));
        assert_near(
            rig.call(|world, _| world.set_solids(&balls)).step(STEP).only_in(1).position,
            Vec3::X * 2.0,
            1e-3,
        );
    }
}

#[test]
fn the_approach_says_which_particles_are_stopped() {
    // Crossing, starting on it, sinking behind it, rising behind it, and rising out of it.
    let moves = [(1.0, -40.0), (0.0, -1.0), (-1.0, -1.0), (-1.0, 1.0), (-1.0, 40.0)];
    for (approach, stopped) in [
        (Approach::Any, [1, 1, 1, 1, 1]),
        (Approach::Inward, [1, 1, 1, 0, 0]),
        (Approach::Crossing, [1, 1, 0, 0, 0]),
    ] {
        let deaths = moves.map(|(y, speed)| {
            counts(
                Rig::new(&thrown(Vec3::Y * y, Vec3::Y * speed, |surface| surface.approach = approach))
                    .step(STEP),
            )[1]
        });
        assert_eq!(deaths, stopped, "{approach:?}");
    }
}

#[test]
fn a_rebound_keeps_shares_of_the_speed_in_any_space() {
    let turned = Affine3A::from_rotation_translation(Quat::from_rotation_z(0.5), Vec3::new(1.0, 2.0, 3.0))
        * Affine3A::from_scale(Vec3::new(2.0, 0.5, 1.0));
    let (start, velocity) = (Vec3::new(-0.3, 0.4, 0.0), Vec3::new(30.0, -40.0, 0.0));
    for space in [Space::World, Space::Local, Space::Following] {
        let rebound = with(Rebound::new(0.5), |rebound| rebound.slide = 0.1);
        let inverse = turned.inverse();
        let mut effect =
            thrown(inverse.transform_point3(start), inverse.transform_vector3(velocity), |surface| {
                surface.rebound = Some(rebound)
            });
        effect.pools.iter_mut().for_each(|pool| pool.space = space);
        let mut rig = Rig::placed(&effect, turned);
        let particle = rig.step(STEP).only();
        assert_near(particle.position, Vec3::new(3.0, 20.0, 0.0) * 0.04, 1e-4);
        assert_near(particle.velocity, Vec3::new(3.0, 20.0, 0.0), 1e-3);
        assert_hit(&rig, [Vec3::ZERO, Vec3::Y, velocity]);
        assert!(hits(rig.step(STEP)).is_empty());
    }
}

#[test]
fn a_rebound_that_is_too_slow_is_a_collision() {
    // It would leave at a speed of 36.06.
    for (least, restitution, expected) in
        [(36.0, 0.5, [1, 0, 0]), (36.1, 0.5, [0, 1, 0]), (1.0, 0.0, [0, 1, 0]), (0.0, 0.0, [1, 0, 0])]
    {
        let effect =
            bouncing(|rebound| (rebound.least_speed, rebound.restitution) = (least, restitution.into()));
        assert_eq!(counts(Rig::new(&effect).step(STEP)), expected, "{least}, {restitution}");
    }
}

#[test]
fn a_hit_adds_a_share_of_the_life_to_the_age() {
    assert_near(
        Rig::new(&bouncing(|rebound| rebound.life_loss = 0.25)).run(2, STEP).only().age,
        2.0 + 2.0 * STEP,
        1e-5,
    );
    assert_eq!(counts(Rig::new(&bouncing(|rebound| rebound.life_loss = 1.0)).step(STEP)), [0, 0, 1]);
}

#[test]
fn a_particle_that_only_a_crossing_stops_comes_to_rest_and_never_falls_through() {
    let mut effect = bouncing(|_| ());
    (effect.pools[0].gravity, effect.pools[0].life) = ((Vec3::NEG_Y * 50.0).into(), None);
    effect.pools[0].surfaces[0].approach = Approach::Crossing;
    for (space, height) in [(Space::World, 0.0), (Space::World, 1234.567), (Space::Local, -77.7)] {
        effect.pools.iter_mut().for_each(|pool| pool.space = space);
        let mut rig = Rig::placed(
            &effect,
            Affine3A::from_rotation_translation(Quat::from_rotation_x(0.3), Vec3::Y * height),
        );
        rig.surround(|environment| environment.ground = Some(Vec3::Y * height));
        assert_near(rig.run(600, 0.01).only().position.y, height, 0.02);
    }
}

#[test]
fn every_hit_is_reported_but_none_in_a_prewarm() {
    let mut effect = dropped(|_| ());
    effect.emitters[0].bursts[0].count = 10_000.0.into();
    for dt in [0.011, STEP, 0.5] {
        assert_eq!(hits(Rig::new(&effect).step(dt)).len(), 10_000);
    }
    assert!(hits(Rig::new(&with(effect, |effect| effect.prewarm = 0.5)).step(0.0)).is_empty());
}

#[test]
fn a_limit_on_reports_holds_for_each_beat_at_any_frame_rate() {
    let mut effect = dropped(|_| ());
    (effect.emitters[0].rate, effect.pools[0].hits_per_beat) = (10_000.0.into(), Some(16));
    for hertz in [30, 60, 144, 240] {
        let mut rig = Rig::new(&effect);
        rig.run(hertz / 6, 1.0 / hertz as f32);
        let counts = Vec::from_iter((0..hertz / 2).map(|_| hits(rig.step(1.0 / hertz as f32)).len()));
        assert_eq!(counts.iter().sum::<usize>(), 16 * 30, "at {hertz} Hz");
        assert!(hertz < 60 || counts.iter().all(|&count| count <= 16), "{counts:?}");
    }
}

#[test]
fn a_plane_at_the_instance_is_where_that_is_in_each_substep() {
    let plane = Obstruction::plane(None, Vec3::Y, 0.0);
    let mut rig = Rig::new(&thrown(Vec3::Y * 5.2, Vec3::ZERO, |surface| surface.obstruction = plane));
    assert_near(rig.step(STEP).move_to(Vec3::Y * 10.0).step(1.0).only_in(1).age, 0.48, 0.05);
}

#[test]
fn lost_life_does_not_spin_the_sprite() {
    let effect =
        with(bouncing(|rebound| rebound.life_loss = 0.25), |effect| effect.pools[0].look.spin = 3.0.into());
    assert_near(Rig::new(&effect).run(2, STEP).only().angle, 3.0 * 2.0 * STEP, 1e-5);
}
