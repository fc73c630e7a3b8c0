//! A force that is the same everywhere.

use glam::Vec3;

use super::kind::{Kind, NoPass, Setup};
use crate::program::{Checked, Checker};

impl Kind for Vec3 {
    type Pass = NoPass;

    fn check(&mut self, checker: Checker) -> Checked {
        checker.numbers("forces", self)
    }

    fn compile(&self, setup: &mut Setup<'_>) -> Option<NoPass> {
        setup.constant += *self;
        None
    }
}
