//! The frame column.

#[path = "recipe/flipbook.rs"]
mod recipe;

use super::input::Inputs;
use super::sampled::{Sampled, life_fraction};
use super::scalar::Scalar;
use crate::effect::{FirstFrame, Geometry, Pace, Playback, Pool};
use crate::limits::MAX_CELLS;
use crate::random::{Channel, uniform};
use crate::simd::{Floats, Simd, pass};
use crate::storage::{Block, Column, Layout};

/// A float holds every whole number up to this.
const EXACT: u32 = (1 << 24) - 1;

#[derive(Debug)]
pub(super) struct Frames {
    frame: Column,
    first: Scalar,
    last: Scalar,
    last_cell: f32,
    playback: Playback,
    clock: Clock,
    start: FirstFrame,
    number: Column,
}

#[derive(Debug)]
enum Clock {
    PerLife(f32),
    PerSecond(Scalar),
    Keyed(Sampled<1>),
}

impl Frames {
    pub fn new(pool: &Pool, layout: &Layout, inputs: &mut Inputs) -> Option<Self> {
        let (flipbook, frame) = pool.look.flipbook.as_ref().zip(layout.frame)?;
        let cells = match pool.draw.geometry {
            Geometry::Sprite(sprite) if pool.draw.cells.is_empty() => sprite.columns * sprite.rows,
            Geometry::Sprite(_) => pool.draw.cells.len() as u32,
            Geometry::Model(_) | Geometry::Hidden => MAX_CELLS,
        };
        Some(Self {
            frame,
            first: inputs.scalar(flipbook.first),
            last: inputs.scalar(flipbook.last),
            last_cell: (cells - 1) as f32,
            playback: flipbook.playback,
            clock: match flipbook.pace {
                Pace::PerLife(passes) => Clock::PerLife(passes),
                Pace::PerSecond(rate) => Clock::PerSecond(inputs.scalar(rate)),
                Pace::Keyed(ref curve) => Clock::Keyed(Sampled::new(curve, 0, inputs)),
            },
            start: flipbook.start,
            number: layout.number.unwrap_or(Column::ID),
        })
    }

    #[inline(never)]
    pub fn draw<S: Simd>(&self, block: &Block<'_, S>) {
        let [pace] = match self.clock {
            Clock::PerLife(passes) => [Scalar::Constant(passes)],
            Clock::PerSecond(rate) => [rate],
            Clock::Keyed(ref curve) => curve.sample_now(block),
        };
        pass!(block.simd, move || {
            let (id, age, life) =
                (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
            let (frame, pace) = (block.column(self.frame), pace.of(block));
            for i in block.registers() {
                frame.prefetch(i);
                let first = self.first.at(block, i).max(0.0).min(self.last_cell).floor();
                let count = self.last.at(block, i).max(first).min(self.last_cell).floor() - first + 1.0;
                let period = if self.playback == Playback::PingPong { count * 2.0 - 2.0 } else { count };
                let played = match self.clock {
                    Clock::PerLife(_) => life_fraction(age.get(i), life.get(i)) * (period * pace.get(i)),
                    Clock::PerSecond(_) => age.get(i) * pace.get(i),
                    Clock::Keyed(_) => pace.get(i),
                };
                let played = played.max(0.0).floor();
                let shown = match self.playback {
                    Playback::Once => played.min(count - 1.0),
                    Playback::Loop => wrap(played, period),
                    Playback::PingPong => {
                        let along = wrap(played, period);
                        along.min(-along + period).max(0.0)
                    }
                };
                let shown = match self.start {
                    FirstFrame::Same => shown,
                    FirstFrame::Random => {
                        wrap(shown + (uniform(id.get_ints(i), Channel::Frame) * count).floor(), count)
                    }
                    FirstFrame::InTurn => {
                        wrap(shown + (block.column(self.number).get_ints(i) & EXACT).to_floats(), count)
                    }
                };
                // Past 2²⁴ frames the arithmetic is no longer exact, but the cell must still exist.
                frame.set_ints(i, (first + shown.max(0.0).min(count - 1.0)).truncate());
            }
        });
    }
}

/// A whole number modulo another.
#[inline(always)]
fn wrap<S: Simd>(value: Floats<S>, period: Floats<S>) -> Floats<S> {
    value - (value / period).floor() * period
}
