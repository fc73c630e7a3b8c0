//! Accelerations that vary from lane to lane.

#[path = "recipe/force.rs"]
mod recipe;

use alloc::vec::Vec;
use core::f32::consts::TAU;

use glam::Vec3;

use super::input::{Input, Input3, Inputs};
use super::sampled::Sampled;
use crate::effect::{Force, Interval, Pool, Space, Turbulence, Waves};
use crate::program::in_range;
use crate::random::{Channel, GOLDEN, mix_lanes, within_box};
use crate::simd::math::{ROUGH_SIN_SCALE, rough_sin};
use crate::simd::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Temp};

/// Within this distance an attractor's pull fades to nothing, since its direction is undefined.
const ATTRACTOR_CORE: f32 = 1e-4;

/// All the accelerations of a pool.
#[derive(Debug, Default)]
pub(super) struct Forces {
    /// The sum of those that never vary.
    pub constant: Vec3,
    fields: Vec<Field>,
    /// Those that each particle draws, with a number that makes their draws differ.
    random: Vec<([Interval; 3], u32)>,
    turbulence: Vec<Turbulent>,
}

impl Forces {
    pub fn new(pool: &Pool, inputs: &mut Inputs) -> Self {
        let (mut all, gravity, factor) = (Self::default(), pool.gravity, pool.gravity_scale);
        let mut uniform = |input| all.fields.push(Field::Uniform(inputs.request3(input)));
        match factor.constant() {
            _ if gravity == Vec3::ZERO || factor == 0.0 => {}
            _ if pool.gravity_takes_scale => uniform(Input3::ScaledVector(gravity, factor)),
            Some(factor) if pool.space != Space::Local => all.constant = (gravity * factor).map(in_range),
            _ => uniform(Input3::WorldVector(gravity, factor)),
        }
        for (force, number) in pool.forces.iter().zip(1..) {
            match *force {
                Force::Constant(acceleration) => all.constant += acceleration,
                Force::Attractor(pull) if pull.strength != 0.0 => all.fields.push(Field::Attractor {
                    center: inputs.request3(Input3::Point(pull.center)),
                    strength: pull.strength,
                }),
                Force::Pull(pull) if pull.strength != 0.0 => all.fields.push(Field::Pull {
                    center: inputs.request3(Input3::Node(Some(pull.node))),
                    strength: inputs.request(Input::Length(pull.strength)),
                }),
                Force::Waves(waves) if waves.strength != 0.0 => all.fields.push(Field::waves(waves, inputs)),
                Force::Random(range) if range.iter().all(|axis| axis.min == axis.max) => {
                    all.constant += Vec3::from(range.map(|axis| axis.min));
                }
                Force::Random(range) => all.random.push((range, GOLDEN.wrapping_mul(number))),
                Force::Turbulence(ref turbulence) => all.turbulence.push(Turbulent::new(turbulence, inputs)),
                Force::Attractor(_) | Force::Pull(_) | Force::Waves(_) => {}
            }
        }
        all
    }

    pub fn vary(&self) -> bool {
        !(self.fields.is_empty() && self.random.is_empty() && self.turbulence.is_empty())
    }

    /// Sets the acceleration columns.
    #[inline(never)]
    pub fn sum<S: Simd>(&self, block: &Block<'_, S>) {
        sum_fields(block, self.constant, &self.fields);
        for &(range, salt) in &self.random {
            add_random(block, range, salt);
        }
        for turbulence in &self.turbulence {
            turbulence.add(block);
        }
    }
}

#[derive(Debug)]
enum Field {
    /// One vector for each instance.
    Uniform([Temp; 3]),
    Attractor {
        center: [Temp; 3],
        strength: f32,
    },
    /// An attractor whose strength is its instance's.
    Pull {
        center: [Temp; 3],
        strength: Temp,
    },
    Waves {
        strength: f32,
        turns_per_unit: f32,
        sines: [Temp; 3],
        cosines: [Temp; 3],
    },
}

impl Field {
    fn waves(waves: Waves, inputs: &mut Inputs) -> Self {
        let turns_per_unit = waves.frequency / TAU;
        let mut phases = |rates: Vec3, axes_on: usize, turns: f32| {
            [0, 1, 2].map(|pushed| {
                let turns_per_unit = Vec3::AXES[(pushed + axes_on) % 3] * turns_per_unit;
                inputs.request(Input::Phase { radians_per_second: rates[pushed], turns_per_unit, turns })
            })
        };
        // A cosine is a sine that is a quarter of a turn ahead.
        let (sines, cosines) = (phases(waves.sine_rates, 1, 0.0), phases(waves.cosine_rates, 2, 0.25));
        Self::Waves { strength: waves.strength, turns_per_unit, sines, cosines }
    }

