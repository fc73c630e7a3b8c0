//! An emitter's own timeline, bursts that repeat or vary, and births by distance.

use emberlane::Effect;
use emberlane::effect::{Burst, Cycle, Expr, Interval, Space, Track};
use emberlane::glam::{Affine3A, Vec3};

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_opening, keys, stream};
use crate::support::rig::Rig;
use crate::support::with;

fn cycled(delay: f32, duration: f32, looping: bool) -> Effect {
    with(stream(0.0, 8.0), |effect| {
        effect.emitters[0].cycle = Some(with(Cycle::new(duration, looping), |cycle| cycle.delay = delay))
    })
}

fn bursting(effect: Effect, time: f32, count: u32, edit: impl FnOnce(&mut Burst)) -> Effect {
    with(effect, |effect| effect.emitters[0].bursts.push(with(Burst::new(time, count), edit)))
}

/// The first two seconds have births at these times, whatever the step.
#[track_caller]
fn assert_births(effect: &Effect, expected: &[f32]) {
    for steps in [1, 7, 120] {
        let particles = Rig::new(effect).run(steps, 2.0 / steps as f32).particles();
        assert_eq!(particles.len(), expected.len(), "in {steps} steps");
        particles
            .iter()
            .zip(expected)
            .for_each(|(particle, &time)| assert_near(2.0 - particle.age, time, 1e-4));
    }
}

/// The births of each of 2000 firings.
fn sizes_of(count: u32, edit: impl FnOnce(&mut Burst)) -> Vec<u64> {
    let mut rig = Rig::new(&bursting(cycled(0.0, 1.0 / 32.0, true), 0.0, count, edit));
    let sizes = (0..2000).map(|_| rig.stats().born.abs_diff(rig.step(1.0 / 32.0).stats().born)).collect();
    assert_eq!(rig.stats().dropped, 0);
    sizes
}

#[test]
fn a_cycle_waits_once_and_then_takes_the_place_of_the_effects_timeline() {
    assert_births(
        &with(cycled(0.3, 0.9, false), |effect| effect.emitters[0].rate = 4.0.into()),
        &[0.55, 0.8, 1.05],
    );
    let looping = with(bursting(cycled(0.3, 0.6, true), 0.1, 1, |_| ()), |effect| effect.looping = false);
    assert_births(&looping, &[0.4, 1.0, 1.6]);
    assert_births(&with(looping, |effect| effect.prewarm = 0.35), &[0.05, 0.65, 1.25, 1.85]);
}

#[test]
fn an_instance_finishes_when_its_cycle_has_ended_and_its_particles_have_died() {
    let mut rig = Rig::new(&bursting(cycled(3.0, 1.0, false), 0.5, 1, |_| ()));
    assert_eq!((1..20).find(|_| rig.step(1.0).has_finished()), Some(12));
}

#[test]
fn a_burst_repeats_within_each_pass_up_to_its_firings() {
    let repeating = |looping, firings| {
        bursting(cycled(0.0, 1.0, looping), 0.125, 1, |burst| {
            (burst.firings, burst.interval) = (firings, 0.25)
        })
    };
    assert_births(&repeating(true, 0), &[]);
    assert_births(&repeating(true, 2), &[0.125, 0.375, 1.125, 1.375]);
    assert_births(&repeating(false, u32::MAX), &[0.125, 0.375, 0.625, 0.875]);
    let to_the_end =
        bursting(cycled(0.0, 1.0, false), 0.0, 1, |burst| (burst.firings, burst.interval) = (9, 0.5));
    assert_births(&to_the_end, &[0.0, 0.5]);
}

#[test]
fn a_count_is_drawn_for_each_firing_and_rounded_with_halves_to_even() {
    for (count, size) in
        [(2.5.into(), 2), (3.5.into(), 4), (Expr::<f32>::from(2.0) - 7.0, 0), (1.6.into(), 2)]
    {
        assert_eq!(sizes_of(0, |burst| burst.count = count), [size; 2000]);
    }
    let sizes = sizes_of(0, |burst| burst.count = Interval::new(7.0, 3.0).into());
    for (size, share) in [(3, 0.125), (4, 0.25), (5, 0.25), (6, 0.25), (7, 0.125)] {
        assert_near(sizes.iter().filter(|&&each| each == size).count() as f64 / 2000.0, share, 0.04);
    }
}

