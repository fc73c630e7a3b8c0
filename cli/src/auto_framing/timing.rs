//! The range of time that shows an effect.

use std::ops::Range;

use emberlane::Program;

use super::lifecycle::Lifecycle;
use crate::args::Shared;
use crate::console::{Failure, Progress};
use crate::simulation::{PlaybackOptions, Simulation};

/// The longest range of time that is shown by default, in seconds.
pub const LONGEST_RANGE: f64 = 10.0;
/// The longest wait for a first particle, in seconds.
const LONGEST_SEARCH: f64 = 600.0;
/// The most steps in any wait, which matters under a very short `--dt`.
const MOST_STEPS: u32 = 200_000;

/// When an effect has something to show, in steps.
pub struct Timing {
    /// Whole loops of an endless effect that has filled out, or all of one that ends.
    pub range: Range<u32>,
    /// The steps of `range` that have live particles. A brief flash is not lost among empty ones.
    pub active: Vec<u32>,
}

impl Timing {
    /// Finds the timing by playing the effect without drawing.
    pub fn of(program: &Program, playback: &PlaybackOptions, shared: &Shared) -> Result<Self, Failure> {
        let watch = |loops, most_steps| {
            Self::watch(Simulation::new(program, playback, shared)?, loops, most_steps, shared)
        };
        match Lifecycle::of(program, playback) {
            Lifecycle::OneShot { seconds } => watch(None, steps_in(seconds, shared)),
            Lifecycle::Looping { loops } => {
                let start = if loops.start > 0.0 { steps_in(loops.start, shared) } else { 0 };
                let most_steps = steps_in(LONGEST_RANGE, shared);
                let timing =
                    watch(Some(start..start + steps_in(loops.end - loops.start, shared)), most_steps)?;
                // It looked endless, but may have been over by then.
                if timing.active.is_empty() && start > 0 { watch(None, most_steps) } else { Ok(timing) }
            }
        }
    }

    /// Watches `loops` if they have particles, or else `most_steps` from the next particle on.
    fn watch(
        mut simulation: Simulation,
        loops: Option<Range<u32>>,
        most_steps: u32,
        shared: &Shared,
    ) -> Result<Self, Failure> {
        simulation.advance_to(loops.as_ref().map_or(0, |loops| loops.start))?;
        let Some(first) = first_active_step(&mut simulation, shared)? else {
            return Ok(Self { range: 0..1, active: Vec::new() });
        };
        let loops = loops.filter(|loops| loops.contains(&first));
        let end = loops.as_ref().map_or(first + most_steps, |loops| loops.end);
        let (mut active, mut progress) = (vec![first], Progress::new("surveying", (end - first).into()));
        for step in first + 1..end {
            simulation.step(false)?;
            if simulation.has_finished() {
                break;
            }
            active.extend((simulation.world().live() > 0).then_some(step));
            progress.tick();
        }
        Ok(Self { range: loops.unwrap_or(first..active[active.len() - 1] + 1), active })
    }
}

/// Whether the effect, played this way, ever has a particle.
pub fn ever_emits(program: &Program, playback: &PlaybackOptions, shared: &Shared) -> Result<bool, Failure> {
    Ok(first_active_step(&mut Simulation::new(program, playback, shared)?, shared)?.is_some())
}

pub(super) fn first_active_step(
    simulation: &mut Simulation,
    shared: &Shared,
) -> Result<Option<u32>, Failure> {
    for _ in 0..steps_in(LONGEST_SEARCH, shared) {
        if simulation.world().live() > 0 {
            return Ok(Some(simulation.steps()));
        } else if simulation.has_finished() {
            break;
        }
        simulation.step(false)?;
    }
    Ok(None)
}

pub(super) fn steps_in(seconds: f64, shared: &Shared) -> u32 {
    ((seconds / shared.dt).round() as u32).clamp(1, MOST_STEPS)
}
