//! A number that a module reads without knowing whether it varies.

#[path = "recipe/scalar.rs"]
mod recipe;

use crate::simd::{Floats, Simd};
use crate::storage::{Block, Lanes, Temp};

#[derive(Clone, Copy, Debug)]
pub(super) enum Scalar {
    Constant(f32),
    Column(Temp),
}

/// A [`Scalar`] in one block. The choice is the same for every register, so it is always predicted.
#[derive(Clone, Copy)]
pub(super) enum Scalars<'a, S: Simd> {
    Constant(Floats<S>),
    Column(Lanes<'a, S>),
}

impl Scalar {
    #[inline(always)]
    pub fn of<'a, S: Simd>(self, block: &Block<'a, S>) -> Scalars<'a, S> {
        match self {
            Self::Constant(value) => Scalars::Constant(block.simd.splat(value)),
            Self::Column(temp) => Scalars::Column(block.temp(temp)),
        }
    }

    /// For a loop that reads too many to keep them all at hand.
    #[inline(always)]
    pub fn at<S: Simd>(self, block: &Block<'_, S>, register: usize) -> Floats<S> {
        match self {
            Self::Constant(value) => block.simd.splat(value),
            Self::Column(temp) => block.read(temp, register),
        }
    }
}

impl<S: Simd> Scalars<'_, S> {
    #[inline(always)]
    pub fn get(self, register: usize) -> Floats<S> {
        match self {
            Self::Constant(value) => value,
            Self::Column(lanes) => lanes.get(register),
        }
    }
}
