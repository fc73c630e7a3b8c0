//! The draw columns: size, angle, colour and flipbook frame.
//!
//! They follow from a particle's age and id alone, so a step that is not drawn can skip them, and
//! the values that a particle drew at birth need no columns of their own.

use super::color::{ColorLanes, channel_scale};
use super::curve::Rescale;
use super::input::Inputs;
use super::track::{Clocks, Track};
use crate::effect::{Flipbook, Interval, Look, Playback};
use crate::random::{Channel, uniform, within};
use crate::simd::{Floats, Simd, pass};
use crate::storage::{Block, Column, Layout};

#[derive(Debug)]
pub(crate) struct Looks {
    size: Interval,
    angle: Interval,
    spin: Interval,
    size_curve: Track<1>,
    rgb: Track<3>,
    alpha: Track<1>,
    flipbook: Option<Flipbook>,
}

/// The values of the size, colour and alpha curves.
type CurveValues<S> = ([Floats<S>; 1], [Floats<S>; 3], [Floats<S>; 1]);

impl Looks {
    pub fn new(look: &Look, layout: &Layout, inputs: &mut Inputs) -> Self {
        Self {
            size: look.size,
            angle: look.angle,
            spin: look.spin,
            size_curve: Track::new(&look.size_curve, Rescale::NONE, inputs),
            rgb: Track::new(&look.color, channel_scale(layout.color), inputs),
            alpha: Track::new(&look.alpha, channel_scale(layout.color), inputs),
            flipbook: look.flipbook,
        }
    }

    /// Call it within a pass.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout) {
        if let (Some(size), Some(rgb), Some(alpha)) = (self.size_curve.knee, self.rgb.knee, self.alpha.knee) {
            // The usual case gets a loop of its own, in which the curves stay in registers.
            self.fill(
                block,
                layout,
                #[inline(always)]
                |Clocks { life_fraction, .. }| {
                    (size.at(life_fraction), rgb.at(life_fraction), alpha.at(life_fraction))
                },
            );
        } else {
            pass!(block.simd, move || self.fill(
                block,
                layout,
                #[inline(always)]
                |clocks| { (self.size_curve.at(clocks), self.rgb.at(clocks), self.alpha.at(clocks)) }
            ));
        }
        if let Some((flipbook, frame)) = self.flipbook.zip(layout.frame) {
            frames(block, flipbook, frame);
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        block: &Block<'_, S>,
        layout: &Layout,
        curves: impl Fn(Clocks<'_, S>) -> CurveValues<S>,
    ) {
        let (ids, ages, lives) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let (sizes, colors) = (block.column(layout.size), ColorLanes::new(block, layout.color));
        let angles = layout.angle.map(|column| block.column(column));
        let headings = layout.heading.map(|column| block.column(column));
        let (size_at_birth, angle_at_birth, spin) = (self.size, self.angle, self.spin);
        let velocity = block.column3(Column::VELOCITY);
        for i in block.registers() {
            for column in [velocity.x, velocity.y, velocity.z, ages] {
                column.prefetch_near(i);
            }
            for column in [ids, ages, lives, sizes] {
                column.prefetch(i);
            }
            let (id, age) = (ids.get_ints(i), ages.get(i));
            let clocks = Clocks { life_fraction: age / lives.get(i), age, block, register: i };
            if let Some(angles) = angles {
                let turned =
                    within(angle_at_birth, id, Channel::Angle) + within(spin, id, Channel::Spin) * age;
                angles.prefetch(i);
                angles.set(
                    i,
                    match headings {
                        Some(headings) => turned + headings.get(i),
                        None => turned,
                    },
                );
            }
            let ([growth], rgb, [alpha]) = curves(clocks);
            sizes.set(i, within(size_at_birth, id, Channel::Size) * growth);
            colors.set(i, rgb, alpha);
        }
    }
}

fn frames<S: Simd>(block: &Block<'_, S>, flipbook: Flipbook, frame: Column) {
    let count = flipbook.frames as f32;
    let period = if flipbook.playback == Playback::PingPong { 2.0 * count - 2.0 } else { count };
    pass!(block.simd, move || {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let frame = block.column(frame);
        for i in block.registers() {
            let played = (age.get(i) / life.get(i) * (period * flipbook.cycles)).floor();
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
