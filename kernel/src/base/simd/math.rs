//! Elementary functions from + − × ÷ alone, because the platforms' own versions disagree.
//!
//! The trigonometric polynomials are minimax fits. Angles are in turns, where reducing to one
//! period is exact.

use core::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, LOG2_E, PI};

use super::{Floats, Simd};

/// `coefficients[0] + coefficients[1] x + …`, by Horner's rule.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: Floats<S>, coefficients: [f32; N]) -> Floats<S> {
    let mut sum = x.simd.splat(coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum * x + coefficients[power];
    }
    sum
}

/// The factor that [`rough_sin`] leaves out, for the caller to fold into its own.
pub(crate) const ROUGH_SIN_SCALE: f32 = -56.085_712;

/// The sine ÷ [`ROUGH_SIN_SCALE`], within 3e-4: enough for noise, at under half the cost of [`sin_cos`].
#[inline(always)]
pub(crate) fn rough_sin<S: Simd>(turns: Floats<S>) -> Floats<S> {
    const TERMS: [f32; 3] =
        [6.278_635 / ROUGH_SIN_SCALE, -41.093_704 / ROUGH_SIN_SCALE, 77.9301 / ROUGH_SIN_SCALE];
    let x = turns - turns.round();
    let squared = x * x;
    x * (((squared + TERMS[2]) * squared + TERMS[1]) * squared + TERMS[0])
}

/// The sine and the cosine, within 1e-6.
#[inline(always)]
#[expect(clippy::approx_constant, reason = "a fitted coefficient that is close to τ")]
pub(crate) fn sin_cos<S: Simd>(turns: Floats<S>) -> (Floats<S>, Floats<S>) {
    // Half the angle is within a quarter turn, where short polynomials are accurate.
    let half = (turns - turns.round()) * 0.5;
    let squared = half * half;
    let sin = half * polynomial(squared, [6.283_185, -41.341_656, 81.601_006, -76.549_774, 39.536_644]);
    let cos = polynomial(squared, [1.0, -19.739_182, 64.935_22, -85.254, 56.340_527]);
    (sin * cos * 2.0, cos * cos - sin * sin)
}

/// The angle of (x, y) in radians, within 1e-6. NaN if both are zero.
#[inline(always)]
pub(crate) fn atan2<S: Simd>(y: Floats<S>, x: Floats<S>) -> Floats<S> {
    const ATAN: [f32; 7] = [
        0.999_996_1,
        -0.333_173_66,
        0.198_078_07,
        -0.132_333_08,
        0.079_623_036,
        -0.033_603_653,
        0.006_811_601_6,
    ];
    let (across, up) = (x.abs(), y.abs());
    let slope = across.min(up) / across.max(up);
    let octant = slope * polynomial(slope * slope, ATAN);
    let quadrant = up.above(across).select(-octant + FRAC_PI_2, octant);
    let half = x.below(0.0).select(-quadrant + PI, quadrant);
    y.below(0.0).select(-half, half)
}

/// e^−x; its mean from 0 to x, which is (1 − e^−x) ÷ x; and (1 − that mean) ÷ x. For x of at least 0.
///
/// Under drag, the last two times t and t² are how far a velocity and an acceleration of 1 go in t seconds.
#[inline(always)]
pub(crate) fn decay<S: Simd>(x: Floats<S>) -> [Floats<S>; 3] {
    /// The largest x. Beyond it the result would multiply small velocities into denormals.
    const SETTLED: f32 = 40.0;
    /// The Taylor series of the third result.
    const MOMENT: [f32; 6] = [1.0 / 2.0, -1.0 / 6.0, 1.0 / 24.0, -1.0 / 120.0, 1.0 / 720.0, -1.0 / 5040.0];
    let one = x.simd.splat(1.0);
    let halvings = (x.min(SETTLED) * LOG2_E).round();
    let rest = x.min(SETTLED) - halvings * LN_2;
    let moment_of_rest = polynomial(rest, MOMENT);
    let mean_of_rest = one - rest * moment_of_rest;
    let scale = Floats::from_bits((-halvings + 127.0).truncate() << 23);
    let value = (one - rest * mean_of_rest) * scale;
    // For small x the subtraction would cancel, but there the series is the answer already.
    let (is_small, inverse) = (halvings.below(0.5), one / x);
    let mean = is_small.select(mean_of_rest, (one - value) * inverse);
    [value, mean, is_small.select(moment_of_rest, (one - mean) * inverse)]
}

