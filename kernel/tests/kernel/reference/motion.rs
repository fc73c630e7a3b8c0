//! Gravity, forces and drag.

use emberlane::draw::Particle;
use emberlane::effect::{Interval, Pool};
use proptest::collection::vec;
use proptest::prelude::*;

use super::vector::Vector;
use super::{steps, uncut_rigs, vectors};
use crate::support::arbitrary::Force;
use crate::support::check::{assert_near, for_all};
use crate::support::effects::{aim, fountain, stream};

use crate::support::{arbitrary, with};

#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    pub position: Vector,
    pub velocity: Vector,
}

impl From<&Particle> for Body {
    fn from(particle: &Particle) -> Self {
        Self { position: particle.position.into(), velocity: particle.velocity.into() }
    }
}

fn acceleration(force: &Force, position: Vector, clock: f64) -> Vector {
    match *force {
        Force::Constant(acceleration) => acceleration.into(),
        Force::Attractor { center, strength } => {
            let toward = Vector::from(center) - position;
            toward * (f64::from(strength) / toward.length().max(1e-4))
        }
        Force::Waves { strength, frequency, rates } => {
            let [x, y, z] = (position * frequency.into()).0;
            let [sine, cosine] = rates.map(|rates| (Vector::from(rates) * clock).0);
            Vector([
                (y + sine[0]).sin() + (z + cosine[0]).cos(),
                (z + sine[1]).sin() + (x + cosine[1]).cos(),
                (x + sine[2]).sin() + (y + cosine[2]).cos(),
            ]) * strength.into()
        }
    }
}

fn drag_of(pool: &Pool) -> f64 {
    pool.drag.as_constant().unwrap().into()
}

/// A free flight of `seconds` under the pool's `forces`, in a sub-step in whose middle the clock shows `clock`.
pub fn fly(
    pool: &Pool,
    forces: &[Force],
    Body { position, velocity }: Body,
    seconds: f64,
    clock: f64,
) -> Body {
    let midpoint = position + velocity * (seconds / 2.0);
    let forces = forces.iter().map(|force| acceleration(force, midpoint, clock));
    let pull = forces.fold(pool.gravity.as_vector().unwrap().into(), |sum: Vector, force| sum + force);
    let drag = drag_of(pool);
    if drag == 0.0 {
        return Body {
            position: midpoint + (velocity + pull * seconds) * (seconds / 2.0),
            velocity: velocity + pull * seconds,
        };
    }
    let (terminal, kept) = (pull * (1.0 / drag), (-drag * seconds).exp());
    let way = terminal * seconds + (velocity - terminal) * ((1.0 - kept) / drag);
    Body { position: position + way, velocity: terminal + (velocity - terminal) * kept }
}

fn pools() -> impl Strategy<Value = (Pool, Vec<Force>)> {
    let drag = prop_oneof![Just(0.0), 0.01_f32..5.0, 5.0_f32..2000.0];
    let forces = vec(arbitrary::force((-4.0_f32..4.0).boxed(), vectors(-3.0..3.0)), 0..4);
    (vectors(-10.0..10.0), drag, forces).prop_map(|(gravity, drag, forces)| {
        let mut pool = Pool::default();
        (pool.gravity, pool.drag, pool.step.force) = (gravity.into(), drag.into(), Force::sum(&forces));
        pool.life = Some(Interval::new(0.05, 0.4).into());
        (pool, forces)
    })
}

#[track_caller]
fn assert_matches(pool: &Pool, forces: &[Force], particle: &Particle, expected: Body, seconds: f64) {
    // Waves use a cheap sine, which is within 3e-4 in each of their six terms.
    let waves = forces
        .iter()
        .map(|force| if let Force::Waves { strength, .. } = force { strength.abs() } else { 0.0 });
    let by_waves = f64::from(waves.sum::<f32>()) * 1.1e-3 * seconds;
    // An instant of birth is an `f32`, and strong drag magnifies its rounding.
    let by_drag = drag_of(pool) * expected.velocity.length() * 1e-8;
    let tolerance = 1e-5 + by_waves + by_drag;
    assert_near(particle.velocity.into(), expected.velocity, tolerance);
    assert_near(particle.position.into(), expected.position, 2e-6 + tolerance * seconds);
}

#[test]
fn particles_move_age_and_die_by_the_rules() {
    for_all(60, (pools(), steps(20)), |((pool, forces), steps)| {
        let effect = with(fountain(300.0), |effect| effect.pools[0] = pool.clone());
        for mut rig in uncut_rigs(&effect) {
            let mut clock = 0.0;
            for &dt in &steps {
                let (before, after) = (rig.particles(), rig.step(dt).by_id());
                clock += f64::from(dt);
                for old in &before {
                    let Some(new) = after.get(&old.id) else {
                        assert!(old.age + dt > old.life - dt / 250.0, "{old:?} died early");
                        continue;
                    };
                    assert_near(new.age, old.age + dt, 1e-6);
                    assert!(new.life == old.life && new.age < new.life, "{new:?}");
                    assert_matches(
                        &pool,
                        &forces,
                        new,
                        fly(&pool, &forces, old.into(), dt.into(), clock - f64::from(dt) / 2.0),
                        dt.into(),
                    );
                }
            }
        }
    });
}

#[test]
fn a_newborn_flies_for_the_rest_of_its_step() {
    for_all(60, (pools(), vectors(-5.0..5.0), 0.01_f32..0.05), |((pool, forces), velocity, dt)| {
        let mut effect = with(stream(1000.0, 1.0), |effect| effect.pools[0] = pool.clone());
        aim(&mut effect.emitters[0], velocity);
        let launched = Body { velocity: velocity.into(), ..Body::default() };
        for mut rig in uncut_rigs(&effect) {
            assert!(rig.step(dt).stats().live >= 10);
            for (particle, number) in rig.particles().iter().zip(1..) {
                let seconds = f64::from(dt) - f64::from(number) / 1000.0;
                assert_matches(
                    &pool,
                    &forces,
                    particle,
                    fly(&pool, &forces, launched, seconds, f64::from(dt) / 2.0),
                    seconds,
                );
            }
        }
    });
}
