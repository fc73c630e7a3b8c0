//! A smooth swirl that costs six sines.

use core::f32::consts::TAU;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::kind::{Kind, NoPass, Setup};
use crate::modules::input::Input;
use crate::program::{Checked, Checker};

/// Divergence-free noise made of six travelling waves (an Arnold–Beltrami–Childress flow).
///
/// With P = position × `frequency` and T the instance's clock, it adds `strength` times:
///
/// ```text
/// x: sin(P.y + sine_rates.x T) + cos(P.z + cosine_rates.x T)
/// y: sin(P.z + sine_rates.y T) + cos(P.x + cosine_rates.y T)
/// z: sin(P.x + sine_rates.z T) + cos(P.y + cosine_rates.z T)
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Waves {
    /// The acceleration at the crest of one wave.
    pub strength: f32,
    /// Radians a unit of length.
    pub frequency: f32,
    /// Radians a second of each axis's sine.
    pub sine_rates: Vec3,
    /// Radians a second of each axis's cosine.
    pub cosine_rates: Vec3,
}

impl Waves {
    /// Waves that stand still.
    pub const fn new(strength: f32, frequency: f32) -> Self {
        Self { strength, frequency, sine_rates: Vec3::ZERO, cosine_rates: Vec3::ZERO }
    }
}

impl Kind for Waves {
    type Pass = NoPass;

    fn check(&mut self, checker: Checker) -> Checked {
        checker.numbers("forces.strength", &mut self.strength)?;
        checker.numbers("forces.frequency", &mut self.frequency)?;
        checker.numbers("forces.sine_rates", &mut self.sine_rates)?;
        checker.numbers("forces.cosine_rates", &mut self.cosine_rates)
    }

    fn compile(&self, setup: &mut Setup<'_>) -> Option<NoPass> {
        if self.strength == 0.0 {
            return None;
        }
        let turns_per_unit = self.frequency / TAU;
        let mut phases = |rates: Vec3, axes_on: usize, turns: f32| {
            [0, 1, 2].map(|pushed| {
                let turns_per_unit = Vec3::AXES[(pushed + axes_on) % 3] * turns_per_unit;
                setup.inputs.request(Input::Phase {
                    radians_per_second: rates[pushed],
                    turns_per_unit,
                    turns,
                })
            })
        };
        // A cosine is a sine that is a quarter of a turn ahead.
        let (sines, cosines) = (phases(self.sine_rates, 1, 0.0), phases(self.cosine_rates, 2, 0.25));
        setup.fields.push(Field::Waves { strength: self.strength, turns_per_unit, sines, cosines });
        None
    }
}
