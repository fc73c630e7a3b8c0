//! A 3D vector for each lane.

use core::ops::{Add, Mul, Sub};

use super::lanes::IntoLanes;
use super::{Floats, Mask, Simd};
use crate::base::MAX_STATE;

/// A vector shorter than this has no direction.
const NEGLIGIBLE: f32 = 1e-12;

#[derive(Clone, Copy)]
pub(crate) struct Vec3s<S: Simd> {
    pub x: Floats<S>,
    pub y: Floats<S>,
    pub z: Floats<S>,
}

impl<S: Simd> Floats<S> {
    /// +0 where the value is below 2⁻⁶³. Left alone, state would decay into denormals, which are
    /// slow and which some hosts flush to zero. NaN stays NaN.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn snapped(self) -> Self {
        const TOP_OF_EXPONENT: u32 = 0x6000_0000;
        self.to_bits().has_any(TOP_OF_EXPONENT).select(self, 0.0)
    }

    /// Snapped, and clamped to ±`limit`. NaN becomes that limit.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn limited(self, limit: f32) -> Self {
        self.min(limit).max(-limit).snapped()
    }

    /// What rounding takes from `added` when that is added to this, as in Kahan's summation.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lost_in_adding(self, added: Self) -> Self {
        let sum = Self::new(self.simd, self.simd.opaque((self + added).register));
        added - Self::new(self.simd, self.simd.opaque((sum - self).register))
    }

    /// Clamped to 0 to 1. NaN becomes 1.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn saturated(self) -> Self {
        self.min(1.0).max(0.0)
    }
}

impl<S: Simd> Vec3s<S> {
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn new(x: Floats<S>, y: Floats<S>, z: Floats<S>) -> Self {
        Self { x, y, z }
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// Each coordinate times its counterpart.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn scaled(self, factors: Self) -> Self {
        Self::new(self.x * factors.x, self.y * factors.y, self.z * factors.z)
    }

    /// Turned about Z, from +X toward +Y, by the angle that has this sine and cosine.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn turned(self, (sin, cos): (Floats<S>, Floats<S>)) -> Self {
        Self::new(self.x * cos - self.y * sin, self.x * sin + self.y * cos, self.z)
    }

    /// The length, but at least [`NEGLIGIBLE`], so that it is safe to divide by.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn length(self) -> Floats<S> {
        self.dot(self).max(NEGLIGIBLE * NEGLIGIBLE).sqrt()
    }

    /// Whether the vector is long enough to have a direction.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn has_direction(self) -> Mask<S> {
        self.dot(self).above(NEGLIGIBLE * NEGLIGIBLE)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn normalize_or(self, fallback: Self) -> Self {
        Self::select(self.has_direction(), self * (self.x.simd.splat(1.0) / self.length()), fallback)
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lerp(self, to: Self, fraction: Floats<S>) -> Self {
        self + (to - self) * fraction
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn snapped(self) -> Self {
        Self::new(self.x.snapped(), self.y.snapped(), self.z.snapped())
    }

    /// [`Floats::lost_in_adding`] for each coordinate.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn lost_in_adding(self, added: Self) -> Self {
        Self::new(
            self.x.lost_in_adding(added.x),
            self.y.lost_in_adding(added.y),
            self.z.lost_in_adding(added.z),
        )
    }

    /// Snapped, and clamped to [`MAX_STATE`]. NaN becomes that limit.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn clamped(self) -> Self {
        let limit = self.x.simd.splat3(glam::Vec3::splat(MAX_STATE));
        self.min(limit).max(limit * -1.0).snapped()
    }

    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn select(mask: Mask<S>, set: Self, clear: Self) -> Self {
        Self::new(mask.select(set.x, clear.x), mask.select(set.y, clear.y), mask.select(set.z, clear.z))
    }

    /// This vector, read as coordinates along three axes.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn along(self, [x, y, z]: [Self; 3]) -> Self {
        x * self.x + y * self.y + z * self.z
    }
}

impl<S: Simd> Add for Vec3s<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<S: Simd> Sub for Vec3s<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<S: Simd, T: IntoLanes<f32, S> + Copy> Mul<T> for Vec3s<S> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}
