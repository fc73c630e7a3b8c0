//! The draw columns: size, angle, colour and flipbook frame.
//!
//! They follow from a particle's age and id alone, so a step that is not drawn can skip them, and
//! the values that a particle drew at birth need no columns of their own.

use super::color::Colors;
use super::curve::Track;
use super::input::Inputs;
use crate::effect::{Flipbook, Interval, Look, Playback};
use crate::random::{Channel, uniform, within};
use crate::simd::{Floats, Simd, pass};
use crate::storage::{Block, Column, Layout, Temp};

#[derive(Debug)]
pub(crate) struct Looks {
    size: Interval,
    size_curve: Track<1>,
    angle: Interval,
    spin: Interval,
    colors: Colors,
    flipbook: Option<Flipbook>,
}

impl Looks {
    pub fn new(look: &Look, layout: &Layout, inputs: &mut Inputs) -> Self {
        Self {
            size: look.size,
            size_curve: Track::new(&look.size_curve, 1.0, inputs),
            angle: look.angle,
            spin: look.spin,
            colors: Colors::new(look, layout.color, inputs),
            flipbook: look.flipbook,
        }
    }

    pub fn draw<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout) {
        self.sizes(block, layout.size);
        if let Some(angle) = layout.angle {
            self.angles(block, angle, layout.heading);
        }
        self.colors.paint(block);
        if let Some((flipbook, frame)) = self.flipbook.zip(layout.frame) {
            frames(block, flipbook, frame);
        }
    }

    /// Also leaves the life fraction for the later passes: the division hides behind this one.
    fn sizes<S: Simd>(&self, block: &Block<'_, S>, size: Column) {
        let at_birth = self.size;
        pass!(block.simd, move || {
            let (id, age, life) =
                (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
            let (fraction, clock, size) =
                (block.temp(Temp::LIFE_FRACTION), self.size_curve.clock(block), block.column(size));
            for i in block.registers() {
                fraction.set(i, age.get(i) / life.get(i));
                let [factor] = self.size_curve.at(clock.get(i));
                size.set(i, within(at_birth, id.get_ints(i), Channel::Size) * factor);
            }
        });
    }

    fn angles<S: Simd>(&self, block: &Block<'_, S>, angle: Column, heading: Option<Column>) {
        let (at_birth, spin) = (self.angle, self.spin);
        pass!(block.simd, move || {
            let (id, age, angle) = (block.column(Column::ID), block.column(Column::AGE), block.column(angle));
            for i in block.registers() {
                let id = id.get_ints(i);
                let mut turned =
                    within(at_birth, id, Channel::Angle) + within(spin, id, Channel::Spin) * age.get(i);
                if let Some(heading) = heading {
                    turned = turned + block.column(heading).get(i);
                }
                angle.set(i, turned);
            }
        });
    }
}

fn frames<S: Simd>(block: &Block<'_, S>, flipbook: Flipbook, frame: Column) {
    let count = flipbook.frames as f32;
    let period = if flipbook.playback == Playback::PingPong { 2.0 * count - 2.0 } else { count };
    pass!(block.simd, move || {
        let (id, fraction, frame) =
            (block.column(Column::ID), block.temp(Temp::LIFE_FRACTION), block.column(frame));
        for i in block.registers() {
            let played = (fraction.get(i) * (period * flipbook.cycles)).floor();
            let mut shown = match flipbook.playback {
                Playback::Once => played.min(count - 1.0),
                Playback::Loop => wrap(played, period),
                Playback::PingPong => {
                    let along = wrap(played, period);
                    along.min(-along + period)
                }
            };
            if flipbook.random_start {
                shown = wrap(shown + (uniform(id.get_ints(i), Channel::Frame) * count).floor(), count);
            }
            // Past 2²⁴ frames the arithmetic is no longer exact, but the cell must still exist.
            frame.set_ints(i, shown.max(0.0).min(count - 1.0).truncate());
        }
    });
}

/// A whole number modulo another.
#[inline(always)]
fn wrap<S: Simd>(value: Floats<S>, period: f32) -> Floats<S> {
    value - (value / period).floor() * period
}
