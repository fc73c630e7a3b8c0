//! Curves, gradients and angles.

use std::f32::consts::{FRAC_PI_2, PI};

use emberlane::{
    effect::{Curve, Expr, Formula, Interval, Segment, Term, Variable},
    glam::Vec3,
};
use emberlane_common::Code;
use proptest::{collection::vec, prelude::*};

use crate::{
    generate::seeded,
    support::{assert_acts_as, import, pool, warned},
};

/// The starter effect's size, times a `factor`.
fn size(factor: impl Into<Expr>) -> Expr<Vec3> {
    Expr::product([Interval::new(0.3, 0.6).into(), factor.into()]).into()
}

/// The curve over a life that a formula is.
#[track_caller]
fn curve_of(formula: &Formula) -> Curve {
    match &formula.0[..] {
        [Term::Variable(Variable::T), Term::Curve(curve)] => curve.clone(),
        _ => Curve::constant(formula.as_constant().unwrap()),
    }
}

#[test]
fn a_curve_without_points_is_one() {
    for curve in ["null", "{}", r#"{"points": []}"#] {
        let look =
            pool(&format!(r#""sizeOverLife": {curve}, "opacityOverLife": {curve}, "startOpacity": 0.5"#))
                .look;
        assert_eq!((look.size, look.alpha), (size(1.0), 0.5.into()));
    }
    assert_acts_as(
        r#""sizeOverLife": {"points": [], "scale": 3}"#,
        Code::NO_EFFECT,
        "3",
        r#""sizeOverLife": null"#,
    );
}

#[test]
fn a_flat_curve_is_a_constant() {
    let look = pool(r#""sizeOverLife": {"points": [{"t": 0, "v": 2}, {"t": 1, "v": 2}], "scale": 3}"#).look;
    assert_eq!(look.size, size(6.0));
}

#[test]
fn sorting_keeps_the_direction_of_a_jump() {
    let points = r#"[{"t": 0.5, "v": 3}, {"t": 1, "v": 0}, {"t": 0.5, "v": 2}, {"t": 0, "v": 1}]"#;
    let effect = warned(&format!(r#""sizeOverLife": {{"points": {points}}}"#), &[(Code::REPAIRED, points)]);
    assert_eq!(
        effect.pools[0].look.size,
        size(Curve::linear([(0.0, 1.0), (0.5, 3.0), (0.5, 2.0), (1.0, 0.0)]))
    );
}

#[test]
fn the_start_colour_tints_the_gradient() {
    let look = pool(
        r#""startColor": {"r": 2, "g": 0.5, "b": 1}, "colorOverLife": {"alphaStops": [], "colorStops": [
        {"t": 0, "color": {"r": 1, "g": 1, "b": 1}}, {"t": 0.5, "color": {"r": 3, "g": 0.5, "b": 0}}]}"#,
    )
    .look;
    assert_eq!(
        look.color,
        Expr::from(Curve::linear([(0.0, Vec3::new(2.0, 0.5, 1.0)), (0.5, Vec3::new(6.0, 0.25, 0.0))]))
    );
}

#[test]
fn alpha_is_cubic_only_where_both_factors_slope() {
    let alpha = pool(
        r#""colorOverLife": {"colorStops": [], "alphaStops": [{"t": 0, "alpha": 1}, {"t": 1, "alpha": 0}]}"#,
    )
    .look
    .alpha;
    let shape: Vec<_> =
        curve_of(&alpha).keys.iter().map(|key| (key.time, key.segment == Segment::Linear)).collect();
    assert_eq!(shape, [(0.0, true), (0.8, false), (1.0, true)]);
}

#[test]
fn angles_become_radians() {
    let look = pool(
        r#""startRotation": {"min": 0, "max": 90}, "rotationSpeed": {"min": -180, "max": 180},
        "render": {"alignToVelocity": true}"#,
    )
    .look;
    let [angle, spin] = [Interval::new(0.0, FRAC_PI_2), Interval::new(-PI, PI)].map(Expr::<f32>::from);
    assert_eq!(look.angle, angle + spin * Expr::age() + Expr::heading());
}

#[test]
fn rotation_over_life_is_not_applied() {
    let curve = r#"{"points": [{"t": 1, "v": 90}]}"#;
    assert_acts_as(&format!(r#""rotationOverLife": {curve}"#), Code::NO_EFFECT, curve, "");
}

/// A curve's value, by the definition of keys and segments.
fn evaluate(curve: &Curve, time: f32) -> f32 {
    let Some(index) = curve.keys.iter().rposition(|key| key.time <= time) else { return curve.keys[0].value };
    let (from, Some(to)) = (curve.keys[index], curve.keys.get(index + 1)) else {
        return curve.keys[index].value;
    };
    let s = (time - from.time) / (to.time - from.time);
    let r = 1.0 - s;
    match from.segment {
        Segment::Cubic(a, b) => r * r * r * from.value + 3.0 * r * s * (r * a + s * b) + s * s * s * to.value,
        _ => r * from.value + s * to.value,
    }
}

/// Points on a coarse grid, so that jumps, shared times and flat parts are common.
fn points() -> impl Strategy<Value = Vec<(f32, f32)>> {
    vec((-1..10, -1..4), 0..6).prop_map(|mut points: Vec<(i32, i32)>| {
        points.sort_by_key(|point| point.0);
        points.iter().map(|&(time, value)| (time as f32 / 8.0, value as f32 / 2.0)).collect()
    })
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn alpha_is_exactly_the_product_of_its_factors(stops in points(), opacity in points()) {
        let list = |points: &[(f32, f32)], key: &str| {
            points.iter().map(|(t, value)| format!(r#"{{"t": {t}, "{key}": {value}}}"#)).collect::<Vec<_>>().join(",")
        };
        let text = format!(
            r#"{{"startOpacity": 0.75, "opacityOverLife": {{"points": [{}]}},
            "colorOverLife": {{"colorStops": [], "alphaStops": [{}]}}}}"#,
            list(&opacity, "v"),
            list(&stops, "alpha"),
        );
        let alpha = curve_of(&import(text).clean().effect.pools[0].look.alpha);
        let factor = |points: &[(f32, f32)], time| match points {
            [] => 1.0,
            _ => evaluate(&Curve::linear(points.iter().copied()), time),
        };
        for time in (0..=64).map(|step| step as f32 / 64.0) {
            let expected = 0.75 * factor(&stops, time) * factor(&opacity, time);
            prop_assert!((evaluate(&alpha, time) - expected).abs() < 1e-5, "at {time}: {alpha:?}");
        }
    }
}
