//! Timing on one thread. A job writes only to its own pages, so nothing is shared or locked.

use alloc::sync::Arc;
use core::cell::Cell;

use crate::base::{Clock, Pass};

/// Nanoseconds in each pass, and in each kind of operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Laps<T = u64> {
    pub passes: [T; Pass::ALL.len()],
    pub operations: [T; 32],
}

impl<T> Laps<T> {
    pub fn all(&self) -> impl Iterator<Item = &T> {
        self.passes.iter().chain(&self.operations)
    }
}

impl Laps {
    /// Adds times that are in the order of [`Laps::all`].
    pub fn add(&mut self, times: impl Iterator<Item = u64>) {
        let sums = self.passes.iter_mut().chain(&mut self.operations);
        sums.zip(times).for_each(|(sum, time)| *sum = sum.saturating_add(time));
    }
}

/// One page's times.
#[derive(Default)]
pub(crate) struct PageTiming {
    /// When its last job started and ended, and on which thread.
    pub start: u64,
    pub end: u64,
    pub thread: u32,
    /// The time in all of its jobs in this step.
    pub in_jobs: u64,
    pub laps: Laps,
}

#[derive(Default)]
pub(crate) struct Stopwatch {
    pub clock: Option<Arc<dyn Clock>>,
    times_passes: bool,
    /// What one reading of the clock adds to a lap.
    overhead: u64,
    pub started: u64,
    last: Cell<u64>,
    laps: Laps<Cell<u64>>,
}

impl Stopwatch {
    /// One that measures nothing.
    pub fn idle() -> Self {
        Self::default()
    }

    pub fn start(clock: Arc<dyn Clock>, times_passes: bool, overhead: u64) -> Self {
        let (started, laps) = (clock.now(), Laps::default());
        Self { clock: Some(clock), times_passes, overhead, started, last: Cell::new(started), laps }
    }

    /// Counts the time since the last lap toward `pass`.
    #[inline(always)]
    pub fn lap(&self, pass: Pass) {
        self.lap_operation(pass, usize::MAX);
    }

    /// Counts the time since the last lap toward `pass`, and toward the `kind` of operation with this index.
    #[inline(always)]
    pub fn lap_operation(&self, pass: Pass, kind: usize) {
        if self.times_passes {
            self.record(pass, kind);
        }
    }

    #[cold]
    #[inline(never)]
    fn record(&self, pass: Pass, kind: usize) {
        let Some(now) = self.clock.as_ref().map(|clock| clock.now()) else { return };
        let lap = now.saturating_sub(self.last.replace(now)).saturating_sub(self.overhead);
        for sum in self.laps.operations.get(kind).into_iter().chain([&self.laps.passes[pass as usize]]) {
            sum.update(|sum| sum.saturating_add(lap));
        }
    }

    /// Hands the laps so far to `page`.
    #[inline]
    pub fn credit(&self, page: &mut PageTiming) {
        if self.times_passes {
            page.laps.add(self.laps.all().map(Cell::take));
        }
    }

    /// Ends a lap of work on a whole instance, and hands it to the `page` that bears such work.
    #[inline(always)]
    pub fn charge<'a>(&self, pass: Pass, page: impl FnOnce() -> Option<&'a mut PageTiming>) {
        if self.times_passes {
            self.lap(pass);
            let lap = self.laps.passes[pass as usize].take();
            if let Some(sum) = page().map(|page| &mut page.laps.passes[pass as usize]) {
                *sum = sum.saturating_add(lap);
            }
        }
    }

    #[inline]
    pub fn begin_job(&self, page: &mut PageTiming) {
        if let Some(clock) = &self.clock {
            (page.thread, page.start) = (clock.thread(), clock.now());
            self.last.set(page.start);
        }
    }

    #[inline]
    pub fn end_job(&self, page: &mut PageTiming) {
        if let Some(clock) = &self.clock {
            page.end = clock.now();
            page.in_jobs = page.in_jobs.saturating_add(page.end.saturating_sub(page.start));
            self.credit(page);
        }
    }
}
