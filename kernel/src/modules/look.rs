//! The draw columns: size, angle, colour and flipbook frame.
//!
//! They follow from a particle's state alone, so a step that is not drawn can skip them, and
//! the values that a particle drew at birth need no columns of their own.

#[path = "recipe/look.rs"]
mod recipe;

use alloc::boxed::Box;

use super::color::{ColorLanes, channel_scale};
use super::curve::{Knee, Rescale};
use super::elaborate::Elaborate;
use super::flipbook::Frames;
use super::input::Inputs;
use super::track::{Clocks, Track};
use crate::effect::{Interval, Pool};
use crate::random::{Channel, within};
use crate::simd::{Floats, Simd, pass};
use crate::storage::{Block, ColorColumns, Column, Layout};
use crate::world::Surroundings;

#[derive(Debug)]
pub(crate) struct Looks {
    style: Style,
    frames: Option<Frames>,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "the usual kind should cost no pointer chase")]
enum Style {
    Plain(Plain),
    Elaborate(Box<Elaborate>),
}

/// A look of no more than a size, an angle, a spin and curves, all in one loop.
#[derive(Debug)]
struct Plain {
    size: Interval,
    angle: Interval,
    spin: Interval,
    size_curve: Track<1>,
    rgb: Track<3>,
    alpha: Track<1>,
}

/// The columns that it reads and writes, besides those that every pool has.
#[derive(Clone, Copy)]
struct Columns {
    size: Column,
    angle: Option<Column>,
    heading: Option<Column>,
    color: ColorColumns,
}

/// Its curves, where none has more than two straight parts.
#[derive(Clone, Copy)]
struct Knees {
    size: Knee<1>,
    rgb: Knee<3>,
    alpha: Knee<1>,
}

/// The values of the size, colour and alpha curves.
type CurveValues<S> = ([Floats<S>; 1], [Floats<S>; 3], [Floats<S>; 1]);

impl Looks {
    /// `largest` is the size past which the geometry would reach too far.
    pub fn new(pool: &Pool, layout: &Layout, largest: f32, inputs: &mut Inputs) -> Self {
        let look = &pool.look;
        let style = if Elaborate::is_needed(pool, layout) {
            Style::Elaborate(Box::new(Elaborate::new(pool, layout, largest, inputs)))
        } else {
            Style::Plain(Plain {
                size: look.size,
                angle: look.angle,
                spin: look.spin,
                size_curve: Track::new(&look.size_curve, Rescale::NONE, inputs),
                rgb: Track::new(&look.color, channel_scale(layout.color), inputs),
                alpha: Track::new(&look.alpha, channel_scale(layout.color), inputs),
            })
        };
        Self { style, frames: Frames::new(pool, layout, inputs) }
    }

    /// Call it within a pass.
    #[inline(always)]
    pub fn draw<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout, surroundings: &Surroundings) {
        match &self.style {
            Style::Plain(plain) => plain.draw(block, layout),
            Style::Elaborate(elaborate) => elaborate.draw(block, layout, surroundings.environment.ambient),
        }
        if let Some(frames) = &self.frames {
            frames.draw(block);
        }
    }
}

impl Plain {
    #[inline(always)]
    fn draw<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout) {
        let columns =
            Columns { size: layout.size, angle: layout.angle, heading: layout.heading, color: layout.color };
        let (Some(size), Some(rgb), Some(alpha)) = (self.size_curve.knee, self.rgb.knee, self.alpha.knee)
        else {
            return pass!(block.simd, move || self.fill(
                block,
                columns,
                #[inline(always)]
                |clocks| (self.size_curve.at(clocks), self.rgb.at(clocks), self.alpha.at(clocks))
            ));
        };
        // Simple curves get a loop in which they stay in registers, and the usual columns one with no branch.
        let knees = Knees { size, rgb, alpha };
        if let Columns { angle: Some(angle), heading: None, color: ColorColumns::Rgba8(color), .. } = columns
        {
            knees.fill(
                self,
                block,
                Columns { angle: Some(angle), heading: None, color: ColorColumns::Rgba8(color), ..columns },
            );
        } else {
            pass!(block.simd, move || knees.fill(self, block, columns));
        }
    }

    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        block: &Block<'_, S>,
        columns: Columns,
        curves: impl Fn(Clocks<'_, S>) -> CurveValues<S>,
    ) {
        let (ids, ages, lives) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let (sizes, colors) = (block.column(columns.size), ColorLanes::new(block, columns.color));
        let angles = columns.angle.map(|column| block.column(column));
        let headings = columns.heading.map(|column| block.column(column));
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

impl Knees {
    #[inline(always)]
    fn fill<S: Simd>(self, look: &Plain, block: &Block<'_, S>, columns: Columns) {
        look.fill(
            block,
            columns,
            #[inline(always)]
            |Clocks { life_fraction, .. }| {
                (self.size.at(life_fraction), self.rgb.at(life_fraction), self.alpha.at(life_fraction))
            },
        );
    }
}
