//! The common forces, which share one loop.

use glam::Vec3;

use crate::modules::sampled::Midway;
use crate::offload::{Live, Writer};
use crate::simd::math::{ROUGH_SIN_SCALE, rough_sin};
use crate::simd::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Table, Temp};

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
    /// An attractor whose strength is its instance's.
    Pull {
        center: [Temp; 3],
        strength: Temp,
    },
    Waves {
        strength: f32,
        turns_per_unit: f32,
        sines: [Temp; 3],
        cosines: [Temp; 3],
    },
}

impl Field {
    #[inline(always)]
    fn at<S: Simd>(&self, block: &Block<'_, S>, i: usize, position: Vec3s<S>) -> Vec3s<S> {
        match *self {
            Self::Uniform(vector) => block.read3(vector, i),
            Self::Attractor { center, strength } => {
                pull(block.read3(center, i) - position, block.simd.splat(strength))
            }
            Self::Pull { center, strength } => {
                pull(block.read3(center, i) - position, block.read(strength, i))
            }
            Self::Waves { strength, turns_per_unit, sines, cosines } => {
                let (sine, cosine) = (block.read3(sines, i), block.read3(cosines, i));
                let turns = position * turns_per_unit;
                Vec3s::new(
                    rough_sin(turns.y + sine.x) + rough_sin(turns.z + cosine.x),
                    rough_sin(turns.z + sine.y) + rough_sin(turns.x + cosine.y),
                    rough_sin(turns.x + sine.z) + rough_sin(turns.y + cosine.z),
                ) * (strength * ROUGH_SIN_SCALE)
            }
        }
    }

    pub fn write(&self, out: &mut Writer) {
        match *self {
            Self::Uniform(vector) => out.op("push").inputs(vector),
            Self::Attractor { center, strength } => out.op("pull").inputs(center).number(strength),
            Self::Pull { center, strength } => out.op("pull").inputs(center).inputs([strength]),
            Self::Waves { strength, turns_per_unit, sines, cosines } => {
                out.op("swirl").number(strength * ROUGH_SIN_SCALE).number(turns_per_unit);
                out.inputs(sines).inputs(cosines)
            }
        };
    }

    /// The greatest length of what it adds in this sub-step.
    pub fn strongest(&self, inputs: &Table<'_>) -> f32 {
        match *self {
            Self::Uniform(vector) => inputs.vec3(vector, Live::NOW).length(),
            Self::Attractor { strength, .. } => strength.abs(),
            Self::Pull { strength, .. } => inputs.column::<f32>(strength)[Live::NOW].abs(),
            Self::Waves { strength, .. } => Vec3::splat(2.0 * strength).length(),
        }
    }
}

#[inline(always)]
fn pull<S: Simd>(toward: Vec3s<S>, strength: Floats<S>) -> Vec3s<S> {
    toward * (strength / toward.dot(toward).max(ATTRACTOR_CORE * ATTRACTOR_CORE).sqrt())
}

/// Sets the acceleration columns to `constant` plus all the `fields`.
///
/// The fields share one loop, so that one's slow square root overlaps another's arithmetic. The
/// choice between them is the same for every register, so it is always predicted.
pub(super) fn sum_fields<S: Simd>(block: &Block<'_, S>, constant: Vec3, fields: &[Field], midway: Midway) {
    pass!(block.simd, move || {
        let (total, positions) = (block.temp3(Temp::ACCELERATION), midway.positions(block));
        for i in block.registers() {
            let (position, mut sum) = (positions(i), block.simd.splat3(constant));
            for field in fields {
                sum = sum + field.at(block, i, position);
            }
            total.set(i, sum);
        }
    });
}
