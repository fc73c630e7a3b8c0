//! A newborn's life, its velocity and changes to its starting point, in its emitter's own frame.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::Vec3;

use super::{
    ALONG, BlockState, Operand, Operation, Ranges, Rescale, Spline, any_direction, around, keys_by_length,
};
use crate::base::{
    Channel, Interval, Ints, Simd, Vec3s, atan2, length, mix_lanes, sin_cos, uniform, unit_axis, within,
    within_box,
};
use crate::effect::{Key, Segment};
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
        ranges.speed = self.speed.map_or(1.0, Interval::magnitude);
    }
}

/// A [`Direction`](crate::effect::Direction), ready to be drawn from. A frame has the axis last.
pub(crate) enum Aim {
    Along(Vec3),
    Cone {
        frame: [Vec3; 3],
        tilt_turns: Interval,
    },
    /// A cone whose largest tilt, in radians, a parameter drives.
    DrivenCone {
        frame: [Vec3; 3],
        angle: Operand,
    },
    Outward,
    Fan {
        turns: Interval,
        draw: Channel,
    },
    /// From the share of a polyline's length to its normal there.
    Across(Spline<3>),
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
            Self::Fan { turns, draw } => {
                return block
                    .simd
                    .splat3(Vec3::X)
                    .turned(sin_cos(uniform(id, draw) * (turns.max - turns.min) + turns.min));
            }
            Self::Across(ref normals) => {
                let [x, y, z] = normals.at(uniform(id, ALONG));
                return Vec3s::new(x, y, z);
            }
        };
        let (across, along) = sin_cos(tilt_turns);
        around(frame, uniform(id, Channel::Azimuth), across, along)
    }
}

pub(crate) fn polyline_normals(points: &[Vec3]) -> Spline<3> {
    let corners = keys_by_length(points);
    let sides = corners.iter().enumerate().map(|(index, corner)| {
        let side = corners.get(index + 1).map_or(Vec3::X, |next| next.value - corner.value);
        Key::with_segment(corner.time, unit_axis(Vec3::new(side.y, -side.x, 0.0)), Segment::Hold)
    });
    Spline::new(&sides.collect::<Vec<_>>(), Rescale::NONE, 1.0)
}

/// Scales and shifts each starting point, and adds a point of a disc with the radius `scatter`.
pub(crate) struct TransformShape {
    pub scale: [Operand; 3],
    pub offset: [Operand; 3],
    pub scatter: f32,
}

impl Operation for TransformShape {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (id, position) = (block.column(Column::ID), block.column3(Column::POSITION));
        for i in block.registers() {
            let mut point = position.get(i).scaled(Operand::vector_at(self.scale, block, i))
                + Operand::vector_at(self.offset, block, i);
            if self.scatter != 0.0 {
                let distance = uniform(id.get_ints(i), Channel::ScatterA).sqrt() * self.scatter;
                point = point
                    + around(
                        Vec3::AXES,
                        uniform(id.get_ints(i), Channel::ScatterB),
                        distance,
                        block.simd.splat(0.0),
                    );
            }
            position.set(i, point.clamped());
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        let [scale, offset] =
            [self.scale, self.offset].map(|parts| Vec3::from(parts.map(|part| ranges.magnitude(part))));
        ranges.radius = ranges.radius * scale.max_element() + length(offset) + self.scatter.abs();
    }
}

/// Turns the direction that is in each velocity by up to half of `spread_turns`, and makes a velocity of it.
pub(crate) struct LaunchSpeed {
    pub spread_turns: f32,
    /// The range of the drawn speed, which is then multiplied by `scale` and has `offset` added.
    pub speed: Interval,
    pub scale: Operand,
    pub offset: Operand,
    /// The ranges of a drawn velocity that is added.
    pub added: [Interval; 3],
    /// The columns that keep the direction.
    pub axis: Option<[Column; 3]>,
    /// The column that keeps the direction's angle in the XY plane.
    pub turn: Option<Column>,
}

impl Operation for LaunchSpeed {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, _: &mut BlockState<'_>) {
        let (velocity, channels) =
            (block.column3(Column::VELOCITY), [Channel::VelocityX, Channel::VelocityY, Channel::VelocityZ]);
        for i in block.registers() {
            let (id, mut direction) = (block.load(Column::ID, i).to_bits(), velocity.get(i));
            if self.spread_turns != 0.0 {
                direction =
                    direction.turned(sin_cos((uniform(id, Channel::Spread) - 0.5) * self.spread_turns));
            }
            let speed =
                within(self.speed, id, Channel::Speed) * self.scale.at(block, i) + self.offset.at(block, i);
            velocity.set(i, (direction * speed + within_box(self.added, id, channels)).clamped());
            let direction = direction.snapped();
            if let Some(axis) = self.axis {
                block.column3(axis).set(i, direction);
            }
            if let Some(turn) = self.turn {
                let is_flat = (direction.x.abs() + direction.y.abs()).above(1e-6);
                block.column(turn).set(i, is_flat.select(atan2(direction.y, direction.x).snapped(), 0.0));
            }
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        let added = length(self.added.map(Interval::magnitude).into());
        ranges.speed =
            self.speed.magnitude() * ranges.magnitude(self.scale) + ranges.magnitude(self.offset) + added;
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
