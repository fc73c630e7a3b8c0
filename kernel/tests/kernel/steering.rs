//! Pulls, sinks, random forces, offsets and wrapping.

use emberlane::Effect;
use emberlane::effect::{
    Collider, Curve, Drift, Expiry, Expr, Interval, Response, Sink, Solid, Space, Trigger,
};
use emberlane::glam::{Affine3A, Vec3};

use crate::support::check::{assert_near, assert_uniform};
use crate::support::effects::{add_children, add_node, add_parameter, burst, floor, shot};
use crate::support::formulas::{pull, random_force, sway};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

const SPACES: [Space; 3] = [Space::World, Space::Local, Space::Following];

fn doubled_at(position: Vec3) -> Affine3A {
    Affine3A::from_translation(position) * Affine3A::from_scale(Vec3::splat(2.0))
}

/// The `number`th offset: along `axis` by the particle's age in seconds, give or take an amplitude and a tempo.
fn slide(number: usize, axis: Vec3, amplitude: f32, tempo: f32) -> Expr<Vec3> {
    sway(number, axis, Curve::linear([(0.0, 0.0), (8.0, 8.0)]), amplitude, tempo)
}

#[test]
fn a_pull_follows_its_node_and_scales_with_the_instance() {
    for space in SPACES {
        let effect = with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
            let pull =
                pull(add_node(effect, None, Vec3::new(30.0, 0.0, 40.0)), add_parameter(effect, 5.0), space);
            (effect.pools[0].step.force, effect.pools[0].space) = (pull, space);
        });
        let mut rig = Rig::placed(&effect, doubled_at(Vec3::Y));
        let first = rig.step(0.5).only();
        assert_near(first.velocity, Vec3::new(3.0, 0.0, 4.0), 1e-4);
        rig.set(0, 0.0).bind(0, Vec3::Y * 1e6).step(0.05);
        let second = rig.set(0, -1.0).step(0.05).only();
        assert_near(second.velocity, Vec3::new(3.0, -0.1, 4.0), 1e-4);
    }
}

#[test]
fn a_sink_takes_whatever_passes_through_it_as_if_of_age() {
    for (space, (aside, radius, taken)) in SPACES
        .into_iter()
        .flat_map(|space| [(0.4, 0.5, 1), (0.6, 0.5, 0), (0.0, 0.0, 0)].map(|case| (space, case)))
    {
        let effect = with(shot(Vec3::Y * aside, Vec3::X * 1000.0), |effect| {
            let sink = Sink::new(add_node(effect, None, Vec3::X * 5.0), radius);
            (effect.pools[0].sink, effect.pools[0].space) = (Some(sink), space);
            [Trigger::TimeOut, Trigger::Collision]
                .into_iter()
                .for_each(|trigger| _ = add_children(effect, 0, trigger, 1, 8.0));
        });
        let mut rig = Rig::placed(&effect, doubled_at(Vec3::Z));
        rig.step(FRAME);
        assert_eq!([0, 1, 2].map(|pool| rig.pool(pool).len()), [1 - taken, taken, 0], "{space:?}, {aside}");
        rig.pool(1).iter().for_each(|child| assert_near(child.position, Vec3::new(9.4, 0.8, 1.0), 1e-4));
    }
}

#[test]
fn a_random_force_is_drawn_once_for_each_axis() {
    let ranges = [Interval::new(0.0, 1.0), Interval::new(3.0, 2.0), Interval::new(-1.0, 0.0)];
    let mut rig =
        Rig::new(&with(burst(5000, 8.0), |effect| effect.pools[0].step.force = random_force(ranges)));
    let (early, late) = (rig.step(0.25).by_id(), rig.step(0.75).by_id());
    assert_uniform(late.values().map(|late| {
        assert_near(late.velocity, early[&late.id].velocity * 4.0, 1e-4);
        (late.velocity - Vec3::new(0.0, 2.0, -1.0)).to_array()
    }));
}

#[test]
fn offsets_add_up_and_neither_the_velocity_nor_a_collider_sees_them() {
    let effect = with(shot(Vec3::Y, Vec3::X), |effect| {
        let over_life = Expr::vec(0.0, 0.0, Curve::linear([(0.0, 1.0), (1.0, 9.0)]));
        (effect.pools[0].offset, effect.pools[0].colliders) =
            (slide(1, Vec3::NEG_Y, 0.0, 0.0) + over_life, vec![floor(0.0, Response::Kill)]);
    });
    let mut rig = Rig::new(&effect);
    for _ in 0..180 {
        let particle = rig.step(FRAME).only();
        assert_near(
            particle.position,
            Vec3::new(0.0, 1.0, 1.0) + Vec3::new(1.0, -1.0, 1.0) * particle.age,
            1e-4,
        );
        assert_near(particle.velocity, Vec3::X, 1e-6);
    }
}

#[test]
fn each_offset_draws_its_own_amplitude_and_tempo() {
    let offset = slide(1, Vec3::X, 0.5, 0.0) + slide(2, Vec3::Y, 0.5, 0.0) + slide(3, Vec3::Z, 0.0, 0.5);
    let mut effect = with(burst(5000, 8.0), |effect| effect.pools[0].offset = offset);
    assert_uniform(
        Rig::new(&effect).step(1.0).particles().iter().map(|particle| (particle.position - 0.5).to_array()),
    );
    effect.pools[0].offset = slide(3, Vec3::Z, 0.0, 3.0);
    assert_near(
        Rig::new(&effect)
            .step(1.0)
            .particles()
            .iter()
            .map(|particle| particle.position.z)
            .fold(9.0, f32::min),
        0.05,
        1e-5,
    );
}

