//! Emitters that particles carry.
//!
//! A carrier has no clock or accumulator of its own. The births that it owes follow from its age
//! before and after the sub-step, so it can change lanes like any other particle.

use core::ops::Range;

use glam::Vec3;

use super::{Carried, Cause, LinkPass, Request};
use crate::base::{IdSequence, MAX_SUBSTEPS, TICKS_PER_SECOND, Ticks, clamped, to_precise_seconds, to_ticks};
use crate::compile::{Compiled, Instants, Rule, Schedule};
use crate::effect::{Action, Expiry};
use crate::ops::Trajectory;
use crate::storage::CarrierMove;

/// Births in a row on one carrier.
struct CarriedRun {
    count: u64,
    instants: Instants,
    /// The number of the last among all of its schedule's.
    last: u64,
}

impl LinkPass<'_, '_> {
    /// Orders the births that the link with this `number` owes for one stride.
    pub(super) fn carry(&mut self, index: usize, program: &Compiled, number: usize, moved: CarrierMove) {
        let link = &program.links[number];
        let Action::Carry { emitter, follow, limit, head_start } = link.action else { return };
        let dice = IdSequence::of_children(moved.id, number);
        let clock = |age: f32| {
            if age > 0.0 { ((f64::from(age) + f64::from(head_start)) * TICKS_PER_SECOND) as Ticks } else { 0 }
        };
        let window = clock(moved.from_age)..clock(moved.to_age);
        if window.is_empty() || !dice.passes(link.probability) {
            return;
        }

        let seconds = moved.to_age - moved.from_age;
        // A jump to the other side of a box is no part of its way.
        let (way, sizes) = (moved.to - moved.from, program.pools[link.pool].wrap);
        let way = Vec3::select(sizes.cmpgt(Vec3::ZERO), way - (way / sizes).map(libm::roundf) * sizes, way);
        let velocity = if follow || seconds <= 0.0 { Vec3::ZERO } else { clamped(way / seconds) };
        let trajectory = Trajectory {
            end: moved.to + velocity * moved.time_left,
            velocity,
            seconds: seconds + moved.time_left,
        };
        let parts = if moved.from_age > 0.0 {
            1
        } else {
            to_ticks(head_start).div_ceil(program.substep_limits.longest) + 1
        };
        let halvings = parts.min(MAX_SUBSTEPS.into()).next_power_of_two().ilog2() as u8;

        for (schedule, branch) in program.carried[emitter].iter().zip(0..) {
            let (instance, ids) = (&self.slots[index].instance, dice.branch(branch));
            let (values, pool) = (&instance.rig.values, &program.pools[usize::from(schedule.pool)]);
            let life = if pool.expiry == Expiry::Die { pool.life_limits.max } else { f32::INFINITY };
            let at_rate = |rate: f32| {
                runs_at_rate(
                    f64::from(rate) * f64::from(instance.controls.rate),
                    schedule,
                    &window,
                    life,
                    limit,
                )
            };
            let runs = match schedule.rule {
                Rule::Steady(rate) => at_rate(rate),
                Rule::Rate { rate, scale } => at_rate(rate.now(values) * scale.given(values)),
                Rule::Burst(repeats) => {
                    let run = repeats.births(&window, ids, instance.controls.bursts).map(
                        |(count, instants, firing)| CarriedRun {
                            count,
                            instants,
                            last: firing.wrapping_mul(repeats.largest().max(count)).wrapping_add(count - 1),
                        },
                    );
                    [run, None]
                }
                Rule::Distance { .. } | Rule::TriggeredBurst | Rule::KeptCount { .. } => continue,
            };
            for CarriedRun { count, mut instants, last } in runs.into_iter().flatten() {
                instants.last += moved.time_left;
                let cause = Cause::Carried(Carried {
                    instants,
                    trajectory,
                    carrier: moved.id,
                    ids,
                    last: last as u32,
                    halvings,
                });
                let kept = self.slots[index].instance.cut_to_capacity(schedule.pool, count, program);
                self.place_or_drop(index, Request::new(cause, schedule.emitter, schedule.pool, kept));
            }
        }
    }
}

/// The births of a rate in `window`, if no more than `limit` that live for `life` seconds may be alive.
///
/// Birth n, from 0, is due at (n + 1) ÷ rate. The limit lets `limit` pass and then skips until the
/// first of them has died, again and again, so the last such period holds at most two runs.
fn runs_at_rate(
    rate: f64,
    schedule: &Schedule,
    window: &Range<Ticks>,
    life: f32,
    limit: u32,
) -> [Option<CarriedRun>; 2] {
    let timeline = schedule.timeline;
    let due_by = |moment: Ticks| {
        (to_precise_seconds(moment.min(timeline.end()).saturating_sub(timeline.delay)) * rate) as u64
    };
    let (first, end) = (due_by(window.start), due_by(window.end));
    // The margin keeps rounding from adding a whole birth to a life that is a multiple of the interval.
    let period = (libm::ceil(f64::from(life) * rate * (1.0 - 1e-6)) as u64).max(1);
    let run = |due: Range<u64>, last: u64| {
        let since = to_precise_seconds(window.end.saturating_sub(timeline.delay)) - due.end as f64 / rate;
        let instants = Instants { last: since.max(0.0) as f32, interval: (1.0 / rate) as f32, together: 1 };
        (!due.is_empty()).then(|| CarriedRun { count: due.end - due.start, instants, last })
    };
    let limit = u64::from(limit);
    if first >= end || period <= limit {
        return [run(first..end, end.wrapping_sub(1)), None];
    }
    let latest = (end - 1) / period;
    [latest.checked_sub(1), Some(latest)].map(|number| {
        let start = number? * period;
        let due = first.max(start)..end.min(start.saturating_add(limit));
        run(due.clone(), (number? * limit + (due.end - start)).wrapping_sub(1))
    })
}
