//! Curves as vector code.
//!
//! A curve becomes a list of polynomial pieces. For a short list every lane compares its time with
//! each start and keeps the last piece that it has reached, which needs no gather and makes jumps
//! exact. A long list is searched lane by lane.

use alloc::{format, string::String, vec::Vec};

use glam::Vec3;

use super::{BlockState, Operand, Operation, Ranges, with_rounding};
use crate::base::{Floats, Interval, MIN_MAGNITUDE, Simd};
use crate::effect::{Curve, Key, Repeat, Segment};
use crate::storage::{Block, Temp};

/// Past this many pieces a binary search is faster.
const MOST_SCANNED: usize = 24;

/// A value of `N` channels.
pub(crate) trait Channels<const N: usize>: Copy {
    fn channels(self) -> [f32; N];
}

impl Channels<1> for f32 {
    fn channels(self) -> [f32; 1] {
        [self]
    }
}

impl Channels<3> for Vec3 {
    fn channels(self) -> [f32; 3] {
        self.to_array()
    }
}

/// A change of scale that is folded into a curve, so that it costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct Rescale {
    pub gain: f32,
    pub bias: f32,
}

impl Rescale {
    pub const NONE: Self = Self { gain: 1.0, bias: 0.0 };
    /// From a colour's channel to a float just above 2¹⁵, whose second byte is then that channel's.
    pub const BYTE: Self = Self { gain: 255.0, bias: 32_768.5 };

    #[inline(always)]
    pub fn of<S: Simd>(self, value: Floats<S>) -> Floats<S> {
        value * self.gain + self.bias
    }
}

/// A polynomial in (time − `start`), or for a cubic curve in (time − `start`) × `scale`.
#[derive(Clone, Copy, Debug)]
struct Piece<T, const N: usize> {
    start: T,
    scale: T,
    /// The coefficients, by power and then by channel.
    terms: [[T; N]; 4],
}

/// A function from one number to `N`.
#[derive(Debug)]
pub(crate) struct Spline<const N: usize> {
    first: Piece<f32, N>,
    later: Vec<Piece<f32, N>>,
    /// The numbers of all the pieces in a row, if there are enough to be searched.
    rows: Vec<f32>,
    cubic: bool,
    jumps: bool,
}

impl<const N: usize> Spline<N> {
    /// The curve through `keys`, for `times` in a range.
    pub fn new<T: Channels<N>>(keys: &[Key<T>], Rescale { gain, bias }: Rescale, times: Interval) -> Self {
        let scaled = |value: T| value.channels().map(|channel| channel * gain);
        let flat = |start, value| Piece {
            start,
            scale: 0.0,
            terms: [scaled(value).map(|channel| channel + bias), [0.0; N], [0.0; N], [0.0; N]],
        };
        let cubic = keys.iter().any(|key| matches!(key.segment, Segment::Cubic(..)));

        let jumps = keys.windows(2).any(|pair| {
            let sudden =
                matches!(pair[0].segment, Segment::Hold) || pair[1].time - pair[0].time < MIN_MAGNITUDE;
            sudden && pair[0].value.channels() != pair[1].value.channels()
        });

        let mut pieces = Vec::from([flat(keys[0].time.min(0.0), keys[0].value)]);
        for (index, key) in keys
            .iter()
            .enumerate()
            .filter(|(_, key)| key.time < times.max || (jumps && key.time == times.max))
        {
            let mut piece = flat(key.time, key.value);
            if let Some(next) = keys.get(index + 1) {
                let width = next.time - key.time;
                if width < MIN_MAGNITUDE {
                    continue;
                }
                piece.scale = 1.0 / width;
                let (from, to) = (scaled(key.value), scaled(next.value));
                for channel in 0..N {
                    let (p0, p3) = (from[channel], to[channel]);
                    let [linear, square, cube] = match key.segment {
                        Segment::Hold => [0.0; 3],
                        Segment::Linear => [if cubic { p3 - p0 } else { (p3 - p0) / width }, 0.0, 0.0],
                        Segment::Cubic(p1, p2) => {
                            let (p1, p2) = (scaled(p1)[channel], scaled(p2)[channel]);
                            [3.0 * (p1 - p0), 3.0 * (p2 - 2.0 * p1 + p0), p3 - p0 + 3.0 * (p1 - p2)]
                        }
                    };
                    (piece.terms[1][channel], piece.terms[2][channel], piece.terms[3][channel]) =
                        (linear, square, cube);
                }
            }
            if key.time <= times.min {
                pieces.clear();
            }
            pieces.push(piece);
        }
        let numbers = |piece: &Piece<f32, N>| {
            [piece.start, piece.scale].into_iter().chain(piece.terms.into_iter().flatten())
        };
        let rows = pieces.iter().filter(|_| pieces.len() > MOST_SCANNED + 1).flat_map(numbers).collect();
        Self { first: pieces.remove(0), later: pieces, rows, cubic, jumps }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, time: Floats<S>) -> [Floats<S>; N] {
        if self.cubic { self.evaluate::<S, 4>(time) } else { self.evaluate::<S, 2>(time) }
    }

