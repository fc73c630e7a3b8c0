//! Moves and ages a block.
//!
//! The integrator is semi-implicit Euler with exact drag: the velocity follows v′ = a − drag·v for
//! the whole sub-step, and the position then moves with the new velocity.

use glam::Vec3;

use super::scalar::Scalar;
use crate::simd::math::decay;
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Lanes, Lanes3, Temp};

/// Returns those of the `live` lanes whose time is up. They move for the seconds in `flight`.
#[inline(always)]
pub(super) fn integrate<S: Simd>(
    block: &Block<'_, S>,
    live: &LaneSet,
    flight: Temp,
    acceleration: Acceleration<'_, S>,
) -> LaneSet {
    // With the choice inside the loop, there are not enough registers for all the columns.
    match acceleration {
        Acceleration::Constant(value) => integrate_with(
            block,
            live,
            flight,
            #[inline(always)]
            |_| value,
        ),
        Acceleration::Varying(columns) => integrate_with(
            block,
            live,
            flight,
            #[inline(always)]
            |i| columns.get(i),
        ),
    }
}

#[inline(always)]
fn integrate_with<S: Simd>(
    block: &Block<'_, S>,
    live: &LaneSet,
    flight: Temp,
    acceleration: impl Fn(usize) -> Vec3s<S>,
) -> LaneSet {
    let (body, step, flight) = (Body::new(block), block.temp(Temp::STEP), block.temp(flight));
    let (damping, gain) = (block.temp(Temp::DAMPING), block.temp(Temp::GAIN));
    live.except(
        block.registers(),
        #[inline(always)]
        |i| {
            body.fly(i, damping.get(i), acceleration(i) * gain.get(i), flight.get(i));
            body.age(i, step.get(i))
        },
    )
}

/// [`integrate`] for the usual block, whose lanes are all pushed alike.
#[inline(always)]
pub(super) fn coast<S: Simd>(block: &Block<'_, S>, live: &LaneSet, acceleration: Vec3) -> LaneSet {
    let (body, step, damping) =
        (Body::new(block), block.temp(Temp::STEP).get(0), block.temp(Temp::DAMPING).get(0));
    let gained = block.simd.splat3(acceleration) * block.temp(Temp::GAIN).get(0);
    live.except(
        block.registers(),
        #[inline(always)]
        |i| {
            body.fly(i, damping, gained, step);
            body.age(i, step)
        },
    )
}

/// Fills the damping and gain columns.
pub(super) fn weigh_drag<S: Simd>(block: &Block<'_, S>, drag: Scalar, drags_last: bool, flight: Temp) {
    pass!(block.simd, move || {
        let (flight, damping, gain) = (block.temp(flight), block.temp(Temp::DAMPING), block.temp(Temp::GAIN));
        for i in block.registers() {
            let seconds = flight.get(i);
            let (kept, mean_kept) = decay(seconds * drag.at(block, i).max(0.0));
            damping.set(i, kept);
            gain.set(i, seconds * if drags_last { kept } else { mean_kept });
        }
    });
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

/// Makes the velocity stay as it is.
pub(super) fn unforce<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        for i in block.registers() {
            block.temp(Temp::DAMPING).set(i, block.simd.splat(1.0));
            block.temp(Temp::GAIN).set(i, block.simd.splat(0.0));
        }
    });
}

/// Ends each flight with the particle's life.
pub(super) fn cut_flights<S: Simd>(block: &Block<'_, S>) {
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
