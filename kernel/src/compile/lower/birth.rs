//! A birth: its life, its starting point and its velocity.

use alloc::{boxed::Box, vec::Vec};
use core::f32::consts::TAU;

use super::Lowering;
use crate::base::{Channel, Interval, Pass, unit_axis};
use crate::compile::Values;
use crate::effect::{Direction, Shape, Value};
use crate::ops::{
    ALONG, Aim, BeginLife, Captured, Instruction, LaunchSpeed, Op, Operand, Placing, SampleDirection,
    SampleShape, TransformShape, frame_about, polyline_normals,
};
use crate::storage::{Attribute, Column, Temp};

/// An emitter, ready to run.
pub(crate) struct Source {
    pub emitter: usize,
    /// The parameters that `launch` reads as of each birth's instant, and the work column of each.
    pub parameters: Vec<(usize, Temp)>,
    /// Gives a particle that has the seed of an id its life, and its position and velocity in the emitter's frame.
    pub launch: Vec<Instruction>,
    pub placing: Placing,
}

impl Lowering<'_> {
    pub(super) fn source(&mut self, index: usize) -> Source {
        let (pool, emitter, mut parameters) = (self.pool, &self.effect.emitters[index], Vec::new());
        let mut operand = |value| match value {
            Value::Constant(number) => Operand::Constant(number),
            Value::Parameter(parameter) => {
                let [temp] = self.inputs.work(parameters.len());
                parameters.push((parameter, temp));
                Operand::Temp(temp)
            }
        };
        let aim = match (emitter.direction, &emitter.shape) {
            (Direction::Along(axis), _) => Aim::Along(unit_axis(axis)),
            (Direction::ConeByAngle { axis, angle: Value::Constant(angle) }, _) => {
                Aim::Cone { frame: frame_about(axis), tilt_turns: Interval::new(0.0, angle / TAU) }
            }
            (Direction::ConeByAngle { axis, angle }, _) => {
                Aim::DrivenCone { frame: frame_about(axis), angle: operand(angle) }
            }
            (Direction::Fan(Interval { min, max }), shape) => Aim::Fan {
                turns: Interval::new(min / TAU, max / TAU),
                draw: if matches!(shape, Shape::Polyline(_)) { ALONG } else { Channel::Azimuth },
            },
            (Direction::Across, Shape::Polyline(points)) => Aim::Across(polyline_normals(points)),
            (Direction::Outward | Direction::Across, _) => Aim::Outward,
        };
        let transform = TransformShape {
            scale: emitter.shape_scale.map(&mut operand),
            offset: emitter.shape_offset.map(&mut operand),
            scatter: emitter.scatter,
        };
        let speed = LaunchSpeed {
            spread_turns: emitter.spread / TAU,
            speed: emitter.speed,
            scale: operand(emitter.speed_scale),
            offset: operand(emitter.speed_offset),
            added: emitter.velocity,
            axis: self.layout.axis(),
            turn: self.layout.turn().filter(|_| pool.look.align_to_launch),
        };

        let [zero, one] = [0.0, 1.0].map(Operand::Constant);
        let transforms = (transform.scale, transform.offset, transform.scatter) != ([one; 3], [zero; 3], 0.0);
        // A speed that is only a draw is fused into the direction's loop.
        let is_drawn = (speed.spread_turns, speed.scale, speed.offset, speed.added, speed.axis, speed.turn)
            == (0.0, one, zero, [Interval::ZERO; 3], None, None);
        let launch = self.list(Pass::Births, |this| {
            let is_in_turn = matches!(emitter.shape, Shape::Points { in_turn: true, .. });
            let number = if is_in_turn { this.attribute(Attribute::Number) } else { Column::ID };
            this.begin_life(true);
            this.push(Op::Shape(SampleShape::new(&emitter.shape, number)));
            this.push(Op::Direction(Box::new(SampleDirection {
                aim,
                speed: is_drawn.then_some(emitter.speed),
            })));
            transforms.then(|| this.push(Op::TransformShape(transform)));
            (!is_drawn).then(|| this.push(Op::Speed(Box::new(speed))));
        });

        let (scale, turn, axis) =
            (self.layout.scale(), self.layout.turn().filter(|_| pool.look.takes_angle), self.layout.axis());
        let captured = Captured { scale, flat: self.effect.authored_axes().flat, turn, axis };
        let placing = Placing {
            space: pool.space,
            emitter_node: emitter.node,
            pool_node: pool.node,
            inherit_velocity: emitter.inherit_velocity,
            scales_velocity: emitter.scales_velocity,
            captured: (scale.or(turn).is_some() || axis.is_some()).then_some(captured),
        };
        Source { emitter: index, parameters, launch, placing }
    }

    pub(super) fn arrive(&mut self) -> Vec<Instruction> {
        self.list(Pass::Births, |this| this.begin_life(false))
    }

    pub(super) fn stagger(&mut self) -> Vec<Instruction> {
        let graph = &Values::new();
        let age = graph.column(Column::LIFE) * graph.chance(Channel::Stagger);
        let staggers = self.pool.drawn_life().is_some()
            && self.role.emitters.iter().any(|&it| self.effect.emitters[it].fill);
        self.list(Pass::Births, |this| _ = staggers.then(|| this.assign(Operand::Column(Column::AGE), age)))
    }

    fn begin_life(&mut self, hashes: bool) {
        let layout = &self.layout;
        let singles =
            [layout.heading(), layout.turn(), layout.moves(), layout.turn_residual()].into_iter().flatten();
        let zeroed = singles
            .chain(layout.drift().into_iter().flatten())
            .chain(layout.residuals().into_iter().flatten())
            .collect();
        self.push(Op::BeginLife(BeginLife {
            life: self.pool.drawn_life(),
            shortest: self.pool.life_limits().min,
            zeroed,
            hashes,
        }));
    }
}
