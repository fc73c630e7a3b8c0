//! The parts that old fields are made into, with nothing in them that has no effect.

use emberlane::effect::{self as new, Expr, Interval, Numeric, Term};
use emberlane::glam::Vec3;
use emberlane::limits::MAX_MAGNITUDE;

use super::model::{Curve, Domain, Value};

impl Value {
    pub fn constant(self) -> Option<f32> {
        if let Self::Constant(number) = self { Some(number) } else { None }
    }

    /// Whether it can be anything but `number`.
    pub fn varies_from(self, number: f32) -> bool {
        self.constant() != Some(number)
    }
}

impl From<Value> for Expr {
    fn from(value: Value) -> Self {
        match value {
            Value::Constant(number) => number.into(),
            Value::Parameter(index) => Self::parameter(index),
        }
    }
}

impl Domain {
    pub fn clock(self) -> Expr {
        match self {
            Self::Life => Expr::t(),
            Self::Age => Expr::age(),
            Self::Timeline => Expr::timeline(),
        }
    }
}

impl<T: Clone> Curve<T> {
    pub fn function(&self) -> new::Curve<T> {
        let mut curve = new::Curve::new(self.keys.clone());
        curve.repeat = self.repeat;
        curve
    }
}

impl From<&Curve> for Expr {
    fn from(curve: &Curve) -> Self {
        Self::curve(curve.function(), curve.domain.clock())
    }
}

/// Whether a number that has been worked out from others may stand in an effect.
pub fn fits(number: f32) -> bool {
    number.abs() <= MAX_MAGNITUDE
}

/// Like [`Expr::product`], but a plain 0 makes it 0, and plain numbers in a row become one.
pub fn product<T: Numeric>(factors: impl IntoIterator<Item = Expr<T>>) -> Expr<T>
where
    Expr<T>: From<f32>,
{
    let times = |a: Expr<T>, b: Expr<T>| match (a.as_vector(), b.as_vector()) {
        _ if a == 0.0 || b == 0.0 => 0.0.into(),
        (Some(x), Some(y)) if (x * y).to_array().into_iter().all(fits) => {
            let is_number = a.as_constant().and(b.as_constant()).is_some();
            if is_number { (x.x * y.x).into() } else { Expr::new(Expr::<Vec3>::from(x * y).into()) }
        }
        _ => Expr::product([a, b]),
    };
    factors.into_iter().reduce(times).unwrap_or_else(|| 1.0.into())
}

/// A plain vector in place of a plain number, which is how fields that hold directions have their defaults.
pub fn widened(vector: Expr<Vec3>) -> Expr<Vec3> {
    vector.as_vector().map_or(vector, Expr::from)
}

/// The draw with this name from an interval.
pub fn draw(interval: Interval, name: &str) -> Expr {
    Expr::<f32>::from(interval).named(name)
}

/// The draw with this name from 0 to 1.
pub fn chance(name: &str) -> Expr {
    Expr::rand().named(name)
}

/// Takes the names off the draws, if they are those that the field gives its `own` draws in order.
pub fn unnamed<T>(mut expr: Expr<T>, own: &[&str]) -> Expr<T> {
    let draws = expr.0.iter_mut().filter_map(|term| match term {
        Term::Chance(name) | Term::Between(name) => Some(name),
        _ => None,
    });
    let draws = alloc::vec::Vec::from_iter(draws);
    if draws.len() <= own.len() && draws.iter().zip(own).all(|(name, own)| name == own) {
        draws.into_iter().for_each(|name| name.clear());
    }
    expr
}

/// From `a` to `b` by the draw with this name.
pub fn mixed<T: Numeric + PartialEq + Into<Expr<T>>>([a, b]: [T; 2], name: &str) -> Expr<T> {
    if a == b { a.into() } else { a.into().mix(b, chance(name)) }
}
