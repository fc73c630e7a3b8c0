//! The optional passes of a sub-step, as lists that `compile` puts together.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::Vec3;

use super::drift::{Blowing, Drifting, Swaying};
use super::guide::{Arcing, Bolting};
use super::input::{Input3, Inputs};
use super::sampled::Sampled;
use super::scalar::Scalar;
use crate::effect::{Expiry, Facing, Guide, Pool, Value};
use crate::limits::MAX_STATE;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Layout, Temp};
use crate::world::Surroundings;

/// An angle that adds up is kept within half of this, where a float still holds a step's share.
const TURN_PERIOD: f32 = 512.0 * TAU;

#[derive(Debug, Default)]
pub(super) struct Stages {
    pub at_birth: StageList,
    /// Before the forces.
    pub before: StageList,
    /// Between the move and the collisions.
    pub in_flight: StageList,
    pub after: StageList,
}

#[derive(Debug, Default)]
pub(super) struct StageList(Vec<Stage>);

#[derive(Debug)]
enum Stage {
    ShareLife(Scalar),
    CopyPosition([Column; 3]),
    /// With a sign of −1 it takes the offset away.
    Sway(Swaying, f32),
    Drift(Drifting),
    Wind(Blowing),
    Bezier(Arcing),
    Bolt(Bolting),
    RepeatLife,
    Freeze,
    Wrap {
        camera: [Temp; 3],
        size: Vec3,
    },
    Turn {
        turn: Column,
        rate: Scalar,
        curve: Sampled<1>,
        flight: Temp,
    },
    Tail {
        tail: [Column; 3],
        lag: Scalar,
    },
}

impl Stages {
    pub fn new(pool: &Pool, layout: &Layout, flight: Temp, inputs: &mut Inputs) -> Self {
        let mut stages = Self::default();
        let Self {
            at_birth: StageList(at_birth),
            before: StageList(before),
            in_flight: StageList(in_flight),
            after: StageList(after),
        } = &mut stages;

        if let Some(life @ Value::Parameter(_)) = pool.shared_life {
            at_birth.push(Stage::ShareLife(inputs.scalar(life)));
        }
        at_birth.extend(layout.birthplace.map(Stage::CopyPosition));
        match (pool.guide, layout.birthplace, layout.number) {
            (Some(Guide::Bezier(arc)), Some(birthplace), _) => {
                after.push(Stage::Bezier(Arcing::new(arc, birthplace, inputs)))
            }
            (Some(Guide::Bolt(bolt)), _, Some(number)) => {
                after.push(Stage::Bolt(Bolting::new(bolt, number, inputs)))
            }
            _ => {
                in_flight.extend(
                    pool.drift.as_ref().map(|drift| Stage::Drift(Drifting::new(drift, flight, inputs))),
                );
                in_flight
                    .extend((pool.wind != 0.0).then(|| Stage::Wind(Blowing::new(pool.wind, flight, inputs))));
            }
        }
        match pool.expiry {
            Expiry::Repeat => in_flight.push(Stage::RepeatLife),
            Expiry::Freeze => in_flight.push(Stage::Freeze),
            Expiry::Die | Expiry::Hold => {}
        }
        for (number, sway) in pool.sways.iter().enumerate() {
            for (list, sign) in [(&mut *at_birth, 1.0), (before, -1.0), (after, 1.0)] {
                list.push(Stage::Sway(Swaying::new(sway, number, inputs), sign));
            }
        }
        if let Some(life @ Value::Parameter(_)) = pool.shared_life {
            before.push(Stage::ShareLife(inputs.scalar(life)));
        }
        if pool.wrap != Vec3::ZERO {
            after.push(Stage::Wrap { camera: inputs.request3(Input3::Camera), size: pool.wrap });
        }
        if let Some(turn) = layout.turn.filter(|_| pool.look.turn_rate != 0.0) {
            let (rate, curve) =
                (inputs.scalar(pool.look.turn_rate), Sampled::new(&pool.look.turn_curve, 0, inputs));
            after.push(Stage::Turn { turn, rate, curve, flight });
        }
        if let (Some(Facing::Streak { lag }), Some(tail)) = (pool.facing(), layout.tail) {
            at_birth.push(Stage::CopyPosition(tail));
            after.push(Stage::Tail { tail, lag: inputs.scalar(lag) });
        }
        stages
    }

