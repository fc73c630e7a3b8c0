//! Numbers that can change while an effect plays.

use alloc::string::String;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A named number of which each instance has its own copy. [Clips](super::Clip) key it, and the host
/// can [set](crate::World::set_parameter) it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Parameter {
    /// The name by which the host finds it.
    pub name: String,
    /// Its value in a new instance.
    pub initial: f32,
}

impl Parameter {
    /// A parameter that starts at `initial`.
    pub fn new(name: impl Into<String>, initial: f32) -> Self {
        Self { name: name.into(), initial }
    }
}

/// A field that a [`Parameter`] may drive. A change acts at once, on live particles too, unless the
/// field is read at birth. A parameter outside the field's range counts as the nearest value in it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Value {
    /// Always this.
    Constant(f32),
    /// The present value of the parameter with this index.
    Parameter(usize),
}

impl Value {
    /// The constant 0.
    pub const ZERO: Self = Self::Constant(0.0);
    /// The constant 1.
    pub const ONE: Self = Self::Constant(1.0);

    /// The number, unless a parameter drives it.
    pub const fn as_constant(self) -> Option<f32> {
        match self {
            Self::Constant(number) => Some(number),
            Self::Parameter(_) => None,
        }
    }

    /// The number, given an instance's parameters.
    #[inline]
    pub(crate) fn given(self, parameters: &[f32]) -> f32 {
        match self {
            Self::Constant(number) => number,
            Self::Parameter(index) => parameters[index],
        }
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Constant(number)
    }
}

impl PartialEq<f32> for Value {
    fn eq(&self, number: &f32) -> bool {
        self.as_constant() == Some(*number)
    }
}
