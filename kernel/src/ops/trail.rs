//! The past positions behind a trail.
//!
//! They are sampled at a fixed period of the instance's clock, so a trail is equally long at any
//! frame rate, and all of an instance's particles write the same slot of a ring of columns.

use core::ops::Range;

use glam::Vec3;

use super::Tiling;
use crate::base::{MAX_STATE, Ticks, to_seconds, to_ticks};
use crate::effect::Draw;
use crate::storage::{Column, Layout, Table, Temp};

#[derive(Clone, Copy, Debug)]
pub(crate) struct TrailClock {
    period: Ticks,
    slots: u64,
    first_column: usize,
    /// For each axis that wraps, the scratch column that says how far each particle has jumped.
    jumps: [Option<Temp>; 3],
    tiling: Option<Tiling>,
}

/// Where an instance's clock stands in the ring.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TrailPhase {
    /// The slot that was written last.
    pub newest: usize,
    /// Periods since the newest sample, below 1.
    pub since: f32,
}

/// Where to find the starting points and the lengths of some particles' moves in this sub-step.
pub(crate) struct Flights<'a, 'scratch> {
    pub scratch: &'a Table<'scratch>,
    pub first_lane: usize,
}

impl TrailClock {
    /// `None` if the pool's particles keep no past positions.
    pub fn of(draw: &Draw, layout: &Layout, wrap: Vec3, jumps: Option<[Temp; 3]>) -> Option<Self> {
        let (points, span) = draw.history()?;
        let (slots, tiling) = (u64::from(points), Tiling::of(draw, layout));
        let jumps = [0, 1, 2].map(|axis| jumps.filter(|_| wrap[axis] > 0.0).map(|jumps| jumps[axis]));
        let period = (to_ticks(span) / (slots - 1)).max(1);
        Some(Self { period, slots, first_column: layout.trail.start, jumps, tiling })
    }

    pub fn phase(&self, now: Ticks) -> TrailPhase {
        let since = ((now % self.period) as f64 / self.period as f64) as f32;
        TrailPhase { newest: (now / self.period % self.slots) as usize, since }
    }

    /// Writes, for `lanes` of `stored`, the samples that fell due in the `step` that ends `now`.
    /// For newborns pass no step, to write them all: those from before birth are the birthplace.
    #[inline(always)]
    pub fn record(
        &self,
        now: Ticks,
        step: Option<Ticks>,
        flights: Flights<'_, '_>,
        stored: &mut Table<'_>,
        lanes: Range<usize>,
    ) {
        let Flights { scratch, first_lane: scratch_lane } = flights;
        let count =
            step.map_or(self.slots, |step| (now / self.period - (now - step) / self.period).min(self.slots));
        let newest = self.phase(now).newest as u64;
        let steps = &scratch.column::<f32>(Temp::STEP)[scratch_lane..];
        let (state, trail) = stored.vectors.split_at_mut(self.first_column * stored.stride);
        let (mut state, mut trail) =
            (Table { vectors: state, ..*stored }, Table { vectors: trail, ..*stored });
        for (axis, jumps) in self.jumps.into_iter().enumerate().filter(|_| count < self.slots) {
            let Some(jumps) = jumps else { continue };
            for (lane, &jump) in lanes.clone().zip(&scratch.column::<f32>(jumps)[scratch_lane..]) {
                for slot in (0..self.slots as usize).take_while(|_| jump != 0.0) {
                    let sample = &mut trail.column_mut::<f32>(3 * slot + axis)[lane];
                    *sample = (*sample + jump).clamp(-MAX_STATE, MAX_STATE);
                }
            }
        }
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
        let Some(tiling) = self.tiling else { return };
        let distances = &mut state.column_mut::<f32>(tiling.distance)[lanes.clone()];
        // From the oldest new segment on, so that the sum does not depend on where the steps fall.
        for back in (0..count.min(self.slots - 1)).rev() {
            let [to, from] = [back, back + 1].map(|back| {
                let slot = ((newest + self.slots - back) % self.slots) as usize;
                [0, 1, 2].map(|axis| &trail.column::<f32>(3 * slot + axis)[lanes.clone()])
            });
            for (lane, distance) in distances.iter_mut().enumerate() {
                let way = Vec3::from([0, 1, 2].map(|axis| to[axis][lane] - from[axis][lane]));
                *distance = tiling.after(*distance, way);
            }
        }
    }
}
