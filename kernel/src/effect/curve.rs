//! Functions of one number that are given by keys.

use alloc::{vec, vec::Vec};

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A function of one number, such as a time, given by keys.
///
/// `T` is `f32`, or `Vec3` for colours.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Curve<T = f32> {
    /// At least one key, in order of time. Two keys at one time make a jump: from that time on,
    /// the later one holds. Before the first key the curve has that key's value.
    pub keys: Vec<Key<T>>,
    /// What happens after the last key.
    pub repeat: Repeat,
}

impl<T> Curve<T> {
    /// A curve that holds its last value.
    pub fn new(keys: Vec<Key<T>>) -> Self {
        Self { keys, repeat: Repeat::Hold }
    }

    /// The same value at all times.
    pub fn constant(value: T) -> Self {
        Self::new(vec![Key::new(0.0, value)])
    }

    /// Straight lines through `(time, value)` points.
    pub fn linear(points: impl IntoIterator<Item = (f32, T)>) -> Self {
        Self::new(points.into_iter().map(|(time, value)| Key::new(time, value)).collect())
    }
}

impl<T: Copy + PartialEq> Curve<T> {
    /// The curve's value, if it has only one.
    pub(crate) fn as_plain(&self) -> Option<T> {
        let first = self.keys.first()?.value;
        self.keys.iter().flat_map(|key| key.hull()).all(|value| value == first).then_some(first)
    }
}

/// One point of a [`Curve`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Key<T = f32> {
    /// The number at which the curve has the key's value, such as a share of a life or seconds into a clip.
    pub time: f32,
    /// The curve's value at the key's time.
    pub value: T,
    /// How the curve gets from this key to the next.
    pub segment: Segment<T>,
}

impl<T> Key<T> {
    /// A key with a straight line to the next.
    pub const fn new(time: f32, value: T) -> Self {
        Self::with_segment(time, value, Segment::Linear)
    }

    /// A key with any kind of segment to the next.
    pub const fn with_segment(time: f32, value: T, segment: Segment<T>) -> Self {
        Self { time, value, segment }
    }

    /// The key's value and its segment's control values. A curve stays within those of all its keys.
    pub(crate) fn hull(self) -> [T; 3]
    where
        T: Copy,
    {
        match self.segment {
            Segment::Cubic(first, second) => [self.value, first, second],
            Segment::Linear | Segment::Hold => [self.value; 3],
        }
    }
}

/// The shape of a [`Curve`] between two keys.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Segment<T = f32> {
    /// A straight line.
    Linear,
    /// The first key's value all the way.
    Hold,
    /// A cubic Bézier curve with these control values, a third and two thirds of the way along.
    Cubic(T, T),
}

/// What a [`Curve`] does after its last key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Repeat {
    /// The curve keeps its last value.
    Hold,
    /// The curve starts again from time 0.
    Loop,
}
