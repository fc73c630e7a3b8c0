//! What overrules a move after it has been made.

use glam::Vec3;

use super::{BlockState, Operand, Operation, Ranges};
use crate::base::{MAX_STATE, Simd};
use crate::storage::{Block, Column, Temp};

/// Holds the particles whose life is over where they are.
pub(crate) struct Freeze;

impl Operation for Freeze {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            let frozen = !age.get(i).below(life.get(i));
            age.set_where(i, frozen, life.get(i));
            block.column3(Column::VELOCITY).set_where(i, frozen, block.simd.splat3(Vec3::ZERO));
        }
    }
}

/// Replaces the velocity that a move has ended with. Along each axis where that changes it, the move is made again with the new one.
pub(crate) struct Steer {
    pub velocity: [Operand; 3],
    /// The position before the move.
    pub start: [Temp; 3],
    pub flight: Temp,
}

impl Operation for Steer {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let flight = block.temp(self.flight);
        for axis in 0..3 {
            let (position, velocity) =
                (block.column(Column::POSITION[axis]), block.column(Column::VELOCITY[axis]));
            let (start, wanted) = (block.temp(self.start[axis]), self.velocity[axis].of(block));
            for i in block.registers() {
                let (old, new) = (velocity.get(i), wanted.get(i).limited(MAX_STATE));
                position.set_where(i, new.below(old) | new.above(old), start.get(i) + new * flight.get(i));
                velocity.set(i, new);
            }
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.offset = f32::INFINITY;
    }

    fn is_exact(&self) -> bool {
        false
    }
}

/// Ends the lives of the particles whose `flag` is set.
pub(crate) struct Kill {
    pub flag: Operand,
}

impl Operation for Kill {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>) {
        let (age, life, flag) = (block.column(Column::AGE), block.column(Column::LIFE), self.flag.of(block));
        let killed = state.live.except(
            block.registers(),
            #[inline(always)]
            |i| {
                let dies = flag.get(i).above(0.0);
                life.set_where(i, dies, life.get(i).min(age.get(i)));
                !dies
            },
        );
        state.dead = state.dead.with(killed);
    }

    fn is_exact(&self) -> bool {
        false
    }
}
