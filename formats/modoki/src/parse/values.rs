//! Ranges, colours and curves.

use emberlane_common::{Code, Report, json::Value, sort_by_time};

use super::object::{FromObject, Object, ReadKeys};
use crate::document::{AlphaStop, Color, ColorStop, Curve, CurvePoint, Field, Gradient, Range};

/// A range whose ends each default to the starter effect's, put in order.
pub(super) fn range(parent: &mut Object<'_, '_>, key: &'static str, [min, max]: [f64; 2]) -> Field<Range> {
    let starter = Range { min: parent.absent(key, min), max: parent.absent(key, max), unknown: Vec::new() };
    let starter = parent.absent(key, starter);
    let Some(json) = parent.take_unless_null(key) else { return starter };
    let span = json.span;
    let Some(mut object) = Object::open(json, key, parent.report) else { return starter };
    let mut min = object.expected("min", min, &format!("using {min}"));
    let mut max = object.expected("max", max, &format!("using {max}"));
    if *min > *max {
        object.report.warn(
            Code::REPAIRED,
            span,
            format_args!("`{key}` has `min` above `max`; swapping them"),
        );
        std::mem::swap(&mut min, &mut max);
    }
    // Later messages are clearer with the range's key than with `min` or `max`.
    (min.key, max.key) = (key, key);
    Field::new(Range { min, max, unknown: object.finish() }, key, span)
}

/// A curve that is the starter effect's when missing, but 1 when `null`.
pub(super) fn curve(parent: &mut Object<'_, '_>, key: &'static str, starter: &[[f64; 2]]) -> Field<Curve> {
    let points = match parent.take(key) {
        Some(json) if json.value == Value::Null => &[],
        Some(json) => return parent.read(json, key).unwrap_or_default(),
        None => starter,
    };
    let point = |&[t, v]: &[f64; 2]| CurvePoint {
        t: parent.absent("t", t),
        v: parent.absent("v", v),
        unknown: Vec::new(),
    };
    let points = parent.absent("points", points.iter().map(point).collect());
    parent.absent(key, Curve { points, scale: None, unknown: Vec::new() })
}

fn put_in_order<T>(list: &mut Field<Vec<T>>, time: impl Fn(&T) -> f64, report: &mut Report<'_>) {
    if !list.is_sorted_by_key(&time) {
        report.warn(
            Code::REPAIRED,
            list.span,
            format_args!("`{}` are not in order of `t`; sorting them", list.key),
        );
        sort_by_time(&mut list.value, time);
    }
}

impl FromObject for Color {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        let [r, g, b] = ["r", "g", "b"].map(|key| object.required(key));
        Self { r, g, b, unknown: object.finish() }
    }
}

impl FromObject for Curve {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        let mut points = object.or("points", Vec::new());
        put_in_order(&mut points, |point: &CurvePoint| *point.t, object.report);
        Self { points, scale: object.optional("scale"), unknown: object.finish() }
    }
}

impl FromObject for CurvePoint {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self { t: object.required("t"), v: object.required("v"), unknown: object.finish() }
    }
}

impl FromObject for Gradient {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        let mut color_stops = object.expected("colorStops", Vec::new(), "taking it as empty");
        let mut alpha_stops = object.expected("alphaStops", Vec::new(), "taking it as empty");
        put_in_order(&mut color_stops, |stop: &ColorStop| *stop.t, object.report);
        put_in_order(&mut alpha_stops, |stop: &AlphaStop| *stop.t, object.report);
        Self { color_stops, alpha_stops, unknown: object.finish() }
    }
}

impl FromObject for ColorStop {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self { t: object.required("t"), color: object.required("color"), unknown: object.finish() }
    }
}

impl FromObject for AlphaStop {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self { t: object.required("t"), alpha: object.required("alpha"), unknown: object.finish() }
    }
}
