//! Ramps of up to three stops, whose places and values can differ from lane to lane.

use super::input::Inputs;
use super::scalar::Scalar;
use crate::effect::{Ramp, Ramps};
use crate::simd::{Floats, Mask, Simd};
use crate::storage::Block;

#[derive(Debug)]
pub(super) struct Slopes {
    stops: [Scalar; 3],
    pub width: Slope,
    pub height: Slope,
    pub sized_at: Option<f32>,
    pub color: [Slope; 4],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Slope {
    first: Scalar,
    middle: Option<Scalar>,
    last: Scalar,
}

/// How far one register is between the stops, each from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Between<S: Simd> {
    first_to_last: Floats<S>,
    first_to_middle: Floats<S>,
    middle_to_last: Floats<S>,
}

impl Slopes {
    pub fn new(ramps: &Ramps, inputs: &mut Inputs) -> Self {
        let stops = ramps.stops.map(|stop| inputs.scalar(stop));
        let mut slope = |ramp: Ramp| Slope {
            first: inputs.scalar(ramp.first),
            middle: ramp.middle.map(|middle| inputs.scalar(middle)),
            last: inputs.scalar(ramp.last),
        };
        Self {
            stops,
            width: slope(ramps.width),
            height: slope(ramps.height),
            sized_at: ramps.sized_at,
            color: ramps.color.map(slope),
        }
    }

    /// Stops that coincide or are out of order make a jump.
    #[inline(always)]
    pub fn between<S: Simd>(&self, block: &Block<'_, S>, i: usize, life_fraction: Floats<S>) -> Between<S> {
        let first = self.stops[0].at(block, i);
        let last = self.stops[2].at(block, i).max(first);
        let middle = self.stops[1].at(block, i).max(first).min(last);
        Between {
            first_to_last: share(life_fraction, first, last),
            first_to_middle: share(life_fraction, first, middle),
            middle_to_last: share(life_fraction, middle, last),
        }
    }
}

#[inline(always)]
fn share<S: Simd>(value: Floats<S>, from: Floats<S>, to: Floats<S>) -> Floats<S> {
    ((value - from) / (to - from)).saturated().snapped()
}

impl Slope {
    #[inline(always)]
    pub fn at<S: Simd>(self, block: &Block<'_, S>, i: usize, between: Between<S>) -> Floats<S> {
        let (first, last) = (self.first.at(block, i), self.last.at(block, i));
        let Some(middle) = self.middle else { return first + (last - first) * between.first_to_last };
        let middle = middle.at(block, i);
        first + (middle - first) * between.first_to_middle + (last - middle) * between.middle_to_last
    }

    /// The lanes in which either end is other than 0.
    #[inline(always)]
    pub fn is_set<S: Simd>(self, block: &Block<'_, S>, i: usize) -> Mask<S> {
        (self.first.at(block, i).abs() + self.last.at(block, i).abs()).above(0.0)
    }
}
