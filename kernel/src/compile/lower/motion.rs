//! A sub-step: forces, the move, and all that acts on the position after it.

use alloc::{boxed::Box, vec::Vec};
use core::f32::consts::TAU;

use glam::Vec3;

use super::Lowering;
use crate::base::{Channel, GOLDEN, Interval, Pass, ROUGH_SIN_SCALE, in_range, to_seconds};
use crate::compile::{Clocks, Values};
use crate::effect::{Attractor, Expiry, Facing, Force, Guide, Pull, Space, Turbulence, Value, Waves};
use crate::ops::{
    Acceleration, BezierGuide, BoltGuide, CopyVector, Displacement, DriftMotion, Field, Forces, Freeze,
    Function, Heading, Input, Input3, Inputs, Instruction, Integrate, Midway, Moves, Offset, Op, Operand,
    RandomForce, SpaceFrame, Tail, TurbulentForce, Turn, Weights, WindMotion, WrapAround,
};
use crate::storage::{Attribute, Column, Temp};

/// Seconds. Up to this age a float adds up steps of 1/240 s to within 0.1%.
const LONG_LIFE: f32 = 64.0;
const SLOWEST_TEMPO: f32 = 0.05;

/// The parts of [`Code`](super::Code) that motion makes.
pub(crate) struct MotionLists {
    pub birth: Vec<Instruction>,
    pub weights: Option<Weights>,
    pub step: Vec<Instruction>,
    pub hold: Vec<Instruction>,
    pub jumps: Option<[Temp; 3]>,
}

