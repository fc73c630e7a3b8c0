//! Unity's `MinMaxCurve` and `MinMaxGradient`: a value that may follow a curve, and differ between particles.

use emberlane::{
    effect::{Curve, Expr, Segment},
    glam::{Vec3, Vec4},
};

use super::{
    curve::{blended, curve, gradient, mapped, sample},
    tidy::folded,
};
use crate::Value;

/// A particle's own number between two, which all draws with this name share.
pub(super) fn between(low: f32, high: f32, draw: &str) -> Expr {
    if low == high { low.into() } else { Expr::<f32>::rand_between(low, high).named(draw) }
}

/// A particle's own number from 0 to 1, which all draws with this name share.
pub(super) fn chance(draw: &str) -> Expr {
    Expr::rand().named(draw)
}

/// Whether something happens to a particle, which it does to this `share` of them.
pub(super) fn happens(share: f32, draw: &str) -> Expr<bool> {
    if share >= 1.0 { true.into() } else { chance(draw).less(share) }
}

fn number_at(curve: &Curve, x: &Expr) -> Expr {
    match x.as_constant() {
        Some(x) => sample(&mapped(curve, Vec3::splat), x).x.into(),
        None => Expr::curve(curve.clone(), x.clone()),
    }
}

fn color_at(curve: &Curve<Vec3>, x: &Expr) -> Expr<Vec3> {
    match x.as_constant() {
        Some(x) => sample(curve, x).into(),
        None => Expr::gradient(curve.clone(), x.clone()),
    }
}

/// A `MinMaxCurve`, as the two curves that each particle draws its own between. Either may be constant, and both the
/// same.
#[derive(Clone)]
pub(super) struct MinMax([Curve; 2]);

impl MinMax {
    /// Old files have plain numbers for some.
    pub fn read(value: Value<'_>, default: f32) -> Self {
        if !value.is_map() {
            return Self::constant(value.number_or(default));
        }
        let scalar = value.get("scalar").number_or(default);
        let curves = || ["minCurve", "maxCurve"].map(|key| curve(value.get(key), scalar));
        match (value.get("minMaxState").integer_or(0), value.get("minScalar").number()) {
            (1, _) => Self([(); 2].map(|()| curve(value.get("maxCurve"), scalar))),
            (2, _) => Self(curves()),
            (3, Some(least)) => Self::between(least, scalar),
            (3, None) => Self(curves().map(|curve| Curve::constant(curve.keys[0].value))),
            _ => Self::constant(scalar),
        }
    }

    /// The three of these keys.
    pub fn read3(module: Value<'_>, keys: [&str; 3], default: f32) -> [Self; 3] {
        keys.map(|key| Self::read(module.get(key), default))
    }

    pub fn constant(number: f32) -> Self {
        Self::between(number, number)
    }

    pub fn between(low: f32, high: f32) -> Self {
        Self([low, high].map(Curve::constant))
    }

    /// Whether it is this number for every particle at all times.
    pub fn is(&self, number: f32) -> bool {
        self.bounds() == [number; 2]
    }

    /// Whether it stays the same for a particle.
    pub fn is_steady(&self) -> bool {
        self.0.iter().all(|curve| curve.keys.len() == 1)
    }

    /// Whether it differs between particles.
    pub fn is_random(&self) -> bool {
        self.0[0] != self.0[1]
    }

    /// Numbers that it is never below and never above.
    pub fn bounds(&self) -> [f32; 2] {
        let hull = self.0.iter().flat_map(|curve| &curve.keys).flat_map(|key| match key.segment {
            Segment::Cubic(first, second) => [key.value, first, second],
            _ => [key.value; 3],
        });
        hull.fold([f32::MAX, f32::MIN], |[least, most], it| [least.min(it), most.max(it)])
    }

    /// A number that its magnitude is never above.
    pub fn magnitude(&self) -> f32 {
        let [least, most] = self.bounds();
        most.max(-least)
    }

