//! What a particle draws at birth, and its angle.

use std::f32::consts::{PI, TAU};

use emberlane::effect::{Expr, Interval};
use emberlane::glam::Vec3;

use super::{intervals, share_of, steps, vectors};
use crate::support::check::{assert_near, assert_uniform, for_all};
use crate::support::effects::{burst, fountain, scatter};
use crate::support::formulas::changing;
use crate::support::rig::{Rig, compile};
use crate::support::with;

#[test]
fn life_speed_size_angle_and_spin_are_drawn_once_uniformly_and_independently() {
    let ranges = [1.1..2.0, 0.0..2.0, -3.0..3.0, -3.0..3.0, -3.0..3.0].map(intervals);
    for_all(3, ranges, |ranges| {
        let mut effect = burst(5000, 1.0);
        let pool = &mut effect.pools[0];
        (pool.life, effect.emitters[0].speed) = (Some(ranges[0].into()), ranges[1].into());
        (pool.look.size, pool.look.angle) = (ranges[2].into(), changing(ranges[3], ranges[4]));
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
                effect.pools[0].gravity = gravity.into();
                effect.pools[0].look.angle = changing(angle, spin) + Expr::heading();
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
