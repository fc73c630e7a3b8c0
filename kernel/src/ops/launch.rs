//! A newborn's life and its velocity, in its emitter's own frame.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::Vec3;

use super::{BlockState, Operand, Operation, Ranges, any_direction, around};
use crate::base::{Channel, Interval, Ints, Simd, Vec3s, mix_lanes, sin_cos, uniform, within};
use crate::storage::{Block, Column};

/// Sets each velocity to a direction, times a draw from `speed` if that is fused in.
pub(crate) struct SampleDirection {
    pub aim: Aim,
    pub speed: Option<Interval>,
}

impl Operation for SampleDirection {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (id, position, velocity) =
            (block.column(Column::ID), block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        for i in block.registers() {
            let direction = self.aim.direction(block, i, id.get_ints(i), position.get(i));
            velocity.set(
                i,
                if let Some(speed) = self.speed {
                    direction * within(speed, id.get_ints(i), Channel::Speed)
                } else {
                    direction
                },
            );
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.set_length(
            Column::VELOCITY.map(Operand::Column),
            self.speed.map_or(1.0, Interval::magnitude) * 1.000_01,
        );
    }
}

/// A [`Direction`](crate::effect::Direction), ready to be drawn from. A frame has the axis last.
pub(crate) enum Aim {
    Along(Vec3),
    Cone {
        frame: [Vec3; 3],
        tilt_turns: Interval,
    },
    /// A cone whose largest tilt, in radians, varies.
    DrivenCone {
        frame: [Vec3; 3],
        angle: Operand,
    },
    Outward,
}

impl Aim {
    #[inline(always)]
    fn direction<S: Simd>(
        &self,
        block: &Block<'_, S>,
        i: usize,
        id: Ints<S>,
        position: Vec3s<S>,
    ) -> Vec3s<S> {
        let (frame, tilt_turns) = match *self {
            Self::Cone { frame, tilt_turns } => (frame, within(tilt_turns, id, Channel::Tilt)),
            Self::DrivenCone { frame, angle } => {
                (frame, uniform(id, Channel::Tilt) * (angle.at(block, i) / TAU))
            }
            Self::Along(axis) => return block.simd.splat3(axis),
            Self::Outward => {
                return position.normalize_or(any_direction(id, Channel::Tilt, Channel::Azimuth));
            }
        };
        let (across, along) = sin_cos(tilt_turns);
        around(frame, uniform(id, Channel::Azimuth), across, along)
    }
}

/// Draws each life from the finished id.
pub(crate) struct BeginLife {
    /// The range of the life in seconds, or `None` if it is endless.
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
