//! Intervals, and keeping numbers within the [`limits`](crate::limits), clear of underflow and overflow.

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use wide::f32x4;

use super::{MAX_MAGNITUDE, MAX_STATE, MIN_MAGNITUDE, WorldError};

/// The most that a half float holds.
pub(crate) const GREATEST_HALF: f32 = 65504.0;

/// 0 for a negligible number, so that no product of inputs is a denormal.
#[inline]
pub(crate) fn snap(number: f32) -> f32 {
    if number.abs() < MIN_MAGNITUDE { 0.0 } else { number }
}

/// Clamps a product of inputs to the range of an input.
#[inline]
pub(crate) fn in_range(number: f32) -> f32 {
    snap(number).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
}

/// Clamps a position or a velocity to [`MAX_STATE`].
#[inline]
pub(crate) fn clamped(vector: Vec3) -> Vec3 {
    limited(vector, MAX_STATE)
}

/// [`snap`] in each lane.
#[inline(always)]
pub(crate) fn snapped(numbers: f32x4) -> f32x4 {
    numbers & !numbers.abs().simd_lt(f32x4::splat(MIN_MAGNITUDE))
}

/// [`snap`] for each coordinate, which is then clamped to ±`limit`.
#[inline(always)]
pub(crate) fn limited(vector: Vec3, limit: f32) -> Vec3 {
    let (parts, limit) = (f32x4::from([vector.x, vector.y, vector.z, 0.0]), f32x4::splat(limit));
    let parts = snapped(parts);
    let parts = parts.simd_gt(limit).select(limit, parts);
    Vec3::from_slice(&parts.simd_lt(-limit).select(-limit, parts).to_array())
}

/// `vector` with its negligible parts as 0, or an error that names it if it is out of range.
#[inline]
pub(crate) fn checked(vector: Vec3, name: &'static str) -> Result<Vec3, WorldError> {
    let in_range = vector.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all();
    if in_range { Ok(limited(vector, MAX_MAGNITUDE)) } else { Err(WorldError::OutOfRange(name)) }
}

/// Like [`checked`], for one number.
pub(crate) fn checked_number(number: f32, name: &'static str) -> Result<f32, WorldError> {
    checked(Vec3::splat(number), name).map(|vector| vector.x)
}

/// Like [`checked_number`], for a number that must be at least 0.
pub(crate) fn checked_amount(number: f32, name: &'static str) -> Result<f32, WorldError> {
    checked_number(number, name)
        .and_then(|number| if number < 0.0 { Err(WorldError::OutOfRange(name)) } else { Ok(number) })
}

/// A vector's length through `libm`, whatever maths the host has chosen for `glam`.
#[inline]
pub(crate) fn length(vector: Vec3) -> f32 {
    libm::sqrtf(vector.dot(vector))
}

/// `axis` at unit length, or +Y if it has no direction.
pub(crate) fn unit_axis(axis: Vec3) -> Vec3 {
    let length = length(axis);
    if length > 0.0 { (axis / length).map(snap) } else { Vec3::Y }
}

/// A value that each particle draws once, uniformly between two ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Interval {
    /// One end of the interval, usually the lower.
    pub min: f32,
    /// The interval's other end. It may be smaller than `min`.
    pub max: f32,
}

impl Interval {
    pub(crate) const ZERO: Self = Self::constant(0.0);
    pub(crate) const UNIT: Self = Self::new(0.0, 1.0);
    /// The range of a value of which nothing is known.
    pub(crate) const ANY: Self = Self::new(f32::NEG_INFINITY, f32::INFINITY);

    /// The interval from `min` to `max`.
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
