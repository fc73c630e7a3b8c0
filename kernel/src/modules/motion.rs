//! One sub-step of a block: which of the passes that move it run, and in what order.

#[path = "recipe/motion.rs"]
mod recipe;

use alloc::boxed::Box;

use glam::Vec3;

use super::Context;
use super::collide::Colliders;
use super::force::Forces;
use super::input::Inputs;
use super::integrate::{Acceleration, coast, cut_flights, integrate, unforce, weigh_drag};
use super::scalar::Scalar;
use super::sink::Sinking;
use super::stage::Stages;
use super::surface::Surfaces;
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
    drag: Scalar,
    drags_last: bool,
    starts_unforced: bool,
    colliders: Option<Colliders>,
    /// Whether a particle stops moving at the end of its life: to freeze, or for links to find it there.
    stops_at_death: bool,
    /// Whether drag has to be worked out for each block.
    drag_varies: bool,
    keeps_start: bool,
    heading: Option<Column>,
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
    /// They are what is left of the sub-step of birth.
    First,
}

/// The parts of a sub-step that most pools do not have.
#[derive(Debug)]
struct Extras {
    stages: Stages,
    surfaces: Option<Surfaces>,
    sink: Option<Sinking>,
    dies_of_age: bool,
}

impl Motion {
    /// `up` is the effect's, and `watched` says that links want to know where particles die.
    pub fn new(pool: &Pool, layout: &Layout, up: Vec3, watched: bool, inputs: &mut Inputs) -> Self {
        let forces = Forces::new(pool, inputs);
        let dies_of_age = pool.expiry == Expiry::Die;
        let stops_at_death = (watched && dies_of_age) || pool.expiry == Expiry::Freeze;
        let flight = if stops_at_death { Temp::FLIGHT } else { Temp::STEP };
        let extras = Extras {
            stages: Stages::new(pool, layout, flight, inputs),
            surfaces: (!pool.surfaces.is_empty()).then(|| Surfaces::new(pool, layout, up, flight, inputs)),
            sink: pool.sink.filter(|sink| sink.radius != 0.0).map(|sink| Sinking::new(sink, flight, inputs)),
            dies_of_age,
        };
        let sweeps = extras.surfaces.is_some() || extras.sink.is_some();
        let drifts = pool.drift.is_some() || pool.wind != 0.0;
        let extras = (sweeps || !dies_of_age || !extras.stages.is_empty()).then(|| Box::new(extras));
        let colliders = (!pool.colliders.is_empty()).then(|| Colliders::new(&pool.colliders, drifts, inputs));
        Self {
            has_more: extras.is_some() || colliders.is_some() || layout.heading.is_some(),
            keeps_start: sweeps || (drifts && colliders.is_some()) || !layout.trail.is_empty(),
            forces_vary: forces.vary(),
            forces,
            drag: inputs.scalar(pool.drag),
            drags_last: pool.drags_last,
            starts_unforced: pool.starts_unforced,
            colliders,
            stops_at_death,
            drag_varies: stops_at_death || matches!(pool.drag, Value::Parameter(_)),
            heading: layout.heading,
            extras,
        }
    }

    /// The scratch columns in which surfaces report their hits.
    pub fn reports(&self) -> Option<super::HitColumns> {
        self.extras.as_ref()?.surfaces.as_ref()?.reports
    }

    /// Works out what follows from [`Temp::STEP`] alone. Call it whenever that column has changed.
    pub fn prepare<S: Simd>(&self, block: &Block<'_, S>) {
        if !self.drag_varies {
            weigh_drag(block, self.drag, self.drags_last, self.flight());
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
        if steps == Steps::First && self.starts_unforced {
            unforce(block);
        } else if self.drag_varies {
            weigh_drag(block, self.drag, self.drags_last, self.flight());
        }
        if self.forces_vary {
            self.forces.sum(block);
            context.stopwatch.lap(Pass::Forces);
        }
        self.mark_start(block);
        let mut dead = if steps == Steps::Even && !self.forces_vary && !self.drag_varies {
            coast(block, live, self.forces.constant)
        } else {
            pass!(block.simd, move || integrate(block, live, self.flight(), self.acceleration(block)))
        };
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
        if let Some(colliders) = &self.colliders {
            killed = colliders.collide(block, self, live);
            stopwatch.lap(Pass::Colliders);
        }
        if let Some(extras) = extras {
            if let Some(surfaces) = &extras.surfaces {
                killed = killed.with(surfaces.collide(block, live.without(killed), context));
                stopwatch.lap(Pass::Surfaces);
            }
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
    pub fn hold<S: Simd>(&self, block: &Block<'_, S>) {
        self.mark_start(block);
        self.turn(block);
    }

    pub(super) fn flight(&self) -> Temp {
        if self.stops_at_death { Temp::FLIGHT } else { Temp::STEP }
    }

    #[inline(always)]
    pub(super) fn acceleration<'a, S: Simd>(&self, block: &Block<'a, S>) -> Acceleration<'a, S> {
        if self.forces_vary {
            Acceleration::Varying(block.temp3(Temp::ACCELERATION))
        } else {
            Acceleration::Constant(block.simd.splat3(self.forces.constant))
        }
    }

    #[inline(always)]
    fn mark_start<S: Simd>(&self, block: &Block<'_, S>) {
        if self.keeps_start {
            pass!(block.simd, move || {
                let (position, start) = (block.column3(Column::POSITION), block.temp3(Temp::START));
                for i in block.registers() {
                    start.set(i, position.get(i));
                }
            });
        }
    }

    #[inline(always)]
    fn turn<S: Simd>(&self, block: &Block<'_, S>) {
        let Some(heading) = self.heading else { return };
        pass!(block.simd, move || {
            let (velocity, heading) = (block.column3(Column::VELOCITY), block.column(heading));
            for i in block.registers() {
                let (x, y) = (velocity.x.get(i), velocity.y.get(i));
                let moving = (x.abs() + y.abs()).above(RESTING_SPEED);
                heading.set(i, moving.select(atan2(y, x).snapped(), heading.get(i)));
            }
        });
    }
}
