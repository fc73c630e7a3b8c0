//! Curl noise.
//!
//! It is a sum of plane waves that each push across their own way, so it has no divergence: see Kraichnan, "Diffusion by a
//! random velocity field" (1970). That takes half the work of the curl of a lattice noise, and no hash.

use glam::Vec3;

use super::{Acceleration, BlockState, Midway, Operand, Operation, Ranges};
use crate::base::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Temp};

/// No curl is longer than this.
pub(super) const STRONGEST_CURL: f32 = 4.5;
/// Each wave's turns for a unit along each axis, and the factor on those that gives its push. They were searched for an even
/// spread of directions and lengths, and for a pattern that does not come back within a few swirls.
const WAVES: [([f32; 3], f32); 9] = [
    ([0.562, 0.194, 0.406], 17.1),
    ([0.256, -0.198, -0.186], 24.3),
    ([-0.395, 0.055, 0.419], 19.3),
    ([-0.121, -0.394, 0.06], 19.3),
    ([0.49, -0.155, 0.068], 15.6),
    ([-0.005, 0.022, 0.645], 341.3),
    ([-0.293, 0.107, -0.344], 21.4),
    ([0.042, 0.286, 0.081], 84.4),
    ([-0.094, -0.265, 0.182], 27.4),
];
/// The turns that the waves make in a unit of time, in threes.
const RATES: [f32; 3] = [0.283, 0.379, 0.467];
/// Most effects are about the origin, so the point where all the waves are in step is moved away from there.
const CENTER: Vec3 = Vec3::new(-17.3, 23.9, 11.7);

/// About 1 long.
#[inline(always)]
pub(super) fn curl<S: Simd>(point: Vec3s<S>, time: Floats<S>) -> Vec3s<S> {
    let simd = time.simd;
    let point = point.min(simd.splat3(Vec3::splat(1e6))).max(simd.splat3(Vec3::splat(-1e6)));
    let (point, mut clocks, mut sum) = (point - simd.splat3(CENTER), [time; 3], [simd.splat(-0.0); 3]);
    for (clock, rate) in clocks.iter_mut().zip(RATES) {
        *clock = time * rate - (time * rate).round();
    }
    macro_rules! add_waves {
        ($($wave:literal)*) => {$(
            let (turns_per_unit, gain) = WAVES[$wave];
            let turns = point.dot(simd.splat3(Vec3::from(turns_per_unit))) + clocks[$wave / 3];
            let turns = turns - turns.round();
            // Two parabolas follow a sine well enough.
            let height = turns * (simd.splat(0.5) - turns.abs());
            // The push is the cross product of the wave's way and one axis, so it has only two parts.
            let (one, other) = (($wave + 1) % 3, ($wave + 2) % 3);
            sum[one] = sum[one] + height * (turns_per_unit[other] * gain);
            sum[other] = sum[other] - height * (turns_per_unit[one] * gain);
        )*};
    }
    add_waves!(0 1 2 3 4 5 6 7 8);
    Vec3s::new(sum[0], sum[1], sum[2])
}

/// Sets the acceleration columns to `rest` + `strength` × curl(position × `scale` + `shift`, `time`), in one loop.
pub(crate) struct CurlForce {
    pub rest: Acceleration,
    pub strength: Operand,
    pub scale: Operand,
    pub shift: [Operand; 3],
    pub time: Operand,
    pub midway: Midway,
}

impl Operation for CurlForce {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        pass!(block.simd, move || {
            let (total, positions) = (block.temp3(Temp::ACCELERATION), self.midway.positions(block));
            for i in block.registers() {
                let point = positions(i) * self.scale.at(block, i) + Operand::vector_at(self.shift, block, i);
                let push = curl(point, self.time.at(block, i)) * self.strength.at(block, i);
                total.set(i, self.rest.at(block, i) + push.snapped());
            }
        });
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.acceleration += self.rest.largest(ranges) + STRONGEST_CURL * ranges.magnitude(self.strength);
    }

    fn cost(&self) -> usize {
        3
    }

    fn is_exact(&self) -> bool {
        false
    }
}
