//! A range of numbers.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A value that each particle draws once, uniformly between two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Interval {
    /// One end.
    pub min: f32,
    /// The other end. It may be the smaller one.
    pub max: f32,
}

impl Interval {
    pub(crate) const ZERO: Self = Self::constant(0.0);
    pub(crate) const UNIT: Self = Self::new(0.0, 1.0);
    /// The range of a value of which nothing is known.
    pub(crate) const ANY: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);

    /// From `min` to `max`.
    pub const fn new(min: f32, max: f32) -> Self {
        Self { min, max }
    }

    /// The same value for every particle.
    pub const fn constant(value: f32) -> Self {
        Self::new(value, value)
    }

    /// From the least of `values` to the greatest.
    pub(crate) fn around(values: impl IntoIterator<Item = f32>) -> Self {
        let nothing = Self::new(f32::INFINITY, f32::NEG_INFINITY);
        values.into_iter().fold(nothing, |so_far, it| Self::new(so_far.min.min(it), so_far.max.max(it)))
    }

    /// The greatest magnitude of its values.
    pub(crate) fn magnitude(self) -> f32 {
        self.min.abs().max(self.max.abs())
    }
}
