//! Size, angle, colour and alpha.

use emberlane::{
    effect::{Curve, Expr, Interval, Key, Look, Segment},
    glam::Vec3,
    limits::MAX_KEYS,
};
use emberlane_common::draw_with_rate;

use super::{
    check::{Check, is_set},
    ramp::Ramp,
};
use crate::document::{self, Color, Document, Field, Range};

pub(super) fn lower(document: &Document, check: &mut Check<'_>) -> Look {
    let mut radians = |range: &Range| Interval::new(check.radians(&range.min), check.radians(&range.max));
    let mut look = Look::default();
    look.angle = draw_with_rate(radians(&document.start_rotation), radians(&document.rotation_speed), "spin");
    if is_set(&document.render.align_to_velocity) {
        look.angle = Expr::sum([look.angle, Expr::heading()]);
    }
    look.size = Expr::product([
        check.interval(&document.start_size).into(),
        size(&document.size_over_life, check).into(),
    ]);
    look.color = color(document, check).into();
    look.alpha = alpha(document, check).into();
    if let Some(curve) = &document.rotation_over_life {
        check.no_effect(curve, "in Modoki, and so has none here; use `rotationSpeed`");
    }
    look
}

fn size(curve: &Field<document::Curve>, check: &mut Check<'_>) -> Curve {
    let keys = ramp(curve, check).times(&Ramp(Vec::new()));
    scalar_curve(curve.with(keys), 1.0, check)
}

fn alpha(document: &Document, check: &mut Check<'_>) -> Curve {
    let stops = document.color_over_life.iter().flat_map(|gradient| gradient.alpha_stops.iter());
    let gradient = Ramp(stops.map(|stop| point(&stop.t, &stop.alpha, check)).collect());
    let keys = gradient.times(&ramp(&document.opacity_over_life, check));
    let place = match &document.color_over_life {
        Some(gradient) if !gradient.alpha_stops.is_empty() => gradient.alpha_stops.with(keys),
        _ => document.opacity_over_life.with(keys),
    };
    scalar_curve(place, check.number(&document.start_opacity), check)
}

fn color(document: &Document, check: &mut Check<'_>) -> Curve<Vec3> {
    let channels = |color: &Color| [color.r, color.g, color.b];
    let start = channels(&document.start_color).map(|channel| check.number(&channel));
    let Some(stops) = document.color_over_life.as_ref().map(|gradient| &gradient.color_stops) else {
        return Curve::constant(Vec3::from_array(start));
    };
    let keys = stops.iter().map(|stop| {
        let factors = channels(&stop.color);
        let tinted = std::array::from_fn(|index| *factors[index] * f64::from(start[index]));
        Key::new(check.number(&stop.t), check.vector(&stop.color.with(tinted)))
    });
    simplified(stops.with(keys.collect()), Vec3::from_array(start), check)
}

fn ramp(curve: &document::Curve, check: &mut Check<'_>) -> Ramp {
    if curve.points.is_empty() {
        check.unread(&curve.scale, 1.0, "on a curve with no points");
        return Ramp(Vec::new());
    }
    let scale = f64::from(check.number_or(&curve.scale, 1.0));
    Ramp(curve.points.iter().map(|key| point(&key.t, &key.v, check)).map(|(t, v)| (t, v * scale)).collect())
}

fn point(time: &Field<f64>, value: &Field<f64>, check: &mut Check<'_>) -> (f32, f64) {
    (check.number(time), f64::from(check.number(value)))
}

/// `factor` times the curve through `keys`, which is 1 if there are none.
fn scalar_curve(keys: Field<Vec<Key<f64>>>, factor: f32, check: &mut Check<'_>) -> Curve {
    let mut scale = |value: f64| check.number(&keys.with(value * f64::from(factor)));
    let scaled = keys.iter().map(|key| {
        let segment = match key.segment {
            Segment::Cubic(first, second) if factor != 0.0 => Segment::Cubic(scale(first), scale(second)),
            _ => Segment::Linear,
        };
        Key::with_segment(key.time, scale(key.value), segment)
    });
    simplified(keys.with(scaled.collect()), factor, check)
}

/// Drops each key that is flat on both sides, since the kernel pays for every key. A constant keeps
/// one, and with no keys at all it is `otherwise`.
fn simplified<T: Copy + PartialEq>(
    keys: Field<Vec<Key<T>>>,
    otherwise: T,
    check: &mut Check<'_>,
) -> Curve<T> {
    let is_flat_after = |index: usize| {
        let key = &keys[index];
        keys.get(index + 1).is_none_or(|next| key.segment == Segment::Linear && key.value == next.value)
    };
    let matters = |&index: &usize| !is_flat_after(index) || index > 0 && !is_flat_after(index - 1);
    let kept: Vec<_> = (0..keys.len()).filter(matters).map(|index| keys[index]).collect();
    if kept.is_empty() || !check.report.fits(&keys, kept.len(), MAX_KEYS, "keys") {
        return Curve::constant(keys.first().map_or(otherwise, |key| key.value));
    }
    Curve::new(kept)
}