impl Lowering<'_> {
    pub(super) fn motion(&mut self) -> MotionLists {
        let pool = self.pool;
        // A particle stops moving at the end of its life to freeze, or for links to find it there.
        let stops_at_death =
            (self.role.is_watched && pool.expiry == Expiry::Die) || pool.expiry == Expiry::Freeze;
        let flight = if stops_at_death { Temp::FLIGHT } else { Temp::STEP };
        let lives_long =
            pool.life_limits().max > LONG_LIFE || matches!(pool.expiry, Expiry::Hold | Expiry::Repeat);
        let residuals = lives_long.then(|| self.attribute(Attribute::Residuals));
        let tail = match pool.draw.facing() {
            Some(Facing::Streak { lag }) => Some(Tail {
                tail: self.attribute(Attribute::Tail),
                lag: self.midway(|this| this.inputs.operand(lag)),
            }),
            _ => None,
        };
        // Trails and tails go from where a particle was drawn, and all else from there without its sway.
        let (has_past, has_trail) = (tail.is_some() || pool.draw.trail.is_some(), pool.draw.trail.is_some());
        let start = if has_past && !pool.sways.is_empty() { self.inputs.reserve() } else { Temp::START };
        let jumps = (has_trail && pool.wrap != Vec3::ZERO).then(|| self.inputs.reserve());
        let speed_factor =
            match pool.drift.as_ref().map_or(Some(1.0), |drift| drift.speed_curve.as_constant()) {
                Some(factor) => Operand::Constant(factor),
                None => Operand::Temp(self.inputs.reserve::<1>()[0]),
            };
        let weights = Weights {
            drag: self.midway(|this| this.inputs.operand(pool.drag)),
            flight,
            beat: to_seconds(self.inputs.beat()),
            leads: self.inputs.lead() > 0.0,
            drags_last: pool.drags_last,
            since_beat: pool.starts_unforced.then(|| self.inputs.request(Input::SinceBeat)),
            steady: None,
        };
        let (weights, drag_varies) = (weights.folded(), stops_at_death || pool.drag.as_constant().is_none());

        let birth = self.list(Pass::Births, |this| {
            this.share_life();
            if let Some(Guide::Bezier(_)) = pool.guide {
                let birthplace: [Column; 3] = this.attribute(Attribute::Birthplace);
                this.copy(Column::POSITION, birthplace.map(Operand::Column));
            }
            this.sways(1.0);
            tail.iter().for_each(|tail| this.copy(Column::POSITION, tail.tail.map(Operand::Column)));
        });
        let keeps_start = self.collides() || pool.drift.is_some() || has_past;
        let step = self.list(Pass::Steering, |this| {
            if start != Temp::START {
                this.copy(Column::POSITION, Temp::START.map(Operand::Temp));
            }
            this.sways(-1.0);
            this.share_life();
            this.pass = Pass::Integrate;
            stops_at_death.then(|| this.cut_flight());
            this.pass = Pass::Forces;
            let acceleration = this.midway(|this| this.forces(flight));

            this.pass = Pass::Integrate;
            let start_velocity = this.collides().then(|| this.inputs.reserve());
            keeps_start.then(|| this.copy(Column::POSITION, start.map(Operand::Temp)));
            start_velocity.inspect(|to| this.copy(Column::VELOCITY, to.map(Operand::Temp)));
            let dies_of_age = pool.expiry == Expiry::Die;
            this.push(Op::Integrate(Box::new(Integrate {
                acceleration,
                weights,
                drag_varies,
                residuals,
                dies_of_age,
            })));

            this.pass = Pass::Steering;
            this.extend_move(flight, start, speed_factor);
            if let Some(start_velocity) = start_velocity {
                let (Weights { drag, beat, .. }, lead) = (weights, this.inputs.lead());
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
            this.guide();
            this.sways(1.0);
            this.turn(flight, lives_long);
            tail.into_iter().for_each(|tail| this.push(Op::Tail(tail)));
            if pool.wrap != Vec3::ZERO {
                let (camera, tail) = (this.inputs.request3(Input3::Camera), this.layout.tail());
                this.push(Op::Wrap(Box::new(WrapAround { camera, size: pool.wrap, tail, jump: jumps })));
            }
            this.heading();
        });
        let hold = self.list(Pass::Births, |this| {
            if this.role.is_replaced || this.role.emitters.iter().any(|&it| this.effect.emitters[it].fill) {
                keeps_start.then(|| this.copy(Column::POSITION, start.map(Operand::Temp)));
                (start != Temp::START).then(|| this.copy(Column::POSITION, Temp::START.map(Operand::Temp)));
                if this.layout.drift().is_some() {
                    this.cut_flight();
                    this.extend_move(flight, start, speed_factor);
                }
                this.heading();
            }
        });
        MotionLists { birth, weights: (!drag_varies).then_some(weights), step, hold, jumps }
    }

    fn copy(&mut self, from: [Column; 3], to: [Operand; 3]) {
        self.push(Op::Copy(CopyVector { from, to }));
    }

    /// Gives every particle the life that a parameter has, which is endless while it is negative.
    fn share_life(&mut self) {
        let (Some(life @ Value::Parameter(_)), graph) = (self.pool.shared_life, &Values::new()) else {
            return;
        };
        let (life, [zero, endless]) = (graph.value(life), [0.0, f32::INFINITY].map(|it| graph.constant(it)));
        self.assign(
            Operand::Column(Column::LIFE),
            graph.call(Function::IfBelow, [life, zero, endless, life]),
        );
    }

    /// Ends each flight with the particle's life.
    fn cut_flight(&mut self) {
        let graph = &Values::new();
        let arguments = [graph.column(Column::AGE), graph.column(Column::LIFE), graph.temp(Temp::STEP)];
        self.assign(Operand::Temp(Temp::FLIGHT), graph.call(Function::TimeAlive, arguments));
    }

    fn middle_of_move(&self, flight: Temp, has_aged: bool) -> Midway {
        Midway { flight, shift: if has_aged { self.inputs.lead() } else { -self.inputs.lead() }, has_aged }
    }

    /// Sums gravity and the forces. A sum that is a constant or an input costs no operation.
    fn forces(&mut self, flight: Temp) -> Acceleration {
        let (pool, midway, inputs) = (self.pool, self.middle_of_move(flight, false), &mut self.inputs);
        let (gravity, factor, mut constant, mut fields) =
            (pool.gravity, pool.gravity_scale, Vec3::ZERO, Vec::new());
        match factor.as_constant() {
            _ if gravity == Vec3::ZERO || factor == 0.0 => {}
            _ if pool.gravity_takes_scale => {
                fields.push(Field::Uniform(inputs.request3(Input3::ScaledVector(gravity, factor))))
            }
            Some(factor) if pool.space != Space::Local => constant = (gravity * factor).map(in_range),
            _ => fields.push(Field::Uniform(inputs.request3(Input3::WorldVector(gravity, factor)))),
        }
        // The bits of the sum depend on its order: the fields, the random forces, and then the turbulence.
        let (mut random, mut turbulent) = (Vec::new(), Vec::new());
        for (force, number) in pool.forces.iter().zip(1..) {
            match *force {
                Force::Constant(acceleration) => constant += acceleration,
                Force::Random(range) if range.iter().all(|axis| axis.min == axis.max) => {
                    constant += Vec3::from(range.map(|axis| axis.min))
                }
                Force::Random(range) => random.push(RandomForce { range, salt: GOLDEN.wrapping_mul(number) }),
                Force::Attractor(Attractor { strength: 0.0, .. })
                | Force::Waves(Waves { strength: 0.0, .. })
                | Force::Pull(Pull { strength: Value::Constant(0.0), .. }) => {}
                Force::Attractor(Attractor { center, strength }) => {
                    fields.push(Field::Attractor { center: inputs.request3(Input3::Point(center)), strength })
                }
                Force::Pull(Pull { node, strength }) => fields.push(Field::Pull {
                    center: inputs.request3(Input3::Node(Some(node))),
                    strength: inputs.request(Input::Length(strength)),
                }),
                Force::Waves(waves) => fields.push(waves_field(waves, inputs)),
                Force::Turbulence(ref turbulence) => turbulent.push(turbulence),
            }
        }
        match fields[..] {
            _ if !random.is_empty() || !turbulent.is_empty() => {}
            [] => return Acceleration::Constant(constant),
            [Field::Uniform(input)] if constant == Vec3::ZERO => return Acceleration::Input(input),
            _ => {}
        }
        self.push(Op::Forces(Forces { constant, fields, midway }));
        random.into_iter().for_each(|force| self.push(Op::RandomForce(force)));
        for Turbulence { waves, strength } in turbulent {
            let waves = waves.iter().map(|wave| {
                let (turns_per_unit, turns) = (wave.frequency / TAU, wave.phase / TAU);
                let phase = self.inputs.request(Input::Phase {
                    turns_per_unit,
                    radians_per_second: wave.rate,
                    turns,
                });
                (wave.amplitude * ROUGH_SIN_SCALE, turns_per_unit, phase)
            });
            let (waves, graph) = (waves.collect(), &Values::new());
            let strength = self.operand(clocks_midway(graph, midway).curve(strength));
            self.push(Op::Turbulence(TurbulentForce { waves, strength, midway }));
        }
        Acceleration::Summed
    }

    /// The columns for the velocity of drift and wind, if the pool has any that a sprite can be aligned to.
    pub(super) fn seen_drift(&mut self) -> Option<[Column; 2]> {
        let drifts =
            self.pool.wind != 0.0 || self.pool.drift.as_ref().is_some_and(|drift| !drift.keeps_heading);
        drifts.then(|| self.attribute(Attribute::Drift))
    }

    /// What comes between the integrator and the sweep. `speed_factor` gets the value of the drift's speed curve.
    fn extend_move(&mut self, flight: Temp, start: [Temp; 3], speed_factor: Operand) {
        let (pool, midway, graph) = (self.pool, self.middle_of_move(flight, true), &Values::new());
        let displacement = Displacement { seen: self.layout.drift(), residuals: self.layout.residuals() };
        for column in displacement.seen.into_iter().flatten() {
            self.assign(Operand::Column(column), graph.constant(0.0));
        }
        if let Some(drift) = &pool.drift {
            let clocks = clocks_midway(graph, midway);
            let factors = [
                (clocks.curve(&drift.linear_curve), None),
                (clocks.curve(&drift.speed_curve), Some(speed_factor)),
            ];
            let op = self.midway(|this| DriftMotion {
                linear: drift.linear,
                linear_factor: this.emit(&factors)[0],
                speed_factor,
                center: (drift.radial != 0.0 || drift.orbital != 0.0)
                    .then(|| this.inputs.request3(Input3::Node(pool.node))),
                radial: drift.radial,
                orbital: drift.orbital,
                midway,
                start,
                displacement: Displacement {
                    seen: displacement.seen.filter(|_| !drift.keeps_heading),
                    ..displacement
                },
            });
            self.push(Op::Drift(Box::new(op)));
        }
        if pool.wind != 0.0 {
            let (frame, warm) =
                (SpaceFrame::of_pool(false, &mut self.inputs), self.inputs.request(Input::Warm));
            self.push(Op::Wind(Box::new(WindMotion { share: pool.wind, frame, warm, midway, displacement })));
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
    }

    fn guide(&mut self) {
        let op = match self.pool.guide {
            Some(Guide::Bezier(arc)) => Op::Bezier(Box::new(BezierGuide {
                birthplace: self.attribute(Attribute::Birthplace),
                departure: self.inputs.request3(Input3::AlongNode(arc.from, arc.departure)),
                arrival: self.inputs.request3(Input3::AlongNode(arc.to, arc.arrival)),
                target: self.inputs.request3(Input3::Node(Some(arc.to))),
                seconds: self.inputs.operand(arc.seconds),
            })),
            Some(Guide::Bolt(bolt)) => Op::Bolt(Box::new(BoltGuide {
                number: self.attribute(Attribute::Number),
                points: self.inputs.request(Input::KeptCount),
                ends: [bolt.from, bolt.to].map(|node| self.inputs.request3(Input3::Node(Some(node)))),
                radius: self.inputs.request(Input::Length(bolt.radius)),
                roughness: self.inputs.operand(bolt.roughness),
                longest_spacing: bolt
                    .longest_spacing
                    .map(|length| self.inputs.request(Input::Length(length.into()))),
                epoch: self.inputs.request(Input::Epoch { period: bolt.period }),
            })),
            None => return,
        };
        self.push(op);
    }

    /// Adds `sign` times each sway's present offset to the position.
    fn sways(&mut self, sign: f32) {
        for (sway, number) in self.pool.sways.iter().zip(1..) {
            let graph = &Values::new();
            let id = graph.call(
                Function::Rehash,
                [graph.column(Column::ID), graph.integer(GOLDEN.wrapping_mul(number))],
            );
            let around_one =
                |range: f32, channel| graph.random(id, Interval::new(1.0 - range, 1.0 + range), channel);
            let mut age = graph.column(Column::AGE);
            if self.pool.expiry == Expiry::Die {
                // It ends with the life, so that links find the dead where they died.
                age = graph.call(Function::Min, [age, graph.column(Column::LIFE).then(Function::Abs)]);
            }
            let clocks = graph
                .clocks(age * around_one(sway.tempo_range, Channel::Life).with(Function::Max, SLOWEST_TEMPO));
            let amount =
                self.operand(clocks.curve(&sway.curve) * around_one(sway.amplitude_range, Channel::Size));
            self.push(Op::Offset(Offset { axis: sway.axis * sign, amount }));
        }
    }

    fn turn(&mut self, flight: Temp, lives_long: bool) {
        let (look, graph) = (&self.pool.look, &Values::new());
        if look.turn_rate != 0.0 {
            let rate = graph.value(look.turn_rate)
                * clocks_midway(graph, self.middle_of_move(flight, true)).curve(&look.turn_curve);
            let (turn, residual) = (
                self.attribute(Attribute::Turn),
                lives_long.then(|| self.attribute(Attribute::TurnResidual)),
            );
            let rate = self.midway(|this| this.operand(rate));
            self.push(Op::Turn(Turn { turn, residual, rate, flight }));
        }
    }

    fn heading(&mut self) {
        if let Some(heading) = self.layout.heading() {
            let drift = self.seen_drift();
            self.push(Op::Heading(Heading { heading, drift }));
        }
    }
}

fn clocks_midway<'a>(graph: &'a Values<'a>, Midway { flight, shift, has_aged }: Midway) -> Clocks<'a> {
    let aged = if has_aged { graph.temp(Temp::STEP) } else { graph.constant(0.0) };
    graph.clocks(graph.call(
        Function::AgeMidway,
        [graph.column(Column::AGE), graph.temp(flight), graph.constant(shift), aged],
    ))
}

fn waves_field(waves: Waves, inputs: &mut Inputs) -> Field {
    let turns_per_unit = waves.frequency / TAU;
    let mut phases = |rates: Vec3, axes_on: usize, turns: f32| {
        [0, 1, 2].map(|pushed| {
            let turns_per_unit = Vec3::AXES[(pushed + axes_on) % 3] * turns_per_unit;
            inputs.request(Input::Phase { radians_per_second: rates[pushed], turns_per_unit, turns })
        })
    };
    // A cosine is a sine that is a quarter of a turn ahead.
    let (sines, cosines) = (phases(waves.sine_rates, 1, 0.0), phases(waves.cosine_rates, 2, 0.25));
    Field::Waves { strength: waves.strength, turns_per_unit, sines, cosines }
}
