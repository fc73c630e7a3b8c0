//! How many births a rate or a burst owes in a sub-step, and at which instants.

use alloc::vec::Vec;
use core::ops::Range;

use super::order::Instants;
use crate::effect::Effect;
use crate::time::{TICKS_PER_SECOND, Ticks, Timeline, to_seconds, to_ticks};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub emitter: u16,
    pub pool: u16,
    rule: Rule,
}

#[derive(Clone, Copy, Debug)]
enum Rule {
    Rate(f32),
    Burst { time: Ticks, count: u32 },
}

impl Schedule {
    pub fn all_of(effect: &Effect) -> Vec<Self> {
        let schedules = effect.emitters.iter().enumerate().flat_map(|(index, emitter)| {
            let rate = (emitter.rate > 0.0).then_some(Rule::Rate(emitter.rate));
            let bursts = emitter.bursts.iter().filter(|burst| burst.count > 0);
            let bursts = bursts.map(|burst| Rule::Burst { time: to_ticks(burst.time), count: burst.count });
            rate.into_iter().chain(bursts).map(move |rule| Self {
                emitter: index as u16,
                pool: emitter.pool as u16,
                rule,
            })
        });
        schedules.collect()
    }

    /// The time from which it makes no more births.
    pub fn end(&self, timeline: Timeline) -> Ticks {
        match self.rule {
            _ if timeline.looping => Ticks::MAX,
            Rule::Rate(_) => timeline.duration,
            Rule::Burst { time, .. } => time + 1,
        }
    }

    /// The births in `window`, which counts from the start of the timeline.
    ///
    /// `carry` is a rate's progress toward its next birth, in births × ticks a second. In those
    /// units a whole-number rate adds up without rounding.
    #[inline]
    pub fn births(
        &self,
        timeline: Timeline,
        window: &Range<Ticks>,
        rate_scale: f32,
        carry: &mut f64,
    ) -> Option<(u64, Instants)> {
        match self.rule {
            Rule::Rate(rate) => {
                let rate = f64::from(rate) * f64::from(rate_scale);
                let running = window.end.min(self.end(timeline)).saturating_sub(window.start);
                *carry += rate * running as i64 as f64;
                if *carry < TICKS_PER_SECOND {
                    return None;
                }
                let count = (*carry / TICKS_PER_SECOND) as u64;
                *carry = (*carry - count as f64 * TICKS_PER_SECOND).clamp(0.0, TICKS_PER_SECOND.next_down());
                let interval = 1.0 / rate;
                let last = ((window.end - window.start - running) as f64 + *carry * interval)
                    * (1.0 / TICKS_PER_SECOND);
                Some((count, Instants { last: last as f32, interval: interval as f32, together: 1 }))
            }
            Rule::Burst { time, count } => {
                let fired_before = |moment: Ticks| match moment.saturating_sub(time) {
                    since if timeline.looping => since.div_ceil(timeline.duration),
                    since => since.min(1),
                };
                let (earlier, by_the_end) = (fired_before(window.start), fired_before(window.end));
                (by_the_end > earlier).then(|| {
                    let last = to_seconds(window.end - (time + (by_the_end - 1) * timeline.duration));
                    let instants = match by_the_end - earlier {
                        1 => Instants { last, interval: 0.0, together: 1 },
                        _ => Instants { last, interval: to_seconds(timeline.duration), together: count },
                    };
                    ((by_the_end - earlier).saturating_mul(count.into()), instants)
                })
            }
        }
    }
}
