//! A vector in double precision.

use std::ops::{Add, Mul, Sub};

use emberlane::glam::Vec3;

use crate::support::check::Measure;

#[derive(Clone, Copy, Debug, Default)]
pub struct Vector(pub [f64; 3]);

impl Vector {
    pub fn dot(self, other: Self) -> f64 {
        (0..3).map(|axis| self.0[axis] * other.0[axis]).sum()
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length())
    }

    pub fn lerp(self, to: Self, fraction: f64) -> Self {
        self + (to - self) * fraction
    }
}

impl From<Vec3> for Vector {
    fn from(vector: Vec3) -> Self {
        Self(vector.to_array().map(f64::from))
    }
}

impl Add for Vector {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|axis| self.0[axis] + other.0[axis]))
    }
}

impl Sub for Vector {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Vector {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self(self.0.map(|coordinate| coordinate * factor))
    }
}

impl Measure for Vector {
    fn gap(self, other: Self) -> f64 {
        (self - other).length()
    }
}
