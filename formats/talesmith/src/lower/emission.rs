//! The cycle, the rates and the bursts.

use emberlane::{
    effect::{Burst, Cycle, Emitter, Expr},
    limits::{MAX_ROWS, MIN_SECONDS},
};

use super::{check::Check, clock::Timing};
use crate::document::{self, Settings};

/// The least time between a burst's firings, in seconds.
const SHORTEST_INTERVAL: f32 = 0.01;
/// Firings that are due before the cycle starts come a microsecond apart, so within a millisecond.
const MOST_EARLY_FIRINGS: usize = 1000;
/// A firing this near the cycle's end, as a share of the cycle, is at its end but for rounding.
const ROUNDING: f64 = 3e-7;

pub(super) fn lower(settings: &Settings, timing: Timing, emitter: &mut Emitter, check: &mut Check<'_>) {
    let mut cycle = Cycle::new(check.seconds(&timing.duration), *settings.looping);
    let delay = check.unsigned(&settings.start_delay, Check::seconds);
    cycle.delay = check.report.bounded(&settings.start_delay, f64::from(delay) + timing.wait);
    emitter.cycle = Some(cycle);

    let emission = &settings.emission;
    if *emission.enabled {
        emitter.rate = check.unsigned(&emission.rate_over_time, Check::per_second).into();
        emitter.rate_by_distance = check.unsigned(&emission.rate_over_distance, Check::number).into();
        emitter.bursts = emission.bursts.iter().flat_map(|it| bursts(it, *timing.duration, check)).collect();
        check.report.fits(&emission.bursts, emitter.bursts.len(), MAX_ROWS, "bursts");
    }
}

/// The firings that are due before the cycle's start and so happen at it, and those within the cycle.
fn bursts(
    burst: &document::Burst,
    duration: f32,
    check: &mut Check<'_>,
) -> impl Iterator<Item = Burst> + use<> {
    let limit = match *burst.cycles {
        0 => f64::from(u32::MAX),
        ..0 => {
            check.report.repaired(&burst.cycles, "is negative, so the burst never fires");
            0.0
        }
        cycles => f64::from(cycles),
    };
    let interval = match limit > 1.0 {
        true => check.at_least(&burst.interval, SHORTEST_INTERVAL),
        false => burst.interval.with(1.0),
    };
    let (first, step) = (f64::from(*burst.time), f64::from(*interval));
    let before = |moment: f64| libm::ceil((moment - first) / step).clamp(0.0, limit);
    let (early, all) = (before(0.0), before(f64::from(duration) * (1.0 - ROUNDING)));
    check.report.fits(&burst.time, early as usize, MOST_EARLY_FIRINGS, "firings before the cycle starts");

    let mut firing = Burst::new(0.0, 0);
    let count = check.range(&burst.count, Check::number);
    firing.count = match count.min == count.max {
        true => libm::rintf(count.min).into(),
        false => Expr::<f32>::from(count.min).mix(count.max, Expr::rand()),
    };
    firing.probability = burst.probability.clamp(0.0, 1.0);

    let (mut at_start, mut within) = (firing.clone(), firing);
    (at_start.firings, at_start.interval) = (early as u32, MIN_SECONDS);
    if all > early {
        within.time = check.report.bounded(&burst.time, (first + early * step).max(0.0) / check.time_scale);
        within.interval = check.seconds(&interval);
    }
    within.firings = (all - early) as u32;
    let is_empty = count.min.max(count.max) <= 0.5 || within.probability == 0.0;
    [at_start, within].into_iter().filter(move |burst| burst.firings > 0 && !is_empty)
}
