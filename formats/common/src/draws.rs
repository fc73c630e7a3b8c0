//! Expressions of a particle's random draws that several formats have.

use emberlane::effect::{Expr, Interval};

/// A draw from `range`, raised to `least` if it is below.
pub fn draw_at_least(range: Interval, least: f32) -> Expr {
    match [range.min, range.max].map(|end| end < least) {
        [false, false] => range.into(),
        [true, true] => least.into(),
        _ => Expr::from(range).max(least),
    }
}

/// A draw from `start`, and a draw from `rate` for each second of age.
///
/// A field names its draws in their order. So that the rate's is the same whether or not `start` has one, `second` is
/// the field's name for its second draw.
pub fn draw_with_rate(start: Interval, rate: Interval, second: &str) -> Expr {
    let (is_first, rate) = (start.min == start.max, Expr::from(rate));
    if rate == 0.0 {
        return start.into();
    }
    Expr::sum([start.into(), Expr::product([if is_first { rate.named(second) } else { rate }, Expr::age()])])
}
