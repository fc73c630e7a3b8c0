//! When one emitter's particles are born, and how long they hold their slots.

use emberlane::{
    Effect,
    effect::{Action, Burst, Cycle, Emitter, Expiry, Link, Pool, Trigger},
    limits::{MAX_MAGNITUDE, MIN_SECONDS},
};
use emberlane_common::{Code, Report, Span};

use crate::document::{Emission, Setting, or_zero};

const STEP_MILLISECONDS: u32 = 32;
/// One step of a prerun.
const STEP_SECONDS: f64 = STEP_MILLISECONDS as f64 / 1000.0;
/// The length of a timeline that the file gives none.
const PASS_SECONDS: f32 = 1.0;

/// Times are in seconds, and infinite for "never".
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// The most live particles.
    pub slots: u32,
    births: Births,
    /// How long the emitter emits, prerun included.
    duration: f64,
    /// How long a particle holds its slot.
    life: f64,
    /// The age at which a particle freezes.
    freeze: f64,
    prerun: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Births {
    Never,
    PerSecond(f64),
    /// Every free slot is filled at time 0, and again after each such interval.
    Pulses(f64),
    /// The only slot is filled whenever it is free.
    Refills,
}

impl Schedule {
    /// `cloud_points` is 0 without a spawn cloud. `is_carried` is for a nested file.
    pub fn new(emission: &Emission, cloud_points: usize, is_carried: bool, report: &mut Report<'_>) -> Self {
        let (pulse, speed) = (or_zero(&emission.pulse), or_zero(&emission.speed));
        let fills_cloud = pulse && cloud_points > 0;
        let slots = if fills_cloud { cloud_points as u32 } else { or_zero(&emission.max_particles) };
        let (life, freeze) = match seconds(&emission.particle_life_ms) {
            life if life < 0.0 => (f64::INFINITY, -life),
            life => (life, f64::INFINITY),
        };
        let mut duration = seconds(&emission.emitter_life_ms);

        let mut never = |span: Option<Span>, reason: &str| {
            report.warn(
                Code::NO_EFFECT,
                span.unwrap_or_default(),
                format_args!("nothing is emitted: {reason}"),
            );
            Births::Never
        };
        let births = if slots == 0 {
            never(emission.max_particles.map(|field| field.span), "`maxParticles` is 0 or missing")
        } else if duration < 0.0 {
            duration = f64::INFINITY;
            never(emission.emitter_life_ms.map(|field| field.span), "`emitterLifeMs` is negative")
        } else if slots == 1 && speed == 1.0 && !fills_cloud {
            // A carried emitter cannot keep a count, but all lives are equal, so the times of its deaths are
            // known.
            if is_carried { Births::Pulses(life) } else { Births::Refills }
        } else if pulse {
            Births::Pulses(if is_carried { first_pulse_after(life, speed) } else { 1.0 / speed })
        } else if speed > 0.0 {
            Births::PerSecond(speed)
        } else {
            never(emission.speed.map(|field| field.span), "`emitSpeed` is 0 or missing")
        };

        // An emitter of one particle is spent when that freezes, which lets its instance finish.
        if slots == 1 {
            let first_birth = if births == Births::PerSecond(speed) { 1.0 / speed } else { 0.0 };
            duration = duration.min(first_birth + freeze);
        }
        let prerun = f64::from(or_zero(&emission.prerun_ms).div_ceil(STEP_MILLISECONDS)) * STEP_SECONDS;
        Self { slots, births, duration, life, freeze, prerun }
    }

    /// The same with every slot filled as soon as it is free and a pulse is due. No rate gives more births.
    pub fn saturated(self) -> Self {
        let births = match self.births {
            Births::Never => Births::Never,
            Births::Pulses(interval) => Births::Pulses(interval.max(self.life)),
            Births::PerSecond(_) | Births::Refills => Births::Pulses(self.life),
        };
        Self { births, ..self }
    }

    /// Itself, or [saturated](Self::saturated) where the slots hold back its births anyway.
    pub fn within_slots(self) -> Self {
        let is_free = |rate: f64| self.life.is_infinite() || rate * self.life < f64::from(self.slots);
        if matches!(self.births, Births::PerSecond(rate) if is_free(rate)) { self } else { self.saturated() }
    }

    /// The same births, of particles that die after `life`.
    pub fn with_life(self, life: f64) -> Self {
        Self { life, freeze: f64::INFINITY, ..self }
    }

    /// Adds a pool and its emitter with this schedule, carried by the particles of the last row if there is one.
    pub fn add_row(&self, mut pool: Pool, mut emitter: Emitter, follows: bool, effect: &mut Effect) {
        self.apply(&mut pool, &mut emitter);
        let (row, cycle, prerun) = (effect.pools.len(), self.cycle(), self.prerun as f32);
        if row == 0 {
            (effect.duration, effect.looping, effect.prewarm) = (cycle.duration, cycle.looping, prerun);
            (effect.max_substep, effect.prewarm_step) = (STEP_SECONDS as f32, Some(STEP_SECONDS as f32));
        } else {
            emitter.cycle = Some(cycle);
            effect.links.push(Link::new(
                row - 1,
                Trigger::Birth,
                Action::carry(row, follows, self.slots, prerun),
            ));
        }
        effect.pools.push(pool);
        effect.emitters.push(emitter);
    }

    /// Its timeline. One that never ends is a loop, so that an instance has a first pass to be freed after.
    fn cycle(&self) -> Cycle {
        match self.births {
            _ if self.duration.is_finite() => Cycle::new(within_limits(self.duration), false),
            Births::Pulses(interval) if interval.is_finite() => Cycle::new(within_limits(interval), true),
            Births::Pulses(_) | Births::Never => Cycle::new(PASS_SECONDS, false),
            Births::PerSecond(_) | Births::Refills => Cycle::new(PASS_SECONDS, true),
        }
    }

    fn apply(&self, pool: &mut Pool, emitter: &mut Emitter) {
        let lasts = self.life.min(self.freeze);
        pool.life = lasts.is_finite().then(|| (lasts as f32).into());
        if self.freeze.is_finite() {
            pool.expiry = Expiry::Freeze;
        }
        match self.births {
            Births::Never => {}
            Births::PerSecond(rate) => emitter.rate = (rate as f32).into(),
            Births::Refills => emitter.keep = Some(1.0.into()),
            Births::Pulses(interval) => {
                let mut burst = Burst::new(0.0, self.slots);
                if interval < self.duration && self.duration.is_finite() {
                    (burst.firings, burst.interval) = (u32::MAX, within_limits(interval));
                }
                emitter.bursts.push(burst);
            }
        }
    }
}

/// The time of the first pulse that finds free slots. The particles of one pulse all die together.
fn first_pulse_after(life: f64, speed: f64) -> f64 {
    /// Keeps rounding from skipping a pulse that comes just as they die.
    const TOLERANCE: f64 = 1e-9;
    if speed > 0.0 { libm::ceil(life * speed - TOLERANCE).max(1.0) / speed } else { f64::INFINITY }
}

/// A life in which 0 means for ever.
fn seconds(milliseconds: &Setting<i32>) -> f64 {
    match or_zero(milliseconds) {
        0 => f64::INFINITY,
        milliseconds => f64::from(milliseconds) / 1000.0,
    }
}

fn within_limits(seconds: f64) -> f32 {
    (seconds as f32).clamp(MIN_SECONDS, MAX_MAGNITUDE)
}