#[test]
fn chance_decides_whole_firings() {
    let sizes = sizes_of(5, |burst| burst.probability = 0.3);
    assert!(sizes.iter().all(|size| [0, 5].contains(size)));
    assert_near(sizes.iter().sum::<u64>() as f64 / 10_000.0, 0.3, 0.04);
    assert_eq!(sizes_of(5, |burst| burst.probability = 0.0), [0; 2000]);
}

#[test]
fn random_bursts_fall_the_same_way_at_any_step() {
    let effect = bursting(cycled(0.0, 0.011, true), 0.0, 3, |burst| {
        (burst.count, burst.probability) = (Interval::new(3.0, 12.0).into(), 0.5)
    });
    let [coarse, fine] = [2, 400].map(|steps| Rig::new(&effect).run(steps, 1.0 / steps as f32).stats().born);
    assert!(coarse == fine && fine > 200, "{coarse} and {fine}");
}

/// Two births for each unit.
fn tracks(effect: Effect) -> Effect {
    with(effect, |effect| {
        (effect.emitters[0].rate_by_distance, effect.pools[0].capacity) = (2.0.into(), Some(100))
    })
}

#[test]
fn births_by_distance_are_evenly_spaced_at_any_pace_and_round_corners() {
    let mut rig = Rig::new(&tracks(stream(0.0, 8.0)));
    rig.step(0.1);
    for (x, y, dt) in [(0.2, 0.0, 0.01), (0.2, 0.0, 0.5), (1.25, 0.0, 0.3), (1.25, 1.1, 0.02)] {
        rig.move_to(Vec3::new(x, y, 0.0)).step(dt);
    }
    rig.call(|world, handle| world.teleport(handle, Affine3A::from_translation(Vec3::Z * 9.0))).step(0.1);
    assert_eq!(rig.stats().born, 4);
    for (particle, (x, y)) in rig.particles().iter().zip([(0.5, 0.0), (1.0, 0.0), (1.25, 0.25), (1.25, 0.75)])
    {
        assert_near(particle.position, Vec3::new(x, y, 0.0), 1e-4);
    }
}

#[test]
fn births_by_distance_go_on_in_a_delay_and_end_with_the_timeline() {
    let mut rig = Rig::new(&tracks(cycled(1.0, 1.0, false)));
    rig.step(0.0);
    assert_eq!([2.1, 4.2, 6.3].map(|x| rig.move_to(Vec3::X * x).step(1.0).stats().born), [4, 8, 8]);
}

#[test]
fn distance_is_that_of_the_emitters_node_in_the_world() {
    let effect = with(tracks(stream(0.0, 8.0)), |effect| {
        let node = Some(add_node(effect, None, Vec3::ZERO));
        (effect.emitters[0].node, effect.pools[0].node, effect.pools[0].space) = (node, node, Space::Local);
        add_opening(
            effect,
            1.0,
            vec![Track::Position(0, keys([(0.0, Vec3::Y * 50.0), (1.0, Vec3::Y * 52.1)]))],
        );
    });
    assert_eq!(Rig::placed(&effect, Affine3A::from_scale(Vec3::splat(3.0))).step(1.0).stats().born, 12);
}

#[test]
fn the_host_scales_each_firing_of_a_burst_but_no_rate() {
    let effect = with(bursting(cycled(0.0, 1.0 / 128.0, true), 0.0, 10, |_| ()), |effect| {
        effect.emitters[0].rate = 8.0.into()
    });
    for (factor, size) in [(0.0, 0), (0.04, 0), (0.26, 3), (2.0, 20)] {
        for steps in [1, 128] {
            let mut rig = Rig::new(&effect);
            let born =
                rig.control(|controls| controls.bursts = factor).run(steps, 1.0 / steps as f32).stats().born;
            assert_eq!(born, 128 * size + 8, "times {factor} in {steps} steps");
        }
    }
}
