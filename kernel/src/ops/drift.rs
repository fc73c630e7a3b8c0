//! Movement that never enters the velocity: drift, wind, offsets and wrapping.

use core::f32::consts::TAU;

use glam::Vec3;

use super::{BlockState, Midway, Operand, Operation, Ranges, SpaceFrame};
use crate::base::{Floats, MAX_STATE, Simd, Vec3s, sin_cos};
use crate::storage::{Block, Column, Temp};

/// Within this distance of the middle, no way is outward.
const CORE: f32 = 1e-4;

/// Where movement besides the velocity's is noted.
#[derive(Clone, Copy)]
pub(crate) struct Displacement {
    /// The columns that sum the X and Y of such velocities, for sprites that are aligned to their motion.
    pub seen: Option<[Column; 2]>,
    /// The columns that keep what rounding takes from the position, for the next move to make up.
    pub residuals: Option<[Column; 4]>,
}

impl Displacement {
    #[inline(always)]
    fn add<S: Simd>(self, block: &Block<'_, S>, i: usize, way: Vec3s<S>, velocity: Vec3s<S>) {
        let position = block.column3(Column::POSITION);
        let from = position.get(i);
        position.set(i, (from + way).clamped());
        if let Some([x, y, z, _]) = self.residuals {
            let residuals = block.column3([x, y, z]);
            residuals.set(i, (residuals.get(i) + from.lost_in_adding(way.clamped())).snapped());
        }
        if let Some([x, y]) = self.seen {
            block.column(x).set(i, (block.load(x, i) + velocity.x).limited(MAX_STATE));
            block.column(y).set(i, (block.load(y, i) + velocity.y).limited(MAX_STATE));
        }
    }
}

/// Adds a [`Drift`](crate::effect::Drift) to the move that has just been made.
pub(crate) struct DriftMotion {
    pub linear: [Operand; 3],
    /// Multiplies the way that the velocity has taken a particle.
    pub speed_factor: Operand,
    /// The middle of a drift that is radial or orbital.
    pub center: Option<[Temp; 3]>,
    pub radial: Operand,
    pub orbital: Operand,
    pub midway: Midway,
    /// The position before the move.
    pub start: [Temp; 3],
    pub displacement: Displacement,
}

impl Operation for DriftMotion {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (simd, position, flight) =
            (block.simd, block.column3(Column::POSITION), block.temp(self.midway.flight));
        let speed = self.speed_factor.of(block);
        for i in block.registers() {
            let (start, end, seconds) = (block.read3(self.start, i), position.get(i), flight.get(i));
            let (own, linear) = (end - start, Operand::vector_at(self.linear, block, i));
            let mut velocity = linear + block.column3(Column::VELOCITY).get(i) * (speed.get(i) - 1.0);
            let mut way = own * (speed.get(i) - 1.0) + linear * seconds;
            if let Some(center) = self.center {
                let (radial, orbital) = (self.radial.at(block, i), self.orbital.at(block, i));
                // An engine turns all of a step's own way, and none of its linear drift.
                let (sin, cos) = sin_cos(orbital / TAU * self.midway.shift);
                let straight =
                    (own * speed.get(i)).turned((sin, cos)) + (linear * seconds).turned((-sin, cos));
                let from = start - block.read3(center, i);
                let to = around(from, straight.clamped(), seconds * radial, seconds * (orbital / TAU));
                let outward = to.length().above(CORE).select(radial / to.length(), 0.0);
                velocity = velocity + to * outward + (simd.splat3(Vec3::Z) * orbital).cross(to);
                way = (to - from) - own;
            }
            self.displacement.add(block, i, way, velocity);
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.offset = f32::INFINITY;
    }

    fn is_exact(&self) -> bool {
        false
    }
}

/// Takes a point half of its `turns` round the middle, then `straight` on and `outward`, and then the other half.
#[inline(always)]
fn around<S: Simd>(from: Vec3s<S>, straight: Vec3s<S>, outward: Floats<S>, turns: Floats<S>) -> Vec3s<S> {
    let (sin, cos) = sin_cos((turns - turns.round()) * 0.25);
    let shears = [sin / cos, sin * cos * 2.0];
    let from = shear(from, shears);
    let middle = from + straight * 0.5;
    let distance = middle.length();
    let outward = distance.above(CORE).select(outward.max(-distance) / distance, 0.0);
    shear(from + straight + middle * outward, shears).clamped()
}

