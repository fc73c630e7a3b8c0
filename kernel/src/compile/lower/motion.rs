//! A sub-step: forces, the move, and all that acts on the position after it.

use alloc::{boxed::Box, vec::Vec};

use glam::Vec3;

use super::Lowering;
use crate::base::{MAX_STATE, Pass, to_seconds};
use crate::compile::{Change, Life, PARAMETERS, Parts, Scope, Triple, Val, Values, shows_drift};
use crate::effect::{Expiry, Facing, Formula, Function as Call, Guide, Space, Stage, Term, Variable, split};
use crate::ops::{
    BezierGuide, BoltGuide, CopyVector, Displacement, DriftMotion, EXACT, Freeze, Function, Heading, Input,
    Input3, Instruction, Integrate, Kill, Midway, Moves, Offset, Op, Operand, SpaceFrame, Steer, Tail,
    Tiling, Turn, Value, Weights, WindMotion, WrapAround,
};
use crate::storage::{Attribute, Column, Temp};

/// Seconds. Up to this age a float adds up steps of 1/240 s to within 0.1%.
const LONG_LIFE: f32 = 64.0;

/// The parts of [`Code`](super::Code) that motion makes.
pub(crate) struct MotionLists {
    pub birth: Vec<Instruction>,
    pub weights: Option<Weights>,
    pub step: Vec<Instruction>,
    pub hold: Vec<Instruction>,
    pub jumps: Option<[Temp; 3]>,
}

impl<'a> Lowering<'a> {
    pub(super) fn motion(&mut self) -> MotionLists {
        let pool = self.pool;
        // A particle stops moving at the end of its life to freeze, or for links to find it there.
        let stops_at_death =
            (self.role.is_watched && pool.expiry == Expiry::Die) || pool.expiry == Expiry::Freeze;
        let flight = if stops_at_death { Temp::FLIGHT } else { Temp::STEP };
        let lives_long =
            self.role.longest_life > LONG_LIFE || matches!(pool.expiry, Expiry::Hold | Expiry::Repeat);
        let residuals = lives_long.then(|| self.attribute(Attribute::Residuals));
        let tail = (pool.draw.facing() == Some(Facing::Streak))
            .then(|| self.attribute::<[Column; 3]>(Attribute::Tail));
        // Trails and tails go from where a particle was drawn, and all else from there without its offset.
        let has_trail = pool.draw.history().is_some();
        let has_past = tail.is_some() || has_trail;
        let start = if has_past && pool.offset != 0.0 { self.inputs.reserve() } else { Temp::START };
        let jumps = (has_trail && pool.wrap != Vec3::ZERO).then(|| self.inputs.reserve());
        if has_trail && pool.offset != 0.0 {
            self.change = Change::Always;
        }
        let limit = self.speed_limit().filter(|_| residuals.is_none());
        let steers = pool.step.velocity.is_some() && limit.is_none();
        let keeps_start = self.collides() || pool.drift.is_some() || has_past || steers;
        let mut steady_weights = None;
        let step = self.list(Pass::Steering, |this| {
            if start != Temp::START {
                this.copy(Column::POSITION, Temp::START.map(Operand::Temp));
            }
            this.offset(-1.0);
            this.share_life();
            this.lifespan
                .inspect(|&temp| this.assign(Operand::Temp(temp), Values::new().column(Column::LIFE)));
            this.pass = Pass::Integrate;
            stops_at_death.then(|| this.cut_flight());
            this.pass = Pass::Forces;
            let (graph, midway) = (&Values::new(), this.middle_of_move(flight, false));
            let scope = this.scope(graph, Stage::Move).midway(midway);
            let (acceleration, [drag]) =
                this.midway(|this| (this.forces(&scope, midway), this.lasting([scope.number(&pool.drag)])));
            this.moves_by(scope.number(&pool.drag));
            let weights = Weights {
                drag,
                flight,
                beat: to_seconds(this.inputs.beat()),
                leads: this.inputs.lead() > 0.0,
                drags_last: pool.drags_last,
                since_beat: pool.starts_unforced.then(|| this.inputs.request(Input::SinceBeat)),
                steady: None,
            };
            let (weights, drag_varies) = (weights.folded(), stops_at_death || drag.as_temp().is_some());
            steady_weights = (!drag_varies).then_some(weights);
            this.pass = Pass::Integrate;
            let start_velocity = this.collides().then(|| this.inputs.reserve());
            keeps_start.then(|| this.copy(Column::POSITION, start.map(Operand::Temp)));
            start_velocity.inspect(|to| this.copy(Column::VELOCITY, to.map(Operand::Temp)));
            let dies_of_age = pool.expiry == Expiry::Die;
            let limit = limit.map(|most| this.operands([this.moved(graph, flight).value(most).number()])[0]);
            this.push(Op::Integrate(Box::new(Integrate {
                acceleration,
                weights,
                drag_varies,
                residuals,
                dies_of_age,
                limit,
            })));
            this.pass = Pass::Steering;
            steers.then(|| this.steer(flight, start));
            let speed_factor = this.extend_move(flight, start);
            this.replace_position(flight);
            if let Some(start_velocity) = start_velocity {
                let (beat, lead) = (weights.beat, this.inputs.lead());
                this.sweep(Moves {
                    start,
                    start_velocity,
                    seconds: flight,
                    acceleration,
                    drag,
                    speed_factor,
                    beat,
                    lead,
                });
            }
            this.guide(flight);
            this.offset(1.0);
            this.turn(flight, lives_long);
            if let Some(tail) = tail {
                let graph = &Values::new();
                let lag = this.moved(graph, flight).number(&pool.look.lag);
                let [lag] = this.midway(|this| this.lasting([lag]));
                this.push(Op::Tail(Tail { tail, lag }));
            }
            if pool.wrap != Vec3::ZERO {
                let (camera, tail) = (this.inputs.request3(Input3::Camera), this.layout.tail());
                this.push(Op::Wrap(Box::new(WrapAround { camera, size: pool.wrap, tail, jump: jumps })));
            }
            this.heading();
            this.finish_step(flight);
        });
        let birth = self.list(Pass::Births, |this| {
            this.share_life();
            if let Some(Guide::Bezier(_)) = pool.guide {
                let birthplace: [Column; 3] = this.attribute(Attribute::Birthplace);
                this.copy(Column::POSITION, birthplace.map(Operand::Column));
            }
            this.offset(1.0);
            tail.inspect(|tail| this.copy(Column::POSITION, tail.map(Operand::Column)));
            let graph = &Values::new();
            if pool.draw.ribbon().is_some_and(|ribbon| ribbon.tile.is_some()) {
                let distance = Operand::Column(this.attribute(Attribute::Distance));
                this.assign(distance, graph.constant(if has_trail { 0.0 } else { Tiling::UNMEASURED }));
            }
            this.set(&Vec::from_iter(
                this.hit.into_iter().flatten().map(|temp| (graph.constant(0.0), Operand::Temp(temp))),
            ));
        });
        let hold = self.list(Pass::Births, |this| {
            if this.role.is_replaced || this.role.emitters.iter().any(|&it| this.effect.emitters[it].fill) {
                keeps_start.then(|| this.copy(Column::POSITION, start.map(Operand::Temp)));
                (start != Temp::START).then(|| this.copy(Column::POSITION, Temp::START.map(Operand::Temp)));
                if this.layout.drift().is_some() {
                    this.cut_flight();
                    this.extend_move(flight, start);
                }
                this.heading();
            }
        });
        MotionLists { birth, weights: steady_weights, step, hold, jumps }
    }

