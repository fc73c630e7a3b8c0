//! Steps of any length, pauses, and very old clocks.

use std::f32::consts::TAU;

use emberlane::Effect;
use emberlane::effect::{Burst, Curve, Expr, Repeat, Trigger};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_MAGNITUDE, MAX_STEP_SECONDS, MAX_SUBSTEPS, MIN_SECONDS};

use crate::support::check::assert_near;
use crate::support::digest::Digest;
use crate::support::effects::{add_children, add_pool, aim, burst, filled, fountain, link, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

const THIRTY_DAYS: f32 = 30.0 * 86_400.0;
const ENORMOUS_STEPS: [f32; 4] = [10.0, 3600.0, THIRTY_DAYS, f32::MAX];

#[test]
fn an_enormous_step_leaves_a_looping_effect_in_its_steady_state() {
    for dt in ENORMOUS_STEPS {
        let mut effect = with(stream(100.0, 2.0), |effect| aim(&mut effect.emitters[0], Vec3::X));
        add_children(&mut effect, 0, Trigger::Death, 2, 0.5);
        let mut rig = Rig::new(&effect);
        let particles = rig.step(dt).particles();
        assert!(particles.len().abs_diff(200) <= 1, "{} live after {dt} s", particles.len());
        particles.windows(2).for_each(|pair| assert_near(pair[0].age - pair[1].age, 0.01, 1e-4));
        particles.iter().for_each(|particle| assert_near(particle.position.x, particle.age, 1e-4));
        assert!(rig.pool(1).len().abs_diff(100) <= 2, "{} children after {dt} s", rig.pool(1).len());
    }
}

#[test]
fn an_enormous_step_leaves_short_lived_pools_full_beside_long_lived_ones() {
    for (long_life, dt) in [(20.0, 60.0), (1000.0, 3600.0), (f32::INFINITY, 3600.0)] {
        let effect = with(stream(100.0, 0.1), |effect| {
            add_pool(effect, long_life);
            (effect.emitters[1].rate, effect.pools[1].capacity) = (1.0.into(), Some(100));
        });
        let live = Rig::new(&effect).step(dt).particles().len();
        assert!(live.abs_diff(10) <= 1, "{live} live after {dt} s, beside a life of {long_life} s");
    }
}

#[test]
fn an_enormous_step_leaves_a_filled_pool_full_and_of_mixed_ages() {
    for dt in ENORMOUS_STEPS {
        let particles = Rig::new(&filled(1000, 1.0)).step(FRAME).step(dt).particles();
        assert_eq!(particles.len(), 1000);
        assert_near(particles[500].age, 0.5, 0.1);
        assert!(particles[0].age > 0.9 && particles[999].age < 0.1, "after {dt} s");
    }
}

#[test]
fn the_work_of_a_step_is_bounded_by_capacity() {
    let frantic = with(stream(MAX_MAGNITUDE, MIN_SECONDS), |effect| {
        (effect.duration, effect.max_substep, effect.pools[0].capacity) =
            (MIN_SECONDS, MIN_SECONDS, Some(100));
        effect.emitters[0].bursts.push(Burst::new(0.0, u32::MAX));
        effect.links.push(link(0, Trigger::Death, 0, u32::MAX, 0.0));
    });
    for dt in ENORMOUS_STEPS {
        let stats = Rig::new(&frantic).step(dt).stats();
        // A lane can be taken once before a sub-step's deaths and once after.
        assert!((1..=2 * 100 * u64::from(MAX_SUBSTEPS)).contains(&stats.born), "{stats:?}");
        assert!(stats.dropped > 1 << 32);
    }
}

#[test]
fn a_long_step_equals_its_equal_substeps() {
    let effect = fountain(300.0);
    let digest = |steps, dt| Digest::of(&Rig::new(&effect).run(steps, dt).world);
    assert_eq!(digest(1, 1.0), digest(20, 0.05));
    assert_eq!(digest(2, 0.12), digest(6, 0.04));
}

#[test]
fn a_zero_negative_or_non_finite_step_changes_nothing_now_or_later() {
    let effect = with(fountain(500.0), |effect| effect.emitters[0].inherit_velocity = 1.0);
    for dt in [0.0, -0.0, -FRAME, f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let [mut interrupted, mut steady] = [(); 2].map(|()| Rig::new(&effect));
        for frame in 1..20 {
            let position = Vec3::X * frame as f32;
            let before = Digest::of(&interrupted.world);
            assert_eq!(Digest::of(&interrupted.move_to(position).run(2, dt).world), before, "{dt}");
            let expected = Digest::of(&steady.move_to(position).step(FRAME).world);
            assert_eq!(Digest::of(&interrupted.step(FRAME).world), expected, "after {dt}");
        }
    }
}

#[test]
fn a_paused_instance_holds_still_and_leaves_no_wake() {
    let mut rig = Rig::new(&with(stream(600.0, 9.0), |effect| effect.emitters[0].inherit_velocity = 1.0));
    let before = Digest::of(&rig.run(5, FRAME).world);
    rig.control(|controls| controls.playback = 0.0).move_to(Vec3::X * 100.0).run(5, FRAME);
    assert_eq!(Digest::of(&rig.world), before);
    for particle in rig.control(|controls| controls.playback = 1.0).step(FRAME).particles() {
        assert!(
            [0.0, 100.0].contains(&particle.position.x) && particle.velocity == Vec3::ZERO,
            "{particle:?}"
        );
    }
}

#[test]
fn playback_speed_scales_time() {
    let effect = fountain(300.0);
    let fast = Digest::of(&Rig::new(&effect).control(|controls| controls.playback = 2.0).run(30, 0.01).world);
    assert_eq!(fast, Digest::of(&Rig::new(&effect).run(30, 0.02).world));
}

/// What `observe` sees in each frame of two seconds, from a fresh start and from 30 days on.
fn fresh_and_old<T>(effect: &Effect, observe: impl Fn(&Rig) -> T) -> [Vec<T>; 2] {
    [0.0, THIRTY_DAYS].map(|head_start| {
        let mut rig = Rig::new(effect);
        rig.step(head_start).run(60, FRAME);
        (0..120).map(|_| observe(rig.step(FRAME))).collect()
    })
}

#[test]
fn an_old_clock_keeps_its_rates_and_bursts() {
    let effect = with(stream(37.0, 0.51), |effect| {
        effect.duration = 0.3;
        effect.emitters[0].bursts = vec![Burst::new(0.0, 5), Burst::new(0.11, 3)];
    });
    let [fresh, old] =
        fresh_and_old(&effect, |rig| rig.particles().iter().map(|p| p.age).collect::<Vec<_>>());
    assert_eq!(fresh, old);
}

#[test]
fn an_old_clock_keeps_the_period_of_waves() {
    // Each particle is born at the origin and lives through one frame, so it samples the field.
    let effect = with(stream(0.0, 1.5 * FRAME), |effect| {
        effect.duration = FRAME;
        effect.emitters[0].bursts.push(Burst::new(0.0, 1));
        effect.pools[0].step.force = Expr::waves(60.0, 1.0, Vec3::X * TAU, Vec3::ZERO);
    });
    for wave in fresh_and_old(&effect, |rig| rig.only().velocity.x - 1.0) {
        (0..60).for_each(|frame| assert_near(wave[frame], wave[frame + 60], 2e-3));
        (0..60).for_each(|frame| assert_near(wave[frame].hypot(wave[frame + 15]), 1.0, 2e-3));
    }
}

fn zigzag() -> Curve {
    with(Curve::linear([(0.0, 0.0), (0.25, 1.0), (0.5, 0.0)]), |curve| curve.repeat = Repeat::Loop)
}

#[test]
fn an_old_clock_keeps_the_period_of_timeline_curves() {
    for looping in [true, false] {
        let mut effect = with(filled(1, 1.0), |effect| effect.looping = looping);
        effect.pools[0].look.size = Expr::curve(zigzag(), Expr::timeline()).into();
        let [fresh, old] = fresh_and_old(&effect, |rig| rig.only().size);
        fresh.into_iter().zip(old).for_each(|(fresh, old)| assert_near(old, fresh, 1e-3));
    }
}

#[test]
fn a_clock_that_overflows_keeps_emitting() {
    let mut rig = Rig::new(&stream(60.0, 0.04));
    for _ in 0..(u64::MAX as f32 / 705_600_000.0 / MAX_STEP_SECONDS) as u32 + 10 {
        assert!((2..=3).contains(&rig.step(MAX_STEP_SECONDS).stats().live));
    }
}

fn thrown_with_drag(drag: f32) -> Effect {
    with(burst(1, 9.0), |effect| {
        effect.emitters[0].speed = 10.0.into();
        effect.pools[0].drag = drag.into();
    })
}

#[test]
fn drag_is_the_same_at_any_frame_rate() {
    for (drag, gravity) in [(0.5_f32, 0.0), (5.0, 0.0), (3.0, -9.8)] {
        let effect =
            with(thrown_with_drag(drag), |effect| effect.pools[0].gravity = (Vec3::Y * gravity).into());
        let exact = gravity / drag + (10.0 - gravity / drag) * (-drag).exp();
        for hertz in [30, 60, 240] {
            assert_near(
                Rig::new(&effect).run(hertz, 1.0 / hertz as f32).only().velocity.y / exact,
                1.0,
                1e-3,
            );
        }
    }
}

#[test]
fn overwhelming_drag_ends_in_rest_without_overshoot() {
    for drag in [61.0, 1e3, MAX_MAGNITUDE] {
        let (mut rig, mut speed) = (Rig::new(&thrown_with_drag(drag)), 10.0);
        for _ in 0..60 {
            let slower = rig.step(FRAME).only().velocity.y;
            assert!((0.0..=speed).contains(&slower), "{speed} became {slower}");
            speed = slower;
        }
        assert_eq!(speed, 0.0);
    }
}
