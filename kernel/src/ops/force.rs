//! Accelerations, which are read in the middle of a move.

use alloc::{format, string::String, vec::Vec};

use glam::Vec3;

use super::{BlockState, Operand, Operation, Ranges};
use crate::base::{Floats, ROUGH_SIN_SCALE, Simd, Vec3s, length, rough_sin};
use crate::storage::{Block, Column, Row, Temp};

/// Within this distance an attractor's pull fades to nothing, since its direction is undefined.
const ATTRACTOR_CORE: f32 = 1e-4;

/// The middle of each lane's move. What changes is read there, which leaves an error of the second order.
#[derive(Clone, Copy)]
pub(crate) struct Midway {
    /// The seconds of the move.
    pub flight: Temp,
    /// Seconds past the middle, for an engine that reads at one end of its step.
    pub shift: f32,
    /// Whether the particles have been moved and aged already.
    pub has_aged: bool,
}

impl Midway {
    /// For each register, the position in the middle of its move.
    #[inline(always)]
    pub fn positions<S: Simd>(self, block: &Block<'_, S>) -> impl Fn(usize) -> Vec3s<S> {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        let (flight, step) = (block.temp(self.flight), block.temp(Temp::STEP));
        #[inline(always)]
        move |i| {
            let from_start = flight.get(i) * 0.5 + self.shift;
            position.get(i)
                + velocity.get(i) * if self.has_aged { from_start - step.get(i) } else { from_start }
        }
    }
}

/// A term of the sum of the forces.
pub(crate) enum Field {
    /// A vector that is in columns already.
    Given([Temp; 3]),
    Attractor {
        center: [Temp; 3],
        strength: f32,
    },
    /// An attractor whose strength is its instance's.
    Pull {
        center: [Temp; 3],
        strength: Temp,
    },
    /// Travelling sines and cosines along each axis, with their phases in turns.
    Waves {
        strength: f32,
        turns_per_unit: f32,
        sines: [Temp; 3],
        cosines: [Temp; 3],
    },
}

impl Field {
    #[inline(always)]
    fn at<S: Simd>(&self, row: Row<'_, S>, position: Vec3s<S>) -> Vec3s<S> {
        match *self {
            Self::Given(vector) => row.read3(vector),
            Self::Attractor { center, strength } => {
                pull(row.read3(center) - position, position.x.simd.splat(strength))
            }
            Self::Pull { center, strength } => pull(row.read3(center) - position, row.read(strength)),
            Self::Waves { strength, turns_per_unit, sines, cosines } => {
                let (sine, cosine) = (row.read3(sines), row.read3(cosines));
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

#[inline(always)]
fn pull<S: Simd>(toward: Vec3s<S>, strength: Floats<S>) -> Vec3s<S> {
    toward * (strength / toward.dot(toward).max(ATTRACTOR_CORE * ATTRACTOR_CORE).sqrt())
}

/// Sets the acceleration columns to `constant` plus all the `fields`.
///
/// The fields share one loop, so that one's slow square root overlaps another's arithmetic. The
/// choice between them is the same for every register, so it is always predicted.
pub(crate) struct Forces {
    pub constant: Vec3,
    pub fields: Vec<Field>,
    pub midway: Midway,
}

impl Operation for Forces {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (total, positions) = (block.temp3(Temp::ACCELERATION), self.midway.positions(block));
        let (constant, fields) = (block.simd.splat3(self.constant), &self.fields[..]);
        if let [Field::Pull { center, strength }] = *fields {
            let (center, strength) = (block.temp3(center), block.temp(strength));
            for i in block.registers() {
                total.set(i, constant + pull(center.get(i) - positions(i), strength.get(i)));
            }
            return;
        }
        for i in block.registers() {
            let (position, row, mut sum) = (positions(i), block.row(i), constant);
            for field in fields {
                sum = sum + field.at(row, position);
            }
            total.set(i, sum);
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        let strongest = self.fields.iter().map(|field| match *field {
            Field::Given(vector) => ranges.length(vector.map(Operand::Temp)),
            Field::Attractor { strength, .. } => strength.abs(),
            Field::Pull { strength, .. } => ranges.magnitude(Operand::Temp(strength)),
            Field::Waves { strength, .. } => length(Vec3::splat(2.0 * strength)),
        });
        ranges.acceleration = length(self.constant) + strongest.sum::<f32>();
    }

    fn detail(&self) -> String {
        let names = self.fields.iter().map(|field| match field {
            Field::Given(_) => " + given",
            Field::Attractor { .. } | Field::Pull { .. } => " + attractor",
            Field::Waves { .. } => " + waves",
        });
        format!("{}{}", self.constant, String::from_iter(names))
    }

    fn cost(&self) -> usize {
        2 * self.fields.len()
    }

    fn is_exact(&self) -> bool {
        self.fields.iter().all(|field| matches!(field, Field::Given(_)))
    }
}

/// Adds `strength` times a sum of plane waves.
pub(crate) struct TurbulentForce {
    /// The amplitude of each times [`ROUGH_SIN_SCALE`], its turns for a unit along each axis, and its phase in turns.
    pub waves: Vec<(Vec3, Vec3, Temp)>,
    pub strength: Operand,
    pub midway: Midway,
}

impl Operation for TurbulentForce {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (simd, strength, total) = (block.simd, self.strength.of(block), block.temp3(Temp::ACCELERATION));
        let positions = self.midway.positions(block);
        for i in block.registers() {
            let (position, mut sum) = (positions(i), simd.splat3(Vec3::ZERO));
            for &(amplitude, turns_per_unit, phase) in &self.waves {
                let turns = position.dot(simd.splat3(turns_per_unit)) + block.read(phase, i);
                sum = sum + simd.splat3(amplitude) * rough_sin(turns.limited(1e9));
            }
            total.set(i, (total.get(i) + sum * strength.get(i)).clamped());
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        let crests: f32 = self.waves.iter().map(|wave| length(wave.0 / ROUGH_SIN_SCALE)).sum();
        ranges.acceleration += crests * ranges.magnitude(self.strength);
    }

    fn cost(&self) -> usize {
        2
    }

    fn is_exact(&self) -> bool {
        false
    }
}
