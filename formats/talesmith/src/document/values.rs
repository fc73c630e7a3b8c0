//! Vectors, ranges, colours, curves and gradients.

use emberlane_common::json::Member;

use crate::serial::words;

/// A point, a size or a direction.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vector {
    /// The component to the right.
    pub x: f32,
    /// The downward component.
    pub y: f32,
    /// The members whose keys are not read, kept for writing.
    pub unknown: Vec<Member>,
}

impl Vector {
    /// A vector with these components.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y, unknown: Vec::new() }
    }
}

/// A value that is drawn uniformly.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// One end of the range.
    pub min: f32,
    /// The end opposite `min`. It may be the smaller one.
    pub max: f32,
    /// The members whose keys are not read, kept for writing.
    pub unknown: Vec<Member>,
}

impl Range {
    /// From `min` to `max`.
    pub const fn new(min: f32, max: f32) -> Self {
        Self { min, max, unknown: Vec::new() }
    }
}

/// Red, green and blue in sRGB, and straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self([255; 4]);
}

/// A colour that is drawn on the line between two.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColorRange {
    /// The colour at one end of the line.
    pub from: Color,
    /// The colour at the end opposite `from`.
    pub to: Color,
    /// The members whose keys are not read, kept for writing.
    pub unknown: Vec<Member>,
}

impl ColorRange {
    /// The same colour for every particle.
    pub const fn constant(color: Color) -> Self {
        Self { from: color, to: color, unknown: Vec::new() }
    }
}

/// A number over a particle's life. With no keys it is 0.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// The keys, in order of time.
    pub keys: Vec<CurveKey>,
    /// What stood beside `keys` in the old form.
    pub unknown: Vec<Member>,
}

impl Curve {
    /// The same value at all times.
    pub fn constant(value: f32) -> Self {
        Self { keys: vec![CurveKey::new(0.0, value)], unknown: Vec::new() }
    }
}

/// A point of a [`Curve`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurveKey {
    /// Age divided by life.
    pub time: f32,
    /// The value at `time`.
    pub value: f32,
    /// The slope at which a smooth segment arrives.
    pub in_tangent: f32,
    /// The slope at which a smooth segment leaves.
    pub out_tangent: f32,
    /// The shape of the segment that leaves.
    pub interpolation: Interpolation,
    /// The members whose keys are not read, kept for writing.
    pub unknown: Vec<Member>,
}

impl CurveKey {
    /// A smooth key with level tangents.
    pub const fn new(time: f32, value: f32) -> Self {
        let interpolation = Interpolation::Smooth;
        Self { time, value, in_tangent: 0.0, out_tangent: 0.0, interpolation, unknown: Vec::new() }
    }
}

words! {
    /// The shape of a [`Curve`] between two keys.
    Interpolation { Constant = "constant", Linear = "linear", Smooth = "smooth" }
}

/// A colour over a particle's life. With no stops it is white.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gradient {
    /// The stops, in order of position.
    pub stops: Vec<Stop>,
    /// What stood beside `stops` in the old form.
    pub unknown: Vec<Member>,
}

impl Gradient {
    /// The same colour at all times.
    pub fn solid(color: Color) -> Self {
        Self { stops: vec![Stop::new(0.0, color)], unknown: Vec::new() }
    }
}

/// A colour in a [`Gradient`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stop {
    /// Age divided by life.
    pub position: f32,
    /// The colour at `position`.
    pub color: Color,
    /// The members whose keys are not read, kept for writing.
    pub unknown: Vec<Member>,
}

impl Stop {
    /// `color` at `position`.
    pub const fn new(position: f32, color: Color) -> Self {
        Self { position, color, unknown: Vec::new() }
    }
}
