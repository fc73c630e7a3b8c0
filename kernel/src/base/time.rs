//! Integer clocks, and the cutting of long steps into short ones.

use super::{MAX_PREWARM_STEPS, MAX_STEP_SECONDS, MAX_SUBSTEPS};

/// Time in flicks of 1/705,600,000 s. It is as exact after a century as at the start.
pub(crate) type Ticks = u64;

/// Divisible by every common frame rate, so that 60 steps of 1/60 s make exactly one second.
pub(crate) const TICKS_PER_SECOND: f64 = 705_600_000.0;

/// The default [beat](crate::effect::Pool#beats), in ticks.
pub(crate) const BEAT: Ticks = TICKS_PER_SECOND as Ticks / 60;

/// A bend in a node's path cuts no part shorter than this, and no more than [`MOST_CUTS`] parts.
const SHORTEST_CUT: Ticks = BEAT / 4;
const MOST_CUTS: Ticks = 12;

/// [`MAX_STEP_SECONDS`] in ticks.
pub(crate) const LONGEST_STEP: Ticks = MAX_STEP_SECONDS as Ticks * TICKS_PER_SECOND as Ticks;

/// Converts to ticks. An `f32` cannot hold 0.1 or 1/60, so if `seconds` is the nearest `f32` to a
/// whole number of milliseconds or of 1/144000 s, that is what it is taken to mean.
pub(crate) fn to_ticks(seconds: f32) -> Ticks {
    let exact = f64::from(seconds) * TICKS_PER_SECOND;
    let nearest = |grid: Ticks| ((exact / grid as f64 + 0.5) as Ticks).saturating_mul(grid);
    let on_grids = [705_600, 4_900].map(nearest);
    on_grids.into_iter().find(|&ticks| to_seconds(ticks) == seconds).unwrap_or(nearest(1))
}

/// The length of a step in ticks. It is 0 for a negative or non-finite one.
pub(crate) fn step_ticks(seconds: f32) -> Ticks {
    if seconds.is_finite() && seconds > 0.0 { to_ticks(seconds.min(MAX_STEP_SECONDS)) } else { 0 }
}

#[inline]
pub(crate) fn to_seconds(ticks: Ticks) -> f32 {
    to_precise_seconds(ticks) as f32
}

#[inline]
pub(crate) fn to_precise_seconds(ticks: Ticks) -> f64 {
    ticks as f64 * (1.0 / TICKS_PER_SECOND)
}

/// The delay, duration and looping of an effect or of one emitter.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeline {
    pub delay: Ticks,
    pub duration: Ticks,
    pub looping: bool,
}

impl Timeline {
    /// The position in the loop, `elapsed` ticks after the start.
    pub fn position(self, elapsed: Ticks) -> Ticks {
        if self.looping { elapsed % self.duration } else { elapsed }
    }

    pub fn end(self) -> Ticks {
        if self.looping { Ticks::MAX } else { self.delay + self.duration }
    }
}

/// What an effect asks of its sub-steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SubstepLimits {
    pub longest: Ticks,
    /// The longest sub-step while there are sub-steps to spare.
    pub usual: Ticks,
    /// The time after which nothing that has happened can still be seen.
    pub memory: Ticks,
}

/// The sub-steps that are left of a stretch of time.
///
/// Their number is bounded. When the stretch is too long for that, one leap covers all that the
/// effect will have forgotten by the end, and the rest share out what remains.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Substeps {
    /// One sub-step of any length, which comes before the `rest`.
    pub leap: Ticks,
    pub rest: Ticks,
    pub length: Ticks,
}

impl Substeps {
    /// Equal parts of one step.
    #[inline]
    pub fn of_step(step: Ticks, limits: SubstepLimits) -> Self {
        if step <= limits.usual {
            Self { leap: 0, rest: step, length: step }
        } else {
            Self::of_long_step(step, limits)
        }
    }

