//! Accelerations that vary from lane to lane.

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

    #[inline(always)]
    fn at<S: Simd>(&self, block: &Block<'_, S>, i: usize, position: Vec3s<S>) -> Vec3s<S> {
        match *self {
            Self::Uniform(vector) => block.temp3(vector).get(i),
            Self::Attractor { center, strength } => {
                let toward = block.temp3(center).get(i) - position;
                let distance = toward.dot(toward).max(ATTRACTOR_CORE * ATTRACTOR_CORE).sqrt();
                toward * (block.simd.splat(strength) / distance)
            }
            Self::Waves { strength, turns_per_unit, sines, cosines } => {
                let (sine, cosine) = (block.temp3(sines).get(i), block.temp3(cosines).get(i));
                let turns = position * turns_per_unit;
                Vec3s::new(
                    rough_sin(turns.y + sine.x) + rough_sin(turns.z + cosine.x),
                    rough_sin(turns.z + sine.y) + rough_sin(turns.x + cosine.y),
                    rough_sin(turns.x + sine.z) + rough_sin(turns.y + cosine.z),
                ) * (strength * ROUGH_SIN_SCALE)
            }
        }
    }
}

/// Sets the acceleration columns to `constant` plus all the `fields`.
///
/// The fields share one loop, so that one's slow square root overlaps another's arithmetic. The
/// choice between them is the same for every register, so it is always predicted.
pub(super) fn sum_fields<S: Simd>(block: &Block<'_, S>, constant: Vec3, fields: &[Field]) {
    pass!(block.simd, move || {
        let (position, total) = (block.column3(Column::POSITION), block.temp3(Temp::ACCELERATION));
        for i in block.registers() {
            let (position, mut sum) = (position.get(i), block.simd.splat3(constant));
            for field in fields {
                sum = sum + field.at(block, i, position);
            }
            total.set(i, sum);
        }
    });
}
