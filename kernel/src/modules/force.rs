//! Accelerations that vary from lane to lane. Each pass adds to the acceleration columns.

use core::f32::consts::TAU;

use glam::Vec3;

use super::input::{Input, Inputs};
use crate::effect::{Attractor, Waves};
use crate::simd::math::{ROUGH_SIN_SCALE, rough_sin};
use crate::simd::{Simd, Vec3s, pass};
use crate::storage::{Block, Column, Temp};

/// Within this distance an attractor's pull fades to nothing, since its direction is undefined.
const ATTRACTOR_CORE: f32 = 1e-4;

#[derive(Debug)]
pub(super) enum Field {
    /// One vector for each instance.
    Uniform([Temp; 3]),
    Attractor {
        center: [Temp; 3],
        strength: f32,
    },
    Waves {
        strength: f32,
        turns_per_unit: f32,
        sines: [Temp; 3],
        cosines: [Temp; 3],
    },
}

impl Field {
    /// An acceleration along the world's axes, for a pool that lives in its instance's frame.
    pub fn world_vector(world: Vec3, inputs: &mut Inputs) -> Self {
        Self::Uniform([0, 1, 2].map(|axis| inputs.request(Input::LocalVector { axis, world })))
    }

    pub fn attractor(attractor: Attractor, inputs: &mut Inputs) -> Self {
        Self::Attractor { center: inputs.request_point(attractor.center), strength: attractor.strength }
    }

    pub fn waves(waves: Waves, inputs: &mut Inputs) -> Self {
        let turns_per_unit = waves.frequency / TAU;
        let mut phases = |rates: Vec3, axes_on: usize, turns: f32| {
            [0, 1, 2].map(|pushed| {
                let axis = (pushed + axes_on) % 3;
                inputs.request(Input::Phase {
                    axis,
                    radians_per_second: rates[pushed],
                    turns_per_unit,
                    turns,
                })
            })
        };
        // A cosine is a sine that is a quarter of a turn ahead.
        let (sines, cosines) = (phases(waves.sine_rates, 1, 0.0), phases(waves.cosine_rates, 2, 0.25));
        Self::Waves { strength: waves.strength, turns_per_unit, sines, cosines }
    }

    /// The first field adds to `constant`; the others, given `None`, to the sum so far.
    pub fn accumulate<S: Simd>(&self, block: &Block<'_, S>, constant: Option<Vec3>) {
        let simd = block.simd;
        match *self {
            Self::Uniform(vector) => pass!(simd, move || {
                let vector = block.temp3(vector);
                add_each(
                    block,
                    constant,
                    #[inline(always)]
                    |i, _| vector.get(i),
                );
            }),
            Self::Attractor { center, strength } => pass!(simd, move || {
                let center = block.temp3(center);
                add_each(
                    block,
                    constant,
                    #[inline(always)]
                    |i, position| {
                        let toward = center.get(i) - position;
                        let distance = toward.dot(toward).max(ATTRACTOR_CORE * ATTRACTOR_CORE).sqrt();
                        toward * (simd.splat(strength) / distance)
                    },
                );
            }),
            Self::Waves { strength, turns_per_unit, sines, cosines } => pass!(simd, move || {
                let (sines, cosines) = (block.temp3(sines), block.temp3(cosines));
                add_each(
                    block,
                    constant,
                    #[inline(always)]
                    |i, position| {
                        let (turns, sine, cosine) = (position * turns_per_unit, sines.get(i), cosines.get(i));
                        Vec3s::new(
                            rough_sin(turns.y + sine.x) + rough_sin(turns.z + cosine.x),
                            rough_sin(turns.z + sine.y) + rough_sin(turns.x + cosine.y),
                            rough_sin(turns.x + sine.z) + rough_sin(turns.y + cosine.z),
                        ) * (strength * ROUGH_SIN_SCALE)
                    },
                );
            }),
        }
    }
}

/// Adds `field` of each register's index and position.
#[inline(always)]
fn add_each<S: Simd>(
    block: &Block<'_, S>,
    constant: Option<Vec3>,
    field: impl Fn(usize, Vec3s<S>) -> Vec3s<S>,
) {
    let (position, sum) = (block.column3(Column::POSITION), block.temp3(Temp::ACCELERATION));
    for i in block.registers() {
        let so_far = match constant {
            Some(constant) => block.simd.splat3(constant),
            None => sum.get(i),
        };
        sum.set(i, so_far + field(i, position.get(i)));
    }
}
