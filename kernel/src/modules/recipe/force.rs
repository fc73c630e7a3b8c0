//! [`Forces`] as operations.

use glam::Vec3;

use super::{Field, Forces, ROUGH_SIN_SCALE, Turbulent, Wave};
use crate::offload::{Live, Writer};
use crate::storage::Table;

impl Forces {
    pub fn write(&self, out: &mut Writer) {
        let Self { constant, fields, random, turbulence } = self;
        out.op("push").vector(*constant);
        for field in fields {
            match *field {
                Field::Uniform(vector) => out.op("push").inputs(vector),
                Field::Attractor { center, strength } => out.op("pull").inputs(center).number(strength),
                Field::Pull { center, strength } => out.op("pull").inputs(center).inputs([strength]),
                Field::Waves { strength, turns_per_unit, sines, cosines } => {
                    out.op("swirl").number(strength * ROUGH_SIN_SCALE).number(turns_per_unit);
                    out.inputs(sines).inputs(cosines)
                }
            };
        }
        for &(range, salt) in random {
            // A float holds half of the bits exactly.
            out.op("push_at_random").ranges(range).numbers(&[(salt >> 16) as f32, (salt & 0xFFFF) as f32]);
        }
        for Turbulent { waves, strength } in turbulence {
            strength.write(out);
            for &Wave { amplitude, turns_per_unit, phase } in waves {
                out.op("push_by_wave").vector(amplitude).vector(turns_per_unit).inputs([phase]);
            }
        }
    }

    /// The greatest length of their sum.
    pub fn strongest(&self, inputs: &Table<'_>) -> f32 {
        let fields = self.fields.iter().map(|field| match *field {
            Field::Uniform(vector) => inputs.vec3(vector, Live::NOW).length(),
            Field::Attractor { strength, .. } => strength.abs(),
            Field::Pull { strength, .. } => inputs.column::<f32>(strength)[Live::NOW].abs(),
            Field::Waves { strength, .. } => Vec3::splat(2.0 * strength).length(),
        });
        let random = self
            .random
            .iter()
            .map(|(range, _)| Vec3::from(range.map(|axis| axis.min.abs().max(axis.max.abs()))).length());
        let turbulence = self.turbulence.iter().flat_map(|Turbulent { waves, strength }| {
            let largest = strength.largest() / ROUGH_SIN_SCALE.abs();
            waves.iter().map(move |wave| wave.amplitude.length() * largest)
        });
        self.constant.length() + fields.chain(random).chain(turbulence).sum::<f32>()
    }
}
