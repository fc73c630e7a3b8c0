//! Earlier positions that a particle keeps: its birthplace, and the tail of its streak.

use super::scalar::Scalar;
use crate::limits::MIN_MAGNITUDE;
use crate::simd::math::decay;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Temp};

pub(super) fn copy_position<S: Simd>(block: &Block<'_, S>, to: [Column; 3]) {
    pass!(block.simd, move || {
        let (position, to) = (block.column3(Column::POSITION), block.column3(to));
        for i in block.registers() {
            to.set(i, position.get(i));
        }
    });
}

/// Copies a vector to scratch columns, to be looked at after the move.
pub(super) fn remember<S: Simd>(block: &Block<'_, S>, from: [Column; 3], to: [Temp; 3]) {
    pass!(block.simd, move || {
        let (from, to) = (block.column3(from), block.temp3(to));
        for i in block.registers() {
            to.set(i, from.get(i));
        }
    });
}

/// Solves tail′ = gap ÷ lag for a particle that moves evenly through the sub-step.
pub(super) fn close_tail<S: Simd>(block: &Block<'_, S>, tail: [Column; 3], lag: Scalar) {
    pass!(block.simd, move || {
        let (position, tail) = (block.column3(Column::POSITION), block.column3(tail));
        let (start, step, lag) = (block.temp3(Temp::START), block.temp(Temp::STEP), lag.of(block));
        for i in block.registers() {
            tail.prefetch(i);
            let [kept, mean, _] = decay(step.get(i) / lag.get(i).max(MIN_MAGNITUDE));
            let (start, end, old) = (start.get(i), position.get(i), tail.get(i));
            tail.set(i, (old + (start - old) * (-kept + 1.0) + (end - start) * (-mean + 1.0)).tamed());
        }
    });
}
