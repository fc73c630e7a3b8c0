//! Gravity, drag, forces and noise.

use emberlane::{
    effect::{Attractor, Force, Pool, Space, Waves},
    glam::Vec3,
    limits::MAX_MODULES,
};

use super::check::{Check, items};
use crate::document::{Document, ForceType, Noise};

/// How fast each of the six waves of Modoki's noise travels, at a `scrollSpeed` of 1.
const SINE_RATES: [f64; 3] = [1.0, 1.3, 0.8];
const COSINE_RATES: [f64; 3] = [-0.7, -1.0, -1.1];

pub(super) fn lower(document: &Document, pool: &mut Pool, check: &mut Check<'_>) {
    pool.drag = document.drag.map_or(0.0, |drag| check.at_least(&drag, 0.0)).into();

    // All that pulls equally everywhere adds up to one force. Local gravity is part of it, since
    // Modoki turns it with the emitter, and a pool's own gravity does not turn.
    let gravity = check.vector(&document.gravity);
    let mut steady = [0.0; 3];
    match pool.space {
        Space::Local => steady = gravity.to_array().map(f64::from),
        _ => pool.gravity = gravity,
    }
    for force in items(&document.forces).iter().filter(|force| *force.strength != 0.0) {
        let vector = [force.x, force.y, force.z];
        if *force.kind == ForceType::Directional {
            steady = std::array::from_fn(|axis| steady[axis] + *vector[axis] * *force.strength);
        } else {
            let center = Vec3::from_array(vector.map(|component| check.number(&component)));
            pool.forces.push(Force::Attractor(Attractor::new(center, check.number(&force.strength))));
        }
    }
    let place = document.forces.as_ref().map_or(document.gravity.with(()), |forces| forces.with(()));
    if steady != [0.0; 3] {
        pool.forces.insert(0, Force::Constant(check.vector(&place.with(steady))));
    }
    pool.forces.extend(document.noise.as_ref().and_then(|noise| waves(noise, check)).map(Force::Waves));
    check.report.fits(&place, pool.forces.len(), MAX_MODULES, "separate forces");
}

fn waves(noise: &Noise, check: &mut Check<'_>) -> Option<Waves> {
    let Some(strength) = noise.strength else {
        check.unread(&noise.frequency, 1.0, "without `strength`");
        check.unread(&noise.scroll_speed, 1.0, "without `strength`");
        return None;
    };
    if *strength == 0.0 {
        return None;
    }
    let mut waves = Waves::new(check.number(&strength), check.number_or(&noise.frequency, 1.0));
    let speed = noise.scroll_speed.unwrap_or(strength.with(1.0));
    waves.sine_rates = check.vector(&speed.with(SINE_RATES.map(|rate| rate * *speed)));
    waves.cosine_rates = check.vector(&speed.with(COSINE_RATES.map(|rate| rate * *speed)));
    Some(waves)
}
