//! Where a profile gets its time.

/// The host's clock. It is read from every thread that runs jobs.
pub trait Clock: Send + Sync {
    /// Nanoseconds since any fixed moment. It must not run backward.
    fn now(&self) -> u64;

    /// A number for the calling thread.
    fn thread(&self) -> u32 {
        0
    }
}

/// The standard library's monotonic clock, from when this was made. Threads are numbered as they first ask.
#[cfg(feature = "std")]
#[derive(Clone, Copy, Debug)]
pub struct SystemClock(std::time::Instant);

#[cfg(feature = "std")]
impl Default for SystemClock {
    fn default() -> Self {
        Self(std::time::Instant::now())
    }
}

#[cfg(feature = "std")]
impl Clock for SystemClock {
    fn now(&self) -> u64 {
        self.0.elapsed().as_nanos() as u64
    }

    fn thread(&self) -> u32 {
        use core::sync::atomic::{AtomicU32, Ordering};
        static THREADS: AtomicU32 = AtomicU32::new(0);
        std::thread_local!(static NUMBER: u32 = THREADS.fetch_add(1, Ordering::Relaxed));
        NUMBER.with(|number| *number)
    }
}
