//! Values that run from a start to an end over a particle's life, perhaps by way of a middle.

use std::cell::Cell;

use emberlane::{
    effect::{Curve, Expr, Formula, Numeric},
    glam::Vec3,
};

/// The life fractions of the start, the middle and the end. The end values hold outside them.
pub(super) struct Stops {
    times: [Expr; 3],
    /// Whether each has had a say in some ramp.
    pub is_used: [Cell<bool>; 3],
}

impl Stops {
    /// Stops that coincide or are out of order make a jump.
    pub fn new([start, middle, end]: [Expr; 3]) -> Self {
        let end = extreme(end, &start, f32::max, Expr::max);
        let middle = extreme(extreme(middle, &start, f32::max, Expr::max), &end, f32::min, Expr::min);
        Self { times: [start, middle, end], is_used: Default::default() }
    }

    /// From 0 to 1 between the stops with these indices.
    fn progress(&self, from: usize, to: usize) -> Expr {
        match (self.times[from].clone(), self.times[to].clone()) {
            (from, to) if from == 0.0 && to == 1.0 => Expr::t(),
            (from, to) => Expr::t().remap(from, to, 0.0, 1.0),
        }
    }
}

/// The greater or the lesser of two, which is a constant if they are.
fn extreme(a: Expr, b: &Expr, plain: fn(f32, f32) -> f32, keyed: fn(Expr, Expr) -> Expr) -> Expr {
    a.as_constant().zip(b.as_constant()).map_or_else(|| keyed(a, b.clone()), |(a, b)| plain(a, b).into())
}

/// What a [`Ramp`] can be of.
pub(super) trait Part: Numeric {
    /// The value of a formula that is a constant.
    fn plain(formula: &Formula) -> Option<Self>;
}

impl Part for f32 {
    fn plain(formula: &Formula) -> Option<Self> {
        formula.as_constant()
    }
}

impl Part for Vec3 {
    fn plain(formula: &Formula) -> Option<Self> {
        formula.as_vector()
    }
}

/// The values at the [`Stops`], with straight lines between them.
pub(super) struct Ramp<T = f32> {
    pub first: Expr<T>,
    pub middle: Option<Expr<T>>,
    pub last: Expr<T>,
}

impl<T: Part> Ramp<T>
where
    Expr<T>: From<Curve<T>> + From<f32>,
{
    /// Its value over a life, clamped to 0 to 1.
    pub fn share(&self, stops: &Stops) -> Expr<T> {
        let value = self.over_life(stops);
        if self.stays_within(1.0) { value } else { value.clamp(0.0, 1.0) }
    }

    /// Its value over a life, but at least 0.
    pub fn length(&self, stops: &Stops) -> Expr<T> {
        let value = self.over_life(stops);
        if self.stays_within(f32::INFINITY) { value } else { value.max(0.0) }
    }

    fn values(&self) -> impl Iterator<Item = (usize, &Expr<T>)> {
        let all = [Some(&self.first), self.middle.as_ref(), Some(&self.last)];
        all.into_iter().enumerate().filter_map(|(stop, value)| Some((stop, value?)))
    }

    fn stays_within(&self, most: f32) -> bool {
        let is_within = |value: Vec3| value.min_element() >= 0.0 && value.max_element() <= most;
        self.values().all(|(_, value)| value.as_vector().is_some_and(is_within))
    }

    fn over_life(&self, stops: &Stops) -> Expr<T> {
        let (first, last) = (self.first.clone(), self.last.clone());
        if self.values().all(|(_, value)| **value == *first) {
            return first;
        }
        self.values().for_each(|(stop, _)| stops.is_used[stop].set(true));
        let points = self.values().map(|(stop, value)| stops.times[stop].as_constant().zip(T::plain(value)));
        match (points.collect::<Option<Vec<_>>>(), self.middle.clone()) {
            (Some(points), _) => Curve::linear(points).into(),
            (None, Some(middle)) => first.mix(middle, stops.progress(0, 1)).mix(last, stops.progress(1, 2)),
            (None, None) => first.mix(last, stops.progress(0, 2)),
        }
    }
}
