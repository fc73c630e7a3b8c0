//! The stretch of time that shows an effect.

use std::ops::Range;

use emberlane::Program;

use super::course::Course;
use crate::args::Shared;
use crate::console::{Failure, Progress};
use crate::simulation::{Simulation, Staging};

/// The longest stretch that is shown, in seconds.
pub const LONGEST_SHOW: f64 = 10.0;
/// The longest wait for a first particle.
const LONGEST_SEARCH: f64 = 600.0;
/// Bounds all waits under a very short step.
const MOST_STEPS: u32 = 200_000;

/// When an effect has something to show, in steps.
pub struct Timing {
    /// Whole loops of an endless effect that has filled out, or all of one that ends.
    pub show: Range<u32>,
    /// The steps of `show` that have live particles. A brief flash is not lost among empty ones.
    pub busy: Vec<u32>,
}

impl Timing {
    /// Plays the effect, without drawing, to find out.
    pub fn of(program: &Program, staging: &Staging, shared: &Shared) -> Result<Self, Failure> {
        let watch = |loops, most_steps| {
            Self::watch(Simulation::new(program, staging, shared)?, loops, most_steps, shared)
        };
        match Course::of(program.effect(), staging) {
            Course::Unfolds { seconds } => watch(None, steps_in(seconds, shared)),
            Course::Steady { loops } => {
                let start = if loops.start > 0.0 { steps_in(loops.start, shared) } else { 0 };
                let most_steps = steps_in(LONGEST_SHOW, shared);
                let timing =
                    watch(Some(start..start + steps_in(loops.end - loops.start, shared)), most_steps)?;
                // It looked endless, but may have been over by then.
                if timing.busy.is_empty() && start > 0 { watch(None, most_steps) } else { Ok(timing) }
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
        let Some(first) = first_busy_step(&mut simulation, shared)? else {
            return Ok(Self { show: 0..1, busy: Vec::new() });
        };
        let loops = loops.filter(|loops| loops.contains(&first));
        let end = loops.as_ref().map_or(first + most_steps, |loops| loops.end);
        let (mut busy, mut progress) = (vec![first], Progress::new("surveying", (end - first).into()));
        for step in first + 1..end {
            simulation.step(false)?;
            if simulation.has_finished() {
                break;
            }
            busy.extend((simulation.world().live() > 0).then_some(step));
            progress.tick();
        }
        Ok(Self { show: loops.unwrap_or(first..busy[busy.len() - 1] + 1), busy })
    }
}

/// Whether the effect, played this way, ever has a particle.
pub fn ever_emits(program: &Program, staging: &Staging, shared: &Shared) -> Result<bool, Failure> {
    Ok(first_busy_step(&mut Simulation::new(program, staging, shared)?, shared)?.is_some())
}

fn first_busy_step(simulation: &mut Simulation, shared: &Shared) -> Result<Option<u32>, Failure> {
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

fn steps_in(seconds: f64, shared: &Shared) -> u32 {
    ((seconds / shared.dt).round() as u32).clamp(1, MOST_STEPS)
}
