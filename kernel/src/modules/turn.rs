//! An angle that adds up step by step.

use core::f32::consts::TAU;

use super::input::Inputs;
use super::sampled::{Midway, Sampled};
use super::scalar::Scalar;
use crate::effect::Look;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Temp};

/// An angle that adds up is kept within half of this, where a float still holds a step's share.
const TURN_PERIOD: f32 = 512.0 * TAU;

#[derive(Debug)]
pub(super) struct Turning {
    turn: Column,
    /// What rounding has taken from it.
    residual: Option<Column>,
    rate: Scalar,
    curve: Sampled<1>,
    midway: Midway,
}

impl Turning {
    pub fn new(
        look: &Look,
        turn: Column,
        residual: Option<Column>,
        flight: Temp,
        inputs: &mut Inputs,
    ) -> Self {
        let (rate, curve) = inputs
            .midway(|inputs| (inputs.scalar(look.turn_rate), Sampled::new(&look.turn_curve, 0, inputs)));
        Self { turn, residual, rate, curve, midway: Midway::after_move(flight, inputs) }
    }

    pub fn add<S: Simd>(&self, block: &Block<'_, S>) {
        let [factor] = self.curve.sample_midway(block, self.midway);
        pass!(block.simd, move || {
            let (turn, flight) = (block.column(self.turn), block.temp(self.midway.flight));
            let (rate, factor) = (self.rate.of(block), factor.of(block));
            for i in block.registers() {
                let (old, mut added) = (turn.get(i), rate.get(i) * factor.get(i) * flight.get(i));
                if let Some(residual) = self.residual {
                    added = added + block.column(residual).get(i);
                    block.column(residual).set(i, (added - ((old + added) - old)).limited(1.0));
                }
                let angle = old + added;
                turn.set(i, (angle - (angle / TURN_PERIOD).round() * TURN_PERIOD).limited(TURN_PERIOD));
            }
        });
    }
}