    /// Its mean over all particles, and from 0 to 1.
    pub fn mean(&self) -> f32 {
        const SAMPLES: u8 = 16;
        let [low, high] = self.0.each_ref().map(|curve| {
            let (wide, count) = (mapped(curve, Vec3::splat), if curve.keys.len() == 1 { 1 } else { SAMPLES });
            let values = (0..count).map(|it| sample(&wide, (f32::from(it) + 0.5) / f32::from(count)).x);
            values.sum::<f32>() / f32::from(count)
        });
        low.midpoint(high)
    }

    /// A particle's value at `x`.
    pub fn at(&self, x: &Expr, draw: &str) -> Expr {
        self.mixed_at(x, chance(draw))
    }

    /// Its value at `x`, at a `share` of the way from the one curve to the other.
    pub fn mixed_at(&self, x: &Expr, share: Expr) -> Expr {
        let [low, high] = self.0.each_ref().map(|curve| number_at(curve, x));
        folded(low.mix(high, share))
    }

    /// The mean of all particles' values at `x`.
    pub fn mean_at(&self, x: &Expr) -> Expr {
        self.mixed_at(x, 0.5.into())
    }

    /// Whether it rises evenly from 0 to 1, or to just below.
    pub fn is_ramp(&self) -> bool {
        matches!(&self.0[0].keys[..], [from, to] if !self.is_random()
            && (from.time, from.value, from.segment, to.time) == (0.0, 0.0, Segment::Linear, 1.0)
            && (to.value - 1.0).abs() < 1e-3)
    }
}

/// A colour and its alpha. They are kept apart, as the kernel's fastest looks have them.
#[derive(Clone)]
pub(super) struct Color {
    pub rgb: Expr<Vec3>,
    pub alpha: Expr,
}

impl Color {
    pub fn constant(color: Vec4) -> Self {
        Self { rgb: color.truncate().into(), alpha: color.w.into() }
    }

    /// A particle's colour from a `MinMaxGradient` at `x`, where `draw` is its own number from 0 to 1. `shown` takes a
    /// stored colour to the effect's colour space.
    pub fn read(value: Value<'_>, x: &Expr, draw: &Expr, shown: &dyn Fn(Vec3) -> Vec3) -> Self {
        // Unity keeps a particle's colour in four bytes.
        let plain = |key| value.get(key).color_or(Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE);
        let graded = |key, x| {
            let (colors, alphas) = gradient(value.get(key), shown);
            Self { rgb: color_at(&colors, x), alpha: number_at(&alphas, x) }
        };
        match value.get("minMaxState").integer_or(0) {
            1 => graded("maxGradient", x),
            2 => {
                let [low, high] = [plain("minColor"), plain("maxColor")];
                let stops = [(0.0, low.truncate()), (1.0, high.truncate())];
                let colors = blended(&stops, &|a, b, share| shown(a.lerp(b, share)));
                let rgb = match &colors.keys[..] {
                    [from, to] if from.segment == Segment::Linear => {
                        Expr::<Vec3>::from(from.value).mix(to.value, draw.clone())
                    }
                    _ => color_at(&colors, draw),
                };
                Self { rgb, alpha: Expr::<f32>::from(low.w).mix(high.w, draw.clone()) }
            }
            3 => {
                let [low, high] = [graded("minGradient", x), graded("maxGradient", x)];
                Self {
                    rgb: low.rgb.mix(high.rgb, draw.clone()),
                    alpha: low.alpha.mix(high.alpha, draw.clone()),
                }
            }
            4 => graded("maxGradient", draw),
            _ => Self::constant(shown(plain("maxColor").truncate()).extend(plain("maxColor").w)),
        }
    }

    pub fn times(self, other: Self) -> Self {
        Self { rgb: self.rgb * other.rgb, alpha: self.alpha * other.alpha }
    }
}
