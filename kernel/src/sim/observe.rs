//! What is done to particles one by one around their move: a game's own modules, and the logs.

use core::ops::Range;

use glam::Vec3;

use super::Instance;
use crate::base::{snap, to_precise_seconds};
use crate::compile::CompiledPool;
use crate::effect::Expiry;
use crate::ops::ModuleCall;
use crate::storage::{CarrierMove, Column, Hit, Layout, Logs, Record, Table};

/// Runs a game's modules on a block that starts at lane `first` of `stored`, and logs its lanes. Log them
/// in the direction in which the blocks run, so that the order does not depend on where blocks are cut.
pub(crate) struct Observer<'a, 'stored, 'scratch> {
    pub pool: &'a CompiledPool,
    pub stored: &'a mut Table<'stored>,
    pub scratch: &'a mut Table<'scratch>,
    pub first: usize,
}

impl Observer<'_, '_, '_> {
    /// Runs the game's modules on `lanes`. `step` is in seconds, and `None` at birth.
    pub fn run_custom(&mut self, lanes: Range<usize>, instance: &Instance, step: Option<f32>) {
        if !self.pool.custom.is_empty() {
            let origin = self.pool.code.inputs.node_position(instance);
            let moment = ModuleCall { step, time: to_precise_seconds(instance.elapsed()), origin };
            self.pool.custom.run(self.stored, self.first + lanes.start..self.first + lanes.end, moment);
        }
    }

    pub fn remember(&mut self, lanes: Range<usize>) {
        let Some(before) = self.pool.carrier_moves else { return };
        for (temp, column) in before.into_iter().zip(Column::POSITION.into_iter().chain([Column::AGE])) {
            let stored = &self.stored.column::<f32>(column)[self.first..];
            self.scratch.column_mut(temp)[lanes.clone()].copy_from_slice(&stored[lanes.clone()]);
        }
    }

    pub fn log_carrier_moves(&self, lanes: impl Iterator<Item = usize>, slab: usize, logs: &mut Logs) {
        let Some([x, y, z, age_before]) = self.pool.carrier_moves else { return };
        for lane in lanes {
            let (stored, at) = (&*self.stored, self.first + lane);
            let (from_age, age) =
                (self.scratch.column::<f32>(age_before)[lane], stored.column::<f32>(Column::AGE)[at]);
            let life = stored.column::<f32>(Column::LIFE)[at];
            let to_age = if self.pool.expiry != Expiry::Die { age } else { age.min(life.abs()) };
            let moved = CarrierMove {
                id: stored.column(Column::ID)[at],
                carrier: self.pool.code.layout.carrier().map_or(0, |carrier| stored.column(carrier)[at]),
                from: self.scratch.vec3([x, y, z], lane),
                to: stored.vec3(Column::POSITION, at),
                from_age,
                to_age,
                time_left: snap(age - to_age),
                slot: logs.carrier_moves.keep_cargo(slab, self.scratch, &self.pool.code.cargo, lane),
            };
            logs.carrier_moves.push(slab, moved);
        }
    }

    pub fn log_hits(&self, lanes: impl Iterator<Item = usize>, slab: usize, logs: &mut Logs) {
        let Some(columns) = self.pool.hits else { return };
        for lane in lanes {
            let normal = self.scratch.vec3(columns.normal, lane);
            if normal != Vec3::ZERO {
                let (point, velocity) =
                    (self.scratch.vec3(columns.point, lane), self.scratch.vec3(columns.velocity, lane));
                let id = self.stored.column(Column::ID)[self.first + lane];
                logs.hits.push(slab, Hit { id, point, normal, velocity });
            }
        }
    }
}

/// The record of the particle in `lane`, which died in a sub-step of `step` seconds.
#[inline]
pub(crate) fn death(table: &Table<'_>, layout: &Layout, lane: usize, step: f32) -> Record {
    let (age, life) = (table.column::<f32>(Column::AGE)[lane], table.column::<f32>(Column::LIFE)[lane]);
    let time_left = snap((age - life.abs()).min(step).max(0.0));
    let (age, collided) = (age - time_left, life.is_sign_negative());
    Record { age, collided, ..record_of(table, layout, lane, time_left) }
}

#[inline]
pub(crate) fn record_of(table: &Table<'_>, layout: &Layout, lane: usize, time_left: f32) -> Record {
    Record {
        position: table.vec3(Column::POSITION, lane),
        velocity: table.vec3(Column::VELOCITY, lane),
        id: table.column(Column::ID)[lane],
        time_left,
        age: 0.0,
        turn: layout.turn().map_or(0.0, |turn| table.column(turn)[lane]),
        scale: layout.scale().map_or(1.0, |scale| table.column(scale)[lane]),
        moves: layout.moves().map_or(0, |moves| table.column(moves)[lane]),
        strand: layout.strand().map_or(0, |strand| table.column(strand)[lane]),
        collided: false,
        slot: 0,
    }
}
