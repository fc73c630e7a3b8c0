//! Room for nested particles, which multiply from file to file.

use emberlane::effect::Pool;
use emberlane_common::{Budget, Code, Report};

use super::schedule::{Births, STEP_SECONDS, Schedule};
use crate::document::{Document, named};

/// Particles that never die, from carriers that keep coming, get room for this many seconds of carriers.
const PILE_UP_SECONDS: f64 = 60.0;
/// The most room that a nested pool may grow to, unless it needs more by itself.
const LARGEST_GROWTH: f64 = (1 << 20) as f64;

/// The pools so far, from the outermost.
pub(super) struct Capacities {
    levels: Vec<Level>,
    /// The same under a host that raises the rates until only `maxParticles` holds them back.
    rushed: Vec<Level>,
    budget: Budget,
}

struct Level {
    schedule: Schedule,
    capacity: f64,
}

impl Capacities {
    pub fn new() -> Self {
        let remedy = "lower `maxParticles`; in nested files, each outer particle has its own inner ones";
        Self { levels: Vec::new(), rushed: Vec::new(), budget: Budget::new(remedy) }
    }

    /// Gives room to a pool whose emitters the last pool carries. `None` comes with an error.
    pub fn set(
        &mut self,
        pool: &mut Pool,
        schedule: Schedule,
        document: &Document,
        report: &mut Report<'_>,
    ) -> Option<()> {
        let Document { emission, content, .. } = document;
        let span = emission.max_particles.map(|field| field.span).unwrap_or_default();
        let mut rushed = schedule;
        if let Births::PerSecond(rate) = &mut rushed.births {
            *rate = f64::INFINITY;
        }
        // A particle holds its lane to the end of the sub-step in which it dies.
        let stay = schedule.life + STEP_SECONDS;
        let mut capacity = needed(&schedule, stay, &self.levels);
        let mut most = needed(&rushed, stay, &self.rushed).min(LARGEST_GROWTH).max(capacity);
        if capacity.is_infinite() {
            capacity = needed(&schedule, PILE_UP_SECONDS, &self.levels);
            most = capacity;
            let message = format_args!(
                "these particles never die, and their carriers keep coming; births past {capacity} are dropped"
            );
            let span = emission.particle_life_ms.map_or(span, |field| field.span);
            let help = "give this file a `particleLifeMs`, or the outermost one an `emitterLifeMs`";
            report.warn(Code::OVER_LIMIT, span, message).help(help);
        }

        pool.capacity = Some(capacity as u32);
        let has_birth_links = named(&content.nested).or(named(&content.sound)).is_some();
        self.budget.add_particles(pool, has_birth_links.into(), span, report)?;
        // Only the outermost file states the room of a whole pool. The kernel sizes the others, and grows them.
        if !self.levels.is_empty() {
            (pool.capacity, pool.capacity_limit) = (None, Some(most as u32));
        }
        self.levels.push(Level { schedule, capacity });
        self.rushed.push(Level { schedule: rushed, capacity: most });
        Some(())
    }
}

/// The most particles that are alive at once, if each lasts for `seconds`.
fn needed(schedule: &Schedule, seconds: f64, outer: &[Level]) -> f64 {
    let slots = f64::from(schedule.slots);
    if outer.is_empty() {
        return slots;
    }
    let each = births_of_one(schedule, seconds, outer);
    // The kernel holds a carried rate to its slots. A pulse may overlap the last by a sub-step.
    let each = if matches!(schedule.births, Births::PerSecond(_)) { each.min(slots) } else { each };
    times(each, emitters(schedule, seconds, outer))
}

/// The most emitters that run in any stretch of `seconds`: the instance's, or one for each carrier.
fn emitters(schedule: &Schedule, seconds: f64, outer: &[Level]) -> f64 {
    let Some((carriers, outer)) = outer.split_last() else { return 1.0 };
    let Level { schedule: own, capacity } = carriers;
    let seconds = seconds + own.life.min(schedule.duration);
    let born = times(births_of_one(own, seconds, outer), emitters(own, seconds, outer));
    if own.life.is_infinite() { born.min(*capacity) } else { born }
}

/// The most births from one emitter in any stretch of `seconds`.
fn births_of_one(schedule: &Schedule, seconds: f64, outer: &[Level]) -> f64 {
    let carried_for = outer.last().map_or(f64::INFINITY, |carriers| carriers.schedule.life + schedule.prerun);
    let seconds = seconds.min(schedule.duration).min(carried_for);
    let fills = |interval: f64| {
        f64::from(schedule.slots) * if interval.is_finite() { libm::ceil(seconds / interval) } else { 1.0 }
    };
    match schedule.births {
        Births::Never => 0.0,
        Births::PerSecond(rate) => fills(schedule.life).min(libm::ceil(rate * seconds)),
        Births::Pulses(interval) => fills(schedule.life.max(interval)),
        Births::Refills => fills(schedule.life),
    }
}

/// A product in which 0 beats infinity.
fn times(a: f64, b: f64) -> f64 {
    if a == 0.0 || b == 0.0 { 0.0 } else { a * b }
}
