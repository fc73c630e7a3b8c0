//! How many particles are born, and when.

use emberlane::effect::Burst;
use emberlane::glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::check::{assert_near, assert_uniform, for_all};
use crate::support::effects::{aim, burst, filled, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

#[test]
fn a_fast_emitter_leaves_an_even_line_at_any_frame_rate() {
    for hertz in [10, 60, 240] {
        let mut rig =
            Rig::new(&with(stream(100.0, 9.0), |effect| aim(&mut effect.emitters[0], Vec3::Y * 2.0)));
        rig.step(0.0);
        for frame in 1..=hertz {
            rig.move_to(Vec3::X * (50.0 * frame as f32 / hertz as f32)).step(1.0 / hertz as f32);
        }
        assert_eq!(rig.stats().live, 100);
        for (particle, number) in rig.particles().iter().zip(1..) {
            let instant = number as f32 / 100.0;
            assert_near(particle.age, 1.0 - instant, 1e-5);
            assert_near(particle.position, Vec3::new(50.0 * instant, 2.0 * (1.0 - instant), 0.0), 1e-4);
        }
    }
}

#[test]
fn births_stay_within_one_of_rate_times_time() {
    let rate = prop_oneof![Just(0.1), Just(1e5), (-1.0_f32..5.0).prop_map(|power| 10_f32.powf(power))];
    let steps = vec(prop_oneof![Just(FRAME), 1e-5_f32..1e-3, 0.0_f32..0.5], 1..100);
    for_all(40, (rate, steps), |(rate, steps)| {
        let (mut rig, mut time) = (Rig::new(&stream(rate, 0.01)), 0.0);
        for dt in steps {
            time += f64::from(dt);
            // The hundredth allows for steps that are rounded to the clock's ticks.
            assert_near(rig.step(dt).stats().born as f64, f64::from(rate) * time, 1.01);
        }
    });
}

#[test]
fn a_slow_rate_emits_on_time() {
    let mut rig = Rig::new(&stream(0.1, 1.0));
    for births in 0..3 {
        assert_eq!(rig.run(599, FRAME).stats().born, births);
        assert_eq!(rig.step(FRAME).stats().born, births + 1);
    }
}

#[test]
fn births_are_not_owed_after_a_rate_of_zero() {
    let mut rig = Rig::new(&stream(600.0, 1.0));
    assert_eq!(rig.control(|controls| controls.rate = 0.0).run(120, FRAME).stats().born, 0);
    assert_eq!(rig.control(|controls| controls.rate = 1.0).step(FRAME).stats().born, 10);
}

#[test]
fn births_are_not_owed_after_a_full_pool() {
    let mut rig = Rig::new(&with(stream(600.0, 9.0), |effect| effect.pools[0].capacity = Some(50)));
    assert_eq!(rig.run(120, FRAME).stats().born, 50);
    rig.world.grow(rig.handle, 0, 5000).unwrap();
    assert_eq!(rig.step(FRAME).stats().born, 60);
}

#[test]
fn each_loop_fires_each_burst_once_however_steps_fall() {
    // The counts are digits of the total, so that no two mistakes can cancel.
    let effect = with(stream(0.0, 0.01), |effect| {
        effect.duration = 0.2;
        effect.emitters[0].bursts = vec![Burst::new(0.0, 1), Burst::new(0.1, 20), Burst::new(0.199, 400)];
    });
    for max_substep in [0.05, 10.0] {
        let effect = with(effect.clone(), |effect| effect.max_substep = max_substep);
        for (steps, dt) in [(180, FRAME), (15, 0.2), (40, 0.075), (4, 0.75), (1, 3.0)] {
            let stats = Rig::new(&effect).run(steps, dt).stats();
            assert_eq!((stats.born, stats.dropped), (15 * 421, 0), "{steps} steps of {dt} s");
        }
    }
}

#[test]
fn a_burst_on_the_edge_between_steps_belongs_to_the_later_one() {
    let effect = with(burst(1, 9.0), |effect| effect.emitters[0].bursts.push(Burst::new(0.5, 10)));
    let mut rig = Rig::new(&effect);
    assert_eq!(rig.step(0.0).stats().born, 0);
    assert_eq!(rig.step(FRAME).stats().born, 1);
    assert_eq!(rig.run(29, FRAME).stats().born, 1);
    assert_eq!(rig.step(FRAME).stats().born, 11);
    assert_eq!(rig.run(200, FRAME).stats().born, 11);
}

#[test]
fn an_effect_shorter_than_a_step_emits_its_share() {
    let effect =
        with(burst(7, 9.0), |effect| (effect.duration, effect.emitters[0].rate) = (0.002, 5000.0.into()));
    let particles = Rig::new(&effect).run(2, FRAME).particles();
    assert_eq!(particles.len(), 17);
    assert_near(particles[16].age, 2.0 * FRAME - 0.002, 1e-6);
}

#[test]
fn a_filled_pool_starts_with_mixed_ages_at_its_birthplace() {
    let effect = with(filled(2000, 2.0), |effect| aim(&mut effect.emitters[0], Vec3::X));
    let particles = Rig::new(&effect).step(FRAME).particles();
    assert_eq!(particles.len(), 2000);
    assert!(particles.iter().all(|particle| (particle.position, particle.velocity) == (Vec3::ZERO, Vec3::X)));
    assert_uniform(particles.iter().map(|particle| [particle.age / 2.0]));
}

#[test]
fn a_filled_pool_replaces_each_death_at_its_instant_until_it_is_stopped() {
    let mut rig = Rig::new(&with(filled(300, 0.5), |effect| effect.looping = false));
    let first = rig.step(FRAME).particles();
    for _ in 0..90 {
        assert_eq!(rig.step(FRAME).stats().live, 300);
    }
    // Three whole lives later each lane's descendant is as old as its ancestor was.
    rig.particles().iter().zip(first).for_each(|(now, then)| assert_near(now.age, then.age, 1e-4));
    assert_eq!((rig.stats().born, rig.by_id().len()), (4 * 300, 300));
    rig.world.stop(rig.handle).unwrap();
    assert_eq!(rig.run(31, FRAME).stats().live, 0);
}
