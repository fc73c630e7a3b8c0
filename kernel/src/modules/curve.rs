//! Curves as vector code.
//!
//! A curve becomes a list of polynomial pieces. For a short list every lane compares its time with
//! each start and keeps the last piece that it has reached, which needs no gather and makes jumps
//! exact. A long list is searched lane by lane.

#[path = "recipe/curve.rs"]
mod recipe;

use alloc::vec::Vec;

use glam::Vec3;

use crate::effect::{Key, Segment};
use crate::limits::MIN_MAGNITUDE;
use crate::simd::{Floats, Simd};

/// Past this many pieces a binary search is faster.
const MOST_SCANNED: usize = 24;

/// A value of `N` channels.
pub(super) trait Channels<const N: usize>: Copy {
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
pub(super) struct Rescale {
    pub gain: f32,
    pub bias: f32,
}

impl Rescale {
    pub const NONE: Self = Self { gain: 1.0, bias: 0.0 };
}

/// A polynomial in (time − `start`), or for a cubic curve in (time − `start`) × `scale`.
#[derive(Clone, Copy, Debug)]
struct Piece<T, const N: usize> {
    start: T,
    scale: T,
    /// By power, then by channel.
    terms: [[T; N]; 4],
}

/// A function from one number to `N`.
#[derive(Debug)]
pub(super) struct Spline<const N: usize> {
    first: Piece<f32, N>,
    later: Vec<Piece<f32, N>>,
    cubic: bool,
    jumps: bool,
}

impl<const N: usize> Spline<N> {
    /// The curve through `keys`, for times from 0 to `end`.
    pub fn new<T: Channels<N>>(keys: &[Key<T>], Rescale { gain, bias }: Rescale, end: f32) -> Self {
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

        let mut pieces = Vec::from([flat(0.0, keys[0].value)]);
        for (index, key) in keys.iter().enumerate().filter(|(_, key)| key.time < end) {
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
            if key.time <= 0.0 {
                pieces.clear();
            }
            pieces.push(piece);
        }
        Self { first: pieces.remove(0), later: pieces, cubic, jumps }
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
        if self.later.len() <= MOST_SCANNED {
            piece.update::<TERMS, _>(
                &self.first,
                #[inline(always)]
                |_, value| simd.splat(value),
            );
            for later in &self.later {
                let earlier = time.below(later.start);
                piece.update::<TERMS, _>(
                    later,
                    #[inline(always)]
                    |kept, value| earlier.select(kept, value),
                );
            }
        } else {
            piece.update::<TERMS, _>(
                &self.search(time.to_array()),
                #[inline(always)]
                |_, values| simd.lanes(&values),
            );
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

    #[inline(never)]
    fn search(&self, times: [f32; 16]) -> Piece<[f32; 16], N> {
        let mut found = Piece { start: times, scale: times, terms: [[times; N]; 4] };
        for (lane, time) in times.into_iter().enumerate() {
            let reached = self.later.partition_point(|piece| piece.start <= time);
            found.update::<4, _>(self.later[..reached].last().unwrap_or(&self.first), |mut lanes, value| {
                lanes[lane] = value;
                lanes
            });
        }
        found
    }
}

impl<T: Copy, const N: usize> Piece<T, N> {
    /// Replaces each number with `merge` of it and its counterpart in `other`.
    #[inline(always)]
    fn update<const TERMS: usize, U: Copy>(&mut self, other: &Piece<U, N>, merge: impl Fn(T, U) -> T) {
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
pub(super) struct Knee<const N: usize> {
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