    /// Notes a value that decides where particles go.
    pub(super) fn moves_by(&mut self, value: Val<'_>) {
        self.change = self.change.max(value.entry().change);
    }

    /// The particle after its move.
    pub(super) fn moved<'g>(&self, graph: &'g Values<'g>, flight: Temp) -> Scope<'g>
    where
        'a: 'g,
    {
        Scope { dt: graph.seconds(flight), ..self.scope(graph, Stage::Moved) }
    }

    fn copy(&mut self, from: [Column; 3], to: [Operand; 3]) {
        self.push(Op::Copy(CopyVector { from, to }));
    }

    /// Gives every particle the instance's life, which is endless while it is negative.
    fn share_life(&mut self) {
        let (Life::Shared(_), Some(life), graph) = (self.role.life, &self.pool.step.life, &Values::new())
        else {
            return;
        };
        let life = self.scope(graph, Stage::Instance).number(life).with(Function::Limit, MAX_STATE);
        self.assign(
            Operand::Column(Column::LIFE),
            life.below(graph.constant(0.0)).select(graph.constant(f32::INFINITY), life),
        );
    }

    /// Ends each flight with the particle's life.
    fn cut_flight(&mut self) {
        let graph = &Values::new();
        let arguments = [graph.column(Column::AGE), graph.column(Column::LIFE), graph.seconds(Temp::STEP)];
        self.assign(Operand::Temp(Temp::FLIGHT), graph.call(Function::TimeAlive, arguments));
    }

    fn middle_of_move(&self, flight: Temp, has_aged: bool) -> Midway {
        Midway { flight, shift: if has_aged { self.inputs.lead() } else { -self.inputs.lead() }, has_aged }
    }

