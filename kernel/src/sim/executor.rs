//! How a step's jobs get onto threads.

/// Runs a batch of independent jobs. Implement it to use an engine's own job system.
///
/// Results never depend on the order or the threads. A job that is run twice does nothing the
/// second time, and one that is forgotten runs on the calling thread afterwards.
pub trait Executor {
    /// Calls `job` with each index below `count`, and returns when all the calls have.
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync));
}

/// Runs every job on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Serial;

impl Executor for Serial {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(job);
    }
}

/// Runs jobs on the current `rayon` pool: the global one, unless called within `install`.
#[cfg(feature = "rayon")]
#[derive(Clone, Copy, Debug, Default)]
pub struct Rayon;

#[cfg(feature = "rayon")]
impl Executor for Rayon {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        use rayon::prelude::*;
        (0..count).into_par_iter().with_max_len(1).for_each(job);
    }
}

#[cfg(feature = "rayon")]
impl Executor for rayon::ThreadPool {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.install(|| Rayon.run(count, job));
    }
}
