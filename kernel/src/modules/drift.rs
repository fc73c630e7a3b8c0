//! Movement that never enters the velocity: drift, wind and sway.

use core::f32::consts::TAU;

use glam::Vec3;

use super::frame::Frame;
use super::input::{Input, Input3, Inputs};
use super::sampled::{Midway, Sampled, life_fraction};
use super::scalar::Scalar;
use crate::effect::{Drift, Interval, Sway};
use crate::limits::MAX_STATE;
use crate::random::{Channel, GOLDEN, mix_lanes, within};
use crate::simd::math::sin_cos;
use crate::simd::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Layout, Temp};
use crate::world::Surroundings;

/// Within this distance of the middle, no way is outward.
const CORE: f32 = 1e-4;
const SLOWEST_TEMPO: f32 = 0.05;

#[derive(Debug)]
pub(super) struct Drifting {
    linear: Vec3,
    linear_curve: Sampled<1>,
    speed_curve: Sampled<1>,
    /// The value of that, which is kept for the sweeps.
    pub pace: Scalar,
    /// Only for a drift that is radial or orbital.
    center: Option<[Temp; 3]>,
    radial: f32,
    orbital: f32,
    midway: Midway,
    start: [Temp; 3],
    seen: Option<[Column; 2]>,
    residuals: Option<[Column; 4]>,
}

impl Drifting {
    /// `start` are the columns of the position before the move.
    pub fn new(drift: &Drift, flight: Temp, start: [Temp; 3], layout: &Layout, inputs: &mut Inputs) -> Self {
        inputs.midway(|inputs| Self {
            linear: drift.linear,
            linear_curve: Sampled::new(&drift.linear_curve, 0, inputs),
            speed_curve: Sampled::new(&drift.speed_curve, 1, inputs),
            pace: drift
                .speed_curve
                .as_constant()
                .map_or_else(|| Scalar::Column(inputs.reserve::<1>()[0]), Scalar::Constant),
            center: (drift.radial != 0.0 || drift.orbital != 0.0)
                .then(|| inputs.request3(Input3::Node(inputs.node))),
            radial: drift.radial,
            orbital: drift.orbital,
            midway: Midway::after_move(flight, inputs),
            start,
            seen: layout.drift.filter(|_| !drift.keeps_heading),
            residuals: layout.residuals,
        })
    }

    pub fn carry<S: Simd>(&self, block: &Block<'_, S>) {
        let [linear] = self.linear_curve.sample_midway(block, self.midway);
        let [speed] = self.speed_curve.sample_midway(block, self.midway);
        pass!(block.simd, move || {
            let (simd, position, flight) =
                (block.simd, block.column3(Column::POSITION), block.temp(self.midway.flight));
            let (linear, speed) = (linear.of(block), speed.of(block));
            // An engine turns all of a step's own way, and none of its linear drift.
            let (sin, cos) = sin_cos(simd.splat(self.orbital / TAU * self.midway.shift));
            for i in block.registers() {
                let (start, end, seconds) = (block.read3(self.start, i), position.get(i), flight.get(i));
                let (own, linear) = (end - start, simd.splat3(self.linear) * linear.get(i));
                let mut velocity = linear + block.column3(Column::VELOCITY).get(i) * (speed.get(i) - 1.0);
                let mut way = own * (speed.get(i) - 1.0) + linear * seconds;
                if let Some(center) = self.center {
                    let straight =
                        (own * speed.get(i)).turned((sin, cos)) + (linear * seconds).turned((-sin, cos));
                    let from = start - block.read3(center, i);
                    let to = self.around(from, straight.tamed(), seconds);
                    let outward = to.length().above(CORE).select(simd.splat(self.radial) / to.length(), 0.0);
                    velocity = velocity + to * outward + simd.splat3(Vec3::Z * self.orbital).cross(to);
                    way = (to - from) - own;
                }
                shift(block, i, self.residuals, way);
                if let Scalar::Column(pace) = self.pace {
                    block.temp(pace).set(i, speed.get(i));
                }
                add_velocity(block, i, self.seen, velocity);
            }
        });
    }

    /// Takes a point half of its way round the middle, then `straight` on and outward, and then the other half.
    #[inline(always)]
    fn around<S: Simd>(&self, from: Vec3s<S>, straight: Vec3s<S>, seconds: Floats<S>) -> Vec3s<S> {
        let turns = seconds * (self.orbital / TAU);
        let (sin, cos) = sin_cos((turns - turns.round()) * 0.25);
        let shears = [sin / cos, sin * cos * 2.0];
        let from = shear(from, shears);
        let middle = from + straight * 0.5;
        let distance = middle.length();
        let outward = distance.above(CORE).select((seconds * self.radial).max(-distance) / distance, 0.0);
        shear(from + straight + middle * outward, shears).tamed()
    }
}

