//! The settings that a world is made with.

use crate::base::SimdLevel;

/// The settings of a [`World`](super::World).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The vector instructions to use. With `None`, the fastest that the CPU has.
    pub simd: Option<SimdLevel>,
    /// The most bytes that the world may take from the allocator. By default 4 GiB, or 1 GiB on a
    /// 32-bit target.
    ///
    /// Where that is met depends on the platform and on what has played before, so it is a backstop.
    /// For limits that are part of the simulation, set a [`Budget`](super::Budget).
    pub memory_limit: usize,
    /// Starts the sequence of seeds for instances that are spawned without one.
    pub seed: u64,
    /// Seconds in one step of a prewarm or a seek: 1/60 by default. Set it to the game's own step to get
    /// exactly the state that stepping would give.
    pub prewarm_step: f32,
    /// The most prewarm steps, at least 1, that an instance takes in one step of the world. Until it
    /// has taken them all it is not in the view. By default only `work_per_step` limits them.
    pub prewarm_steps_per_frame: u32,
    /// The most work that one step spends on prewarms, seeks and sleepers' catching up, in moves of a plain
    /// particle, which take about a nanosecond. The rest waits for the next step. The further sub-steps of a long
    /// step may take as much again, and past that what is left of it is one sub-step. By default 2²⁸.
    ///
    /// It is counted alike on every platform, and each instance gets one sub-step whatever it is.
    pub work_per_step: u64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            simd: None,
            memory_limit: usize::try_from(4_u64 << 30).unwrap_or(1 << 30),
            seed: 0,
            prewarm_step: 1.0 / 60.0,
            prewarm_steps_per_frame: u32::MAX,
            work_per_step: 1 << 28,
        }
    }
}
