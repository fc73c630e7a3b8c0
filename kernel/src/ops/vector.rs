//! Functions of a vector and a number that are worth a loop of their own.

use alloc::string::String;

use super::{BlockState, Operand, Operation, Ranges, SIGNED_UNIT, STRONGEST_CURL, curl, noise};
use crate::base::{Floats, Interval, MAX_STATE, Portable, Simd, Vec3s, pass};
use crate::storage::{Block, Temp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum VectorFunction {
    Normalize,
    Limit,
    /// Its result is in X.
    Noise,
    Curl,
}

impl VectorFunction {
    /// Each part of the result is snapped.
    #[inline(always)]
    fn apply<S: Simd>(self, vector: Vec3s<S>, number: Floats<S>) -> Vec3s<S> {
        let zero = number.simd.splat(0.0);
        match self {
            Self::Normalize => vector.normalize_or(Vec3s::new(zero, zero, zero)),
            Self::Limit => vector * share_within(vector, number),
            Self::Noise => Vec3s::new(noise(vector, number), zero, zero),
            Self::Curl => curl(vector, number),
        }
        .snapped()
    }

    /// The bits that its loop gives for these arguments.
    pub fn value(self, arguments: [f32; 4]) -> [f32; 3] {
        let [x, y, z, number] = arguments.map(|argument| Portable.splat(argument));
        let Vec3s { x, y, z } = self.apply(Vec3s::new(x, y, z), number);
        [x, y, z].map(|part| part.to_array()[0])
    }

    /// All that a part of the result can be, for arguments in these ranges.
    pub fn range(self, [x, y, z, number]: [Interval; 4]) -> Interval {
        let longest = x.magnitude().max(y.magnitude()).max(z.magnitude());
        let most = match self {
            Self::Normalize => 1.000_001,
            Self::Limit => longest.min(number.max.max(0.0) * 1.000_001).min(1e5 * MAX_STATE),
            Self::Noise => return SIGNED_UNIT,
            Self::Curl => STRONGEST_CURL,
        };
        Interval::new(-most, most)
    }
}

/// The factor that makes a vector no longer than `most`.
#[inline(always)]
pub(super) fn share_within<S: Simd>(vector: Vec3s<S>, most: Floats<S>) -> Floats<S> {
    (most.max(0.0) / vector.length()).min(1.0).snapped()
}

/// Sets three scratch columns to a function of a vector and a number.
pub(crate) struct VectorMath {
    pub function: VectorFunction,
    pub arguments: [Operand; 4],
    pub results: [Temp; 3],
}

impl VectorMath {
    #[inline(always)]
    fn fill<S: Simd>(&self, block: &Block<'_, S>, function: VectorFunction) {
        let ([x, y, z, number], results) = (self.arguments, block.temp3(self.results));
        let (x, y, z, number) = (x.of(block), y.of(block), z.of(block), number.of(block));
        for i in block.registers() {
            results.set(i, function.apply(Vec3s::new(x.get(i), y.get(i), z.get(i)), number.get(i)));
        }
    }
}

impl Operation for VectorMath {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        match self.function {
            VectorFunction::Normalize => self.fill(block, VectorFunction::Normalize),
            VectorFunction::Limit => self.fill(block, VectorFunction::Limit),
            VectorFunction::Noise => pass!(block.simd, move || self.fill(block, VectorFunction::Noise)),
            VectorFunction::Curl => pass!(block.simd, move || self.fill(block, VectorFunction::Curl)),
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        let range = self.function.range(self.arguments.map(|argument| ranges.of(argument)));
        self.results.into_iter().for_each(|result| ranges.set(Operand::Temp(result), range));
    }

    fn detail(&self) -> String {
        ["normalize", "limit", "noise", "curl"][self.function as usize].into()
    }

    fn cost(&self) -> usize {
        if self.function >= VectorFunction::Noise { 4 } else { 1 }
    }
}
