//! A birth: its life, its starting point, its velocity and its attributes.

use alloc::{boxed::Box, vec::Vec};
use core::f32::consts::TAU;

use glam::Vec3;

use super::Lowering;
use crate::base::{Channel, Interval, MIN_SECONDS, Pass, unit_axis};
use crate::compile::{LAUNCHED, Life, Scope, Triple, Val, Values};
use crate::effect::{Direction, Emitter, Shape, Stage, Variable};
use crate::ops::{
    Aim, BeginLife, Captured, Function, Instruction, Op, Operand, Placing, SampleDirection, SampleShape,
    ShapeSampler, SourceMesh, frame_about,
};
use crate::storage::{Attribute, Column};

/// An emitter, ready to run.
pub(crate) struct Source {
    pub emitter: usize,
    /// Gives a particle that has the seed of an id its life, and its position and velocity in the emitter's frame.
    pub launch: Vec<Instruction>,
    pub placing: Placing,
    pub mesh: Option<Box<SourceMesh>>,
}

fn in_columns<'a>(vector: Triple<'a>, columns: [Column; 3]) -> [(Val<'a>, Operand); 3] {
    [0, 1, 2].map(|axis| (vector.0[axis], Operand::Column(columns[axis])))
}

impl<'a> Lowering<'a> {
    /// `wanted` says which of the [`LAUNCHED`] the rest of the birth reads.
    pub(super) fn source(&mut self, index: usize, wanted: [bool; 5]) -> Source {
        let (emitter, graph, (normal, emitter_angle, launch_angle)) =
            (&self.effect.emitters[index], &Values::new(), LAUNCHED);
        let keeps_normal = normal.iter().any(|&part| wanted[part]);
        let mut scope = Scope {
            emitter: Some((emitter.node, self.role.linked[index])),
            ..self.scope(graph, Stage::Launch)
        };
        let launch = self.list(Pass::Births, |this| {
            this.begin_life(true);
            let outward = this.shape(emitter, &mut scope, keeps_normal);
            let (speed, axis) = (scope.number(&emitter.speed), this.layout.axis());
            // A speed that is only a draw is fused into the direction's loop.
            let drawn = speed.as_drawn(Channel::Speed).filter(|_| axis.is_none() && !wanted[launch_angle]);
            let (direction, has_speed) = this.direction(emitter, &scope, drawn);
            let velocity =
                if has_speed { direction } else { direction * speed } + scope.vector(&emitter.velocity);
            let mut outputs = [
                in_columns(scope.vector(&emitter.position), Column::POSITION),
                in_columns(velocity, Column::VELOCITY),
            ]
            .concat();
            outputs.extend(axis.into_iter().flat_map(|axis| in_columns(direction, axis)));
            outputs.extend(
                normal
                    .iter()
                    .filter(|_| keeps_normal)
                    .map(|&part| (outward.0[part], Operand::Temp(this.launched(part)))),
            );
            if wanted[launch_angle] {
                let [x, y, _] = direction.0;
                let is_flat = graph.constant(1e-6).below(x.then(Function::Abs) + y.then(Function::Abs));
                outputs.push((
                    is_flat.select(x.and(Function::Angle, y), graph.constant(0.0)),
                    Operand::Temp(this.launched(launch_angle)),
                ));
            }
            this.set(&outputs);
        });
        let captured = Captured {
            scale: self.layout.scale(),
            flat: self.effect.authored_axes().flat,
            angle: wanted[emitter_angle].then(|| self.launched(emitter_angle)),
            directions: [
                self.layout.axis().map(|axis| axis.map(Operand::Column)),
                keeps_normal.then(|| normal.map(|part| Operand::Temp(self.launched(part)))),
            ],
        };
        let captures =
            captured.scale.is_some() || captured.angle.is_some() || captured.directions != [None; 2];
        let placing = Placing {
            space: self.pool.space,
            emitter_node: emitter.node,
            pool_node: self.pool.node,
            inherit_velocity: emitter.inherit_velocity,
            scales_velocity: emitter.scales_velocity,
            is_offset: self.pool.draw.between().is_some(),
            captured: captures.then_some(captured),
        };
        let mesh = SourceMesh::of(&emitter.shape, &self.effect.meshes).map(Box::new);
        Source { emitter: index, launch, placing, mesh }
    }

    /// Puts the shape's point in the position. Returns its normal, which the `scope` gets too.
    fn shape<'g>(&mut self, emitter: &'g Emitter, scope: &mut Scope<'g>, keeps_normal: bool) -> Triple<'g> {
        let (shape, meshes, sample) = (&emitter.shape, &self.effect.meshes, scope.sample(&emitter.shape));
        let is_in_turn = matches!(shape, Shape::Points { in_turn: true, .. });
        let number = if is_in_turn { self.attribute(Attribute::Number) } else { Column::ID };
        match (ShapeSampler::new(shape, meshes), sample) {
            (Some(sampler), _) => self.push(Op::Shape(Box::new(SampleShape {
                sampler,
                number,
                results: Column::POSITION.map(Operand::Column),
                is_normal: false,
            }))),
            (None, sample) => {
                sample.into_iter().for_each(|[point, _]| self.set(&in_columns(point, Column::POSITION)))
            }
        }
        let mut formulas = [&*emitter.position, &*emitter.speed, &*emitter.velocity].to_vec();
        match &emitter.direction {
            Direction::Along(axis) => formulas.push(axis),
            Direction::Cone { axis, angle } => formulas.extend([&**axis, &**angle]),
            Direction::Outward | Direction::Normal => {}
        }
        let is_read = keeps_normal
            || emitter.direction == Direction::Normal
            || formulas.iter().any(|it| it.reads(Variable::ShapeNormal));
        let normal = match (sample, is_read.then(|| ShapeSampler::of_normals(shape, meshes)).flatten()) {
            (Some([_, normal]), _) => normal,
            (None, Some(sampler)) => {
                let results = LAUNCHED.0.map(|part| Operand::Temp(self.launched(part)));
                self.push(Op::Shape(Box::new(SampleShape { sampler, number, results, is_normal: true })));
                // It has yet to be brought to unit length.
                Triple(LAUNCHED.0.map(|part| scope.graph.temp(self.launched(part)))).unit_axis()
            }
            (None, None) => scope.outward(scope.position),
        };
        *scope.normal.insert(normal)
    }

    /// The unit vector along which a particle leaves, and whether that has been multiplied by the `drawn` speed.
    fn direction<'g>(
        &mut self,
        emitter: &'g Emitter,
        scope: &Scope<'g>,
        drawn: Option<Interval>,
    ) -> (Triple<'g>, bool) {
        let mut direction = scope.velocity;
        let aim = match &emitter.direction {
            Direction::Along(axis) => match scope.vector(axis).as_constant() {
                Some(axis) if drawn.is_some() && emitter.velocity == 0.0 => Aim::Along(unit_axis(axis)),
                _ => return (scope.vector(axis).unit_axis(), false),
            },
            Direction::Cone { axis, angle } => {
                let axis = scope.vector(axis);
                if axis.as_constant().is_none() {
                    direction = direction.along(axis.frame());
                }
                let frame = axis.as_constant().map_or(Vec3::AXES, frame_about);
                match self.lasting([scope.number(angle)]) {
                    [Operand::Constant(angle)] => {
                        Aim::Cone { frame, tilt_turns: Interval::new(0.0, angle / TAU) }
                    }
                    [angle] => Aim::DrivenCone { frame, angle },
                }
            }
            Direction::Outward => Aim::Outward,
            Direction::Normal => return (scope.variable(Variable::ShapeNormal).vector(), false),
        };
        self.push(Op::Direction(Box::new(SampleDirection { aim, speed: drawn })));
        (direction, drawn.is_some())
    }

    /// The pool's `life` and `birth`, and whether they set the position or the velocity.
    pub(super) fn assignments(&mut self) -> (Vec<Instruction>, bool) {
        let graph = &Values::new();
        let before = self.scope(graph, Stage::Life);
        let (after, life) = before.clone().born();
        let mut outputs =
            [in_columns(after.position, Column::POSITION), in_columns(after.velocity, Column::VELOCITY)]
                .concat();
        if let Some([_, span]) = before.line() {
            outputs.extend(in_columns(span, self.attribute(Attribute::Span)));
        }
        if let (Life::Computed(_), Some(life)) = (self.role.life, life) {
            outputs.push((life.with(Function::Max, MIN_SECONDS), Operand::Column(Column::LIFE)));
        }
        for (declared, value) in self.layout.declared.iter().zip(&after.attributes) {
            outputs.extend(
                declared
                    .columns()
                    .zip(value.of)
                    .map(|(column, part)| (part, Operand::Column(Column(column)))),
            );
        }
        (
            self.list(Pass::Births, |this| this.set(&outputs)),
            (after.position, after.velocity) != (before.position, before.velocity),
        )
    }

    pub(super) fn arrive(&mut self, wanted: [bool; 5]) -> Vec<Instruction> {
        let graph = &Values::new();
        self.list(Pass::Births, |this| {
            this.begin_life(false);
            let launched = Vec::from_iter(
                (0..5)
                    .filter(|&it| wanted[it])
                    .map(|it| (graph.constant(0.0), Operand::Temp(this.launched(it)))),
            );
            this.set(&launched);
        })
    }

    pub(super) fn stagger(&mut self) -> Vec<Instruction> {
        let graph = &Values::new();
        let age = graph.column(Column::LIFE) * graph.chance(graph.column(Column::ID), Channel::Stagger);
        let staggers = matches!(self.role.life, Life::Drawn(..) | Life::Computed(_))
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
        let (life, shortest) =
            if let Life::Drawn(ends, least) = self.role.life { (Some(ends), least) } else { (None, 0.0) };
        self.push(Op::BeginLife(BeginLife { life, shortest, zeroed, hashes }));
    }
}
