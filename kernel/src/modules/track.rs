//! A curve on a clock: a particle's life, its age, or its instance's timeline.

#[path = "recipe/track.rs"]
mod recipe;

use super::curve::{Channels, Knee, Rescale, Spline};
use super::input::{Input, Inputs};
use crate::effect::{Curve, Domain, Repeat};
use crate::simd::{Floats, Simd};
use crate::storage::{Block, Temp};
use crate::time::{Ticks, to_ticks};

/// One register of particles, and how far they are through their lives.
#[derive(Clone, Copy)]
pub(super) struct Clocks<'a, S: Simd> {
    pub block: &'a Block<'a, S>,
    pub register: usize,
    pub life_fraction: Floats<S>,
    pub age: Floats<S>,
}

#[derive(Clone, Copy, Debug)]
enum Clock {
    LifeFraction,
    Age,
    Input(Temp),
}

/// A curve together with the clock that it runs on.
#[derive(Debug)]
pub(super) struct Track<const N: usize> {
    spline: Spline<N>,
    /// The cheaper form, if the curve has it and runs once over the particle's life.
    pub knee: Option<Knee<N>>,
    clock: Clock,
    period: Option<f32>,
}

impl<const N: usize> Track<N> {
    pub fn new<T: Channels<N>>(curve: &Curve<T>, rescale: Rescale, inputs: &mut Inputs) -> Self {
        let over_life = curve.domain == Domain::Life;
        let last = curve.keys.last().map(|key| key.time);
        let mut period = last.filter(|&time| curve.repeat == Repeat::Loop && time > 0.0);
        let clock = match curve.domain {
            Domain::Life => Clock::LifeFraction,
            Domain::Age => Clock::Age,
            // The timeline is wrapped while it is still an integer, so an old clock loses nothing.
            Domain::Timeline => {
                let period = period.take().map_or(Ticks::MAX, |period| to_ticks(period).max(1));
                Clock::Input(inputs.request(Input::Timeline { period }))
            }
        };
        let spline = Spline::new(&curve.keys, rescale, if over_life { 1.0 } else { f32::INFINITY });
        Self { knee: Knee::of(&spline).filter(|_| over_life && period.is_none()), spline, clock, period }
    }

    #[inline(always)]
    pub fn at<S: Simd>(&self, clocks: Clocks<'_, S>) -> [Floats<S>; N] {
        if let Some(knee) = &self.knee {
            return knee.at(clocks.life_fraction);
        }
        let mut time = match self.clock {
            Clock::LifeFraction => clocks.life_fraction,
            Clock::Age => clocks.age,
            Clock::Input(temp) => clocks.block.read(temp, clocks.register),
        };
        if let Some(period) = self.period {
            time = (time - (time / period).floor() * period).max(0.0);
        }
        let mut values = self.spline.at(time);
        for value in &mut values {
            // The cube of a small time can be a denormal.
            *value = value.snapped();
        }
        values
    }
}