    pub fn is_empty(&self) -> bool {
        [&self.at_birth, &self.before, &self.in_flight, &self.after].iter().all(|list| list.0.is_empty())
    }
}

impl StageList {
    #[inline(never)]
    pub fn run<S: Simd>(&self, block: &Block<'_, S>, surroundings: &Surroundings) {
        for stage in &self.0 {
            match *stage {
                Stage::ShareLife(life) => share_life(block, life),
                Stage::CopyPosition(to) => copy_position(block, to),
                Stage::Sway(ref sway, sign) => sway.add(block, sign),
                Stage::Drift(ref drift) => drift.carry(block),
                Stage::Wind(ref wind) => wind.blow(block, surroundings),
                Stage::Bezier(ref arc) => arc.place(block),
                Stage::Bolt(ref bolt) => bolt.place(block),
                Stage::RepeatLife => repeat_life(block),
                Stage::Freeze => freeze(block),
                Stage::Wrap { camera, size } => wrap(block, camera, size),
                Stage::Turn { turn, rate, ref curve, flight } => {
                    add_turn(block, turn, [rate, curve.sample_now(block)[0]], flight)
                }
                Stage::Tail { tail, lag } => close_tail(block, tail, lag),
            }
        }
    }
}

fn share_life<S: Simd>(block: &Block<'_, S>, shared: Scalar) {
    pass!(block.simd, move || {
        let (life, shared) = (block.column(Column::LIFE), shared.of(block));
        for i in block.registers() {
            life.set(i, shared.get(i).below(0.0).select(f32::INFINITY, shared.get(i)));
        }
    });
}

fn copy_position<S: Simd>(block: &Block<'_, S>, to: [Column; 3]) {
    pass!(block.simd, move || {
        let (position, to) = (block.column3(Column::POSITION), block.column3(to));
        for i in block.registers() {
            to.set(i, position.get(i));
        }
    });
}

fn repeat_life<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (ages, lives) = (block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            let (age, life) = (ages.get(i), lives.get(i));
            let into_next = (age - (age / life).floor() * life).max(0.0).snapped();
            ages.set_where(i, life.above(0.0) & !age.below(life), into_next);
        }
    });
}

fn freeze<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            let frozen = !age.get(i).below(life.get(i));
            age.set_where(i, frozen, life.get(i));
            block.column3(Column::VELOCITY).set_where(i, frozen, block.simd.splat3(Vec3::ZERO));
        }
    });
}

fn wrap<S: Simd>(block: &Block<'_, S>, camera: [Temp; 3], size: Vec3) {
    pass!(block.simd, move || {
        for axis in (0..3).filter(|&axis| size[axis] > 0.0) {
            let (position, camera) = (block.column(Column::POSITION[axis]), block.temp(camera[axis]));
            for i in block.registers() {
                let boxes_out = ((position.get(i) - camera.get(i)) / size[axis]).round();
                position.set(i, (position.get(i) - boxes_out * size[axis]).limited(MAX_STATE));
            }
        }
    });
}

fn add_turn<S: Simd>(block: &Block<'_, S>, turn: Column, [rate, factor]: [Scalar; 2], flight: Temp) {
    pass!(block.simd, move || {
        let (turn, flight) = (block.column(turn), block.temp(flight));
        let (rate, factor) = (rate.of(block), factor.of(block));
        for i in block.registers() {
            let angle = turn.get(i) + rate.get(i) * factor.get(i) * flight.get(i);
            turn.set(i, (angle - (angle / TURN_PERIOD).round() * TURN_PERIOD).limited(TURN_PERIOD));
        }
    });
}

fn close_tail<S: Simd>(block: &Block<'_, S>, tail: [Column; 3], lag: Scalar) {
    pass!(block.simd, move || {
        let (position, tail) = (block.column3(Column::POSITION), block.column3(tail));
        let (step, lag) = (block.temp(Temp::STEP), lag.of(block));
        for i in block.registers() {
            tail.prefetch(i);
            let closed = (step.get(i) / lag.get(i).max(0.0)).min(1.0);
            tail.set(i, tail.get(i).lerp(position.get(i), closed).tamed());
        }
    });
}
