//! Curves as vector code.
//!
//! A curve becomes a list of polynomial pieces. For a short list every lane compares its time with
//! each start and keeps the last piece that it has reached, which needs no gather and makes jumps
//! exact. A long list is searched lane by lane.

use alloc::vec::Vec;

use glam::Vec3;

use super::input::{Input, Inputs};
use crate::effect::{Curve, Domain, Key, Repeat, Segment};
use crate::limits::MIN_MAGNITUDE;
use crate::simd::{Floats, Simd};
use crate::storage::{Block, Column, Lanes, Temp};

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
}

impl<const N: usize> Spline<N> {
    /// The curve through `keys`, times `gain`, for times from 0 to `end`.
    pub fn new<T: Channels<N>>(keys: &[Key<T>], gain: f32, end: f32) -> Self {
        let scaled = |value: T| value.channels().map(|channel| channel * gain);
        let flat =
            |start, value| Piece { start, scale: 0.0, terms: [scaled(value), [0.0; N], [0.0; N], [0.0; N]] };
        let cubic = keys.iter().any(|key| matches!(key.segment, Segment::Cubic(..)));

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
        Self { first: pieces.remove(0), later: pieces, cubic }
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

/// A spline together with the clock that it runs on.
#[derive(Debug)]
pub(super) struct Track<const N: usize> {
    spline: Spline<N>,
    /// `None` is the age column.
    clock: Option<Temp>,
    period: Option<f32>,
}

impl<const N: usize> Track<N> {
    pub fn new<T: Channels<N>>(curve: &Curve<T>, gain: f32, inputs: &mut Inputs) -> Self {
        let (clock, end) = match curve.domain {
            Domain::Life => (Some(Temp::LIFE_FRACTION), 1.0),
            Domain::Age => (None, f32::INFINITY),
            Domain::Timeline => (Some(inputs.request(Input::Timeline)), f32::INFINITY),
        };
        let last = curve.keys.last().map(|key| key.time);
        let period = last.filter(|&time| curve.repeat == Repeat::Loop && time > 0.0);
        Self { spline: Spline::new(&curve.keys, gain, end), clock, period }
    }

    #[inline(always)]
    pub fn clock<'a, S: Simd>(&self, block: &Block<'a, S>) -> Lanes<'a, S> {
        match self.clock {
            Some(temp) => block.temp(temp),
            None => block.column(Column::AGE),
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, mut time: Floats<S>) -> [Floats<S>; N] {
        if let Some(period) = self.period {
            time = (time - (time / period).floor() * period).max(0.0);
        }
        self.spline.at(time)
    }
}
