//! An angle that adds up step by step.

use core::f32::consts::TAU;

use super::scalar::Scalar;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Temp};

/// An angle that adds up is kept within half of this, where a float still holds a step's share.
const TURN_PERIOD: f32 = 512.0 * TAU;

pub(super) fn add_turn<S: Simd>(
    block: &Block<'_, S>,
    turn: Column,
    [rate, factor]: [Scalar; 2],
    flight: Temp,
) {
    pass!(block.simd, move || {
        let (turn, flight) = (block.column(turn), block.temp(flight));
        let (rate, factor) = (rate.of(block), factor.of(block));
        for i in block.registers() {
            let angle = turn.get(i) + rate.get(i) * factor.get(i) * flight.get(i);
            turn.set(i, (angle - (angle / TURN_PERIOD).round() * TURN_PERIOD).limited(TURN_PERIOD));
        }
    });
}
