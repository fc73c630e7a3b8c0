//! Room for nested particles, which multiply from file to file.
//!
//! The kernel sizes a nested pool from the rates, and grows it with the host's. It does not allow for the slots of each
//! emitter, so those give the pool its limit.

use emberlane::{
    Analysis, Effect, PoolAnalysis,
    effect::{Emitter, Pool},
};
use emberlane_common::{Code, Report, Span};

use super::schedule::Schedule;
use crate::document::Emission;

/// Particles that never die, from carriers that keep coming, get room for this many seconds of carriers.
const PILE_UP_SECONDS: f64 = 60.0;
/// The most room that a nested pool may grow to, unless it needs more by itself.
const LARGEST_GROWTH: u32 = 1 << 20;

/// The schedules so far, from the outermost: each at its file's rate, and under a host that raises that without end.
#[derive(Default)]
pub(super) struct Capacities(Vec<[Schedule; 2]>);

impl Capacities {
    /// Gives room to a pool whose emitters the last pool carries. One that needs too much is left without.
    pub fn set(&mut self, pool: &mut Pool, schedule: Schedule, emission: &Emission, report: &mut Report<'_>) {
        let row = self.0.len();
        self.0.push([schedule.within_slots(), schedule.saturated()]);
        if row == 0 {
            pool.capacity = Some(schedule.slots);
            return;
        }
        let piles_up = self.innermost().iter().flatten().all(|pool| !pool.is_bounded);
        if piles_up {
            self.0[row] = self.0[row].map(|schedule| schedule.with_life(PILE_UP_SECONDS));
        }
        let [own, saturated] = self.innermost().map(|pool| pool?.need);
        let Some(need) = own.into_iter().chain(saturated).min() else { return };
        let growth = if piles_up { 0 } else { saturated.unwrap_or(u32::MAX).min(LARGEST_GROWTH) };
        pool.capacity_limit = Some(need.max(growth));
        if piles_up {
            let message = format_args!(
                "these particles never die, and their carriers keep coming; births past {need} are dropped"
            );
            let span = emission.particle_life_ms.map_or(span(emission), |field| field.span);
            let help = "give this file a `particleLifeMs`, or the outermost one an `emitterLifeMs`";
            report.warn(Code::OVER_LIMIT, span, message).help(help);
        }
    }

    /// The last pool, in an effect that has nothing but the schedules of each kind.
    fn innermost(&self) -> [Option<PoolAnalysis>; 2] {
        [0, 1].map(|kind| {
            let mut effect = Effect::default();
            for (row, schedules) in self.0.iter().enumerate() {
                let mut pool = Pool::default();
                pool.capacity = (row == 0).then_some(schedules[kind].slots);
                schedules[kind].add_row(pool, Emitter::new(row), false, &mut effect);
            }
            Analysis::of(&effect).ok()?.pools.pop()
        })
    }
}

/// Where a file is blamed for its pool's room.
pub(super) fn span(emission: &Emission) -> Span {
    emission.max_particles.map(|field| field.span).unwrap_or_default()
}
