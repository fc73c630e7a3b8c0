//! The frame column.

use super::{BlockState, Operand, Operation, life_fraction};
use crate::base::{Channel, Floats, Simd, uniform};
use crate::effect::{FirstFrame, Playback};
use crate::storage::{Block, Column};

/// A float holds every whole number up to this.
const EXACT: u32 = (1 << 24) - 1;

pub(crate) struct FlipbookFrame {
    pub frame: Column,
    pub first: Operand,
    pub last: Operand,
    pub last_cell: f32,
    pub playback: Playback,
    /// The frames that have been played, or if it `is_per_life` the passes in a life.
    pub pace: Operand,
    pub is_per_life: bool,
    pub start: FirstFrame,
    /// Read only if particles start in turn.
    pub number: Column,
}

impl Operation for FlipbookFrame {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let (frame, pace) = (block.column(self.frame), self.pace.of(block));
        for i in block.registers() {
            frame.prefetch(i);
            let first = self.first.at(block, i).max(0.0).min(self.last_cell).floor();
            let count = self.last.at(block, i).max(first).min(self.last_cell).floor() - first + 1.0;
            let period = if self.playback == Playback::PingPong { count * 2.0 - 2.0 } else { count };
            let played = if self.is_per_life {
                life_fraction(age.get(i), life.get(i)) * (period * pace.get(i))
            } else {
                pace.get(i)
            };
            let played = played.max(0.0).floor();
            let shown = match self.playback {
                Playback::Once => played.min(count - 1.0),
                Playback::Loop => modulo(played, period),
                Playback::PingPong => {
                    let along = modulo(played, period);
                    along.min(-along + period).max(0.0)
                }
            };
            let shown = match self.start {
                FirstFrame::Same => shown,
                FirstFrame::Random => {
                    modulo(shown + (uniform(id.get_ints(i), Channel::Frame) * count).floor(), count)
                }
                FirstFrame::InTurn => {
                    modulo(shown + (block.column(self.number).get_ints(i) & EXACT).to_floats(), count)
                }
            };
            // Past 2²⁴ frames the arithmetic is no longer exact, but the cell must still exist.
            frame.set_ints(i, (first + shown.max(0.0).min(count - 1.0)).truncate());
        }
    }
}

/// A whole number modulo another.
#[inline(always)]
fn modulo<S: Simd>(value: Floats<S>, period: Floats<S>) -> Floats<S> {
    let rest = value - (value / period).floor() * period;
    // A GPU's quotient of two whole numbers can fall just short.
    rest.below(period).select(rest, rest - period)
}
