//! What is done to particles one by one around their move: the host's modules, and the logs.

use core::ops::Range;

use glam::Vec3;

use crate::effect::Expiry;
use crate::modules::{Inputs, Moment};
use crate::numbers::snap;
use crate::program::CompiledPool;
use crate::storage::{Column, Hit, Layout, Logs, Record, Stride, Table, Temp};
use crate::time::to_precise_seconds;
use crate::world::Instance;

/// The scratch columns that hold a carrier's position and age from before its move.
#[derive(Clone, Copy)]
pub(crate) struct StrideColumns {
    position: [Temp; 3],
    age: Temp,
}

impl StrideColumns {
    pub fn new(inputs: &mut Inputs) -> Self {
        let [x, y, z, age] = inputs.reserve();
        Self { position: [x, y, z], age }
    }
}

/// Its methods take lanes of the block, which starts at lane `first` of `stored`. Log them in the
/// direction in which the blocks run, so that the order does not depend on where those are cut.
pub(super) struct Observer<'a, 'stored, 'scratch> {
    pub pool: &'a CompiledPool,
    pub stored: &'a mut Table<'stored>,
    pub scratch: &'a mut Table<'scratch>,
    pub first: usize,
}

impl Observer<'_, '_, '_> {
    /// There is no `step` at birth.
    pub fn run_custom(&mut self, lanes: Range<usize>, instance: &Instance, step: Option<f32>) {
        if !self.pool.custom.is_empty() {
            let origin = self.pool.inputs.node_position(instance);
            let moment = Moment { step, time: to_precise_seconds(instance.elapsed()), origin };
            self.pool.custom.run(self.stored, self.first + lanes.start..self.first + lanes.end, moment);
        }
    }

    pub fn remember(&mut self, lanes: Range<usize>) {
        let Some(StrideColumns { position, age }) = self.pool.strides else { return };
        for (temp, column) in position.into_iter().zip(Column::POSITION).chain([(age, Column::AGE)]) {
            let stored = &self.stored.column::<f32>(column)[self.first..];
            self.scratch.column_mut(temp)[lanes.clone()].copy_from_slice(&stored[lanes.clone()]);
        }
    }

    pub fn log_strides(&self, lanes: impl Iterator<Item = usize>, slab: usize, logs: &mut Logs) {
        let Some(before) = self.pool.strides else { return };
        for lane in lanes {
            let (stored, at) = (&*self.stored, self.first + lane);
            let (from_age, age) =
                (self.scratch.column::<f32>(before.age)[lane], stored.column::<f32>(Column::AGE)[at]);
            let life = stored.column::<f32>(Column::LIFE)[at];
            let to_age = if self.pool.expiry != Expiry::Die { age } else { age.min(life.abs()) };
            let stride = Stride {
                id: stored.column(Column::ID)[at],
                carrier: self.pool.layout.carrier.map_or(0, |carrier| stored.column(carrier)[at]),
                from: self.scratch.vec3(before.position, lane),
                to: stored.vec3(Column::POSITION, at),
                from_age,
                to_age,
                time_left: snap(age - to_age),
            };
            logs.strides.push(slab, stride);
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

/// The particle in `lane`, which died in a sub-step of `step` seconds.
#[inline]
pub(super) fn death(table: &Table<'_>, layout: &Layout, lane: usize, step: f32) -> Record {
    let (age, life) = (table.column::<f32>(Column::AGE)[lane], table.column::<f32>(Column::LIFE)[lane]);
    let time_left = snap((age - life.abs()).min(step).max(0.0));
    Record {
        age: age - time_left,
        collided: life.is_sign_negative(),
        ..record_of(table, layout, lane, time_left)
    }
}

#[inline]
pub(super) fn record_of(table: &Table<'_>, layout: &Layout, lane: usize, time_left: f32) -> Record {
    Record {
        position: table.vec3(Column::POSITION, lane),
        velocity: table.vec3(Column::VELOCITY, lane),
        id: table.column(Column::ID)[lane],
        time_left,
        age: 0.0,
        turn: layout.turn.map_or(0.0, |turn| table.column(turn)[lane]),
        scale: layout.scale.map_or(1.0, |scale| table.column(scale)[lane]),
        moves: layout.moves.map_or(0, |moves| table.column(moves)[lane]),
        strand: layout.strand.map_or(0, |strand| table.column(strand)[lane]),
        collided: false,
    }
}
