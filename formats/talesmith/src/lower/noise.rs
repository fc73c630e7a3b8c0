//! Talesmith's curl noise as a sum of plane waves.
//!
//! The engine looks its flow up in a table: the curl of three octaves of value noise. It adds two
//! copies, of which one slides toward −X and the other toward +Y. A lookup in each lane is slow in vector
//! code, so we sum waves that have the same spectrum and slide the same way.

use std::f64::consts::{PI, SQRT_2, TAU};

use emberlane::{
    effect::Expr,
    glam::{Vec2, Vec3},
};

use super::{check::Check, clock::Timing, curve::curve};
use crate::document::Noise;

/// The root mean square of the engine's field on each axis.
const RMS: f64 = 0.33;
/// Radians for each `scale` of length. Sorted, they are the medians of the eight bands of the table's
/// spectrum that have equal power. The directions fan out evenly over half a turn, and this order is the
/// one of the 8! whose correlations over distance and time are nearest to the table's.
const WAVENUMBERS: [f64; 8] = [2.83, 2.22, 11.81, 3.51, 6.71, 4.23, 5.27, 8.46];
/// Phases that are this many radians apart, the golden angle, never line up.
const PHASE_STEP: f64 = 2.399_963;
/// The smallest swirl, in pixels.
const LEAST_SCALE: f32 = 1.0;

/// The sum of some waves, times a curve over the life.
#[derive(Clone)]
pub(super) struct Turbulence {
    pub waves: Vec<Wave>,
    strength: Expr,
}

/// `amplitude` × sin(`frequency` · position + `rate` × time + `phase`), in pixels, seconds and radians.
#[derive(Clone, Copy)]
pub(super) struct Wave {
    pub amplitude: Vec2,
    pub frequency: Vec2,
    rate: f32,
    phase: f32,
}

impl Turbulence {
    pub fn new(noise: &Noise, timing: Timing, check: &mut Check<'_>) -> Option<Self> {
        if !*noise.enabled || *check.at_least(&noise.strength, 0.0) == 0.0 {
            return None;
        }
        let scale = f64::from(*check.at_least(&noise.scale, LEAST_SCALE));
        // Each wave has a mean square of a² ÷ 2, and half of that falls on each axis: 2a² from eight.
        let amplitude = f64::from(*noise.strength) * RMS / SQRT_2 * timing.time_scale * timing.time_scale;
        let amplitude = f64::from(check.report.bounded(&noise.strength, amplitude));
        let fastest = WAVENUMBERS.into_iter().fold(0.0, f64::max);
        let top_rate = check
            .report
            .bounded(&noise.scroll_speed, f64::from(*noise.scroll_speed) * timing.time_scale * fastest);
        let scroll = f64::from(top_rate) / fastest;

        let waves = WAVENUMBERS.into_iter().enumerate().map(|(index, wavenumber)| {
            let (sin, cos) = libm::sincos(PI * (index as f64 + 0.5) / WAVENUMBERS.len() as f64);
            let flat = |x: f64, y: f64, length: f64| Vec2::new((x * length) as f32, (y * length) as f32);
            let rate = scroll * wavenumber * if index % 2 == 0 { cos } else { -sin };
            Wave {
                // It pushes square to the way that it runs, which keeps the flow free of divergence.
                amplitude: flat(-sin, cos, amplitude),
                frequency: flat(cos, sin, wavenumber / scale),
                rate: rate as f32,
                phase: ((PHASE_STEP * index as f64 - rate * timing.wait) % TAU) as f32,
            }
        });
        Some(Self { waves: waves.collect(), strength: curve(&noise.strength_over_lifetime, check).into() })
    }

    pub fn into_force(self) -> Expr<Vec3> {
        let waves = self.waves.into_iter().map(|Wave { amplitude, frequency, rate, phase }| {
            Expr::<Vec3>::from(amplitude.extend(0.0)) * Expr::wave(frequency.extend(0.0), rate, phase)
        });
        Expr::product([Expr::sum(waves), self.strength.into()])
    }
}
