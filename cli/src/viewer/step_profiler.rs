//! Times the modules of some of the viewer's steps.

use std::sync::Arc;

use emberlane::profile::{Profiler, SystemClock};

use crate::console::Failure;
use crate::simulation::{Breakdown, Simulation};

/// Timing modules slows a step, so only one drawn step in so many is timed. A prime keeps out of step with bursts.
const PERIOD: u32 = 7;
/// The share of its weight that a sample keeps when the next is taken.
const KEPT: f64 = 0.9;
/// The mean starts from the best of this many steps in a row. After an edit in a pause they are all that is timed, and
/// one alone may have been interrupted.
pub const FIRST_SAMPLES: u32 = 3;

#[derive(Default)]
pub struct StepProfiler {
    /// The running mean of the sampled steps.
    pub breakdown: Breakdown,
    /// Drawn steps until the next sample.
    wait: u32,
    samples: u32,
}

impl StepProfiler {
    /// Takes a step. The world has no profiler afterward, so its memory is what a game's would be.
    pub fn step(&mut self, simulation: &mut Simulation, drawn: bool) -> Result<(), Failure> {
        if !drawn || self.wait > 0 {
            self.wait -= u32::from(drawn);
            return simulation.step(drawn);
        }
        self.samples = self.samples.saturating_add(1);
        self.wait = if self.samples < FIRST_SAMPLES { 0 } else { PERIOD - 1 };
        let mut profiler = Profiler::new(Arc::new(SystemClock::default()));
        profiler.most_spans = 0;
        // An effect that only just fits still plays.
        let is_timed = simulation.set_profiler(Some(profiler)).is_ok();
        simulation.step(true)?;
        if is_timed {
            let sample = Breakdown::of(simulation.world().profile());
            match self.samples <= FIRST_SAMPLES {
                true => self.breakdown.keep_best(&sample),
                false => self.breakdown.add(&sample, KEPT),
            }
        }
        simulation.set_profiler(None)
    }
}
