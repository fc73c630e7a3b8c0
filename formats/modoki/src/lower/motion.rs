//! Gravity, drag, forces and noise.

use emberlane::{
    effect::{Expr, Pool, Space},
    glam::Vec3,
};

use super::check::{Check, items};
use crate::document::{Document, ForceType, Noise};

/// How fast each of the six waves of Modoki's noise travels, at a `scrollSpeed` of 1.
const SINE_RATES: [f64; 3] = [1.0, 1.3, 0.8];
const COSINE_RATES: [f64; 3] = [-0.7, -1.0, -1.1];
/// Most terms in the sum of the forces.
const MOST_FORCES: usize = 32;

pub(super) fn lower(document: &Document, pool: &mut Pool, check: &mut Check<'_>) {
    pool.drag = document.drag.map_or(0.0, |drag| check.at_least(&drag, 0.0)).into();

    // All that pulls equally everywhere adds up to one force. Local gravity is part of it, since
    // Modoki turns it with the emitter, and a pool's own gravity does not turn.
    let gravity = check.vector(&document.gravity);
    let (mut steady, mut forces) = ([0.0; 3], Vec::new());
    match pool.space {
        Space::Local => steady = gravity.to_array().map(f64::from),
        _ => pool.gravity = gravity.into(),
    }
    for force in items(&document.forces).iter().filter(|force| *force.strength != 0.0) {
        let vector = [force.x, force.y, force.z];
        if *force.kind == ForceType::Directional {
            steady = std::array::from_fn(|axis| steady[axis] + *vector[axis] * *force.strength);
        } else {
            let center = Vec3::from_array(vector.map(|component| check.number(&component)));
            forces.push(Expr::attract(Expr::placed(center), check.number(&force.strength)));
        }
    }
    let place = document.forces.as_ref().map_or(document.gravity.with(()), |forces| forces.with(()));
    if steady != [0.0; 3] {
        forces.insert(0, check.vector(&place.with(steady)).into());
    }
    forces.extend(document.noise.as_ref().and_then(|noise| waves(noise, check)));
    check.report.fits(&place, forces.len(), MOST_FORCES, "separate forces");
    if !forces.is_empty() {
        pool.step.force = Expr::sum(forces);
    }
}

fn waves(noise: &Noise, check: &mut Check<'_>) -> Option<Expr<Vec3>> {
    let Some(strength) = noise.strength else {
        check.unread(&noise.frequency, 1.0, "without `strength`");
        check.unread(&noise.scroll_speed, 1.0, "without `strength`");
        return None;
    };
    if *strength == 0.0 {
        return None;
    }
    let (amplitude, frequency) = (check.number(&strength), check.number_or(&noise.frequency, 1.0));
    let speed = noise.scroll_speed.unwrap_or(strength.with(1.0));
    let [sines, cosines] =
        [SINE_RATES, COSINE_RATES].map(|rates| check.vector(&speed.with(rates.map(|rate| rate * *speed))));
    Some(Expr::waves(amplitude, frequency, sines, cosines))
}
