//! Job systems, good and careless.

use std::sync::atomic::{AtomicUsize, Ordering};

use emberlane::Executor;

/// This many threads, each of which takes the next job when it is free.
pub struct Threads(pub usize);

impl Executor for Threads {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let next = AtomicUsize::new(0);
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
        std::thread::scope(|scope| {
            for _ in 0..self.0 {
                scope.spawn(|| std::iter::from_fn(take).for_each(job));
            }
        });
    }
}

/// Runs, on the calling thread, the jobs that a function of their number lists.
pub struct InOrder(pub fn(usize) -> Vec<usize>);

impl Executor for InOrder {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        self.0(count).into_iter().for_each(job);
    }
}

/// Has an executor run each job inside a function, which may set up or watch the worker's thread.
pub struct Wrapped<E, F>(pub E, pub F);

impl<E: Executor, F: Fn(&dyn Fn()) + Sync> Executor for Wrapped<E, F> {
    fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
        let wrapper = &self.1;
        self.0.run(count, &|index| wrapper(&|| job(index)));
    }
}
