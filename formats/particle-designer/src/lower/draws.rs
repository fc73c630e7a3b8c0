//! A file's values and variances, as the shortest expressions that draw them.

use emberlane::effect::{Assignment, Expr, Interval, Pool, Space};
use emberlane::limits::MAX_MAGNITUDE;
use emberlane_common::Report;

use crate::document::{Document, Engine, Ramp, Varied};

/// Radians in a degree.
pub(super) const DEGREE: f64 = std::f64::consts::PI / 180.0;
/// The ends of a draw that is always 0.
pub(super) const ZERO: Interval = Interval::constant(0.0);

/// The least and the most of a draw times `factor`.
pub(super) fn ends(Varied { value, variance }: &Varied, factor: f64, report: &mut Report<'_>) -> Interval {
    let (middle, reach) = (**value * factor, (**variance * factor).abs());
    if middle.abs() + reach > MAX_MAGNITUDE.into() {
        report.bounded(if reach > middle.abs() { variance } else { value }, middle.abs() + reach);
        return ZERO;
    }
    // Adding 0 takes the sign off a zero.
    Interval::new((middle - reach) as f32 + 0.0, (middle + reach) as f32 + 0.0)
}

/// The finish of a size or a radius. `None` means the particle's own start, for which Cocos has −1.
pub(super) fn finish_of<'a>(ramp: &'a Ramp, document: &Document) -> Option<&'a Varied> {
    (document.engine != Engine::Cocos || *ramp.finish.value != -1.0).then_some(&ramp.finish)
}

/// From `start` to `finish` over the life.
pub(super) fn over_life(start: Expr, finish: Expr) -> Expr {
    if start.as_constant().is_some() && start == finish { start } else { start.mix(finish, Expr::t()) }
}

/// Keeps `value` as an attribute, and returns what reads it.
pub(super) fn kept<T>(name: &str, value: Expr<T>, pool: &mut Pool) -> Expr<T> {
    pool.birth.push(Assignment::new(name, value));
    Expr::attribute(name)
}

/// What lengths are multiplied by so that the instance's scale acts on them, as it does by itself in a local pool.
pub(super) fn scale(pool: &Pool) -> Expr {
    if pool.space == Space::Local { 1.0.into() } else { Expr::birth_scale() }
}
