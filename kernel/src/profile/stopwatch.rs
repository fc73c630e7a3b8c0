//! Timing on one thread. A job writes only to its own pages, so nothing is shared or locked.

use alloc::sync::Arc;
use core::cell::Cell;

use super::{Clock, PASSES, Pass};
use crate::storage::Page;
use crate::world::Instance;

/// One page's times.
#[derive(Default)]
pub(crate) struct PageTiming {
    /// Of its last job.
    pub(super) start: u64,
    pub(super) end: u64,
    pub(super) thread: u32,
    /// Over the step.
    pub(super) in_jobs: u64,
    pub(super) passes: [u64; PASSES],
}

#[derive(Default)]
pub(crate) struct Stopwatch {
    pub(super) clock: Option<Arc<dyn Clock>>,
    times_passes: bool,
    /// What one reading of the clock adds to a lap.
    overhead: u64,
    pub(super) started: u64,
    last: Cell<u64>,
    laps: [Cell<u64>; PASSES],
}

impl Stopwatch {
    pub(super) fn start(clock: Arc<dyn Clock>, times_passes: bool, overhead: u64) -> Self {
        let started = clock.now();
        Self {
            clock: Some(clock),
            times_passes,
            overhead,
            started,
            last: Cell::new(started),
            ..Self::default()
        }
    }

    /// Counts the time since the last lap toward `pass`.
    #[inline(always)]
    pub fn lap(&self, pass: Pass) {
        if self.times_passes {
            self.record(pass);
        }
    }

    #[cold]
    #[inline(never)]
    fn record(&self, pass: Pass) {
        let Some(now) = self.clock.as_ref().map(|clock| clock.now()) else { return };
        let lap = now.saturating_sub(self.last.replace(now)).saturating_sub(self.overhead);
        self.laps[pass as usize].update(|sum| sum.saturating_add(lap));
    }

    /// Hands the laps so far to `page`.
    #[inline]
    pub fn credit(&self, page: &mut Page) {
        if self.times_passes {
            for (sum, lap) in page.timing.passes.iter_mut().zip(&self.laps) {
                *sum = sum.saturating_add(lap.take());
            }
        }
    }

    /// Ends a lap of work on a whole instance, which its first page bears.
    #[inline(always)]
    pub fn charge(&self, pass: Pass, instance: &Instance, pages: &mut [Page]) {
        if self.times_passes {
            self.record(pass);
            let lap = self.laps[pass as usize].take();
            if let Some(at) = instance.slabs.first() {
                let sum = &mut pages[at.page as usize].timing.passes[pass as usize];
                *sum = sum.saturating_add(lap);
            }
        }
    }

    #[inline]
    pub fn begin_job(&self, page: &mut Page) {
        if let Some(clock) = &self.clock {
            (page.timing.thread, page.timing.start) = (clock.thread(), clock.now());
            self.last.set(page.timing.start);
        }
    }

    #[inline]
    pub fn end_job(&self, page: &mut Page) {
        if let Some(clock) = &self.clock {
            let timing = &mut page.timing;
            timing.end = clock.now();
            timing.in_jobs = timing.in_jobs.saturating_add(timing.end.saturating_sub(timing.start));
            self.credit(page);
        }
    }
}
