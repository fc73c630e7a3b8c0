//! What a job notes about particles for the end of the sub-step.

use glam::Vec3;

use crate::base::{GOLDEN, IdSequence};

/// One particle at its birth or death.
#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub position: Vec3,
    pub velocity: Vec3,
    pub id: u32,
    /// Seconds from then to the end of the sub-step.
    pub time_left: f32,
    pub age: f32,
    /// Its turn column, or 0.
    pub turn: f32,
    /// Its scale column, or 1.
    pub scale: f32,
    /// Its count of moves, or 0.
    pub moves: u32,
    /// Its strand column, or 0.
    pub strand: u32,
    pub collided: bool,
}

impl Record {
    /// The ids of the children that a link gives it on this occasion.
    pub fn children(&self, link: usize) -> IdSequence {
        IdSequence::of_children(self.id.wrapping_add(self.moves.wrapping_mul(GOLDEN)), link)
    }
}

/// One sub-step of a particle that carries an emitter.
#[derive(Clone, Copy, Default)]
pub(crate) struct CarrierMove {
    pub id: u32,
    /// The id of its own carrier, if it follows one.
    pub carrier: u32,
    pub from: Vec3,
    pub to: Vec3,
    pub from_age: f32,
    pub to_age: f32,
    /// Seconds from the end of the stride to the end of the sub-step: 0 unless it died.
    pub time_left: f32,
}

/// A collision that the host hears of, in world space.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hit {
    pub id: u32,
    pub point: Vec3,
    pub normal: Vec3,
    /// Before the hit.
    pub velocity: Vec3,
}
