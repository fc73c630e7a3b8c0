//! Random values for an effect's fields.

use emberlane::effect::{Curve, Expr, Interval, Key, Repeat, Segment, Span};
use emberlane::glam::{Quat, Vec3};
use emberlane::limits::MIN_SECONDS;

use super::EDGES;
use crate::support::with;

/// The nodes, parameters, signals and clips that an effect with parts has of each.
pub const ROWS: usize = 3;

pub struct Dice {
    rng: fastrand::Rng,
    /// The share of numbers that lie at an edge.
    wildness: f32,
}

impl Dice {
    pub fn new(seed: u32) -> Self {
        with(Self { rng: fastrand::Rng::with_seed(seed.into()), wildness: 0.0 }, |dice| {
            dice.wildness = dice.pick([0.0, 0.3, 0.3, 0.9]);
        })
    }

    pub fn below(&mut self, end: usize) -> usize {
        self.rng.u32(..end as u32) as usize
    }

    pub fn flag(&mut self) -> bool {
        self.rng.bool()
    }

    pub fn pick<T, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices.into_iter().nth(self.below(N)).unwrap()
    }

    pub fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.flag().then(|| make(self))
    }

    pub fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    pub fn array<T, const N: usize>(&mut self, make: impl Fn(&mut Self) -> T) -> [T; N] {
        std::array::from_fn(|_| make(self))
    }

    pub fn row(&mut self) -> usize {
        self.below(ROWS)
    }

    pub fn number(&mut self) -> f32 {
        let size = if self.rng.f32() < self.wildness { self.pick(EDGES) } else { self.rng.f32() * 4.0 };
        if self.flag() { size } else { -size }
    }

    pub fn magnitude(&mut self) -> f32 {
        self.number().abs()
    }

    pub fn seconds(&mut self) -> f32 {
        (self.magnitude() * 0.125).max(MIN_SECONDS)
    }

    pub fn count(&mut self) -> u32 {
        if self.rng.f32() * 3.0 < self.wildness { self.pick([0, 1, u32::MAX]) } else { self.rng.u32(..20) }
    }

    pub fn interval(&mut self) -> Interval {
        Interval::new(self.number(), self.number())
    }

    pub fn vector(&mut self) -> Vec3 {
        let same = self.below(6) == 0;
        if same { Vec3::splat(self.number()) } else { self.array(Self::number).into() }
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_array(self.array(Self::number))
    }

    pub fn value(&mut self) -> Expr {
        self.value_or(Self::number)
    }

    /// A parameter, or else a constant from `make`.
    pub fn value_or(&mut self, make: impl FnOnce(&mut Self) -> f32) -> Expr {
        if self.flag() { Expr::parameter(self.row()) } else { make(self).into() }
    }

    pub fn keys<T>(&mut self, value: impl Fn(&mut Self) -> T) -> Vec<Key<T>> {
        let keys = (0..self.pick([1, 2, 2, 3, 5, 40])).map(|_| {
            let cubic = Segment::Cubic(value(self), value(self));
            let segment = self.pick([Segment::Linear, Segment::Linear, Segment::Hold, cubic]);
            Key::with_segment(self.number() * 0.125 + self.pick([0.0, 0.25]), value(self), segment)
        });
        with(keys.collect(), |keys: &mut Vec<_>| keys.sort_by(|a: &Key<T>, b| a.time.total_cmp(&b.time)))
    }

    pub fn curve<T>(&mut self, value: impl Fn(&mut Self) -> T) -> Curve<T> {
        with(Curve::new(self.keys(value)), |curve| curve.repeat = self.pick([Repeat::Hold, Repeat::Loop]))
    }

    /// A curve over any clock.
    pub fn varying(&mut self) -> Expr {
        Expr::curve(self.curve(Self::number), self.pick([Expr::t(), Expr::age(), Expr::timeline()]))
    }

    /// A vector of constants and parameters.
    pub fn values(&mut self) -> Expr<Vec3> {
        Expr::vec(self.value(), self.value(), self.value())
    }

    pub fn span(&mut self) -> Span {
        Span::new(self.value_or(Self::magnitude), self.value_or(Self::magnitude))
    }
}
