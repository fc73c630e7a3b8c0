//! Curves and gradients.

use emberlane::{
    effect::{Curve, Key, Segment},
    glam::{Vec3, Vec4},
    limits::MAX_KEYS,
};
use emberlane_common::Field;

use super::check::Check;
use crate::document::{self, Color, Gradient, Interpolation};

pub(super) fn curve(field: &Field<document::Curve>, check: &mut Check<'_>) -> Curve {
    let keys = &field.keys;
    if keys.is_empty() || !check.report.fits(field, keys.len(), MAX_KEYS, "keys") {
        return Curve::constant(0.0);
    }
    let mut number = |value: f64| check.report.bounded(field, value);
    let lowered = keys.iter().enumerate().map(|(index, key)| {
        let segment = match (key.interpolation, keys.get(index + 1)) {
            (Interpolation::Constant, Some(_)) => Segment::Hold,
            (Interpolation::Smooth, Some(next)) => {
                // As a Bézier curve, a Hermite one has its controls a third of the way along its tangents.
                let third = (f64::from(next.time) - f64::from(key.time)) / 3.0;
                let first = f64::from(key.value) + f64::from(key.out_tangent) * third;
                let second = f64::from(next.value) - f64::from(next.in_tangent) * third;
                Segment::Cubic(number(first), number(second))
            }
            _ => Segment::Linear,
        };
        Key::with_segment(number(key.time.into()), number(key.value.into()), segment)
    });
    Curve::new(lowered.collect())
}

/// A gradient as a colour curve and an alpha curve.
pub(super) fn gradient(field: &Field<Gradient>, check: &mut Check<'_>) -> (Curve<Vec3>, Curve) {
    if field.stops.is_empty() || !check.report.fits(field, field.stops.len(), MAX_KEYS, "stops") {
        return (Curve::constant(Vec3::ONE), Curve::constant(1.0));
    }
    let (colors, alphas): (Vec<_>, Vec<_>) = (field.stops.iter())
        .map(|stop| {
            let (time, color) = (check.number(&field.with(stop.position)), rgba(stop.color));
            ((time, color.truncate()), (time, color.w))
        })
        .unzip();
    (Curve::linear(colors), Curve::linear(alphas))
}

pub(super) fn rgba(color: Color) -> Vec4 {
    Vec4::from(color.0.map(|level| f32::from(level) / 255.0))
}
