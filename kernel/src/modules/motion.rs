//! One sub-step of a block: forces, drag, movement, ageing, collisions.
//!
//! The integrator is semi-implicit Euler with exact drag: the velocity follows v′ = a − drag·v for
//! the whole sub-step, and the position then moves with the new velocity.

use alloc::vec::Vec;

use glam::Vec3;

use super::collide::Colliders;
use super::force::{Field, sum_fields};
use super::input::Inputs;
use crate::effect::{Force, Pool, Space};
use crate::simd::math::{atan2, decay};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Lanes, Lanes3, Layout, Temp};

/// Below this speed across the screen, in units a second, a particle keeps its heading.
const RESTING_SPEED: f32 = 1e-6;

#[derive(Debug)]
pub(crate) struct Motion {
    /// The sum of all the accelerations that never vary.
    constant: Vec3,
    fields: Vec<Field>,
    drag: f32,
    colliders: Option<Colliders>,
    /// Whether a particle stops at the instant of its death, so that links find it there.
    stops_at_death: bool,
    keeps_start: bool,
    heading: Option<Column>,
}

impl Motion {
    pub fn new(pool: &Pool, layout: &Layout, stops_at_death: bool, inputs: &mut Inputs) -> Self {
        let (mut constant, mut fields) = (Vec3::ZERO, Vec::new());
        match pool.space {
            Space::Local if pool.gravity != Vec3::ZERO => {
                fields.push(Field::world_vector(pool.gravity, inputs))
            }
            _ => constant += pool.gravity,
        }
        for force in &pool.forces {
            match *force {
                Force::Constant(acceleration) => constant += acceleration,
                Force::Attractor(pull) if pull.strength != 0.0 => fields.push(Field::attractor(pull, inputs)),
                Force::Waves(waves) if waves.strength != 0.0 => fields.push(Field::waves(waves, inputs)),
                Force::Attractor(_) | Force::Waves(_) => {}
            }
        }
        Self {
            constant,
            fields,
            drag: pool.drag,
            colliders: (!pool.colliders.is_empty()).then(|| Colliders::new(&pool.colliders, inputs)),
            stops_at_death,
            keeps_start: !layout.trail.is_empty(),
            heading: layout.heading,
        }
    }

    /// Works out what follows from [`Temp::STEP`] alone. Call it whenever that column has changed.
    pub fn prepare<S: Simd>(&self, block: &Block<'_, S>) {
        if !self.stops_at_death {
            self.weigh_drag(block);
        }
    }

    /// Steps the block, and returns those of the `live` lanes that died. `even` says that all lanes
    /// have the same step; it changes the speed and not the result. Call it within a pass.
    #[inline(always)]
    pub fn advance<S: Simd>(&self, block: &Block<'_, S>, live: &LaneSet, even: bool) -> LaneSet {
        if self.stops_at_death {
            cut_flights(block);
            self.weigh_drag(block);
        }
        if !self.fields.is_empty() {
            sum_fields(block, self.constant, &self.fields);
        }
        self.mark_start(block);
        let mut dead = if even && self.fields.is_empty() && !self.stops_at_death {
            self.coast(block, live)
        } else {
            self.integrate(block, live)
        };
        if let Some(colliders) = &self.colliders {
            dead = dead.with(colliders.collide(block, self, *live));
        }
        self.turn(block);
        dead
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
        if self.fields.is_empty() {
            Acceleration::Constant(block.simd.splat3(self.constant))
        } else {
            Acceleration::Varying(block.temp3(Temp::ACCELERATION))
        }
    }

    fn weigh_drag<S: Simd>(&self, block: &Block<'_, S>) {
        let (drag, flight) = (self.drag, self.flight());
        pass!(block.simd, move || {
            let (flight, damping, gain) =
                (block.temp(flight), block.temp(Temp::DAMPING), block.temp(Temp::GAIN));
            for i in block.registers() {
                let seconds = flight.get(i);
                let (kept, mean_kept) = decay(seconds * drag);
                damping.set(i, kept);
                gain.set(i, seconds * mean_kept);
            }
        });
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

    /// Moves and ages the block, and returns those of the `live` lanes whose time is up.
    fn integrate<S: Simd>(&self, block: &Block<'_, S>, live: &LaneSet) -> LaneSet {
        pass!(block.simd, move || {
            let (body, acceleration) = (Body::new(block), self.acceleration(block));
            let (step, flight) = (block.temp(Temp::STEP), block.temp(self.flight()));
            let (damping, gain) = (block.temp(Temp::DAMPING), block.temp(Temp::GAIN));
            live.except(
                block.registers(),
                #[inline(always)]
                |i| {
                    body.fly(i, damping.get(i), acceleration.get(i) * gain.get(i), flight.get(i));
                    body.age(i, step.get(i))
                },
            )
        })
    }

    /// [`Motion::integrate`] for the usual block, whose lanes are all pushed alike.
    #[inline(always)]
    fn coast<S: Simd>(&self, block: &Block<'_, S>, live: &LaneSet) -> LaneSet {
        let (body, step, damping) =
            (Body::new(block), block.temp(Temp::STEP).get(0), block.temp(Temp::DAMPING).get(0));
        let gained = block.simd.splat3(self.constant) * block.temp(Temp::GAIN).get(0);
        live.except(
            block.registers(),
            #[inline(always)]
            |i| {
                body.fly(i, damping, gained, step);
                body.age(i, step)
            },
        )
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

/// The sum of a block's accelerations.
#[derive(Clone, Copy)]
pub(super) enum Acceleration<'a, S: Simd> {
    Constant(Vec3s<S>),
    Varying(Lanes3<'a, S>),
}

impl<S: Simd> Acceleration<'_, S> {
    #[inline(always)]
    pub fn get(self, register: usize) -> Vec3s<S> {
        match self {
            Self::Constant(value) => value,
            Self::Varying(columns) => columns.get(register),
        }
    }
}

/// Ends each flight with the particle's life.
fn cut_flights<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE));
        let (step, flight) = (block.temp(Temp::STEP), block.temp(Temp::FLIGHT));
        for i in block.registers() {
            flight.set(i, (life.get(i) - age.get(i)).max(0.0).min(step.get(i)));
        }
    });
}

/// The columns that every step changes, and the life that ends it.
struct Body<'a, S: Simd> {
    position: Lanes3<'a, S>,
    velocity: Lanes3<'a, S>,
    age: Lanes<'a, S>,
    life: Lanes<'a, S>,
}

impl<'a, S: Simd> Body<'a, S> {
    #[inline(always)]
    fn new(block: &Block<'a, S>) -> Self {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        Self { position, velocity, age: block.column(Column::AGE), life: block.column(Column::LIFE) }
    }

    #[inline(always)]
    fn fly(&self, i: usize, damping: Floats<S>, gained: Vec3s<S>, seconds: Floats<S>) {
        self.position.prefetch(i);
        self.velocity.prefetch(i);
        let velocity = (self.velocity.get(i) * damping + gained).snapped();
        let position = self.position.get(i) + velocity * seconds;
        self.velocity.set(i, velocity);
        self.position.set(i, position);
    }

    /// Returns the lanes that live on.
    #[inline(always)]
    fn age(&self, i: usize, seconds: Floats<S>) -> Mask<S> {
        let (age, life) = (self.age.get(i) + seconds, self.life.get(i));
        self.age.set(i, age);
        age.below(life)
    }
}
