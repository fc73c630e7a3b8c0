//! The start of a particle's life, and an end at which it does not die.

use alloc::vec::Vec;

use glam::Vec3;

use super::{BlockState, Operation};
use crate::base::{Channel, Interval, Simd, mix_lanes, within};
use crate::storage::{Block, Column};

/// Draws each life from the finished id.
pub(crate) struct BeginLife {
    /// With `None` it is endless.
    pub life: Option<Interval>,
    pub shortest: f32,
    /// The columns that start at 0.
    pub zeroed: Vec<Column>,
    /// Whether the id is still a seed, and not that of a particle which a link has moved.
    pub hashes: bool,
}

impl Operation for BeginLife {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let (zero, &Self { life: range, shortest, hashes, .. }) = (block.simd.splat(0.0), self);
        for i in block.registers() {
            let mixed = if hashes { mix_lanes(id.get_ints(i)) } else { id.get_ints(i) };
            id.set_ints(i, mixed);
            age.set(i, zero);
            life.set(
                i,
                if let Some(range) = range {
                    within(range, mixed, Channel::Life).max(shortest)
                } else {
                    zero + f32::INFINITY
                },
            );
        }
        for &column in &self.zeroed {
            for i in block.registers() {
                block.column(column).set(i, zero);
            }
        }
    }
}

/// Holds the particles whose life is over where they are.
pub(crate) struct Freeze;

impl Operation for Freeze {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            let frozen = !age.get(i).below(life.get(i));
            age.set_where(i, frozen, life.get(i));
            block.column3(Column::VELOCITY).set_where(i, frozen, block.simd.splat3(Vec3::ZERO));
        }
    }
}