    #[inline(always)]
    fn at<S: Simd>(&self, block: &Block<'_, S>, i: usize, position: Vec3s<S>) -> Vec3s<S> {
        match *self {
            Self::Uniform(vector) => block.read3(vector, i),
            Self::Attractor { center, strength } => {
                pull(block.read3(center, i) - position, block.simd.splat(strength))
            }
            Self::Pull { center, strength } => {
                pull(block.read3(center, i) - position, block.read(strength, i))
            }
            Self::Waves { strength, turns_per_unit, sines, cosines } => {
                let (sine, cosine) = (block.read3(sines, i), block.read3(cosines, i));
                let turns = position * turns_per_unit;
                Vec3s::new(
                    rough_sin(turns.y + sine.x) + rough_sin(turns.z + cosine.x),
                    rough_sin(turns.z + sine.y) + rough_sin(turns.x + cosine.y),
                    rough_sin(turns.x + sine.z) + rough_sin(turns.y + cosine.z),
                ) * (strength * ROUGH_SIN_SCALE)
            }
        }
    }
}

#[inline(always)]
fn pull<S: Simd>(toward: Vec3s<S>, strength: Floats<S>) -> Vec3s<S> {
    toward * (strength / toward.dot(toward).max(ATTRACTOR_CORE * ATTRACTOR_CORE).sqrt())
}

/// Sets the acceleration columns to `constant` plus all the `fields`.
///
/// The fields share one loop, so that one's slow square root overlaps another's arithmetic. The
/// choice between them is the same for every register, so it is always predicted.
fn sum_fields<S: Simd>(block: &Block<'_, S>, constant: Vec3, fields: &[Field]) {
    pass!(block.simd, move || {
        let (position, total) = (block.column3(Column::POSITION), block.temp3(Temp::ACCELERATION));
        for i in block.registers() {
            let (position, mut sum) = (position.get(i), block.simd.splat3(constant));
            for field in fields {
                sum = sum + field.at(block, i, position);
            }
            total.set(i, sum);
        }
    });
}

fn add_random<S: Simd>(block: &Block<'_, S>, range: [Interval; 3], salt: u32) {
    pass!(block.simd, move || {
        let (id, total) = (block.column(Column::ID), block.temp3(Temp::ACCELERATION));
        for i in block.registers() {
            let (id, channels) = (
                mix_lanes(id.get_ints(i) + salt),
                [Channel::VelocityX, Channel::VelocityY, Channel::VelocityZ],
            );
            total.set(i, total.get(i) + within_box(range, id, channels));
        }
    });
}

/// A [`Turbulence`].
#[derive(Debug)]
struct Turbulent {
    waves: Vec<Wave>,
    strength: Sampled<1>,
}

#[derive(Debug)]
struct Wave {
    amplitude: Vec3,
    turns_per_unit: Vec3,
    phase: Temp,
}

impl Turbulent {
    fn new(turbulence: &Turbulence, inputs: &mut Inputs) -> Self {
        let waves = turbulence.waves.iter().map(|wave| {
            let (turns_per_unit, turns) = (wave.frequency / TAU, wave.phase / TAU);
            let phase = inputs.request(Input::Phase { turns_per_unit, radians_per_second: wave.rate, turns });
            Wave { amplitude: wave.amplitude * ROUGH_SIN_SCALE, turns_per_unit, phase }
        });
        Self { waves: waves.collect(), strength: Sampled::new(&turbulence.strength, 0, inputs) }
    }

    fn add<S: Simd>(&self, block: &Block<'_, S>) {
        let [strength] = self.strength.sample_now(block);
        pass!(block.simd, move || {
            let (position, total) = (block.column3(Column::POSITION), block.temp3(Temp::ACCELERATION));
            let (simd, strength) = (block.simd, strength.of(block));
            for i in block.registers() {
                let (position, mut sum) = (position.get(i), simd.splat3(Vec3::ZERO));
                for wave in &self.waves {
                    let turns = position.dot(simd.splat3(wave.turns_per_unit)) + block.read(wave.phase, i);
                    sum = sum + simd.splat3(wave.amplitude) * rough_sin(turns.limited(1e9));
                }
                total.set(i, (total.get(i) + sum * strength.get(i)).tamed());
            }
        });
    }
}
