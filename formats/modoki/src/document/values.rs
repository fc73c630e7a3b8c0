//! Ranges, colours and curves.

use emberlane_common::json::{Json, Member, Object, ToJson, object};

use super::Field;
use crate::read;

/// A value that each particle draws at birth.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Range {
    /// The lower end.
    pub min: Field<f64>,
    /// The upper end.
    pub max: Field<f64>,
    /// The members whose keys are not read, kept for writing.
    pub unknown: Vec<Member>,
}

impl ToJson for Range {
    fn to_json(&self) -> Json {
        Json::object([("min", self.min.to_json()), ("max", self.max.to_json())], &self.unknown)
    }
}

object! {
    /// A colour. 1 is full, and more is allowed.
    #[derive(Default)]
    Color {
        /// Red.
        "r" r: Field<f64> = read::required(),
        /// Green.
        "g" g: Field<f64> = read::required(),
        /// Blue.
        "b" b: Field<f64> = read::required(),
    }
}

object! {
    /// A factor over a particle's life. With no points it is 1.
    #[derive(Default)]
    Curve {
        /// The curve's corners, in order of time.
        "points" points: Field<Vec<CurvePoint>> = read::curve_points(),
        /// Multiplies the points' values (1).
        "scale" scale: Option<Field<f64>> = Object::optional(),
    }
}

object! {
    /// A corner of a [`Curve`].
    #[derive(Default)]
    CurvePoint {
        /// Age divided by life.
        "t" t: Field<f64> = read::required(),
        /// The value at `t`.
        "v" v: Field<f64> = read::required(),
    }
}

object! {
    /// Colour and alpha over a particle's life. An empty list is a factor of 1.
    #[derive(Default)]
    Gradient {
        /// The colours, in order of time.
        "colorStops" color_stops: Field<Vec<ColorStop>> = read::stops(|stop: &ColorStop| *stop.t),
        /// The alphas, in order of time.
        "alphaStops" alpha_stops: Field<Vec<AlphaStop>> = read::stops(|stop: &AlphaStop| *stop.t),
    }
}

object! {
    /// A colour in a [`Gradient`].
    #[derive(Default)]
    ColorStop {
        /// Age divided by life.
        "t" t: Field<f64> = read::required(),
        /// The colour at `t`.
        "color" color: Field<Color> = read::required(),
    }
}

object! {
    /// An alpha in a [`Gradient`].
    #[derive(Default)]
    AlphaStop {
        /// Age divided by life.
        "t" t: Field<f64> = read::required(),
        /// The alpha at `t`.
        "alpha" alpha: Field<f64> = read::required(),
    }
}
