//! How many births an emitter owes in a sub-step, and at which instants.

use core::ops::Range;

use super::{Animation, BurstSchedule, Instants};
use crate::base::{IdSequence, TICKS_PER_SECOND, Ticks, Timeline};
use crate::effect::{Cycle, Effect, Upkeep, Value};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Schedule {
    pub rule: Rule,
    pub emitter: u16,
    pub pool: u16,
    pub timeline: Timeline,
    /// The time from which it makes no births, unless a clip has it.
    pub end: Ticks,
    pub waits_for: Option<usize>,
}

/// How far one instance has got with a schedule.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    /// Toward the next birth of a rate: see [`births_at_rate`].
    pub carry: f64,
    /// Those that it has asked for, if its pool [has several sources](crate::program::CompiledPool). It wraps.
    pub births: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    /// A constant rate that waits for nothing: the usual case.
    Steady(f32),
    Rate {
        rate: Amount,
        scale: Value,
    },
    Distance {
        rate: Amount,
        node: Option<usize>,
    },
    Burst(BurstSchedule),
    TriggeredBurst,
    KeptCount {
        upkeep: Upkeep,
        keyed: bool,
    },
}

/// A rate, by how its mean over a sub-step is found.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Amount {
    Even(Value),
    /// From the area under the keys of the parameter with this index.
    Keyed(usize),
}

impl Amount {
    fn new(rate: Value, animation: &Animation) -> Self {
        match rate {
            Value::Parameter(index) if animation.keys(rate) => Self::Keyed(index),
            _ => Self::Even(rate),
        }
    }

    pub fn now(self, parameters: &[f32]) -> f32 {
        match self {
            Self::Even(value) => value.given(parameters).max(0.0),
            Self::Keyed(index) => parameters[index].max(0.0),
        }
    }
}

impl Schedule {
    /// Those of one emitter, in the order in which they get room. `timeline` is the effect's.
    pub fn all_of(
        effect: &Effect,
        index: usize,
        timeline: Timeline,
        animation: &Animation,
    ) -> impl Iterator<Item = Self> {
        let emitter = &effect.emitters[index];
        let timeline = emitter.cycle.map_or(timeline, Cycle::timeline);
        let rate = match (emitter.rate, emitter.rate_scale, emitter.waits_for) {
            (Value::Constant(0.0), ..) | (_, Value::Constant(0.0), _) => None,
            (Value::Constant(rate), Value::Constant(1.0), None) => Some(Rule::Steady(rate)),
            (rate, scale, _) => Some(Rule::Rate { rate: Amount::new(rate, animation), scale }),
        };
        let bursts = emitter
            .bursts
            .iter()
            .filter_map(move |burst| BurstSchedule::new(burst, timeline).map(Rule::Burst));
        let distance = (emitter.rate_by_distance != 0.0).then(|| Rule::Distance {
            rate: Amount::new(emitter.rate_by_distance, animation),
            node: emitter.node,
        });
        let upkeep = emitter.upkeep.map(|upkeep| Rule::KeptCount {
            upkeep,
            keyed: animation.keys(upkeep.count) || animation.keys(upkeep.gate),
        });
        let volley = emitter.volley.as_ref().map(|_| Rule::TriggeredBurst);

        upkeep.into_iter().chain(rate).chain(bursts).chain(volley).chain(distance).map(move |rule| Self {
            rule,
            emitter: index as u16,
            pool: emitter.pool as u16,
            timeline,
            end: match rule {
                _ if emitter.waits_for.is_some() => timeline.end(),
                Rule::Rate { rate: Amount::Keyed(_), .. }
                | Rule::Distance { rate: Amount::Keyed(_), .. }
                | Rule::KeptCount { keyed: true, .. }
                | Rule::TriggeredBurst => 0,
                Rule::Burst(repeats) => repeats.end(),
                _ => timeline.end(),
            },
            waits_for: emitter.waits_for,
        })
    }
}

#[cfg(feature = "serde")]
impl Schedule {
    /// The tag that saves know its kind by.
    pub fn tag(&self) -> &'static str {
        match self.rule {
            Rule::Steady(_) | Rule::Rate { .. } => "rate",
            Rule::Distance { .. } => "distance",
            Rule::Burst(_) => "burst",
            Rule::TriggeredBurst => "volley",
            Rule::KeptCount { .. } => "upkeep",
        }
    }

    /// Its births in the first `elapsed` of the timeline, if only `dice` and the time decide them.
    pub fn births_by(&self, elapsed: Ticks, dice: IdSequence) -> Option<u64> {
        let window = &(0..elapsed);
        match self.rule {
            Rule::Steady(rate) => {
                let births = births_at_rate(rate.into(), self.timeline.delay..self.end, window, &mut 0.0);
                Some(births.map_or(0, |(count, _)| count))
            }
            Rule::Burst(repeats) if self.waits_for.is_none() => {
                Some(repeats.births(window, dice, 1.0).map_or(0, |(count, ..)| count))
            }
            _ => None,
        }
    }
}

/// The births that `rate` a second makes in the part of `window` that lies in `running`.
///
/// `carry` is the progress toward the next birth, in births × ticks a second. In those units a
/// whole-number rate adds up without rounding.
#[inline]
pub(crate) fn births_at_rate(
    rate: f64,
    running: Range<Ticks>,
    window: &Range<Ticks>,
    carry: &mut f64,
) -> Option<(u64, Instants)> {
    let end = window.end.min(running.end);
    *carry += rate * end.saturating_sub(window.start.max(running.start)) as i64 as f64;
    if *carry < TICKS_PER_SECOND {
        return None;
    }
    let count = (*carry / TICKS_PER_SECOND) as u64;
    *carry = (*carry - count as f64 * TICKS_PER_SECOND).clamp(0.0, TICKS_PER_SECOND.next_down());
    let interval = 1.0 / rate;
    let last = ((window.end - end) as i64 as f64 + *carry * interval) * (1.0 / TICKS_PER_SECOND);
    Some((count, Instants { last: last as f32, interval: interval as f32, together: 1 }))
}
