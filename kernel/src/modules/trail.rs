//! The past positions behind a trail.
//!
//! They are sampled at a fixed period of the instance's clock, so a trail is equally long at any
//! frame rate, and all of an instance's particles write the same slot of a ring of columns.

use core::ops::Range;

use crate::effect::Trail;
use crate::storage::{Column, Layout, Table, Temp};
use crate::time::{Ticks, to_seconds, to_ticks};

#[derive(Clone, Copy, Debug)]
pub(crate) struct TrailClock {
    period: Ticks,
    slots: u64,
}

/// Where an instance's clock stands in the ring.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TrailPhase {
    /// The slot that was written last.
    pub newest: usize,
    /// Periods since then, below 1.
    pub since: f32,
}

impl TrailClock {
    pub fn new(trail: Trail) -> Self {
        let slots = u64::from(trail.points);
        Self { period: (to_ticks(trail.span) / (slots - 1)).max(1), slots }
    }

    pub fn phase(&self, now: Ticks) -> TrailPhase {
        let since = ((now % self.period) as f64 / self.period as f64) as f32;
        TrailPhase { newest: (now / self.period % self.slots) as usize, since }
    }

    /// Samples that fell due in the last `step` ticks. For newborns, pass `None` to write them all.
    pub fn due(&self, now: Ticks, step: Option<Ticks>) -> u64 {
        step.map_or(self.slots, |step| (now / self.period - (now - step) / self.period).min(self.slots))
    }

    /// Writes the newest `count` samples of `lanes`, which lie in `scratch` from `scratch_lane` on.
    /// A sample from before a particle's birth is its birthplace.
    #[inline(always)]
    pub fn record(
        &self,
        (now, count): (Ticks, u64),
        layout: &Layout,
        (stored, lanes): (&mut Table<'_>, Range<usize>),
        (scratch, scratch_lane): (&Table<'_>, usize),
    ) {
        let newest = self.phase(now).newest as u64;
        let steps = &scratch.column::<f32>(Temp::STEP)[scratch_lane..];
        let (state, trail) = stored.vectors.split_at_mut(layout.trail.start * stored.stride);
        let (state, mut trail) = (Table { vectors: state, ..*stored }, Table { vectors: trail, ..*stored });
        for back in 0..count {
            let slot = ((newest + self.slots - back) % self.slots) as usize;
            let ago = to_seconds((now % self.period).saturating_add(back * self.period));
            for axis in 0..3 {
                let starts = &scratch.column::<f32>(Temp::START[axis])[scratch_lane..];
                let ends = &state.column::<f32>(Column::POSITION[axis])[lanes.clone()];
                let samples = &mut trail.column_mut::<f32>(3 * slot + axis)[lanes.clone()];
                // The lanes start anywhere, so this loop is left to the compiler's vectoriser.
                for ((sample, &end), (&start, &step)) in
                    samples.iter_mut().zip(ends).zip(starts.iter().zip(steps))
                {
                    *sample = if ago < step { end + (start - end) * (ago / step) } else { start };
                }
            }
        }
    }
}
