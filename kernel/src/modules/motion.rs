//! One sub-step of a block: which of the passes that move it run, and in what order.

#[path = "recipe/motion.rs"]
mod recipe;

use alloc::boxed::Box;

use glam::Vec3;

use super::Context;
use super::drift::seen_velocity;
use super::flight::Moves;
use super::force::Forces;
use super::input::Inputs;
use super::integrate::{
    Acceleration, Weights, coast, cut_flights, integrate, integrate_evenly, integrate_finely,
};
use super::past::remember;
use super::scalar::Scalar;
use super::sink::Sinking;
use super::stage::Stages;
use super::sweep::Sweeper;
use crate::effect::{Expiry, Pool, Value};
use crate::profile::Pass;
use crate::simd::math::atan2;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, LaneSet, Layout, Temp};
use crate::world::Surroundings;

/// Below this speed across the screen, in units a second, a particle keeps its heading.
const RESTING_SPEED: f32 = 1e-6;

#[derive(Debug)]
pub(crate) struct Motion {
    forces: Forces,
    forces_vary: bool,
    weights: Weights,
    residuals: Option<[Column; 4]>,
    sweeper: Option<Box<Sweeper>>,
    /// Whether a particle stops moving at the end of its life: to freeze, or for links to find it there.
    stops_at_death: bool,
    /// Whether drag has to be worked out for each block.
    drag_varies: bool,
    /// The scratch columns for the position and the velocity before the move, if anything reads them.
    start: Option<[Temp; 3]>,
    start_velocity: Option<[Temp; 3]>,
    heading: Option<Column>,
    drift: Option<[Column; 2]>,
    extras: Option<Box<Extras>>,
    /// Whether anything follows the move.
    has_more: bool,
}

/// What is known of the steps of a block's lanes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Steps {
    /// They are all the same, which changes the speed and not the result.
    Even,
    Uneven,
}

/// The parts of a sub-step that most pools do not have.
#[derive(Debug)]
struct Extras {
    stages: Stages,
    sink: Option<Sinking>,
    dies_of_age: bool,
}

impl Motion {
    /// `up` is the effect's, and `watched` says that links want to know where particles die.
    pub fn new(pool: &Pool, layout: &Layout, up: Vec3, watched: bool, inputs: &mut Inputs) -> Self {
        let dies_of_age = pool.expiry == Expiry::Die;
        let stops_at_death = (watched && dies_of_age) || pool.expiry == Expiry::Freeze;
        let flight = if stops_at_death { Temp::FLIGHT } else { Temp::STEP };
        let forces = inputs.midway(|inputs| Forces::new(pool, flight, inputs));
        let weights = Weights::new(pool, flight, inputs);

        let sink = pool.sink.filter(|sink| sink.radius != 0.0);
        let sweeps = !pool.colliders.is_empty() || !pool.surfaces.is_empty() || sink.is_some();
        // Trails and tails go from where a particle was drawn, and all else from there without its sway.
        let start = if layout.has_past() && !pool.sways.is_empty() { inputs.reserve() } else { Temp::START };
        let stages = Stages::new(pool, layout, flight, start, inputs);
        let moves = sweeps.then(|| Moves {
            start,
            start_velocity: inputs.reserve(),
            seconds: flight,
            drag: weights.drag,
            pace: stages.pace.unwrap_or(Scalar::Constant(1.0)),
            beat: inputs.beat(),
            lead: inputs.lead(),
        });
        let sweeper = moves.and_then(|moves| Sweeper::new(pool, layout, up, moves, inputs)).map(Box::new);
        let sink = sink.zip(moves).map(|(sink, moves)| Sinking::new(sink, moves, inputs));
        let extras = (sink.is_some() || !dies_of_age || !stages.is_empty())
            .then(|| Box::new(Extras { stages, sink, dies_of_age }));
        Self {
            has_more: extras.is_some() || sweeper.is_some() || layout.heading.is_some(),
            start: (sweeps || pool.drift.is_some() || layout.has_past()).then_some(start),
            start_velocity: moves.map(|moves| moves.start_velocity),
            forces_vary: forces.vary(),
            forces,
            weights,
            residuals: layout.residuals,
            sweeper,
            stops_at_death,
            drag_varies: stops_at_death || matches!(pool.drag, Value::Parameter(_)),
            heading: layout.heading,
            drift: layout.drift,
            extras,
        }
    }

    /// The scratch columns in which surfaces report their hits.
    pub fn reports(&self) -> Option<super::HitColumns> {
        self.sweeper.as_ref()?.reports()
    }

    /// The scratch columns that say how far each particle with a trail has jumped.
    pub fn jumps(&self) -> Option<[Temp; 3]> {
        self.extras.as_ref()?.stages.jumps
    }

