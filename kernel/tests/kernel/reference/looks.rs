//! What a particle draws at birth, its angle, and its flipbook frame.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use emberlane::draw::Particle;
use emberlane::effect::{Flipbook, Interval, Playback};
use emberlane::glam::Vec3;

use super::{intervals, share_of, steps, vectors};
use crate::support::check::{assert_near, assert_uniform, for_all};
use crate::support::effects::{burst, fountain, scatter};
use crate::support::rig::{Rig, compile};
use crate::support::{arbitrary, with};

#[test]
fn life_speed_size_angle_and_spin_are_drawn_once_uniformly_and_independently() {
    let ranges = [1.1..2.0, 0.0..2.0, -3.0..3.0, -3.0..3.0, -3.0..3.0].map(intervals);
    for_all(3, ranges, |ranges| {
        let mut effect = burst(5000, 1.0);
        let (pool, life) = (&mut effect.pools[0], Some(ranges[0]));
        (pool.life, effect.emitters[0].speed) = (life, ranges[1]);
        (pool.look.size, pool.look.angle, pool.look.spin) = (ranges[2], ranges[3], ranges[4]);
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            let [early, middle, late] = [(); 3].map(|()| rig.step(0.25).by_id());
            let draws = early.values().map(|early| {
                let (middle, late) = (middle[&early.id], late[&early.id]);
                assert_eq!((late.size, late.life), (early.size, early.life));
                assert_near(middle.angle, early.angle.midpoint(late.angle), 1e-5);
                let spin = (late.angle - early.angle) / 0.5;
                let drawn = [early.life, early.velocity.y, early.size, early.angle - spin * 0.25, spin];
                [0, 1, 2, 3, 4].map(|n| share_of(ranges[n], drawn[n]))
            });
            let draws: Vec<_> = draws.collect();
            for first in 0..5 {
                assert_uniform(draws.iter().map(|shares| [0, 1, 2].map(|n| shares[(first + n) % 5])));
            }
        }
    });
}

#[test]
fn the_heading_is_added_to_the_angle() {
    for_all(
        20,
        (vectors(-20.0..20.0), -3.0_f32..3.0, -3.0_f32..3.0, steps(10)),
        |(gravity, angle, spin, steps)| {
            let effect = with(fountain(400.0), |effect| {
                scatter(&mut effect.emitters[0], 0.0, Interval::new(0.1, 3.0));
                effect.pools[0].gravity = gravity;
                let look = &mut effect.pools[0].look;
                (look.angle, look.spin, look.align_to_velocity) =
                    (Interval::constant(angle), Interval::constant(spin), true);
            });
            for mut rig in Rig::on_every_level(&compile(&effect)) {
                for particle in steps.iter().flat_map(|&dt| rig.step(dt).particles()) {
                    let Vec3 { x, y, .. } = particle.velocity;
                    let error = particle.angle - (angle + spin * particle.age + y.atan2(x));
                    assert_near((error + PI).rem_euclid(TAU), PI, 1e-5);
                }
            }
        },
    );
}

/// The frame at a `fraction` of life, before any random start.
fn frame(flipbook: &Flipbook, fraction: f64) -> u32 {
    let mut pass: Vec<u32> = (0..flipbook.frames).collect();
    if flipbook.playback == Playback::PingPong {
        pass.extend((1..flipbook.frames - 1).rev());
    }
    let played = (fraction * f64::from(flipbook.cycles) * pass.len() as f64) as usize;
    pass[if flipbook.playback == Playback::Once { played.min(pass.len() - 1) } else { played % pass.len() }]
}

/// How far a particle's frame is ahead of the plain one. `None` at the very moment of a change.
fn head_start(flipbook: &Flipbook, particle: &Particle) -> Option<u32> {
    let fraction = f64::from(particle.age) / f64::from(particle.life);
    let [before, after] = [-1e-6, 1e-6].map(|nudge| frame(flipbook, fraction + nudge));
    assert!(particle.frame < flipbook.frames);
    (before == after).then_some((particle.frame + flipbook.frames - before) % flipbook.frames)
}

#[test]
fn flipbooks_play_by_the_rules() {
    for_all(40, (arbitrary::flipbook(1_u32..10, 0.0_f32..4.0), steps(40)), |(flipbook, steps)| {
        let effect = with(burst(150, 1.0), |effect| {
            (effect.pools[0].life, effect.pools[0].look.flipbook) =
                (Some(Interval::new(0.2, 1.0)), Some(flipbook));
        });
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            let mut starts = BTreeMap::new();
            for particle in steps.iter().flat_map(|&dt| rig.step(dt).particles()) {
                let Some(start) = head_start(&flipbook, &particle) else { continue };
                assert_eq!(*starts.entry(particle.id).or_insert(start), start, "{particle:?}");
            }
            let used = (0..flipbook.frames).filter(|frame| starts.values().any(|start| start == frame));
            assert!(used.eq(0..if flipbook.random_start { flipbook.frames } else { 1 }));
        }
    });
}
