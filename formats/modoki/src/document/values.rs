//! Ranges, colours and curves.

use emberlane_common::json::Member;

use super::Field;

/// A value that each particle draws at birth.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// The lower end.
    pub min: Field<f64>,
    /// The upper end.
    pub max: Field<f64>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// A colour. 1 is full, and more is allowed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Color {
    /// Red.
    pub r: Field<f64>,
    /// Green.
    pub g: Field<f64>,
    /// Blue.
    pub b: Field<f64>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// A factor over a particle's life. With no points it is 1.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Curve {
    /// In order of time.
    pub points: Field<Vec<CurvePoint>>,
    /// Multiplies the points' values (1).
    pub scale: Option<Field<f64>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// A corner of a [`Curve`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CurvePoint {
    /// Age divided by life.
    pub t: Field<f64>,
    /// The value there.
    pub v: Field<f64>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// Colour and alpha over a particle's life. An empty list is a factor of 1.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gradient {
    /// In order of time.
    pub color_stops: Field<Vec<ColorStop>>,
    /// In order of time.
    pub alpha_stops: Field<Vec<AlphaStop>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// A colour in a [`Gradient`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ColorStop {
    /// Age divided by life.
    pub t: Field<f64>,
    /// The colour there.
    pub color: Field<Color>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// An alpha in a [`Gradient`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct AlphaStop {
    /// Age divided by life.
    pub t: Field<f64>,
    /// The alpha there.
    pub alpha: Field<f64>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}