    /// Works out what follows from [`Temp::STEP`] alone. Call it whenever that column has changed.
    pub fn prepare<S: Simd>(&self, block: &Block<'_, S>) {
        if !self.drag_varies {
            self.weights.fill(block, None);
        }
    }

    /// Completes the state of newborns that have their place and age.
    pub fn begin<S: Simd>(&self, block: &Block<'_, S>, surroundings: &Surroundings) {
        if let Some(extras) = &self.extras {
            extras.stages.at_birth.run(block, surroundings);
        }
    }

    /// Steps the block, and returns those of the `live` lanes that died. Call it within a pass.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &self,
        block: &Block<'_, S>,
        live: &LaneSet,
        steps: Steps,
        context: &Context<'_>,
    ) -> LaneSet {
        if let Some(extras) = &self.extras {
            extras.stages.before.run(block, context.surroundings);
            context.stopwatch.lap(Pass::Steering);
        }
        if self.stops_at_death {
            cut_flights(block);
        }
        let unforced =
            self.weights.since_beat.filter(|&since_beat| self.weights.has_unforced(block, since_beat));
        let weighs = self.drag_varies || unforced.is_some();
        if weighs {
            self.weights.fill(block, unforced);
        }
        if self.forces_vary {
            self.forces.sum(block);
            context.stopwatch.lap(Pass::Forces);
        }
        if let Some(start) = self.start {
            remember(block, Column::POSITION, start);
            self.start_velocity.into_iter().for_each(|start| remember(block, Column::VELOCITY, start));
        }
        let is_even = steps == Steps::Even && !weighs;
        let mut dead = match self.residuals {
            Some(residuals) => integrate_finely(block, live, self.acceleration(block), residuals),
            None if is_even && !self.forces_vary => coast(block, live, self.forces.constant),
            None if is_even => pass!(block.simd, move || integrate_evenly(block, live)),
            None => pass!(block.simd, move || integrate(block, live, self.acceleration(block))),
        };
        if steps == Steps::Even && unforced.is_some() {
            // The next block counts on the weights that all steps of this length have.
            self.prepare(block);
        }
        context.stopwatch.lap(Pass::Integrate);
        if self.has_more {
            dead = self.finish(block, *live, dead, context);
        }
        dead
    }

    /// All that follows the move.
    #[inline(never)]
    fn finish<S: Simd>(
        &self,
        block: &Block<'_, S>,
        live: LaneSet,
        expired: LaneSet,
        context: &Context<'_>,
    ) -> LaneSet {
        let (extras, &Context { surroundings, stopwatch, .. }) = (self.extras.as_deref(), context);
        if let Some(extras) = extras {
            extras.stages.in_flight.run(block, surroundings);
            stopwatch.lap(Pass::Steering);
        }
        let mut killed = LaneSet::default();
        if let Some(sweeper) = &self.sweeper {
            killed = sweeper.collide(block, self.acceleration(block), live, context);
        }
        if let Some(extras) = extras {
            if let Some(sink) = &extras.sink {
                killed = killed.with(sink.swallow(block, live.without(killed)));
            }
            extras.stages.after.run(block, surroundings);
            stopwatch.lap(Pass::Steering);
        }
        self.turn(block);
        if extras.is_none_or(|extras| extras.dies_of_age) { killed.with(expired) } else { killed }
    }

    /// Sets what [`Motion::advance`] would, for newborns that do not move in their first sub-step.
    pub fn hold<S: Simd>(&self, block: &Block<'_, S>, surroundings: &Surroundings) {
        if let Some(start) = self.start {
            [start, Temp::START].into_iter().for_each(|to| remember(block, Column::POSITION, to));
        }
        if let (Some(extras), Some(_)) = (&self.extras, self.drift) {
            cut_flights(block);
            extras.stages.in_flight.run(block, surroundings);
        }
        self.turn(block);
    }

    #[inline(always)]
    fn acceleration<'a, S: Simd>(&self, block: &Block<'a, S>) -> Acceleration<'a, S> {
        if self.forces_vary {
            Acceleration::Varying(block.temp3(Temp::ACCELERATION))
        } else {
            Acceleration::Constant(block.simd.splat3(self.forces.constant))
        }
    }

    #[inline(always)]
    fn turn<S: Simd>(&self, block: &Block<'_, S>) {
        let Some(heading) = self.heading else { return };
        pass!(block.simd, move || {
            let heading = block.column(heading);
            for i in block.registers() {
                let [x, y] = seen_velocity(block, i, self.drift);
                let moving = (x.abs() + y.abs()).above(RESTING_SPEED);
                heading.set(i, moving.select(atan2(y, x).snapped(), heading.get(i)));
            }
        });
    }
}
