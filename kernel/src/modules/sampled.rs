//! Curves that are evaluated in a pass of their own, for the modules that few pools have.
//!
//! That costs a trip through L1, but a curve is a lot of code, and this way there is one copy of it.

use super::curve::{Channels, Rescale};
use super::input::Inputs;
use super::scalar::Scalar;
use super::track::{Clocks, Track};
use crate::effect::Curve;
use crate::simd::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Temp};

/// The work columns that hold the life fraction and the age which curves are to read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Dials {
    pub life_fraction: Temp,
    pub age: Temp,
}

/// The middle of each lane's move. What changes is read there, which leaves an error of the second order.
#[derive(Clone, Copy, Debug)]
pub(super) struct Midway {
    pub flight: Temp,
    /// Seconds later still, for an engine that reads at one end of its step.
    pub shift: f32,
    has_aged: bool,
}

impl Midway {
    pub fn before_move(flight: Temp, inputs: &Inputs) -> Self {
        Self { flight, shift: -inputs.lead(), has_aged: false }
    }

    pub fn after_move(flight: Temp, inputs: &Inputs) -> Self {
        Self { flight, shift: inputs.lead(), has_aged: true }
    }

    /// For each register, the seconds from its particles as they are.
    #[inline(always)]
    fn ahead<S: Simd>(self, block: &Block<'_, S>) -> impl Fn(usize) -> Floats<S> {
        let (flight, step) = (block.temp(self.flight), block.temp(Temp::STEP));
        #[inline(always)]
        move |i| {
            let from_start = flight.get(i) * 0.5 + self.shift;
            if self.has_aged { from_start - step.get(i) } else { from_start }
        }
    }

    /// For each register, where its velocity takes it by then.
    #[inline(always)]
    pub fn positions<S: Simd>(self, block: &Block<'_, S>) -> impl Fn(usize) -> Vec3s<S> {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        let ahead = self.ahead(block);
        #[inline(always)]
        move |i| position.get(i) + velocity.get(i) * ahead(i)
    }
}

impl Dials {
    /// They are the first work columns.
    pub const COLUMNS: usize = 2;

    pub fn new(inputs: &mut Inputs) -> Self {
        let [life_fraction, age] = inputs.work::<{ Self::COLUMNS }>(0);
        Self { life_fraction, age }
    }

    /// Sets them from the particles.
    pub fn set<S: Simd>(self, block: &Block<'_, S>) {
        pass!(block.simd, move || {
            let (ages, lives) = (block.column(Column::AGE), block.column(Column::LIFE));
            let (fraction_dial, age_dial) = (block.temp(self.life_fraction), block.temp(self.age));
            for i in block.registers() {
                ages.prefetch(i);
                lives.prefetch(i);
                fraction_dial.set(i, life_fraction(ages.get(i), lives.get(i)));
                age_dial.set(i, ages.get(i));
            }
        });
    }
}

/// From 0 to 1, also for a particle that has outlived its life, has none, or has just been killed.
#[inline(always)]
pub(super) fn life_fraction<S: Simd>(age: Floats<S>, life: Floats<S>) -> Floats<S> {
    (age / life.abs()).min(1.0).snapped()
}

#[derive(Debug)]
pub(super) enum Sampled<const N: usize> {
    Constant([f32; N]),
    Varying { track: Track<N>, dials: Dials, results: [Temp; N] },
}

impl<const N: usize> Sampled<N> {
    /// Curves that are needed at the same time must have `slot`s that are `N` apart.
    pub fn new<T: Channels<N> + PartialEq>(curve: &Curve<T>, slot: usize, inputs: &mut Inputs) -> Self {
        match curve.as_constant() {
            Some(value) => Self::Constant(value.channels()),
            None => Self::Varying {
                track: Track::new(curve, Rescale::NONE, inputs),
                dials: Dials::new(inputs),
                results: inputs.work(Dials::COLUMNS + slot),
            },
        }
    }

    /// The dials that it reads, if it does.
    pub fn dials(&self) -> Option<Dials> {
        if let Self::Varying { dials, .. } = self { Some(*dials) } else { None }
    }

    /// Its values at what the dials say.
    #[inline(never)]
    pub fn sample<S: Simd>(&self, block: &Block<'_, S>) -> [Scalar; N] {
        let (track, dials, results) = match self {
            Self::Constant(values) => return values.map(Scalar::Constant),
            Self::Varying { track, dials, results } => (track, *dials, *results),
        };
        pass!(block.simd, move || {
            let (fractions, ages) = (block.temp(dials.life_fraction), block.temp(dials.age));
            for i in block.registers() {
                let clocks = Clocks { block, register: i, life_fraction: fractions.get(i), age: ages.get(i) };
                for (result, value) in results.into_iter().zip(track.at(clocks)) {
                    block.temp(result).set(i, value);
                }
            }
        });
        results.map(Scalar::Column)
    }

    /// Its values for the particles as they are now.
    pub fn sample_now<S: Simd>(&self, block: &Block<'_, S>) -> [Scalar; N] {
        if let Some(dials) = self.dials() {
            dials.set(block);
        }
        self.sample(block)
    }

    /// Its values for the particles as they are in the middle of their move.
    pub fn sample_midway<S: Simd>(&self, block: &Block<'_, S>, midway: Midway) -> [Scalar; N] {
        if let Some(dials) = self.dials() {
            pass!(block.simd, move || {
                let (ages, lives) = (block.column(Column::AGE), block.column(Column::LIFE));
                let ahead = midway.ahead(block);
                for i in block.registers() {
                    let age = (ages.get(i) + ahead(i)).max(0.0).snapped();
                    block.temp(dials.life_fraction).set(i, life_fraction(age, lives.get(i)));
                    block.temp(dials.age).set(i, age);
                }
            });
        }
        self.sample(block)
    }
}
