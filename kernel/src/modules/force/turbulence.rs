//! Noise with any spectrum, as a sum of plane waves.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::kind::{Kind, OwnPass, Setup};
use crate::effect::Curve;
use crate::modules::input::Input;
use crate::modules::sampled::{Midway, Sampled};
use crate::offload::{Refusal, Writer};
use crate::program::{Checked, Checker};
use crate::simd::math::{ROUGH_SIN_SCALE, rough_sin};
use crate::simd::{Simd, pass};
use crate::storage::{Block, Temp};

/// The sum of some waves, times a curve.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Turbulence {
    /// The waves. Each costs about as much as an attractor.
    pub waves: Vec<PlaneWave>,
    /// Multiplies their sum.
    pub strength: Curve,
}

impl Turbulence {
    /// These waves at full strength.
    pub fn new(waves: Vec<PlaneWave>) -> Self {
        Self { waves, strength: Curve::constant(1.0) }
    }
}

/// `amplitude` × sin(`frequency` · position + `rate` × the instance's clock + `phase`). It is
/// divergence-free if `amplitude` is square to `frequency`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct PlaneWave {
    /// The acceleration at its crest.
    pub amplitude: Vec3,
    /// Radians a unit of length along each axis.
    pub frequency: Vec3,
    /// Radians a second.
    pub rate: f32,
    /// Radians.
    pub phase: f32,
}

impl PlaneWave {
    /// A wave that stands still.
    pub const fn new(amplitude: Vec3, frequency: Vec3) -> Self {
        Self { amplitude, frequency, rate: 0.0, phase: 0.0 }
    }
}

impl Kind for Turbulence {
    type Pass = Turbulent;

    fn check(&mut self, checker: Checker) -> Checked {
        for wave in &mut self.waves {
            checker.numbers("forces.waves.amplitude", &mut wave.amplitude)?;
            checker.numbers("forces.waves.frequency", &mut wave.frequency)?;
            checker.numbers("forces.waves.rate", &mut wave.rate)?;
            checker.numbers("forces.waves.phase", &mut wave.phase)?;
        }
        checker.curve("forces.strength", &mut self.strength)
    }

    fn compile(&self, Setup { inputs, midway, .. }: &mut Setup<'_>) -> Option<Turbulent> {
        let waves = self.waves.iter().map(|wave| {
            let (turns_per_unit, turns) = (wave.frequency / TAU, wave.phase / TAU);
            let phase = inputs.request(Input::Phase { turns_per_unit, radians_per_second: wave.rate, turns });
            Wave { amplitude: wave.amplitude * ROUGH_SIN_SCALE, turns_per_unit, phase }
        });
        Some(Turbulent {
            waves: waves.collect(),
            strength: Sampled::new(&self.strength, 0, inputs),
            midway: *midway,
        })
    }
}

#[derive(Debug)]
pub(super) struct Turbulent {
    waves: Vec<Wave>,
    strength: Sampled<1>,
    midway: Midway,
}

#[derive(Debug)]
struct Wave {
    amplitude: Vec3,
    turns_per_unit: Vec3,
    phase: Temp,
}

impl OwnPass for Turbulent {
    fn add<S: Simd>(&self, block: &Block<'_, S>) {
        let [strength] = self.strength.sample_midway(block, self.midway);
        pass!(block.simd, move || {
            let (simd, strength, total) = (block.simd, strength.of(block), block.temp3(Temp::ACCELERATION));
            let positions = self.midway.positions(block);
            for i in block.registers() {
                let (position, mut sum) = (positions(i), simd.splat3(Vec3::ZERO));
                for wave in &self.waves {
                    let turns = position.dot(simd.splat3(wave.turns_per_unit)) + block.read(wave.phase, i);
                    sum = sum + simd.splat3(wave.amplitude) * rough_sin(turns.limited(1e9));
                }
                total.set(i, (total.get(i) + sum * strength.get(i)).tamed());
            }
        });
    }

    fn write(&self, out: &mut Writer) -> Result<(), Refusal> {
        self.strength.write(out);
        for &Wave { amplitude, turns_per_unit, phase } in &self.waves {
            out.op("push_by_wave").vector(amplitude).vector(turns_per_unit).inputs([phase]);
        }
        Ok(())
    }

    fn strongest(&self) -> f32 {
        let largest = self.strength.largest() / ROUGH_SIN_SCALE.abs();
        self.waves.iter().map(|wave| wave.amplitude.length() * largest).sum()
    }
}