/// Turns about Z by three shears. Unlike a sine and a cosine, whose rounding always errs the same way, they
/// keep an orbit's radius for ever. They are the tangent of half the angle, and its sine.
#[inline(always)]
fn shear<S: Simd>(point: Vec3s<S>, [tangent, sine]: [Floats<S>; 2]) -> Vec3s<S> {
    let x = point.x - point.y * tangent;
    let y = point.y + x * sine;
    Vec3s::new(x - y * tangent, y, point.z)
}

/// Adds a `share` of the host's wind and blasts to the move that has just been made.
pub(crate) struct WindMotion {
    pub share: Operand,
    /// The pool's space in the world.
    pub frame: SpaceFrame,
    /// 0 in a prewarm and otherwise 1, since blasts belong to the present.
    pub warm: Temp,
    pub midway: Midway,
    pub displacement: Displacement,
}

impl Operation for WindMotion {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>) {
        let scenery = state.context.scenery;
        let (steady, blasts) = (scenery.environment.wind, &scenery.blasts[..]);
        if steady == Vec3::ZERO && blasts.is_empty() {
            return;
        }
        let (simd, flight) = (block.simd, block.temp(self.midway.flight));
        for i in block.registers() {
            let share = self.share.at(block, i);
            let unblown = self.frame.outer_point(block, i, self.midway.positions(block)(i).clamped());
            let (mut at, mut wind) = (unblown, simd.splat3(steady));
            // The first round finds where the wind has taken a particle by the middle of its move.
            for _ in 0..2 * usize::from(!blasts.is_empty()) {
                wind = simd.splat3(steady);
                for blast in blasts {
                    let out = at - simd.splat3(blast.center);
                    let distance = out.length();
                    let speed = (-(distance / blast.radius) + 1.0).max(0.0)
                        * blast.mean_speed
                        * block.read(self.warm, i);
                    wind = wind + out * (speed / distance.max(CORE));
                }
                at = (unblown + wind * (flight.get(i) * (share * 0.5))).clamped();
            }
            let velocity = self.frame.inner_vector(block, i, wind.clamped()) * share;
            self.displacement.add(block, i, velocity * flight.get(i), velocity);
        }
    }

    fn is_exact(&self) -> bool {
        false
    }

    fn host_data(&self) -> Option<&'static str> {
        Some("wind and blasts")
    }
}

/// Adds an `offset` times `sign` to each position.
pub(crate) struct Offset {
    pub offset: [Operand; 3],
    pub sign: f32,
}

impl Operation for Offset {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let position = block.column3(Column::POSITION);
        for i in block.registers() {
            position
                .set(i, (position.get(i) + Operand::vector_at(self.offset, block, i) * self.sign).clamped());
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.offset += ranges.length(self.offset);
    }

    fn cost(&self) -> usize {
        1
    }
}

/// Keeps particles in a box around the camera.
pub(crate) struct WrapAround {
    pub camera: [Temp; 3],
    pub size: Vec3,
    pub tail: Option<[Column; 3]>,
    /// The columns for how far each particle has jumped, if it has a trail that must jump with it.
    pub jump: Option<[Temp; 3]>,
}

impl Operation for WrapAround {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        for axis in (0..3).filter(|&axis| self.size[axis] > 0.0) {
            let (position, camera) = (block.column(Column::POSITION[axis]), block.temp(self.camera[axis]));
            let tail = self.tail.map(|tail| block.column(tail[axis]));
            let start = self.jump.map(|_| block.temp(Temp::START[axis]));
            for i in block.registers() {
                let boxes_out = ((position.get(i) - camera.get(i)) / self.size[axis]).round();
                let jump = (boxes_out * -self.size[axis]).limited(MAX_STATE);
                for place in [Some(position), tail, start] {
                    let Some(place) = place else { continue };
                    place.set(i, (place.get(i) + jump).limited(MAX_STATE));
                }
                if let Some(jumps) = self.jump {
                    block.temp(jumps[axis]).set(i, jump);
                }
            }
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.offset = f32::INFINITY;
    }
}
