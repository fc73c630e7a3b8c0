//! Movement that never enters the velocity: drift, wind and sway.

use core::f32::consts::TAU;

use glam::Vec3;

use super::frame::PoolFrame;
use super::input::{Input, Input3, Inputs};
use super::sampled::{Sampled, life_fraction};
use crate::effect::{Drift, Interval, Sway};
use crate::random::{Channel, GOLDEN, mix_lanes, within};
use crate::simd::math::sin_cos;
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Temp};
use crate::world::Surroundings;

/// Within this distance of the middle, no way is outward.
const CORE: f32 = 1e-4;
const SLOWEST_TEMPO: f32 = 0.05;

#[derive(Debug)]
pub(super) struct Drifting {
    linear: Vec3,
    linear_curve: Sampled<1>,
    speed_curve: Sampled<1>,
    /// Only for a drift that is radial or orbital.
    center: Option<[Temp; 3]>,
    radial: f32,
    turns_per_second: f32,
    flight: Temp,
}

impl Drifting {
    pub fn new(drift: &Drift, flight: Temp, inputs: &mut Inputs) -> Self {
        Self {
            linear: drift.linear,
            linear_curve: Sampled::new(&drift.linear_curve, 0, inputs),
            speed_curve: Sampled::new(&drift.speed_curve, 1, inputs),
            center: (drift.radial != 0.0 || drift.orbital != 0.0)
                .then(|| inputs.request3(Input3::Node(inputs.node))),
            radial: drift.radial,
            turns_per_second: drift.orbital / TAU,
            flight,
        }
    }

    pub fn carry<S: Simd>(&self, block: &Block<'_, S>) {
        let ([linear], [speed]) = (self.linear_curve.sample_now(block), self.speed_curve.sample_now(block));
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (linear, speed, flight) = (linear.of(block), speed.of(block), block.temp(self.flight));
            for i in block.registers() {
                let (mut at, seconds) = (position.get(i), flight.get(i));
                let mut drift =
                    block.simd.splat3(self.linear) * linear.get(i) + velocity.get(i) * (speed.get(i) - 1.0);
                if let Some(center) = self.center {
                    let out = at - block.read3(center, i);
                    let distance = out.length();
                    drift = drift
                        + out * distance.above(CORE).select(block.simd.splat(self.radial) / distance, 0.0);
                    at = at + (out.turned(sin_cos(seconds * self.turns_per_second)) - out);
                }
                position.set(i, (at + drift * seconds).tamed());
            }
        });
    }
}

#[derive(Debug)]
pub(super) struct Blowing {
    share: f32,
    frame: PoolFrame,
    /// Blasts belong to the present, so a prewarm feels none.
    warm: Temp,
    flight: Temp,
}

impl Blowing {
    pub fn new(share: f32, flight: Temp, inputs: &mut Inputs) -> Self {
        Self { share, frame: PoolFrame::new(inputs), warm: inputs.request(Input::Warm), flight }
    }

    pub fn blow<S: Simd>(&self, block: &Block<'_, S>, surroundings: &Surroundings) {
        let (steady, blasts) = (surroundings.environment.wind, &surroundings.blasts[..]);
        if steady == Vec3::ZERO && blasts.is_empty() {
            return;
        }
        pass!(block.simd, move || {
            let (simd, position, flight) =
                (block.simd, block.column3(Column::POSITION), block.temp(self.flight));
            for i in block.registers() {
                let (at, mut wind) = (self.frame.world_point(block, i, position.get(i)), simd.splat3(steady));
                for blast in blasts {
                    let out = at - simd.splat3(blast.center);
                    let distance = out.length();
                    let speed = (-(distance / blast.radius) + 1.0).max(0.0)
                        * blast.mean_speed
                        * block.read(self.warm, i);
                    wind = wind + out * (speed / distance.max(CORE));
                }
                let moved = self.frame.own_vector(block, i, wind.tamed()) * (flight.get(i) * self.share);
                position.set(i, (position.get(i) + moved).tamed());
            }
        });
    }
}

#[derive(Debug)]
pub(super) struct Swaying {
    axis: Vec3,
    curve: Sampled<1>,
    amplitude: Interval,
    tempo: Interval,
    /// Makes its draws differ from those of the pool's other sways.
    salt: u32,
}

impl Swaying {
    pub fn new(sway: &Sway, number: usize, inputs: &mut Inputs) -> Self {
        let around_one = |range: f32| Interval::new(1.0 - range, 1.0 + range);
        Self {
            axis: sway.axis,
            curve: Sampled::new(&sway.curve, 0, inputs),
            amplitude: around_one(sway.amplitude_range),
            tempo: around_one(sway.tempo_range),
            salt: GOLDEN.wrapping_mul(number as u32 + 1),
        }
    }

    /// Adds `sign` times each particle's present offset to its position.
    pub fn add<S: Simd>(&self, block: &Block<'_, S>, sign: f32) {
        let ids = block.column(Column::ID);
        if let Some(dials) = self.curve.dials() {
            pass!(block.simd, move || {
                let (ages, lives) = (block.column(Column::AGE), block.column(Column::LIFE));
                for i in block.registers() {
                    let tempo = within(self.tempo, mix_lanes(ids.get_ints(i) + self.salt), Channel::Life);
                    let age = ages.get(i) * tempo.max(SLOWEST_TEMPO);
                    block.temp(dials.age).set(i, age);
                    block.temp(dials.life_fraction).set(i, life_fraction(age, lives.get(i)));
                }
            });
        }
        let [curve] = self.curve.sample(block);
        pass!(block.simd, move || {
            let (position, curve) = (block.column3(Column::POSITION), curve.of(block));
            let axis = block.simd.splat3(self.axis * sign);
            for i in block.registers() {
                let amplitude = within(self.amplitude, mix_lanes(ids.get_ints(i) + self.salt), Channel::Size);
                position.set(i, (position.get(i) + axis * (curve.get(i) * amplitude)).tamed());
            }
        });
    }
}