/// Turns about Z by three shears. Unlike a sine and a cosine, whose rounding always errs the same way, they
/// keep an orbit's radius for ever. They are the tangent of half the angle, and its sine.
#[inline(always)]
fn shear<S: Simd>(point: Vec3s<S>, [tangent, sine]: [Floats<S>; 2]) -> Vec3s<S> {
    let x = point.x - point.y * tangent;
    let y = point.y + x * sine;
    Vec3s::new(x - y * tangent, y, point.z)
}

/// Moves a register by `way`. What rounding takes goes to any `residuals`, for the next move to make up.
#[inline(always)]
fn shift<S: Simd>(block: &Block<'_, S>, i: usize, residuals: Option<[Column; 4]>, way: Vec3s<S>) {
    let position = block.column3(Column::POSITION);
    let from = position.get(i);
    position.set(i, (from + way).tamed());
    if let Some([x, y, z, _]) = residuals {
        let (residuals, way) = (block.column3([x, y, z]), way.tamed());
        residuals.set(i, (residuals.get(i) + (way - ((from + way) - from))).snapped());
    }
}

pub(super) fn forget_velocity<S: Simd>(block: &Block<'_, S>, seen: [Column; 2]) {
    pass!(block.simd, move || {
        for i in block.registers() {
            block.column(seen[0]).set(i, block.simd.splat(0.0));
            block.column(seen[1]).set(i, block.simd.splat(0.0));
        }
    });
}

#[inline(always)]
fn add_velocity<S: Simd>(block: &Block<'_, S>, i: usize, seen: Option<[Column; 2]>, velocity: Vec3s<S>) {
    let Some([x, y]) = seen else { return };
    block.column(x).set(i, (block.load(x, i) + velocity.x).limited(MAX_STATE));
    block.column(y).set(i, (block.load(y, i) + velocity.y).limited(MAX_STATE));
}

/// The X and Y of the velocity that a sprite is aligned to.
#[inline(always)]
pub(super) fn seen_velocity<S: Simd>(
    block: &Block<'_, S>,
    i: usize,
    seen: Option<[Column; 2]>,
) -> [Floats<S>; 2] {
    let (x, y) = (block.load(Column::VELOCITY[0], i), block.load(Column::VELOCITY[1], i));
    match seen {
        Some(drift) => [x + block.load(drift[0], i), y + block.load(drift[1], i)],
        None => [x, y],
    }
}

#[derive(Debug)]
pub(super) struct Blowing {
    share: f32,
    frame: Frame,
    /// Blasts belong to the present, so a prewarm feels none.
    warm: Temp,
    midway: Midway,
    seen: Option<[Column; 2]>,
    residuals: Option<[Column; 4]>,
}

impl Blowing {
    pub fn new(share: f32, flight: Temp, layout: &Layout, inputs: &mut Inputs) -> Self {
        let (frame, midway) = (Frame::of_pool(false, inputs), Midway::after_move(flight, inputs));
        Self {
            share,
            frame,
            warm: inputs.request(Input::Warm),
            midway,
            seen: layout.drift,
            residuals: layout.residuals,
        }
    }

    pub fn blow<S: Simd>(&self, block: &Block<'_, S>, surroundings: &Surroundings) {
        let (steady, blasts) = (surroundings.environment.wind, &surroundings.blasts[..]);
        if steady == Vec3::ZERO && blasts.is_empty() {
            return;
        }
        pass!(block.simd, move || {
            let (simd, flight) = (block.simd, block.temp(self.midway.flight));
            for i in block.registers() {
                let unblown = self.frame.outer_point(block, i, self.midway.positions(block)(i).tamed());
                let (mut at, mut wind) = (unblown, simd.splat3(steady));
                // The first round finds where the wind has taken a particle by the middle of its move.
                for _ in 0..2 * usize::from(!blasts.is_empty()) {
                    wind = simd.splat3(steady);
                    for blast in blasts {
                        let out = at - simd.splat3(blast.center);
                        let distance = out.length();
                        let speed = (-(distance / blast.radius) + 1.0).max(0.0)
                            * blast.mean_speed
                            * block.read(self.warm, i);
                        wind = wind + out * (speed / distance.max(CORE));
                    }
                    at = (unblown + wind * (flight.get(i) * (0.5 * self.share))).tamed();
                }
                let velocity = self.frame.inner_vector(block, i, wind.tamed()) * self.share;
                shift(block, i, self.residuals, velocity * flight.get(i));
                add_velocity(block, i, self.seen, velocity);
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
    /// Whether it ends with the particle's life, so that links find the dead where they died.
    stops: bool,
}

impl Swaying {
    pub fn new(sway: &Sway, number: usize, stops: bool, inputs: &mut Inputs) -> Self {
        let around_one = |range: f32| Interval::new(1.0 - range, 1.0 + range);
        Self {
            axis: sway.axis,
            curve: Sampled::new(&sway.curve, 0, inputs),
            amplitude: around_one(sway.amplitude_range),
            tempo: around_one(sway.tempo_range),
            salt: GOLDEN.wrapping_mul(number as u32 + 1),
            stops,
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
                    let age = if self.stops { ages.get(i).min(lives.get(i).abs()) } else { ages.get(i) };
                    let age = age * tempo.max(SLOWEST_TEMPO);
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
