//! The usual look in one loop, the flipbook's frame, and the host's size and tint.
//!
//! The draw columns follow from a particle's state alone, so a step that is not drawn can skip them, and
//! the values that a particle drew at birth need no columns of their own.

use core::ops::Range;

use super::{BlockState, CompiledCurve, EXACT, Operand, Operation, Ranges, life_fraction};
use crate::base::{Channel, Floats, Interval, MAX_STATE, Simd, Vec3s, pass, uniform, within};
use crate::effect::{FirstFrame, Playback};
use crate::storage::{Block, ColorColumns, Column, Layout};

/// A size, an angle, a spin and curves, which is all that most looks have.
pub(crate) struct FusedLook {
    pub size: Interval,
    pub angle: Interval,
    pub spin: Interval,
    pub size_curve: CompiledCurve<1>,
    /// The colour curve. If the colour is packed, it and `alpha` give what [`pack_bytes`] takes.
    pub rgb: CompiledCurve<3>,
    pub alpha: CompiledCurve<1>,
    /// What the size, colour and alpha curves are read at, for each that has a clock of its own.
    pub clocks: [Option<Operand>; 3],
    pub columns: LookColumns,
}

#[derive(Clone, Copy)]
pub(crate) struct LookColumns {
    pub size: Column,
    /// What the curves are read at, unless it is the age divided by a life that is never outlived.
    pub share: Option<Operand>,
    pub angle: Option<Column>,
    /// A further factor on the size, and the largest that the product may be.
    pub factor: Option<(Operand, f32)>,
    /// A further term of the angle.
    pub added: Option<Operand>,
    pub color: ColorColumns,
}

/// The values of the size, colour and alpha curves.
type CurveValues<S> = ([Floats<S>; 1], [Floats<S>; 3], [Floats<S>; 1]);

impl Operation for FusedLook {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (columns, clocks) = (self.columns, self.clocks);
        let (Some(size), Some(rgb), Some(alpha)) = (self.size_curve.knee, self.rgb.knee, self.alpha.knee)
        else {
            return pass!(block.simd, move || self.fill(
                block,
                columns,
                #[inline(always)]
                |i, t| {
                    let [first, second, third] = times(block, clocks, i, t);
                    (self.size_curve.at(first), self.rgb.at(second), self.alpha.at(third))
                }
            ));
        };
        // Simple curves get a loop in which they stay in registers, and the usual columns one with no branch.
        match (columns, clocks) {
            (
                LookColumns {
                    angle: Some(_),
                    share: None,
                    factor: None,
                    added: None,
                    color: ColorColumns::Rgba8(_),
                    ..
                },
                [None, None, None],
            ) => self.fill(
                block,
                columns,
                #[inline(always)]
                |_, t| (size.at(t), rgb.at(t), alpha.at(t)),
            ),
            (_, [None, None, None]) => pass!(block.simd, move || self.fill(
                block,
                columns,
                #[inline(always)]
                |_, t| (size.at(t), rgb.at(t), alpha.at(t))
            )),
            _ => pass!(block.simd, move || self.fill(
                block,
                columns,
                #[inline(always)]
                |i, t| {
                    let [first, second, third] = times(block, clocks, i, t);
                    (size.at(first), rgb.at(second), alpha.at(third))
                }
            )),
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        let factor = self.columns.factor.map_or(1.0, |(factor, _)| ranges.magnitude(factor).min(f32::MAX));
        let largest = self.size.magnitude() * self.size_curve.ranges[0].magnitude() * factor;
        ranges.set(Operand::Column(self.columns.size), Interval::new(-largest, largest));
    }
}

impl FusedLook {
    /// Writes the draw columns. `curves` takes a register and its life fraction.
    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        block: &Block<'_, S>,
        columns: LookColumns,
        curves: impl Fn(usize, Floats<S>) -> CurveValues<S>,
    ) {
        let (ids, ages, lives) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let (sizes, velocity) = (block.column(columns.size), block.column3(Column::VELOCITY));
        let (angles, added) =
            (columns.angle.map(|it| block.column(it)), columns.added.map(|it| it.of(block)));
        let (shares, factor) = (
            columns.share.map(|it| it.lanes(block)),
            columns.factor.map(|(it, largest)| (it.of(block), largest)),
        );
        let (rgb_lanes, last) = match columns.color {
            ColorColumns::Rgba8(packed) => (None, block.column(packed)),
            ColorColumns::Float([r, g, b, a]) => (Some(block.column3([r, g, b])), block.column(a)),
        };
        let (size_at_birth, angle_at_birth, spin) = (self.size, self.angle, self.spin);
        for i in block.registers() {
            for column in [velocity.x, velocity.y, velocity.z, ages] {
                column.prefetch_near(i);
            }
            for column in [ids, ages, lives, sizes, last] {
                column.prefetch(i);
            }
            let (id, age) = (ids.get_ints(i), ages.get(i));
            let fraction = if let Some(shares) = shares { shares.get(i) } else { age / lives.get(i) };
            if let Some(angles) = angles {
                let turned =
                    within(angle_at_birth, id, Channel::Angle) + within(spin, id, Channel::Spin) * age;
                angles.prefetch(i);
                angles.set(i, if let Some(added) = added { turned + added.get(i) } else { turned });
            }
            let ([growth], [r, g, b], [alpha]) = curves(i, fraction);
            let size = within(size_at_birth, id, Channel::Size) * growth;
            sizes.set(
                i,
                if let Some((factor, largest)) = factor {
                    (size * factor.get(i)).limited(largest)
                } else {
                    size
                },
            );
            if let Some(rgb) = rgb_lanes {
                rgb.prefetch(i);
                rgb.set(i, Vec3s::new(r, g, b));
                last.set(i, alpha);
            } else {
                last.set(i, pack_bytes([r, g, b], alpha));
            }
        }
    }
}

