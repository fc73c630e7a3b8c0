//! Slow work, away from the window's thread.

use std::sync::{Arc, Mutex};

use crate::console::Failure;

/// A thread. It is a `rayon` pool of its own, so that the parallel parts of its work neither wait for
/// the window's thread nor are taken up by it.
pub struct Worker(rayon::ThreadPool);

/// Work that will have a result. If it is dropped before its turn, it is never begun.
pub struct Task<T>(Arc<Mutex<Option<T>>>);

impl Worker {
    pub fn new() -> Result<Self, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        pool.map(Self).map_err(|error| Failure::Error(format!("cannot start a thread: {error}")))
    }

    pub fn start<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Task<T> {
        let task = Task(Arc::default());
        let slot = Arc::downgrade(&task.0);
        self.0.spawn(move || {
            if let Some(slot) = slot.upgrade() {
                let result = work();
                *slot.lock().expect("nothing panics with the lock") = Some(result);
            }
        });
        task
    }
}

/// The task's result, if there is a task and it is done. There is then no task.
pub fn collect<T>(task: &mut Option<Task<T>>) -> Option<T> {
    let result = task.as_ref()?.0.lock().ok()?.take()?;
    *task = None;
    Some(result)
}
