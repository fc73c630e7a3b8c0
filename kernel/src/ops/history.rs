//! What a particle keeps of its past: earlier positions, its last heading, and an angle that adds up.

use core::f32::consts::TAU;

use super::{BlockState, Operand, Operation};
use crate::base::{MIN_MAGNITUDE, Simd, atan2, decay};
use crate::storage::{Block, Column, Lanes3, Temp};

/// Below this speed across the screen, in units a second, a particle keeps its heading.
const RESTING_SPEED: f32 = 1e-6;
/// An angle that adds up is kept within half of this, where a float still holds a step's share.
const TURN_PERIOD: f32 = 512.0 * TAU;

/// Copies three columns.
pub(crate) struct CopyVector {
    pub from: [Column; 3],
    pub to: [Operand; 3],
}

impl Operation for CopyVector {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let [x, y, z] = self.to;
        let (from, to) =
            (block.column3(self.from), Lanes3 { x: x.lanes(block), y: y.lanes(block), z: z.lanes(block) });
        for i in block.registers() {
            to.set(i, from.get(i));
        }
    }
}

/// Solves tail′ = gap ÷ lag for a particle that has moved evenly from [`Temp::START`].
pub(crate) struct Tail {
    pub tail: [Column; 3],
    /// Seconds by which the tail lags behind the particle.
    pub lag: Operand,
}

impl Operation for Tail {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>) {
        let (position, tail) = (block.column3(Column::POSITION), block.column3(self.tail));
        let (start, step, lag) = (block.temp3(Temp::START), block.temp(Temp::STEP), self.lag.of(block));
        let (is_even, mut shares) = (state.is_even && matches!(self.lag, Operand::Constant(_)), None);
        for i in block.registers() {
            let [of_gap, of_way] = if let Some(shares) = shares {
                shares
            } else {
                let [kept, mean, _] = decay(step.get(i) / lag.get(i).max(MIN_MAGNITUDE));
                [-kept + 1.0, -mean + 1.0]
            };
            shares = is_even.then_some([of_gap, of_way]);
            let (start, end, old) = (start.get(i), position.get(i), tail.get(i));
            tail.set(i, (old + (start - old) * of_gap + (end - start) * of_way).clamped());
        }
    }
}

/// Notes the angle of the velocity in the XY plane, while there is one.
pub(crate) struct Heading {
    pub heading: Column,
    /// The velocity of drift and wind, which counts toward the heading.
    pub drift: Option<[Column; 2]>,
}

impl Operation for Heading {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (heading, velocity) = (block.column(self.heading), block.column3(Column::VELOCITY));
        for i in block.registers() {
            let (mut x, mut y) = (velocity.x.get(i), velocity.y.get(i));
            if let Some([drift_x, drift_y]) = self.drift {
                (x, y) = (x + block.load(drift_x, i), y + block.load(drift_y, i));
            }
            heading.set_where(i, (x.abs() + y.abs()).above(RESTING_SPEED), atan2(y, x).snapped());
        }
    }
}

/// Adds `rate` times the seconds of the `flight` to an angle.
pub(crate) struct Turn {
    pub turn: Column,
    /// What rounding has taken from the angle.
    pub residual: Option<Column>,
    pub rate: Operand,
    pub flight: Temp,
}

impl Operation for Turn {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (turn, flight, rate) = (block.column(self.turn), block.temp(self.flight), self.rate.of(block));
        for i in block.registers() {
            let (old, mut added) = (turn.get(i), rate.get(i) * flight.get(i));
            if let Some(residual) = self.residual {
                added = added + block.load(residual, i);
                block.column(residual).set(i, old.lost_in_adding(added).limited(1.0));
            }
            let angle = old + added;
            turn.set(i, (angle - (angle / TURN_PERIOD).round() * TURN_PERIOD).limited(TURN_PERIOD));
        }
    }
}
