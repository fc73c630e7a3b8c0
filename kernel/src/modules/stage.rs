//! The optional passes of a sub-step, as lists that `compile` puts together.

use alloc::vec::Vec;

use glam::Vec3;

use super::drift::{Blowing, Drifting, Swaying};
use super::guide::{Arcing, Bolting};
use super::input::{Input3, Inputs};
use super::life::{freeze, repeat_life, share_life};
use super::past::{close_tail, copy_position};
use super::sampled::Sampled;
use super::scalar::Scalar;
use super::turn::add_turn;
use super::wrap::wrap;
use crate::effect::{Expiry, Facing, Guide, Pool, Value};
use crate::simd::Simd;
use crate::storage::{Block, Column, Layout, Temp};
use crate::world::Surroundings;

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
