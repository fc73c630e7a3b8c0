//! Earlier positions that a particle keeps: its birthplace, and the tail of its streak.

use super::scalar::Scalar;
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

pub(super) fn close_tail<S: Simd>(block: &Block<'_, S>, tail: [Column; 3], lag: Scalar) {
    pass!(block.simd, move || {
        let (position, tail) = (block.column3(Column::POSITION), block.column3(tail));
        let (step, lag) = (block.temp(Temp::STEP), lag.of(block));
        for i in block.registers() {
            tail.prefetch(i);
            let closed = (step.get(i) / lag.get(i).max(0.0)).min(1.0);
            tail.set(i, tail.get(i).lerp(position.get(i), closed).tamed());
        }
    });
}
