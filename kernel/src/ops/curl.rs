//! Curl noise.
//!
//! It is a sum of plane waves that each push across their own way, so it has no divergence: see Kraichnan, "Diffusion by a
//! random velocity field" (1970). That takes half the work of the curl of a lattice noise, and no hash.

use glam::Vec3;

use super::{BlockState, Midway, Operand, Operation, Ranges};
use crate::base::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Temp};

/// No curl is longer than this.
pub(super) const STRONGEST_CURL: f32 = 4.5;
/// Each wave's turns for a unit along each axis, and the factor on those that gives its push. They were searched for an even
/// spread of directions and lengths, and for a pattern that does not come back within a few swirls.
const WAVES: [([f32; 3], f32); 8] = [
    ([0.267, 0.322, 0.126], 23.7),
    ([0.226, 0.104, 0.294], 22.1),
    ([0.099, 0.708, -0.083], 11.5),
    ([-0.092, 0.362, -0.325], 16.9),
    ([0.406, -0.448, -0.196], 18.2),
    ([0.339, -0.02, 0.001], 24.1),
    ([0.21, -0.045, -0.21], 38.2),
    ([-0.028, -0.085, 0.554], 14.8),
];
/// The turns that the waves make in a unit of time, in threes.
pub(crate) const CURL_RATES: [f32; 3] = [0.283, 0.379, 0.467];
/// Most effects are about the origin, so the point where all the waves are in step is moved away from there.
pub(crate) const CURL_CENTER: Vec3 = Vec3::new(-17.3, 23.9, 11.7);

/// About 1 long.
#[inline(always)]
pub(super) fn curl<S: Simd>(point: Vec3s<S>, time: Floats<S>) -> Vec3s<S> {
    let mut clocks = [time; 3];
    for (clock, rate) in clocks.iter_mut().zip(CURL_RATES) {
        *clock = time * rate - (time * rate).floor();
    }
    waves(point - time.simd.splat3(CURL_CENTER), clocks)
}

/// The curl at a `point` from its centre, when the waves have made these turns.
#[inline(always)]
fn waves<S: Simd>(point: Vec3s<S>, clocks: [Floats<S>; 3]) -> Vec3s<S> {
    let (simd, mut sum) = (point.x.simd, [point.x.simd.splat(-0.0); 3]);
    let point = point.min(simd.splat3(Vec3::splat(1e6))).max(simd.splat3(Vec3::splat(-1e6)));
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
    add_waves!(0 1 2 3 4 5 6 7);
    Vec3s::new(sum[0], sum[1], sum[2])
}

/// Sets the acceleration columns to `rest` + `strength` × the curl at position × `scale` + `shift` from its centre, in one loop.
pub(crate) struct CurlForce {
    pub rest: [Temp; 3],
    pub strength: Temp,
    pub scale: Temp,
    pub shift: [Temp; 3],
    /// The time at each of the [`CURL_RATES`], in turns, which is mostly the same for a whole instance.
    pub clocks: [Temp; 3],
    pub midway: Midway,
}

impl Operation for CurlForce {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        pass!(block.simd, move || {
            let (total, positions) = (block.temp3(Temp::ACCELERATION), self.midway.positions(block));
            let (rest, shift, clocks) =
                (block.temp3(self.rest), block.temp3(self.shift), block.temp3(self.clocks));
            let (strength, scale) = (block.temp(self.strength), block.temp(self.scale));
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            for i in block.registers() {
                // This loop leaves the memory idle.
                position.prefetch(i);
                velocity.prefetch(i);
                let Vec3s { x, y, z } = clocks.get(i);
                let push = waves(positions(i) * scale.get(i) + shift.get(i), [x, y, z]) * strength.get(i);
                total.set(i, rest.get(i) + push.snapped());
            }
        });
    }

    fn bound(&self, ranges: &mut Ranges) {
        if self.rest != Temp::ACCELERATION {
            ranges.acceleration += ranges.length(self.rest.map(Operand::Temp));
        }
        ranges.acceleration += STRONGEST_CURL * ranges.magnitude(Operand::Temp(self.strength));
    }

    fn cost(&self) -> usize {
        3
    }

    fn is_exact(&self) -> bool {
        false
    }
}
