//! How many births an emitter owes in a sub-step, and at which instants.

use core::ops::Range;

use super::{Amount, Amounts, Change};
use crate::base::{IdSequence, TICKS_PER_SECOND, Ticks, Timeline, snap, to_seconds, to_ticks};
use crate::effect::{Burst, Cycle, Effect};

/// Of more firings than this in one sub-step, the latest are rolled and stand for the rest.
const MOST_ROLLED: u64 = 64;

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
    /// The progress toward the next birth of a rate: see [`births_at_rate`].
    pub carry: f64,
    /// The births that it has asked for, if its pool [has several sources](super::CompiledPool). It wraps.
    pub births: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Rule {
    /// A constant rate that waits for nothing: the usual case.
    Steady(f32),
    Rate {
        rate: Amount,
        scale: Amount,
    },
    Distance {
        rate: Amount,
        node: Option<usize>,
    },
    Burst(BurstSchedule),
    TriggeredBurst,
    KeptCount {
        count: Amount,
        keyed: bool,
    },
    /// It makes no births. Its progress counts all those of its emitter.
    Counter,
}

impl Schedule {
    /// The schedules of one emitter, in the order in which they get room. `timeline` is the effect's.
    pub fn all_of(
        effect: &Effect,
        index: usize,
        timeline: Timeline,
        (amounts, counts_births): (&Amounts, bool),
    ) -> impl Iterator<Item = Self> {
        let (emitter, own) = (&effect.emitters[index], &amounts.emitters[index]);
        let timeline = emitter.cycle.map_or(timeline, Cycle::timeline);
        let rate = match (own.rate, own.scale, emitter.waits_for) {
            (Amount::Constant(..=0.0), ..) | (_, Amount::Constant(..=0.0), _) => None,
            (Amount::Constant(rate), Amount::ONE, None) => Some(Rule::Steady(rate)),
            (rate, scale, _) => Some(Rule::Rate { rate, scale }),
        };
        let bursts = emitter.bursts.iter().zip(&own.bursts);
        let bursts = bursts
            .filter_map(move |(burst, &count)| BurstSchedule::new(burst, count, timeline).map(Rule::Burst));
        let distance = (own.by_distance != Amount::ZERO)
            .then_some(Rule::Distance { rate: own.by_distance, node: emitter.node });
        let kept =
            own.keep.map(|count| Rule::KeptCount { count, keyed: amounts.change(count) == Change::Keyed });
        let others = [
            emitter.on_signal.as_ref().map(|_| Rule::TriggeredBurst),
            distance,
            counts_births.then_some(Rule::Counter),
        ];
        kept.into_iter().chain(rate).chain(bursts).chain(others.into_iter().flatten()).map(move |rule| Self {
            rule,
            emitter: index as u16,
            pool: emitter.pool as u16,
            timeline,
            end: match rule {
                Rule::Counter => 0,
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
            Rule::Counter => "index",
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
            Rule::Burst(repeats @ BurstSchedule { count: Amount::Constant(count), .. })
                if self.waits_for.is_none() =>
            {
                Some(repeats.births(window, dice, 1.0, |_| count).map_or(0, |(count, ..)| count))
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

#[derive(Clone, Copy, Debug)]
pub(crate) struct BurstSchedule {
    first: Ticks,
    interval: Ticks,
    /// Firings in one pass.
    per_pass: u64,
    /// The time from one pass to the next, if the timeline loops.
    period: Option<Ticks>,
    pub count: Amount,
    probability: f32,
}

impl BurstSchedule {
    /// Returns `None` for a burst that never makes anything.
    pub fn new(burst: &Burst, count: Amount, timeline: Timeline) -> Option<Self> {
        let probability = burst.probability;
        let (time, interval) = (to_ticks(burst.time), to_ticks(burst.interval).max(1));
        let fit = timeline.duration.saturating_sub(time).div_ceil(interval).max(1);
        let (per_pass, period) =
            (fit.min(burst.firings.into()), timeline.looping.then_some(timeline.duration));
        let repeats = Self { first: timeline.delay + time, interval, per_pass, period, count, probability };
        (per_pass > 0 && !matches!(count, Amount::Constant(..=0.5))).then_some(repeats)
    }

    /// The time after its last firing.
    pub fn end(&self) -> Ticks {
        if self.period.is_some() { Ticks::MAX } else { self.time_of(self.per_pass - 1) + 1 }
    }

    fn fired_before(&self, moment: Ticks) -> u64 {
        let since = moment.saturating_sub(self.first);
        let (passes, into_pass) = self.period.map_or((0, since), |period| (since / period, since % period));
        passes * self.per_pass + into_pass.div_ceil(self.interval).min(self.per_pass)
    }

    fn time_of(&self, firing: u64) -> Ticks {
        self.first
            + firing / self.per_pass * self.period.unwrap_or(0)
            + firing % self.per_pass * self.interval
    }

    /// The births in `window`, with each firing's times `scale`, and the number of the first firing there.
    /// `dice` decides what is left to chance, and `count` gives a firing's births for the id of its draws.
    pub fn births(
        &self,
        window: &Range<Ticks>,
        dice: IdSequence,
        scale: f32,
        count: impl Fn(u32) -> f32,
    ) -> Option<(u64, Instants, u64)> {
        let firings = self.fired_before(window.start)..self.fired_before(window.end);
        if firings.is_empty() {
            return None;
        }
        let scaled = |count: f32| libm::rint(libm::rint(count.into()) * f64::from(scale)) as u64;
        let roll = |dice: IdSequence| {
            if dice.passes(self.probability) { scaled(count(dice.branch(0).id())) } else { 0 }
        };
        let (all, is_even) = (
            firings.end - firings.start,
            !matches!(self.count, Amount::Formula(_)) && self.probability >= 1.0,
        );
        let (mut births, mut fired, mut span) =
            (if is_even { all.saturating_mul(scaled(count(0))) } else { 0 }, all, firings.clone());
        if !is_even {
            let rolled = all.min(MOST_ROLLED);
            let counts =
                (firings.end - rolled..firings.end).map(|firing| (firing, roll(dice.branch(firing as u32))));
            (births, fired) = (0, 0);
            for (firing, count) in counts.filter(|&(_, count)| count > 0) {
                span = if fired == 0 { firing } else { span.start }..firing + 1;
                (births, fired) = (births.saturating_add(count), fired + 1);
            }
            if rolled < all {
                let in_all = |part: u64| (part as f64 * (all as f64 / rolled as f64)) as u64;
                (births, fired, span.start) = (in_all(births), in_all(fired), firings.start);
            }
        }
        let [first, last] = [span.start, span.end - 1].map(|firing| window.end - self.time_of(firing));
        (births > 0).then(|| (births, Instants::spread(first, last, fired, births), firings.start))
    }
}

/// Evenly spaced instants of birth, as seconds before the end of the sub-step. They count back from
/// the last, since the latest births are the ones that a very long step has to get right.
#[derive(Clone, Copy)]
pub(crate) struct Instants {
    pub last: f32,
    pub interval: f32,
    /// Births at each instant.
    pub together: u32,
}

impl Instants {
    /// `births` shared out over `groups` instants, from `first` to `last` before the end.
    pub fn spread(first: Ticks, last: Ticks, groups: u64, births: u64) -> Self {
        if groups <= 1 {
            return Self { last: to_seconds(last), interval: 0.0, together: 1 };
        }
        let together = births.div_ceil(groups).clamp(1, u32::MAX.into()) as u32;
        Self { last: to_seconds(last), interval: to_seconds((first - last) / (groups - 1)), together }
    }

    /// All births at the start of a sub-step of this length.
    pub fn at_start(step: Ticks) -> Self {
        Self::spread(step, step, 1, 1)
    }

    /// Writes the instants of births in a row, of which the first has `later` births after it.
    #[inline(always)]
    pub fn write(self, later: u32, times_left: &mut [f32]) {
        let back = |instants: u32| snap(self.last + instants as i32 as f32 * self.interval);
        let births = times_left.iter_mut().enumerate().map(|(n, time_left)| (time_left, later - n as u32));
        if self.together == 1 {
            births.for_each(|(time_left, later)| *time_left = back(later));
        } else {
            births.for_each(|(time_left, later)| *time_left = back(later / self.together));
        }
    }
}
