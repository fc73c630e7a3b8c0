//! Forces toward a point or a node.

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::kind::{Kind, NoPass, Setup};
use crate::effect::Value;
use crate::modules::input::{Input, Input3};
use crate::program::{Checked, Checker};

/// A pull that is equally strong at any distance. It fades out within 0.0001 units of the point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Attractor {
    /// The point.
    pub center: Vec3,
    /// The acceleration. A negative one repels.
    pub strength: f32,
}

impl Attractor {
    /// A pull of `strength` toward `center`.
    pub const fn new(center: Vec3, strength: f32) -> Self {
        Self { center, strength }
    }
}

impl Kind for Attractor {
    type Pass = NoPass;

    fn check(&mut self, checker: Checker) -> Checked {
        checker.numbers("forces.center", &mut self.center)?;
        checker.numbers("forces.strength", &mut self.strength)
    }

    fn compile(&self, setup: &mut Setup<'_>) -> Option<NoPass> {
        if self.strength != 0.0 {
            let center = setup.inputs.request3(Input3::Point(self.center));
            setup.fields.push(Field::Attractor { center, strength: self.strength });
        }
        None
    }
}

/// An [`Attractor`] at a node. It scales with the instance.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Pull {
    /// Index of the node.
    pub node: usize,
    /// The acceleration. A negative one repels.
    pub strength: Value,
}

impl Pull {
    /// A pull of `strength` toward `node`.
    pub const fn new(node: usize, strength: Value) -> Self {
        Self { node, strength }
    }
}

impl Kind for Pull {
    type Pass = NoPass;

    fn check(&mut self, checker: Checker) -> Checked {
        checker.nodes("forces.node", [self.node])?;
        checker.value("forces.strength", &mut self.strength)
    }

    fn compile(&self, setup: &mut Setup<'_>) -> Option<NoPass> {
        if self.strength != 0.0 {
            let center = setup.inputs.request3(Input3::Node(Some(self.node)));
            let strength = setup.inputs.request(Input::Length(self.strength));
            setup.fields.push(Field::Pull { center, strength });
        }
        None
    }
}
