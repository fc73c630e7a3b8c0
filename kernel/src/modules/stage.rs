//! The optional passes of a sub-step, as lists that `compile` puts together.

use alloc::vec::Vec;

use glam::Vec3;

use super::drift::{Blowing, Drifting, Swaying, forget_velocity};
use super::guide::{Arcing, Bolting};
use super::input::Inputs;
use super::life::{freeze, repeat_life, share_life};
use super::past::{close_tail, copy_position, remember};
use super::scalar::Scalar;
use super::turn::Turning;
use super::wrap::Wrapping;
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
    /// See [`Wrapping::jump`].
    pub jumps: Option<[Temp; 3]>,
    /// See [`Drifting::pace`].
    pub pace: Option<Scalar>,
}

#[derive(Debug, Default)]
pub(super) struct StageList(Vec<Stage>);

#[derive(Debug)]
enum Stage {
    ShareLife(Scalar),
    CopyPosition([Column; 3]),
    /// Notes where a particle was drawn, before its sway is taken away.
    MarkStart,
    /// With a sign of −1 it takes the offset away.
    Sway(Swaying, f32),
    ForgetDrift([Column; 2]),
    Drift(Drifting),
    Wind(Blowing),
    Bezier(Arcing),
    Bolt(Bolting),
    RepeatLife,
    Freeze,
    Wrap(Wrapping),
    Turn(Turning),
    Tail {
        tail: [Column; 3],
        lag: Scalar,
    },
}

impl Stages {
    /// `start` will hold the position before the move.
    pub fn new(pool: &Pool, layout: &Layout, flight: Temp, start: [Temp; 3], inputs: &mut Inputs) -> Self {
        let mut stages = Self::default();
        let Self {
            at_birth: StageList(at_birth),
            before: StageList(before),
            in_flight: StageList(in_flight),
            after: StageList(after),
            jumps,
            pace,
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
                in_flight.extend(layout.drift.map(Stage::ForgetDrift));
                if let Some(drift) = &pool.drift {
                    let drifting = Drifting::new(drift, flight, start, layout, inputs);
                    *pace = Some(drifting.pace);
                    in_flight.push(Stage::Drift(drifting));
                }
                if pool.wind != 0.0 {
                    in_flight.push(Stage::Wind(Blowing::new(pool.wind, flight, layout, inputs)));
                }
            }
        }
        match pool.expiry {
            Expiry::Repeat => in_flight.push(Stage::RepeatLife),
            Expiry::Freeze => in_flight.push(Stage::Freeze),
            Expiry::Die | Expiry::Hold => {}
        }
        if !pool.sways.is_empty() && layout.has_past() {
            before.push(Stage::MarkStart);
        }
        for (number, sway) in pool.sways.iter().enumerate() {
            for (list, sign) in [(&mut *at_birth, 1.0), (before, -1.0), (after, 1.0)] {
                list.push(Stage::Sway(Swaying::new(sway, number, pool.expiry == Expiry::Die, inputs), sign));
            }
        }
        if let Some(life @ Value::Parameter(_)) = pool.shared_life {
            before.push(Stage::ShareLife(inputs.scalar(life)));
        }
        if let Some(turn) = layout.turn.filter(|_| pool.look.turn_rate != 0.0) {
            after.push(Stage::Turn(Turning::new(&pool.look, turn, layout.turn_residual, flight, inputs)));
        }
        if let (Some(Facing::Streak { lag }), Some(tail)) = (pool.facing(), layout.tail) {
            at_birth.push(Stage::CopyPosition(tail));
            after.push(Stage::Tail { tail, lag: inputs.midway(|inputs| inputs.scalar(lag)) });
        }
        if pool.wrap != Vec3::ZERO {
            let wrapping = Wrapping::new(pool.wrap, layout, inputs);
            after.push(Stage::Wrap(wrapping));
            *jumps = wrapping.jump;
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
                Stage::MarkStart => remember(block, Column::POSITION, Temp::START),
                Stage::ForgetDrift(seen) => forget_velocity(block, seen),
                Stage::Drift(ref drift) => drift.carry(block),
                Stage::Wind(ref wind) => wind.blow(block, surroundings),
                Stage::Bezier(ref arc) => arc.place(block),
                Stage::Bolt(ref bolt) => bolt.place(block),
                Stage::RepeatLife => repeat_life(block),
                Stage::Freeze => freeze(block),
                Stage::Wrap(ref wrapping) => wrapping.wrap(block),
                Stage::Turn(ref turning) => turning.add(block),
                Stage::Tail { tail, lag } => close_tail(block, tail, lag),
            }
        }
    }
}
