//! A newborn's starting point and velocity, in its emitter's own frame.

#[path = "recipe/launch.rs"]
mod recipe;

use alloc::vec::Vec;
use core::f32::consts::TAU;
use core::ops::Range;

use glam::Vec3;

use super::curve::{Rescale, Spline};
use super::input::Inputs;
use super::region::{ALONG, Region, any_direction, around, frame_about, keys_by_length};
use super::scalar::Scalar;
use crate::effect::{Direction, Emitter, Interval, Key, Look, Segment, Shape, Value};
use crate::numbers::{snap, unit_axis};
use crate::random::{Channel, uniform, within, within_box};
use crate::simd::math::{atan2, sin_cos};
use crate::simd::{Ints, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Layout, Table, Temp};
use crate::time::to_seconds;
use crate::world::Instance;

#[derive(Debug)]
pub(crate) struct Launch {
    region: Region,
    aim: Aim,
    speed: Interval,
    number: Option<Column>,
    details: Option<Details>,
    /// The parameters that it reads, and the work column of each.
    driven: Vec<(usize, Temp)>,
}

#[derive(Debug)]
enum Aim {
    Along(Vec3),
    Cone {
        frame: [Vec3; 3],
        tilt_turns: Interval,
    },
    /// A cone whose largest tilt, in radians, a parameter drives.
    DrivenCone {
        frame: [Vec3; 3],
        angle: Scalar,
    },
    Outward,
    Fan {
        turns: Interval,
        draw: Channel,
    },
    /// From the share of a polyline's length to its normal there.
    Across(Spline<3>),
}

/// What few emitters have.
#[derive(Debug)]
struct Details {
    shape_scale: [Scalar; 3],
    shape_offset: [Scalar; 3],
    scatter: f32,
    spread_turns: f32,
    speed_scale: Scalar,
    speed_offset: Scalar,
    velocity: [Interval; 3],
    /// Get the launch direction, and its angle.
    axis: Option<[Column; 3]>,
    turn: Option<Column>,
}

impl Launch {
    /// For an emitter whose pool has this look, layout and inputs.
    pub fn new(emitter: &Emitter, look: &Look, layout: &Layout, inputs: &mut Inputs) -> Self {
        let mut driven = Vec::new();
        let mut scalar = |value| match value {
            Value::Constant(number) => Scalar::Constant(number),
            Value::Parameter(index) => {
                let [temp] = inputs.work(driven.len());
                driven.push((index, temp));
                Scalar::Column(temp)
            }
        };
        let aim = match (emitter.direction, &emitter.shape) {
            (Direction::Along(axis), _) => Aim::Along(unit_axis(axis)),
            (Direction::ConeByAngle { axis, angle: Value::Constant(angle) }, _) => {
                Aim::Cone { frame: frame_about(axis), tilt_turns: Interval::new(0.0, angle / TAU) }
            }
            (Direction::ConeByAngle { axis, angle }, _) => {
                Aim::DrivenCone { frame: frame_about(axis), angle: scalar(angle) }
            }
            (Direction::Fan(Interval { min, max }), shape) => Aim::Fan {
                turns: Interval::new(min / TAU, max / TAU),
                draw: if matches!(shape, Shape::Polyline(_)) { ALONG } else { Channel::Azimuth },
            },
            (Direction::Across, Shape::Polyline(points)) => Aim::Across(normals(points)),
            (Direction::Outward | Direction::Across, _) => Aim::Outward,
        };

        let turn = layout.turn.filter(|_| look.align_to_launch);
        let plain = emitter.shape_scale == [Value::ONE; 3]
            && emitter.shape_offset == [Value::ZERO; 3]
            && (emitter.scatter, emitter.spread) == (0.0, 0.0)
            && (emitter.speed_scale, emitter.speed_offset) == (Value::ONE, Value::ZERO)
            && emitter.velocity == [Interval::ZERO; 3]
            && layout.axis.is_none()
            && turn.is_none();
        let details = (!plain).then(|| Details {
            shape_scale: emitter.shape_scale.map(&mut scalar),
            shape_offset: emitter.shape_offset.map(&mut scalar),
            scatter: emitter.scatter,
            spread_turns: emitter.spread / TAU,
            speed_scale: scalar(emitter.speed_scale),
            speed_offset: scalar(emitter.speed_offset),
            velocity: emitter.velocity,
            axis: layout.axis,
            turn,
        });
        Self {
            region: Region::new(&emitter.shape),
            aim,
            speed: emitter.speed,
            number: layout.number,
            details,
            driven,
        }
    }