    /// The most speed, if `step.velocity` is only a limit that the move does not change, which the integrator can then apply.
    fn speed_limit(&self) -> Option<&'a [Term]> {
        let (Term::Call(Call::Limit), arguments) = split(&self.pool.step.velocity.as_ref()?.0) else {
            return None;
        };
        let is_moved = |term: &Term| {
            use Variable::{Age, Speed, T, Velocity};
            matches!(term, Term::Variable(Age | T | Speed | Velocity))
        };
        (arguments[0] == [Term::Variable(Variable::Velocity)] && !arguments[1].iter().any(is_moved))
            .then_some(arguments[1])
    }

    fn steer(&mut self, flight: Temp, start: [Temp; 3]) {
        let (Some(velocity), graph) = (&self.pool.step.velocity, &Values::new()) else { return };
        let scope =
            Scope { position: Triple(start.map(|temp| graph.temp(temp))), ..self.moved(graph, flight) };
        // The operation sets one axis after another, so it cannot read another axis's column.
        let is_stored = |part| scope.velocity.0.contains(&part);
        let velocity = scope
            .vector(velocity)
            .0
            .map(|part| if is_stored(part) { part.then(Function::Copy) } else { part });
        let velocity = self.operands(velocity);
        self.push(Op::Steer(Steer { velocity, start, flight }));
    }

    fn replace_position(&mut self, flight: Temp) {
        let (Some(position), graph) = (&self.pool.step.position, &Values::new()) else { return };
        let position = self.moved(graph, flight).vector(position);
        self.set(&[0, 1, 2].map(|axis| (position.0[axis], Operand::Column(Column::POSITION[axis]))));
        self.change = Change::Always;
    }

    /// What comes between the integrator and the sweep. Returns the drift's factor on the speed.
    fn extend_move(&mut self, flight: Temp, start: [Temp; 3]) -> Operand {
        let (pool, midway, graph) = (self.pool, self.middle_of_move(flight, true), &Values::new());
        let (scope, mut factor) = (self.scope(graph, Stage::Move).midway(midway), Operand::Constant(1.0));
        let displacement = Displacement { seen: self.layout.drift(), residuals: self.layout.residuals() };
        for column in displacement.seen.into_iter().flatten() {
            self.assign(Operand::Column(column), graph.constant(0.0));
        }
        if let Some(drift) = &pool.drift {
            let ([x, y, z], rates) =
                (scope.vector(&drift.linear).0, [&drift.speed_factor, &drift.radial, &drift.orbital]);
            let [speed_factor, radial, orbital] = rates.map(|rate| scope.number(rate));
            let op = self.midway(|this| {
                let [x, y, z, speed_factor, radial, orbital] =
                    this.lasting([x, y, z, speed_factor, radial, orbital]);
                let center = ([radial, orbital] != [Operand::Constant(0.0); 2])
                    .then(|| this.inputs.request3(Input3::Node(pool.node)));
                let displacement =
                    Displacement { seen: displacement.seen.filter(|_| !drift.keeps_heading), ..displacement };
                DriftMotion {
                    linear: [x, y, z],
                    speed_factor,
                    center,
                    radial,
                    orbital,
                    midway,
                    start,
                    displacement,
                }
            });
            factor = op.speed_factor;
            self.push(Op::Drift(Box::new(op)));
        }
        if pool.wind != 0.0 {
            let (frame, warm) =
                (SpaceFrame::of_pool(false, &mut self.inputs), self.inputs.request(Input::Warm));
            let [share] = self.lasting([scope.number(&pool.wind)]);
            self.push(Op::Wind(Box::new(WindMotion { share, frame, warm, midway, displacement })));
        }
        match pool.expiry {
            Expiry::Repeat => {
                let age =
                    graph.call(Function::RepeatAge, [graph.column(Column::AGE), graph.column(Column::LIFE)]);
                self.assign(Operand::Column(Column::AGE), age);
            }
            Expiry::Freeze => self.push(Op::Freeze(Freeze)),
            Expiry::Die | Expiry::Hold => {}
        }
        factor
    }

    /// The column of a length of the effect's, in the pool's space.
    pub(super) fn length(&mut self, length: Val<'_>) -> Temp {
        let scale = length.graph.input(Input::Scale, Change::Never);
        let length = if self.pool.space == Space::Local { length } else { length * scale };
        self.temps([length.with(Function::Limit, PARAMETERS.max)])[0]
    }

    fn guide(&mut self, flight: Temp) {
        let graph = &Values::new();
        let scope = self.moved(graph, flight);
        let op = match &self.pool.guide {
            Some(Guide::Bezier(arc)) => {
                let mut along = |node, length: &'a Formula| match scope.number(length).as_value() {
                    Some(length) => self.inputs.request3(Input3::AlongNode(node, length)),
                    None => self.temps(
                        (Triple(graph.input3(Input3::AlongNode(node, Value::ONE), Change::Always))
                            * scope.number(length))
                        .0,
                    ),
                };
                Op::Bezier(Box::new(BezierGuide {
                    departure: along(arc.from, &arc.departure),
                    arrival: along(arc.to, &arc.arrival),
                    birthplace: self.attribute(Attribute::Birthplace),
                    target: self.inputs.request3(Input3::Node(Some(arc.to))),
                    seconds: self.lasting([scope.number(&arc.seconds)])[0],
                }))
            }
            Some(Guide::Bolt(bolt)) => Op::Bolt(Box::new(BoltGuide {
                number: self.attribute(Attribute::Number),
                points: self.inputs.request(Input::KeptCount),
                ends: [bolt.from, bolt.to].map(|node| self.inputs.request3(Input3::Node(Some(node)))),
                radius: self.length(scope.number(&bolt.radius)),
                roughness: self.lasting([scope.number(&bolt.roughness)])[0],
                longest_spacing: bolt.longest_spacing.map(|length| self.length(graph.constant(length))),
                epoch: match (scope.number(&bolt.period), graph.constant(to_seconds(self.inputs.beat()))) {
                    (period, _) if period.as_value().is_some() => {
                        self.inputs.request(Input::Epoch { period: period.as_value().unwrap_or(Value::ONE) })
                    }
                    (period, beat) => {
                        let periods = scope.variable(Variable::Time).number()
                            / graph.constant(0.0).below(period).select(period, beat);
                        self.temps([periods.then(Function::Floor).with(Function::Rem, EXACT as f32)])[0]
                    }
                },
            })),
            None => return,
        };
        self.push(op);
    }

    /// Adds `sign` times the present offset to the position.
    fn offset(&mut self, sign: f32) {
        let (pool, graph) = (self.pool, &Values::new());
        if pool.offset != 0.0 {
            // It ends with the life, so that links find the dead where they died.
            let offset = self.scope(graph, Stage::Offset).at_death().vector(&pool.offset);
            let offset = self.operands(offset.0);
            self.push(Op::Offset(Offset { offset, sign }));
        }
    }

    fn turn(&mut self, flight: Temp, lives_long: bool) {
        let (spin, graph) = (&self.pool.look.spin, &Values::new());
        if *spin != 0.0 {
            let rate = self.scope(graph, Stage::Move).midway(self.middle_of_move(flight, true)).number(spin);
            if rate.entry().change == Change::Always {
                self.change = Change::Always;
            }
            let (turn, residual) = (
                self.attribute(Attribute::Turn),
                lives_long.then(|| self.attribute(Attribute::TurnResidual)),
            );
            let [rate] = self.midway(|this| this.operands([rate.with(Function::Limit, MAX_STATE)]));
            self.push(Op::Turn(Turn { turn, residual, rate, flight }));
        }
    }

    fn heading(&mut self) {
        if let Some(heading) = self.layout.heading() {
            let drift = shows_drift(self.pool).then(|| self.attribute(Attribute::Drift));
            self.push(Op::Heading(Heading { heading, drift }));
        }
    }

    /// Sets the attributes, and then ends the lives that are to end.
    fn finish_step(&mut self, flight: Temp) {
        let (step, graph) = (&self.pool.step, &Values::new());
        let mut scope = self.at_death(self.moved(graph, flight));
        let before = scope.attributes.clone();
        for assignment in &step.attributes {
            let Some(index) = self.layout.declared.iter().position(|it| it.name == assignment.name) else {
                continue;
            };
            let value = scope.value(&assignment.value.0);
            scope.attributes[index] =
                Parts::new(before[index].kind, |part| value.of[part].with(Function::Limit, MAX_STATE));
            self.change = Change::Always;
        }
        let mut outputs = Vec::new();
        for ((declared, old), new) in self.layout.declared.iter().zip(before).zip(&scope.attributes) {
            let parts = declared.columns().zip(new.of).zip(old.of).filter(|((_, new), old)| new != old);
            outputs.extend(parts.map(|((column, part), _)| (part, Some(Operand::Column(Column(column))))));
        }
        outputs.push((scope.number(&step.kill), None));
        if let Some(flag) = self.emit(&outputs).pop().filter(|&flag| flag != Operand::Constant(0.0)) {
            self.push(Op::Kill(Kill { flag }));
        }
    }
}
