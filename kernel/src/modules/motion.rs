//! One sub-step of a block: forces, drag, movement, collisions, ageing.
//!
//! The integrator is semi-implicit Euler with exact drag: the velocity follows v′ = a − drag·v for
//! the whole sub-step, and the position then moves with the new velocity.

use alloc::vec::Vec;

use glam::Vec3;

use super::collide::Colliders;
use super::force::Field;
use super::input::Inputs;
use crate::effect::{Force, Pool, Space};
use crate::limits::MAX_DISTANCE;
use crate::simd::math::{atan2, decay};
use crate::simd::{Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Lanes3, Layout, Temp};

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

    /// Steps the block, and returns those of the `live` lanes that died.
    pub fn advance<S: Simd>(&self, block: &Block<'_, S>, live: &LaneSet) -> LaneSet {
        if self.stops_at_death {
            cut_flights(block);
            self.weigh_drag(block);
        }
        for (index, field) in self.fields.iter().enumerate() {
            field.accumulate(block, (index == 0).then_some(self.constant));
        }
        self.mark_start(block);
        self.integrate(block);
        if let Some(colliders) = &self.colliders {
            colliders.collide(block, self, live);
        }
        self.turn(block);
        live.without(age(block))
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

    fn integrate<S: Simd>(&self, block: &Block<'_, S>) {
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (flight, damping, gain) =
                (block.temp(self.flight()), block.temp(Temp::DAMPING), block.temp(Temp::GAIN));
            let acceleration = self.acceleration(block);
            for i in block.registers() {
                let new_velocity =
                    (velocity.get(i) * damping.get(i) + acceleration.get(i) * gain.get(i)).snapped();
                let new_position = position.get(i) + new_velocity * flight.get(i);
                velocity.set(i, new_velocity);
                position.set(i, new_position);
            }
        });
    }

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

/// Adds the step to each age, and returns the lanes that live on.
fn age<S: Simd>(block: &Block<'_, S>) -> LaneSet {
    pass!(block.simd, move || {
        let (age, life, step) =
            (block.column(Column::AGE), block.column(Column::LIFE), block.temp(Temp::STEP));
        let position = block.column3(Column::POSITION);
        let mut survivors = LaneSet::default();
        for i in block.registers() {
            let (new_age, at) = (age.get(i) + step.get(i), position.get(i));
            // NaN fails this too, so no overflow in any module can outlast the sub-step.
            let in_range = (at.x.abs() + at.y.abs() + at.z.abs()).below(MAX_DISTANCE);
            survivors.insert(i, new_age.below(life.get(i)) & in_range);
            age.set(i, new_age);
        }
        survivors
    })
}