fn wrapped(space: Space, velocity: Vec3) -> Effect {
    with(shot(Vec3::ZERO, velocity), |effect| {
        (effect.pools[0].wrap, effect.pools[0].space) = (Vec3::new(4.0, 0.0, 2.0), space)
    })
}

#[test]
fn a_particle_that_leaves_the_box_around_the_camera_comes_in_by_the_other_side() {
    for space in SPACES {
        let mut rig = Rig::placed(
            &wrapped(space, Vec3::new(3.0, 3.0, -100.5)),
            Affine3A::from_translation(Vec3::X * 0.5),
        );
        assert_near(rig.step(1.0).only().position, Vec3::new(-0.5, 3.0, -0.5), 1e-3);
        rig.surround(|environment| environment.camera = Vec3::splat(100.25));
        assert_near(rig.step(1.0).only().position, Vec3::new(98.5, 6.0, 101.0), 1e-3);
    }
}

#[test]
fn a_sink_takes_a_repeating_particle_at_an_instant_within_the_step() {
    for life in [0.004, 0.03, 0.042] {
        let effect = with(shot(Vec3::ZERO, Vec3::X * 100.0), |effect| {
            let sink = Sink::new(add_node(effect, None, Vec3::X * 4.1), 0.01);
            let pool = &mut effect.pools[0];
            (pool.sink, pool.expiry, pool.life) = (Some(sink), Expiry::Repeat, Some(life.into()));
            add_children(effect, 0, Trigger::Death, 1, 8.0);
        });
        assert!((0.0..=0.025).contains(&Rig::new(&effect).run(2, 0.025).only_in(1).age), "{life}");
    }
}

#[test]
fn colliders_sweep_the_way_that_drift_and_wind_take() {
    let drift = with(Drift::default(), |drift| drift.linear = (Vec3::X * 1000.0).into());
    for (drift, wind) in [(Some(drift), 0.0), (None, 1.0)] {
        let effect = with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
            let ball = Collider::new(Solid::Sphere { center: Vec3::X * 5.0, radius: 1.0 }, Response::Kill);
            (effect.pools[0].drift, effect.pools[0].wind, effect.pools[0].colliders) =
                (drift, wind.into(), vec![ball]);
            add_children(effect, 0, Trigger::Collision, 1, 8.0);
        });
        let mark = Rig::new(&effect)
            .surround(|environment| environment.wind = Vec3::X * 1000.0)
            .step(FRAME)
            .only_in(1);
        assert_near(mark.position, Vec3::X * 4.0, 1e-3);
        assert_near(mark.age, FRAME - 0.004, 1e-5);
    }
}

#[test]
fn drag_can_come_after_the_whole_acceleration() {
    let effect = with(shot(Vec3::ZERO, Vec3::X), |effect| {
        let pool = &mut effect.pools[0];
        (pool.gravity, pool.drag, pool.drags_last) = ((Vec3::Y * 40.0).into(), 10.0.into(), true);
    });
    let (mut rig, mut expected) = (Rig::new(&effect), Vec3::X);
    for beats in [3, 1, 2] {
        (0..beats).for_each(|_| expected = (expected + Vec3::Y * 40.0 * FRAME) * (-10.0 * FRAME).exp());
        assert_near(rig.step(beats as f32 * FRAME).only().velocity, expected, 1e-5);
    }
}

#[test]
fn a_newborn_can_go_unforced_until_its_first_beat() {
    let effect = with(shot(Vec3::ZERO, Vec3::X), |effect| {
        let pool = &mut effect.pools[0];
        (pool.gravity, pool.drag, pool.starts_unforced) = ((Vec3::Y * 40.0).into(), 10.0.into(), true);
    });
    let mut rig = Rig::new(&effect);
    assert_near(rig.run(4, FRAME / 4.0).only().position, Vec3::X * FRAME, 1e-7);
    assert_near(rig.step(0.05).only().velocity.x, (-0.5_f32).exp(), 1e-6);
}

#[test]
fn a_sink_takes_a_particle_on_its_way_to_a_floor_in_the_same_sub_step() {
    // The straight line from the start to the end of the bounce passes far from the ball.
    let mut effect = crate::support::effects::burst(1, 1.0);
    crate::support::effects::aim(&mut effect.emitters[0], Vec3::new(200.0, -200.0, 0.0));
    let node = crate::support::effects::add_node(&mut effect, None, Vec3::new(0.8, -0.8, 0.0));
    effect.pools[0].colliders.push(Collider::new(
        Solid::Plane { point: Vec3::NEG_Y, normal: Vec3::Y },
        Response::Bounce(1.0.into()),
    ));
    assert_eq!(Rig::new(&effect).step(0.01).stats().live, 1);
    effect.pools[0].sink = Some(Sink::new(node, 0.1));
    assert_eq!(Rig::new(&effect).step(0.01).stats().live, 0);
}
