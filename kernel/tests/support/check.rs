//! Assertions, and the running of property tests.

use std::fmt::Debug;

use emberlane::glam::{Vec2, Vec3, Vec4};
use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Runs `test` on `cases` values, which are the same in every run. `EMBERLANE_CASES_FACTOR`
/// multiplies their number, for a deeper search.
#[track_caller]
pub fn for_all<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let factor = std::env::var("EMBERLANE_CASES_FACTOR").map_or(1, |factor| factor.parse().unwrap());
    let config = Config {
        cases: cases * factor,
        failure_persistence: None,
        max_shrink_iters: 2000,
        ..Config::default()
    };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |value| {
        test(value);
        Ok(())
    });
    if let Err(error) = outcome {
        panic!("{error}");
    }
}

/// A value that can be compared with a tolerance.
pub trait Measure: Copy + Debug {
    /// NaN if either has one.
    fn gap(self, other: Self) -> f64;
}

macro_rules! measures {
    ($($type:ty => $gap:expr),*) => {$(
        impl Measure for $type {
            fn gap(self, other: Self) -> f64 {
                $gap(self - other).into()
            }
        }
    )*};
}
measures!(f32 => f32::abs, f64 => f64::abs, Vec2 => Vec2::length, Vec3 => Vec3::length, Vec4 => Vec4::length);

#[track_caller]
pub fn assert_near<T: Measure>(actual: T, expected: T, tolerance: f64) {
    assert!(actual.gap(expected) <= tolerance, "{actual:?} is not within {tolerance} of {expected:?}");
}

/// Pearson's test that points are spread evenly over the unit cube of `N` dimensions.
#[track_caller]
pub fn assert_uniform<const N: usize>(points: impl IntoIterator<Item = [f32; N]>) {
    let side: usize = [64, 12, 6][N - 1];
    let mut counts = vec![0.0_f64; side.pow(N as u32)];
    for point in points {
        assert!(point.iter().all(|u| (-2e-3..=1.0 + 2e-3).contains(u)), "{point:?} is out of range");
        counts[point.iter().fold(0, |cell, u| cell * side + ((u * side as f32) as usize).min(side - 1))] +=
            1.0;
    }
    let expected = counts.iter().sum::<f64>() / counts.len() as f64;
    assert!(expected >= 10.0, "too few points for the test to mean anything");
    let chi_squared: f64 = counts.iter().map(|count| (count - expected).powi(2) / expected).sum();
    let freedom = (counts.len() - 1) as f64;
    let limit = freedom + 6.0 * (2.0 * freedom).sqrt();
    assert!(chi_squared < limit, "χ² is {chi_squared:.0}, and chance explains at most {limit:.0}");
}
