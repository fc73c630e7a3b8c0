//! Our plane waves against a table that is built the way Talesmith builds its own.

use emberlane::{
    effect::{Function, Term},
    glam::{Vec2, Vec3Swizzles},
};
use fastrand::Rng;

use crate::support::*;

const SIDE: usize = 64;
const SCALE: f32 = 50.0;
const SCROLL: f32 = 0.5;
const SAMPLES: usize = 20_000;

fn noise(strength: f32) -> String {
    format!(
        r#""noise": {{ "enabled": true, "strength": {strength}, "scale": {SCALE}, "scrollSpeed": {SCROLL} }}"#
    )
}

struct Wave {
    amplitude: Vec2,
    frequency: Vec2,
    rate: f32,
    phase: f32,
}

/// Each `amplitude * wave(frequency, rate, phase)` of the force.
fn waves() -> Vec<Wave> {
    let force = clean(&noise(1.0)).pools.remove(0).step.force;
    let waves = Vec::from_iter((*force).0.windows(5).filter_map(|terms| match *terms {
        [
            Term::Vector(amplitude),
            Term::Vector(frequency),
            Term::Number(rate),
            Term::Number(phase),
            Term::Call(Function::Wave),
        ] => Some(Wave { amplitude: amplitude.xy(), frequency: frequency.xy(), rate, phase }),
        _ => None,
    }));
    assert_eq!(waves.len(), 8);
    waves
}

fn ours() -> impl Fn(Vec2, f32) -> Vec2 {
    let waves = waves();
    move |at, time| {
        waves.iter().map(|it| it.amplitude * (it.frequency.dot(at) + it.rate * time + it.phase).sin()).sum()
    }
}

/// Mixes the four values of a wrapping square table that lie around a point.
fn sample(table: &[Vec2], at: Vec2, fade: fn(f32) -> f32) -> Vec2 {
    let (side, cell, t) = (table.len().isqrt() as i32, at.floor(), (at - at.floor()).map(fade));
    let value = |x: i32, y: i32| {
        table[((cell.y as i32 + y).rem_euclid(side) * side + (cell.x as i32 + x).rem_euclid(side)) as usize]
    };
    value(0, 0).lerp(value(1, 0), t.x).lerp(value(0, 1).lerp(value(1, 1), t.x), t.y)
}

fn theirs() -> impl Fn(Vec2, f32) -> Vec2 {
    let mut rng = Rng::with_seed(1);
    let octaves = [8, 4, 2].map(|spacing| {
        (
            spacing as f32,
            (0..(SIDE / spacing).pow(2)).map(|_| Vec2::splat(rng.f32() * 2.0 - 1.0)).collect::<Vec<_>>(),
        )
    });
    let quintic = |t: f32| t * t * t * (t * (6.0 * t - 15.0) + 10.0);
    let potential = |at: Vec2| {
        octaves
            .iter()
            .map(|(spacing, lattice)| sample(lattice, at / spacing, quintic).x * spacing)
            .sum::<f32>()
    };
    let curl = |at: Vec2| {
        Vec2::new(
            potential(at + Vec2::Y) - potential(at - Vec2::Y),
            potential(at - Vec2::X) - potential(at + Vec2::X),
        )
    };
    let flow: Vec<_> =
        (0..SIDE * SIDE).map(|index| curl(Vec2::new((index % SIDE) as f32, (index / SIDE) as f32))).collect();
    move |at, time| {
        let (Vec2 { x, y }, s) = (at * 8.0 / SCALE, 8.0 * SCROLL * time);
        let [a, b] =
            [Vec2::new(x + s, y), Vec2::new(y - s + 17.3, x + 29.1)].map(|at| sample(&flow, at, |t| t));
        a + Vec2::new(b.y, b.x)
    }
}

/// The mean product of a field with itself this much further on and later.
fn covariance(field: &impl Fn(Vec2, f32) -> Vec2, step: Vec2, wait: f32) -> f32 {
    let mut rng = Rng::with_seed(2);
    let products = (0..SAMPLES).map(|_| {
        let (at, time) = (Vec2::new(rng.f32(), rng.f32()) * 4000.0, rng.f32() * 100.0);
        field(at, time).dot(field(at + step, time + wait))
    });
    products.sum::<f32>() / SAMPLES as f32
}

#[test]
fn swirls_have_the_size_and_pace_of_the_table() {
    let (ours, theirs) = (ours(), theirs());
    let variances = [covariance(&ours, Vec2::ZERO, 0.0), covariance(&theirs, Vec2::ZERO, 0.0)];
    for swirls in [0.06, 0.125, 0.25, 0.5] {
        for (step, wait) in [
            (Vec2::X * SCALE, 0.0),
            (Vec2::Y * SCALE, 0.0),
            (Vec2::ZERO, 1.0 / SCROLL),
            (Vec2::NEG_X * SCALE, 1.0 / SCROLL),
        ] {
            let (step, wait) = (step * swirls, wait * swirls);
            assert_near(
                covariance(&ours, step, wait) / variances[0],
                covariance(&theirs, step, wait) / variances[1],
                0.15,
            );
        }
    }
}

#[test]
fn the_flow_has_no_divergence() {
    assert!(
        waves().iter().all(|wave| wave.amplitude.normalize().dot(wave.frequency.normalize()).abs() < 1e-6)
    );
}

#[test]
fn particles_are_pushed_with_an_rms_of_a_third_of_the_strength_on_each_axis() {
    let mut player = Player::new(&clean(&format!(
        r#"{}, "maxParticles": {SAMPLES}, "emission": {{ "rateOverTime": 0, "bursts": [{{ "count": {SAMPLES} }}] }},
        "shape": {{ "kind": "rectangle", "size": [4000, 4000] }}, "initial": {{ "speed": 0 }}"#,
        noise(200.0)
    )));
    let (before, after) = (player.after(STEP).particles(), player.after(STEP).particles());
    let pushes = before
        .iter()
        .zip(&after)
        .map(|(before, after)| (after.velocity - before.velocity).xy() / STEP / 200.0);
    let mean_square = pushes.map(|push| push * push).sum::<Vec2>() / SAMPLES as f32;
    assert_at(mean_square.map(f32::sqrt).extend(0.0), [0.33, 0.33], 0.01);
}

#[test]
fn no_strength_costs_nothing() {
    assert_eq!(clean(&noise(0.0)), clean(""));
}
