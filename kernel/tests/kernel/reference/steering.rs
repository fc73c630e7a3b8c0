//! Turbulence, pulls, drift and wind.

use emberlane::Effect;
use emberlane::draw::Particle;
use emberlane::effect::{Curve, Domain, Drift, Force, PlaneWave, Pull, Turbulence};
use emberlane::glam::Vec3;
use proptest::collection::vec;
use proptest::prelude::*;

use super::vector::Vector;
use super::{steps, uncut_rigs, vectors};
use crate::support::check::{assert_near, for_all};
use crate::support::effects::{add_node, fountain};

use crate::support::with;

/// From 1 at birth, up by `slope` each second.
fn rising(slope: f32) -> Curve {
    with(Curve::linear([(0.0, 1.0), (1.0, 1.0 + slope)]), |curve| curve.domain = Domain::Age)
}

/// Checks each particle before and after each step, given the step's length and the clock at its end.
fn follow(effect: &Effect, wind: Vec3, steps: &[f32], check: impl Fn(&Particle, &Particle, f64, f64)) {
    for mut rig in uncut_rigs(effect) {
        let mut clock = 0.0;
        rig.surround(|environment| environment.wind = wind);
        for &dt in steps {
            let (before, after) = (rig.particles(), rig.step(dt).by_id());
            clock += f64::from(dt);
            before.iter().for_each(|old| check(old, &after[&old.id], dt.into(), clock));
        }
        assert!(rig.stats().live >= 5);
    }
}

#[test]
fn turbulence_and_pulls_accelerate_by_the_rules() {
    let wave = (vectors(-4.0..4.0), vectors(-3.0..3.0), -9.0_f32..9.0, -9.0_f32..9.0).prop_map(
        |(amplitude, frequency, rate, phase)| {
            with(PlaneWave::new(amplitude, frequency), |wave| (wave.rate, wave.phase) = (rate, phase))
        },
    );
    for_all(
        40,
        (vec(wave, 0..5), -2.0_f32..2.0, vectors(-3.0..3.0), -9.0_f32..9.0, steps(10)),
        |(waves, slope, target, pull, steps)| {
            let effect = with(fountain(300.0), |effect| {
                let turbulence = with(Turbulence::new(waves.clone()), |noise| noise.strength = rising(slope));
                let pull = Pull::new(add_node(effect, None, target), pull.into());
                (effect.pools[0].forces, effect.pools[0].gravity) =
                    (vec![Force::Turbulence(turbulence), Force::Pull(pull)], Vec3::ZERO);
            });
            follow(&effect, Vec3::ZERO, &steps, |old, new, seconds, clock| {
                let position = Vector::from(old.position) + Vector::from(old.velocity) * (seconds / 2.0);
                let noise = waves.iter().fold(Vector::default(), |sum, wave| {
                    let phase = position.dot(wave.frequency.into())
                        + f64::from(wave.rate) * (clock - seconds / 2.0)
                        + f64::from(wave.phase);
                    sum + Vector::from(wave.amplitude) * phase.sin()
                });
                let toward = (Vector::from(target) - position).unit() * pull.into();
                let expected = Vector::from(old.velocity)
                    + (noise * (1.0 + f64::from(slope * old.age.midpoint(new.age))) + toward) * seconds;
                // The cheap sine is within 3e-4.
                let crests: f32 = waves.iter().map(|wave| wave.amplitude.length()).sum();
                assert_near(new.velocity.into(), expected, 1e-5 + f64::from(crests) * 6e-4 * seconds);
            });
        },
    );
}

#[test]
fn drift_and_wind_move_a_particle_by_the_rules_and_leave_its_velocity() {
    let settings = (
        [vectors(-3.0..3.0), vectors(-3.0..3.0), vectors(-3.0..3.0)],
        [-3.0_f32..3.0, -3.0..3.0, -3.0..3.0, -3.0..3.0],
    );
    for_all(
        40,
        (settings, steps(10)),
        |(([linear, center, wind], [radial, orbital, linear_slope, speed_slope]), steps)| {
            let effect = with(fountain(300.0), |effect| {
                effect.pools[0].node = Some(add_node(effect, None, center));
                (effect.pools[0].wind, effect.pools[0].gravity) = (0.5, Vec3::ZERO);
                effect.pools[0].drift = Some(with(Drift::default(), |drift| {
                    (drift.linear, drift.radial, drift.orbital) = (linear, radial, orbital);
                    (drift.linear_curve, drift.speed_curve) = (rising(linear_slope), rising(speed_slope));
                }));
            });
            follow(&effect, wind, &steps, |old, new, seconds, _| {
                let velocity_at = |position: Vector, time: f64| {
                    let factor = |slope: f32| 1.0 + f64::from(slope) * (f64::from(old.age) + time);
                    let out @ Vector([x, y, _]) = position - center.into();
                    Vector::from(linear) * factor(linear_slope)
                        + Vector::from(old.velocity) * factor(speed_slope)
                        + out.unit() * radial.into()
                        + Vector([-y, x, 0.0]) * orbital.into()
                };
                let part = seconds / 20.0;
                let drifted =
                    (0..20).map(|n| f64::from(n) * part).fold(old.position.into(), |at: Vector, time| {
                        at + velocity_at(at + velocity_at(at, time) * (part / 2.0), time + part / 2.0) * part
                    });
                // The error is of the third order, and grows as the way outward turns faster.
                let nearness = 1.0
                    / f64::from(old.position.distance(center).min(new.position.distance(center))).min(1.0);
                let tolerance = 2e-5 + 30.0 * seconds.powi(3) * nearness.powi(2);
                assert_near(new.position.into(), drifted + Vector::from(wind) * (0.5 * seconds), tolerance);
                assert_eq!(new.velocity, old.velocity);
            });
        },
    );
}