/// The cube root of a value from 0 to 1, within 1e-6.
#[inline(always)]
pub(crate) fn cbrt<S: Simd>(x: Floats<S>) -> Floats<S> {
    /// Two thirds of the exponent's bias, which dividing the bits by three takes away.
    const BIAS: u32 = 709_958_130;
    let x = x.max(1e-24);
    let mut root = Floats::from_bits((x.to_bits().to_floats() * (1.0 / 3.0)).truncate() + BIAS);
    for _ in 0..3 {
        root = (root * 2.0 + x / (root * root)) * (1.0 / 3.0);
    }
    root
}

/// 2 to the power of `x`, to within 3e-7 of itself. `x` counts as from −100 to 100.
#[inline(always)]
pub(crate) fn exp2<S: Simd>(x: Floats<S>) -> Floats<S> {
    const TAYLOR: [f32; 8] =
        [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0];
    let x = x.limited(100.0);
    let whole = x.round();
    polynomial((x - whole) * LN_2, TAYLOR) * Floats::from_bits((whole + 127.0).truncate() << 23)
}

/// The logarithm to base 2 of a positive, normal `x`, within 2e-7 and its own rounding.
#[inline(always)]
pub(crate) fn log2<S: Simd>(x: Floats<S>) -> Floats<S> {
    const ROOT_HALF: u32 = FRAC_1_SQRT_2.to_bits();
    const SERIES: [f32; 5] = [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0];
    // The mantissa is taken from √½ to √2, where the series of 2 artanh is short.
    let bits = x.to_bits() + (1_f32.to_bits() - ROOT_HALF);
    let mantissa = Floats::from_bits((bits & 0x7F_FFFF) + ROOT_HALF);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    ((bits >> 23).to_floats() - 127.0) + ratio * polynomial(ratio * ratio, SERIES) * LOG2_E
}

#[cfg(test)]
mod tests {
    use core::f64::consts::TAU;

    use super::*;
    use crate::base::simd::portable::Portable;

    /// The largest difference over evenly spaced inputs.
    fn worst_error(
        (from, to): (f32, f32),
        ours: impl Fn(Floats<Portable>) -> Floats<Portable>,
        exact: impl Fn(f64) -> f64,
    ) -> f64 {
        let inputs = (0..=20_000).map(|i| from + (to - from) * (i as f32 / 20_000.0));
        let errors =
            inputs.map(|x| (f64::from(ours(Portable.splat(x)).to_array()[0]) - exact(x.into())).abs());
        errors.max_by(f64::total_cmp).unwrap()
    }

    #[test]
    fn sines_and_cosines_are_as_accurate_as_stated() {
        assert!(worst_error((-3.0, 3.0), |x| rough_sin(x) * ROUGH_SIN_SCALE, |x| libm::sin(x * TAU)) < 3e-4);
        assert!(worst_error((-3.0, 3.0), |x| sin_cos(x).0, |x| libm::sin(x * TAU)) < 1e-6);
        assert!(worst_error((-3.0, 3.0), |x| sin_cos(x).1, |x| libm::cos(x * TAU)) < 1e-6);
    }

    #[test]
    fn atan2_is_accurate_in_every_octant() {
        for side in [-1.0, 1.0] {
            let fixed = Portable.splat(side);
            assert!(worst_error((-9.0, 9.0), |y| atan2(y, fixed), |y| libm::atan2(y, side.into())) < 1e-6);
            assert!(worst_error((-9.0, 9.0), |x| atan2(fixed, x), |x| libm::atan2(side.into(), x)) < 1e-6);
        }
    }

    #[test]
    fn decay_is_accurate_for_short_and_long_steps() {
        for range in [(1e-9, 1e-3), (1e-3, 2.0), (2.0, 1e3)] {
            assert!(worst_error(range, |x| decay(x)[0], |x| libm::exp(-x)) < 2e-7);
            assert!(worst_error(range, |x| decay(x)[1], |x| -libm::expm1(-x) / x) < 5e-7);
            assert!(worst_error(range, |x| decay(x)[2], |x| (1.0 + libm::expm1(-x) / x) / x) < 2e-6);
        }
        assert_eq!(decay(Portable.splat(0.0)).map(|value| value.to_array()[0]), [1.0, 1.0, 0.5]);
    }

    #[test]
    fn cube_roots_are_accurate() {
        assert!(worst_error((0.0, 1.0), cbrt, libm::cbrt) < 1e-6);
    }
}
