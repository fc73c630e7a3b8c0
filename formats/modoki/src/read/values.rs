//! Ranges, colours, curves and gradients. `starter` is the value in the editor's starter effect.

use emberlane_common::{
    Code, Field, Report,
    json::{FromJson, Object},
    sort_by_time,
};

use super::{expected, or, take_unless_null};
use crate::document::{Color, Curve, CurvePoint, Range};

/// Reads a range whose ends each default to the starter's, and puts them in order.
pub(crate) fn range(parent: &mut Object<'_, '_>, key: &'static str, [min, max]: [f64; 2]) -> Field<Range> {
    let starter = Range { min: parent.absent(key, min), max: parent.absent(key, max), unknown: Vec::new() };
    let starter = parent.absent(key, starter);
    let Some(json) = take_unless_null(parent, key) else { return starter };
    let span = json.span;
    let Some(mut object) = Object::open(json, key, parent.report) else { return starter };
    // Later messages are clearer with the range's key than with `min` or `max`.
    let [mut min, mut max] = [("min", min), ("max", max)]
        .map(|(end, default)| expected(&mut object, end, default, &format!("using {default}")).under(key));
    if *min > *max {
        let message = format_args!("`{key}` has `min` above `max`; swapping them");
        object.report.warn(Code::REPAIRED, span, message);
        std::mem::swap(&mut min, &mut max);
    }
    Field::new(Range { min, max, unknown: object.finish() }, key, span)
}

pub(crate) fn color(parent: &mut Object<'_, '_>, key: &'static str, starter: [f64; 3]) -> Field<Color> {
    let [r, g, b] = starter.map(|channel| parent.absent(key, channel));
    or(parent, key, Color { r, g, b, unknown: Vec::new() })
}

/// Reads a curve that is the starter's when missing, but 1 when `null`.
pub(crate) fn curve(parent: &mut Object<'_, '_>, key: &'static str, starter: &[[f64; 2]]) -> Field<Curve> {
    let points = match parent.take(key) {
        Some(json) if json.is_null() => &[],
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

pub(crate) fn curve_points(curve: &mut Object<'_, '_>, key: &'static str) -> Field<Vec<CurvePoint>> {
    sorted(or(curve, key, Vec::new()), |point| *point.t, curve.report)
}

pub(crate) fn stops<T: FromJson>(
    gradient: &mut Object<'_, '_>,
    key: &'static str,
    time: fn(&T) -> f64,
) -> Field<Vec<T>> {
    sorted(expected(gradient, key, Vec::new(), "taking it as empty"), time, gradient.report)
}

fn sorted<T>(mut list: Field<Vec<T>>, time: fn(&T) -> f64, report: &mut Report<'_>) -> Field<Vec<T>> {
    if !list.is_sorted_by_key(time) {
        let message = format_args!("`{}` are not in order of `t`; sorting them", list.key);
        report.warn(Code::REPAIRED, list.span, message);
        sort_by_time(&mut list.value, time);
    }
    list
}
