//! Turbulence, pulls, drift and wind.

use emberlane::Effect;
use emberlane::draw::Particle;
use emberlane::effect::{Curve, Drift, Expr, Space};
use emberlane::glam::Vec3;
use proptest::collection::vec;

use super::vector::Vector;
use super::{steps, uncut_rigs, vectors};
use crate::support::check::{assert_near, for_all};
use crate::support::effects::{add_node, fountain};
use crate::support::formulas::{plane_wave, pull};

use crate::support::with;

/// From 1 at birth, up by `slope` each second.
fn rising(slope: f32) -> Expr {
    Expr::curve(Curve::linear([(0.0, 1.0), (1.0, 1.0 + slope)]), Expr::age())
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
    let wave = (vectors(-4.0..4.0), vectors(-3.0..3.0), -9.0_f32..9.0, -9.0_f32..9.0);
    for_all(
        40,
        (vec(wave, 0..5), -2.0_f32..2.0, vectors(-3.0..3.0), -9.0_f32..9.0, steps(10)),
        |(waves, slope, target, strength, steps)| {
            let effect = with(fountain(300.0), |effect| {
                let turbulence = Expr::sum(waves.iter().map(|&(amplitude, frequency, rate, phase)| {
                    plane_wave(amplitude, frequency, rate, phase)
                }));
                let pull = pull(add_node(effect, None, target), strength, Space::World);
                (effect.pools[0].step.force, effect.pools[0].gravity) =
                    (turbulence * rising(slope) + pull, Vec3::ZERO.into());
            });
            follow(&effect, Vec3::ZERO, &steps, |old, new, seconds, clock| {
                let position = Vector::from(old.position) + Vector::from(old.velocity) * (seconds / 2.0);
                let noise =
                    waves.iter().fold(Vector::default(), |sum, &(amplitude, frequency, rate, phase)| {
                        let phase = position.dot(frequency.into())
                            + f64::from(rate) * (clock - seconds / 2.0)
                            + f64::from(phase);
                        sum + Vector::from(amplitude) * phase.sin()
                    });
                let toward = (Vector::from(target) - position).unit() * strength.into();
                let expected = Vector::from(old.velocity)
                    + (noise * (1.0 + f64::from(slope * old.age.midpoint(new.age))) + toward) * seconds;
                // The cheap sine is within 3e-4.
                let crests: f32 = waves.iter().map(|(amplitude, ..)| amplitude.length()).sum();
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
                (effect.pools[0].wind, effect.pools[0].gravity) = (0.5.into(), Vec3::ZERO.into());
                effect.pools[0].drift = Some(with(Drift::default(), |drift| {
                    (drift.radial, drift.orbital) = (radial.into(), orbital.into());
                    (drift.linear, drift.speed_factor) =
                        (Expr::<Vec3>::from(linear) * rising(linear_slope), rising(speed_slope));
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
