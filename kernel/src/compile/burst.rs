//! The firings of a burst, numbered from the start of its timeline.

use core::ops::Range;

use super::Instants;
use crate::base::{IdSequence, Interval, Ticks, Timeline, to_ticks};
use crate::effect::Burst;

/// Of more firings than this in one sub-step, the latest are rolled and stand for the rest.
const MOST_ROLLED: u64 = 64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct BurstSchedule {
    first: Ticks,
    interval: Ticks,
    /// Firings in one pass.
    per_pass: u64,
    /// From one pass to the next, if the timeline loops.
    period: Option<Ticks>,
    count: u32,
    extra: Interval,
    probability: f32,
}

impl BurstSchedule {
    /// `None` for a burst that never makes anything.
    pub fn new(burst: &Burst, timeline: Timeline) -> Option<Self> {
        let Burst { count, extra, probability, .. } = *burst;
        let (time, interval) = (to_ticks(burst.time), to_ticks(burst.interval).max(1));
        let fit = timeline.duration.saturating_sub(time).div_ceil(interval).max(1);
        let (per_pass, period) =
            (fit.min(burst.firings.into()), timeline.looping.then_some(timeline.duration));
        let repeats =
            Self { first: timeline.delay + time, interval, per_pass, period, count, extra, probability };
        (per_pass > 0 && (count > 0 || extra != Interval::ZERO)).then_some(repeats)
    }

    /// The time after its last firing.
    pub fn end(&self) -> Ticks {
        if self.period.is_some() { Ticks::MAX } else { self.time_of(self.per_pass - 1) + 1 }
    }

    /// The most births in one firing.
    pub fn largest(&self) -> u64 {
        u64::from(self.count) + libm::ceilf(self.extra.min.max(self.extra.max)) as u64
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

    /// The births in `window`, with each firing's times `scale`, and the number of the first firing there. `dice` decides what is left to chance.
    pub fn births(
        &self,
        window: &Range<Ticks>,
        dice: IdSequence,
        scale: f32,
    ) -> Option<(u64, Instants, u64)> {
        let firings = self.fired_before(window.start)..self.fired_before(window.end);
        if firings.is_empty() {
            return None;
        }
        let scaled = |count: u64| libm::rint(count as f64 * f64::from(scale)) as u64;
        let all = firings.end - firings.start;
        let (mut births, mut fired, mut span) =
            (all.saturating_mul(scaled(self.count.into())), all, firings.clone());
        if self.extra != Interval::ZERO || self.probability < 1.0 {
            let rolled = all.min(MOST_ROLLED);
            let counts = (firings.end - rolled..firings.end)
                .map(|firing| (firing, scaled(self.roll(dice.branch(firing as u32)))));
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

    fn roll(&self, dice: IdSequence) -> u64 {
        let extra = self.extra.min + (self.extra.max - self.extra.min) * dice.branch(0).draw();
        if dice.passes(self.probability) {
            libm::rint(f64::from(self.count) + f64::from(extra)) as u64
        } else {
            0
        }
    }
}