    /// Terms past `TERMS` are never read, so the compiler drops the work of choosing them.
    #[inline(always)]
    fn evaluate<S: Simd, const TERMS: usize>(&self, time: Floats<S>) -> [Floats<S>; N] {
        let simd = time.simd;
        let mut piece = Piece { start: time, scale: time, terms: [[time; N]; 4] };
        if self.rows.is_empty() {
            piece.update::<TERMS>(
                &self.first,
                #[inline(always)]
                |_, value| simd.splat(value),
            );
            for later in &self.later {
                let earlier = time.below(later.start);
                piece.update::<TERMS>(
                    later,
                    #[inline(always)]
                    |kept, value| earlier.select(kept, value),
                );
            }
        } else if N == 1 {
            piece = self.search::<S, 6>(time);
        } else {
            piece = self.search::<S, 14>(time);
        }
        let x = if TERMS == 2 { time - piece.start } else { (time - piece.start) * piece.scale };
        let mut sums = piece.terms[TERMS - 1];
        for power in (0..TERMS - 1).rev() {
            for (sum, term) in sums.iter_mut().zip(piece.terms[power]) {
                *sum = *sum * x + term;
            }
        }
        sums
    }

    /// Finds each piece by a binary search of `rows`, in which one is `WIDTH` numbers.
    #[inline(always)]
    fn search<S: Simd, const WIDTH: usize>(&self, time: Floats<S>) -> Piece<Floats<S>, N> {
        let row = time.simd.search::<WIDTH>(self.rows.as_chunks().0, time);
        let terms =
            core::array::from_fn(|power| core::array::from_fn(|channel| row[2 + power * N + channel]));
        Piece { start: row[0], scale: row[1], terms }
    }
}

impl<T: Copy, const N: usize> Piece<T, N> {
    /// Replaces each number with `merge` of it and its counterpart in `other`.
    #[inline(always)]
    fn update<const TERMS: usize>(&mut self, other: &Piece<f32, N>, merge: impl Fn(T, f32) -> T) {
        self.start = merge(self.start, other.start);
        self.scale = merge(self.scale, other.scale);
        for power in 0..TERMS {
            for channel in 0..N {
                self.terms[power][channel] = merge(self.terms[power][channel], other.terms[power][channel]);
            }
        }
    }
}

/// Two straight lines that meet at a point. Most curves are no more than this, and it takes three
/// operations a channel and no loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Knee<const N: usize> {
    time: f32,
    value: [f32; N],
    slope_before: [f32; N],
    slope_after: [f32; N],
}