    fn of_long_step(step: Ticks, limits: SubstepLimits) -> Self {
        let parts = step.div_ceil(limits.usual).min(MAX_SUBSTEPS.into()).max(step.div_ceil(limits.longest));
        Self::bounded(step, step.div_ceil(parts), MAX_SUBSTEPS, limits)
    }

    /// The sub-steps that ordinary steps of length `step` would make of `total`.
    pub fn of_prewarm(total: Ticks, step: Ticks, limits: SubstepLimits) -> Self {
        Self::bounded(total, Self::of_step(step, limits).length, MAX_PREWARM_STEPS, limits)
    }

    /// The same stretch, but with a leap over all that the effect will have forgotten by its end.
    pub fn leaping(self, limits: SubstepLimits) -> Self {
        let rest = self.rest.min(limits.memory.max(self.length));
        Self { leap: self.remaining() - rest, rest, ..self }
    }

    /// The fewest sub-steps that leave the effect looking as if it had run for `total`.
    pub fn of_catch_up(total: Ticks, limits: SubstepLimits) -> Self {
        let rest = total.min(limits.memory);
        let length = limits.longest.max(rest.div_ceil(u64::from(MAX_SUBSTEPS) - 1));
        Self { leap: total - rest, rest, length }
    }

    fn bounded(total: Ticks, length: Ticks, most: u32, limits: SubstepLimits) -> Self {
        if total <= length.saturating_mul(most.into()) {
            return Self { leap: 0, rest: total, length };
        }
        let leaping = Self { leap: 0, rest: total, length }.leaping(limits);
        Self { length: length.max(leaping.rest.div_ceil(u64::from(most) - 1)), ..leaping }
    }

    #[inline]
    pub fn remaining(&self) -> Ticks {
        self.leap + self.rest
    }

    /// Takes the next sub-step, which is 0 when none is left.
    ///
    /// Unless it is a leap, it ends at the `cut`, and the rest of it comes next.
    #[inline]
    pub fn take(&mut self, cut: Option<Cut>) -> Ticks {
        let is_fresh = self.leap == 0;
        let whole = if is_fresh { self.length.min(self.rest) } else { core::mem::take(&mut self.leap) };
        self.rest -= if is_fresh { whole } else { 0 };
        let Some(Cut { pause, bend }) = cut.filter(|_| whole <= self.length) else { return whole };

        let shortest = SHORTEST_CUT.max(self.length / MOST_CUTS);
        let end = if is_fresh || pause >= shortest { whole.min(pause) } else { whole };
        let bend = bend.max(shortest);
        // A bend just before the end would leave a sliver.
        let next = if bend.saturating_add(shortest) <= end { bend } else { end };
        self.leap = whole - next;
        next
    }
}

/// How soon a sub-step should end.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    /// Ticks to a clip's end or a stop. The cut is exact, if it is the sub-step's first or not very soon.
    pub pause: Ticks,
    /// Ticks to a bend in a node's path. The cut is approximate.
    pub bend: Ticks,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_steps_add_up_to_whole_seconds() {
        for rate in [10, 24, 25, 30, 50, 60, 72, 90, 100, 120, 144, 240, 1000] {
            assert_eq!(to_ticks(1.0 / rate as f32) * rate, to_ticks(1.0), "{rate} Hz");
        }
        assert_eq!(to_ticks(2.2), to_ticks(1.0 / 60.0) * 132);
    }

    #[test]
    fn substeps_cover_any_step_exactly_and_are_few() {
        for memory in [1, to_ticks(2.5), Ticks::MAX] {
            for seconds in [0.01, 0.1, 3.2, 3.3, 1e3, 1e30] {
                let total = step_ticks(seconds);
                let limits = SubstepLimits { longest: to_ticks(0.05), usual: to_ticks(0.02), memory };
                let mut substeps = Substeps::of_step(total, limits);
                assert_eq!((0..MAX_SUBSTEPS).map(|_| substeps.take(None)).sum::<Ticks>(), total);
            }
        }
    }
}