    pub fn is_driven(&self) -> bool {
        !self.driven.is_empty()
    }

    /// Gives newborns of one instance the values that its parameters had at their instants.
    pub fn read_parameters(&self, scratch: &mut Table<'_>, lanes: Range<usize>, instance: &Instance) {
        for &(parameter, temp) in &self.driven {
            let (now, earlier) = (instance.rig.values[parameter], instance.rig.earlier[parameter]);
            let step = to_seconds(instance.step);
            for lane in lanes.clone() {
                let back = (scratch.column::<f32>(Temp::STEP)[lane] / step).min(1.0);
                scratch.column_mut(temp)[lane] = snap(now + (earlier - now) * back);
            }
        }
    }

    /// Sets each position and velocity from the particle's id.
    pub fn launch<S: Simd>(&self, block: &Block<'_, S>) {
        pass!(block.simd, move || {
            let (id, position) = (block.column(Column::ID), block.column3(Column::POSITION));
            let number = block.column(self.number.unwrap_or(Column::ID));
            for i in block.registers() {
                position.set(i, self.region.point(id.get(i), number.get(i)));
            }
            let velocity = block.column3(Column::VELOCITY);
            for i in block.registers() {
                let direction = self.aim.direction(block, i, id.get_ints(i), position.get(i));
                let speed = within(self.speed, id.get_ints(i), Channel::Speed);
                velocity.set(i, if self.details.is_some() { direction } else { direction * speed });
            }
        });
        if let Some(details) = &self.details {
            details.apply(block, self.speed);
        }
    }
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

impl Details {
    /// Finishes newborns whose velocity columns hold their directions.
    fn apply<S: Simd>(&self, block: &Block<'_, S>, speed: Interval) {
        use Channel::{ScatterA, ScatterB, VelocityX, VelocityY, VelocityZ};
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            for i in block.registers() {
                let id = block.column(Column::ID).get_ints(i);
                let mut point = position.get(i).scaled(vector(self.shape_scale, block, i))
                    + vector(self.shape_offset, block, i);
                if self.scatter != 0.0 {
                    let distance = uniform(id, ScatterA).sqrt() * self.scatter;
                    point =
                        point + around(Vec3::AXES, uniform(id, ScatterB), distance, block.simd.splat(0.0));
                }
                position.set(i, point.tamed());

                let mut direction = velocity.get(i);
                if self.spread_turns != 0.0 {
                    direction =
                        direction.turned(sin_cos((uniform(id, Channel::Spread) - 0.5) * self.spread_turns));
                }
                let speed = within(speed, id, Channel::Speed) * self.speed_scale.at(block, i)
                    + self.speed_offset.at(block, i);
                let added = within_box(self.velocity, id, [VelocityX, VelocityY, VelocityZ]);
                velocity.set(i, (direction * speed + added).tamed());

                let direction = direction.snapped();
                if let Some(axis) = self.axis {
                    block.column3(axis).set(i, direction);
                }
                if let Some(turn) = self.turn {
                    let is_flat = (direction.x.abs() + direction.y.abs()).above(1e-6);
                    block.column(turn).set(i, is_flat.select(atan2(direction.y, direction.x).snapped(), 0.0));
                }
            }
        });
    }
}

#[inline(always)]
fn vector<S: Simd>([x, y, z]: [Scalar; 3], block: &Block<'_, S>, i: usize) -> Vec3s<S> {
    Vec3s::new(x.at(block, i), y.at(block, i), z.at(block, i))
}

fn normals(points: &[Vec3]) -> Spline<3> {
    let corners = keys_by_length(points);
    let sides = corners.iter().enumerate().map(|(index, corner)| {
        let side = corners.get(index + 1).map_or(Vec3::X, |next| next.value - corner.value);
        Key::with_segment(corner.time, unit_axis(Vec3::new(side.y, -side.x, 0.0)), Segment::Hold)
    });
    Spline::new(&sides.collect::<Vec<_>>(), Rescale::NONE, 1.0)
}