impl<const N: usize> Knee<N> {
    /// The same function as `spline`, if it has this form.
    pub fn of(spline: &Spline<N>) -> Option<Self> {
        let (first, last) = (spline.first, *spline.later.last().unwrap_or(&spline.first));
        if spline.cubic || spline.jumps || spline.later.len() > 1 {
            return None;
        }
        let mut knee = Self {
            time: last.start,
            value: last.terms[0],
            slope_before: first.terms[1],
            slope_after: last.terms[1],
        };
        // Worked out from the knee, rounding could take a curve that starts at 0 just below it.
        for (channel, slope) in knee.slope_before.iter_mut().enumerate() {
            if first.terms[0][channel] >= 0.0
                && knee.value[channel] - *slope * knee.time < 0.0
                && first.start >= 0.0
            {
                *slope = slope.next_down();
            }
        }
        Some(knee)
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, time: Floats<S>) -> [Floats<S>; N] {
        let (since, before) = (time - self.time, time.below(self.time));
        let mut values = [since; N];
        for (channel, value) in values.iter_mut().enumerate() {
            *value = before.select(self.slope_before[channel], self.slope_after[channel]) * since
                + self.value[channel];
        }
        values
    }
}

/// A curve as a function of its clock.
pub(crate) struct CompiledCurve<const N: usize> {
    spline: Spline<N>,
    /// The cheaper form, if the curve has it and runs once over a share from 0 to 1.
    pub knee: Option<Knee<N>>,
    /// The time after which it repeats. A timeline has been wrapped while it was still an integer.
    period: Option<f32>,
    /// The range of each channel, before any change of scale.
    pub ranges: [Interval; N],
}

/// The time after which a curve starts again, if it does.
pub(crate) fn period_of<T>(curve: &Curve<T>) -> Option<f32> {
    curve.keys.last().map(|key| key.time).filter(|&time| curve.repeat == Repeat::Loop && time > 0.0)
}

/// For each channel, a range that a curve through `keys` never leaves.
pub(crate) fn ranges_of<T: Channels<N>, const N: usize>(keys: &[Key<T>]) -> [Interval; N] {
    core::array::from_fn(|channel| {
        let hull =
            Interval::around(keys.iter().flat_map(|key| key.hull()).map(|value| value.channels()[channel]));
        with_rounding(hull.min, hull.max)
    })
}

impl<const N: usize> CompiledCurve<N> {
    /// The curve for `times` in a range. One that is `wrapped` has had its loops taken off those already.
    pub fn new<T: Channels<N>>(curve: &Curve<T>, rescale: Rescale, times: Interval, wrapped: bool) -> Self {
        let period = period_of(curve).filter(|_| !wrapped);
        let is_share = times.min >= 0.0 && times.max <= 1.0;
        let times = match period {
            Some(_) => Interval::new(0.0, f32::INFINITY),
            None if is_share => Interval::UNIT,
            None => Interval::new(times.min.min(0.0), f32::INFINITY),
        };
        let spline = Spline::new(&curve.keys, rescale, times);
        let knee = Knee::of(&spline).filter(|_| is_share && period.is_none());
        Self { spline, knee, period, ranges: ranges_of(&curve.keys) }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, mut time: Floats<S>) -> [Floats<S>; N] {
        if let Some(knee) = &self.knee {
            let mut values = knee.at(time);
            for value in &mut values {
                *value = value.snapped();
            }
            return values;
        }
        if let Some(period) = self.period {
            time = time.limited(1e28);
            time = (time - (time / period).floor() * period).max(0.0);
        }
        let mut values = self.spline.at(time);
        for value in &mut values {
            // The cube of a small time can be a denormal.
            *value = value.snapped();
        }
        values
    }
}

/// Sets scratch columns to the channels of a curve.
pub(crate) struct Sample<const N: usize> {
    pub curve: CompiledCurve<N>,
    pub time: Operand,
    pub results: [Temp; N],
}

impl<const N: usize> Operation for Sample<N> {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let time = self.time.of(block);
        for i in block.registers() {
            for (result, value) in self.results.into_iter().zip(self.curve.at(time.get(i))) {
                block.temp(result).set(i, value);
            }
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        self.results
            .into_iter()
            .zip(self.curve.ranges)
            .for_each(|(result, range)| ranges.set(Operand::Temp(result), range));
    }

    fn detail(&self) -> String {
        format!("pieces: {}", self.curve.spline.later.len() + 1)
    }
}
