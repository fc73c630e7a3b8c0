//! Timing on one thread. A job writes only to its own pages, so nothing is shared or locked.

use alloc::sync::Arc;
use core::cell::Cell;

use crate::base::Pass;

/// The longest label of a scope, in bytes. Tracy aborts on a text of 64 KiB.
const LONGEST_LABEL: usize = 120;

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

/// The times of one page's jobs, in nanoseconds.
#[derive(Default)]
pub(crate) struct PageTiming {
    /// When the page's last job started. `end` and `thread` are of the same job.
    pub start: u64,
    pub end: u64,
    pub thread: u32,
    /// Nanoseconds in all of the page's jobs in this step.
    pub in_jobs: u64,
    pub laps: Laps,
}

#[derive(Default)]
pub(crate) struct Stopwatch {
    pub clock: Option<Arc<dyn Clock>>,
    times_passes: bool,
    /// Nanoseconds that one reading of the clock adds to a lap.
    overhead: u64,
    pub started: u64,
    last: Cell<u64>,
    laps: Laps<Cell<u64>>,
}

impl Stopwatch {
    /// A stopwatch that measures nothing.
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

    /// Counts the time since the last lap toward `pass`, and toward the operations of this `kind`.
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

    /// Ends a lap of work on a whole instance, and charges it to `page`.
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

/// The host's clock. It is read from every thread that runs jobs.
pub trait Clock: Send + Sync {
    /// Nanoseconds since any fixed moment. It must not run backward.
    fn now(&self) -> u64;

    /// A number for the calling thread.
    fn thread(&self) -> u32 {
        0
    }
}

/// The standard library's monotonic clock, from when this was made. Threads get numbers as they ask.
///
/// wasm in a browser has no such clock. There it stands still, so a profile has counts and no times.
#[cfg(feature = "std")]
#[derive(Clone, Copy, Debug)]
pub struct SystemClock(Option<std::time::Instant>);

#[cfg(feature = "std")]
impl Default for SystemClock {
    fn default() -> Self {
        Self(cfg!(not(all(target_family = "wasm", target_os = "unknown"))).then(std::time::Instant::now))
    }
}

#[cfg(feature = "std")]
impl Clock for SystemClock {
    fn now(&self) -> u64 {
        self.0.map_or(0, |start| start.elapsed().as_nanos() as u64)
    }

    fn thread(&self) -> u32 {
        use core::sync::atomic::{AtomicU32, Ordering};
        static THREADS: AtomicU32 = AtomicU32::new(0);
        std::thread_local!(static NUMBER: u32 = THREADS.fetch_add(1, Ordering::Relaxed));
        NUMBER.with(|number| *number)
    }
}

/// Opens a scope that lasts to the end of the block. Its text may come from a file.
macro_rules! scope {
    ($name:literal) => {
        profiling::scope!($name);
    };
    ($name:literal, $text:expr) => {
        let _label = $crate::base::label($text);
        profiling::scope!($name, _label);
    };
}
pub(crate) use scope;

/// As much of `text` as every back end takes.
#[inline]
pub(crate) fn label(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_LABEL)]
}