/// What each curve is read at in one register: its own clock, or else the life `fraction`.
#[inline(always)]
fn times<S: Simd>(
    block: &Block<'_, S>,
    clocks: [Option<Operand>; 3],
    i: usize,
    fraction: Floats<S>,
) -> [Floats<S>; 3] {
    let mut times = [fraction; 3];
    for (time, clock) in times.iter_mut().zip(clocks) {
        if let Some(clock) = clock {
            *time = clock.at(block, i);
        }
    }
    times
}

/// RGBA8 from channels that have been through `Rescale::BYTE`, which needs no conversion to integers.
#[inline(always)]
pub(crate) fn pack_bytes<S: Simd>([r, g, b]: [Floats<S>; 3], a: Floats<S>) -> Floats<S> {
    let low = ((r.to_bits() >> 8) & 0xFF) ^ (g.to_bits() & 0xFF00);
    let high = ((b.to_bits() << 8) & 0xFF_0000) ^ ((a.to_bits() << 16) & 0xFF00_0000);
    Floats::from_bits(low ^ high)
}

/// Multiplies the draw columns of some `lanes` by the host's `size` and `tint`, up to the `largest` size. It is
/// not part of the look, so that instances which keep their authored one pay nothing.
#[inline(always)]
pub(crate) fn apply_style<S: Simd>(
    block: &Block<'_, S>,
    layout: &Layout,
    largest: f32,
    lanes: Range<usize>,
    [size, tint @ ..]: [Floats<S>; 5],
) {
    for i in block.registers_of(&lanes) {
        let ours = block.simd.lanes_in(i, &lanes);
        for column in [Some(layout.size), layout.height, layout.depth] {
            let Some(column) = column else { continue };
            let sizes = block.column(column);
            sizes.set_where(i, ours, (sizes.get(i) * size).snapped().limited(largest));
        }
        match layout.color {
            ColorColumns::Float(columns) => {
                for (column, factor) in columns.into_iter().zip(tint) {
                    let channel = block.column(column);
                    channel.set_where(i, ours, (channel.get(i).limited(1e27) * factor).snapped());
                }
            }
            ColorColumns::Rgba8(column) => {
                let (packed, mut tinted) = (block.column(column), block.simd.splat_int(0));
                for (shift, factor) in [0, 8, 16, 24].into_iter().zip(tint) {
                    let level = ((packed.get_ints(i) >> shift) & 0xFF).to_floats() * factor;
                    tinted = tinted ^ ((level.min(255.0) + 0.5).truncate() << shift);
                }
                packed.set_where(i, ours, Floats::from_bits(tinted));
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct FlipbookFrame {
    pub frame: Column,
    /// If set, `frame` gets the frame after the present one, and this column the share of the way to it.
    pub share: Option<Column>,
    pub first: Operand,
    pub last: Operand,
    pub last_cell: f32,
    pub playback: Playback,
    /// The frames that have been played, or if it `is_per_life` the passes in a life.
    pub pace: Operand,
    pub is_per_life: bool,
    pub start: FirstFrame,
    /// The column of birth numbers, if particles start in turn.
    pub number: Column,
}

impl Operation for FlipbookFrame {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let (frame, pace) = (block.column(self.frame), self.pace.of(block));
        for i in block.registers() {
            let first = self.first.at(block, i).max(0.0).min(self.last_cell).floor();
            let count = self.last.at(block, i).max(first).min(self.last_cell).floor() - first + 1.0;
            let period = if self.playback == Playback::PingPong { count * 2.0 - 2.0 } else { count };
            let played = if self.is_per_life {
                life_fraction(age.get(i), life.get(i)) * (period * pace.get(i))
            } else {
                pace.get(i)
            };
            let (exact, mut played) = (played.max(0.0), played.max(0.0).floor());
            if let Some(share) = self.share {
                block.column(share).set(i, exact.below(MAX_STATE).select(exact - played, 0.0));
                played = played + 1.0;
            }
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
