//! What a force has to provide.

use alloc::vec::Vec;

use glam::Vec3;

use super::field::Field;
use crate::modules::input::Inputs;
use crate::modules::sampled::Midway;
use crate::offload::{Refusal, Writer};
use crate::program::{Checked, Checker};
use crate::simd::Simd;
use crate::storage::Block;

/// The settings of one kind of force, as an effect holds them.
pub(super) trait Kind {
    /// What it compiles to, or [`NoPass`] if it only adds to the [`Setup`].
    type Pass: OwnPass;

    /// Gives every number and index to `checker`. After that nothing may fail.
    fn check(&mut self, checker: Checker) -> Checked;

    /// `None` if it needs no pass, as when its strength is 0.
    fn compile(&self, setup: &mut Setup<'_>) -> Option<Self::Pass>;
}

/// What the forces of one pool are compiled with.
pub(super) struct Setup<'a> {
    /// Gives the values that differ between instances, such as parameters and the places of nodes.
    pub inputs: &'a mut Inputs,
    /// Where and at what age a force that varies is to be read.
    pub midway: Midway,
    /// Differs for each of the pool's forces. Mix it into an id before drawing from that.
    pub salt: u32,
    /// The sum of the forces that never vary, which cost no pass.
    pub constant: Vec3,
    /// The forces that share one loop.
    pub fields: Vec<Field>,
}

/// A force with a loop of its own.
pub(super) trait OwnPass {
    /// Adds to the [acceleration](crate::storage::Temp::ACCELERATION) of each lane, and leaves that finite.
    fn add<S: Simd>(&self, block: &Block<'_, S>);

    /// Writes it as operations. A force without this keeps its pool from being [offloaded](crate::offload).
    fn write(&self, _: &mut Writer) -> Result<(), Refusal> {
        Err(Refusal::Unsupported("a force that only the CPU has"))
    }

    /// The greatest length of what it adds, for the bounds of an offloaded pool.
    fn strongest(&self) -> f32 {
        f32::INFINITY
    }
}

/// The pass of a force that never has one.
#[derive(Debug)]
pub(super) enum NoPass {}

impl OwnPass for NoPass {
    fn add<S: Simd>(&self, _: &Block<'_, S>) {
        match *self {}
    }
}
