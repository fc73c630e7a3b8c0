//! What is timed: the kernel's workloads, and the baselines that they are measured against.

mod drawing;
mod game;
mod kernel;
mod rollback;
mod scalar;
mod sweep;
mod workload;

pub use drawing::{Drawn, Scene, Segments, overview};
pub use game::{Cast, Game};
pub use kernel::{Kernel, Turnover};
pub use rollback::{Memcpy, Memset, Rollback};
pub use scalar::{Curves, ScalarFountain};
pub use sweep::Sweep;
pub use workload::Workload;

/// Seconds in a frame.
pub const DT: f32 = 1.0 / 60.0;
/// Three seconds, after which births and deaths are in balance.
const WARM_UP_FRAMES: u32 = 180;

/// Something that has been warmed up and can be timed frame by frame.
pub trait Contender: Send {
    /// The number of unlike frames that it plays again and again.
    fn frames(&self) -> usize {
        1
    }

    /// What comes before each frame, and is not timed.
    fn prepare(&mut self) {}

    /// All the CPU work of one frame.
    fn frame(&mut self);
    /// The particles that a frame's time is divided by.
    fn particles(&self) -> u64;
}

fn warmed_up<C: Contender>(mut contender: C) -> C {
    (0..WARM_UP_FRAMES).for_each(|_| contender.frame());
    contender
}
