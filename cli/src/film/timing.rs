//! The stretch of time that shows an effect.

use std::ops::Range;

use emberlane::{Effect, Program};

use crate::{args::Shared, failure::Failure, progress::Progress, simulation::Simulation};

/// The longest wait for an endless effect to fill out, in seconds.
const LONGEST_SETTLING: f64 = 12.0;
/// A short loop is shown several times, to last at least this long.
const SHORTEST_SHOW: f64 = 2.0;
const LONGEST_SHOW: f64 = 10.0;
/// The longest wait for a first particle.
const LONGEST_SEARCH: f64 = 600.0;
/// Bounds all of those under a very short step.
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
    pub fn of(program: &Program, shared: &Shared) -> Result<Self, Failure> {
        let steps_in = |seconds: f64| ((seconds / shared.dt).round() as u32).clamp(1, MOST_STEPS);
        let loops = steady_loops(program.effect()).map(|loops| {
            let start = if loops.start > 0.0 { steps_in(loops.start) } else { 0 };
            start..start + steps_in(loops.end - loops.start)
        });
        let start = loops.as_ref().map_or(0, |loops| loops.start);

        let mut simulation = Simulation::new(program, shared)?;
        simulation.advance_to(start)?;
        let mut progress = Progress::new("surveying", steps_in(LONGEST_SHOW).into());
        let mut busy = Vec::new();
        for step in start..start + steps_in(LONGEST_SEARCH) {
            let end = busy.first().map(|&first| match &loops {
                Some(loops) if loops.contains(&first) => loops.end,
                _ => first + steps_in(LONGEST_SHOW),
            });
            if end == Some(step) || simulation.has_finished() {
                break;
            }
            if simulation.world().live() > 0 {
                busy.push(step);
                progress.tick();
            }
            simulation.step(false)?;
        }

        let show = match (busy.first().zip(busy.last()), loops) {
            (Some((first, _)), Some(loops)) if loops.contains(first) => loops,
            (Some((&first, &last)), _) => first..last + 1,
            (None, _) => 0..1,
        };
        Ok(Self { show, busy })
    }
}

/// For an effect without end, the seconds from its first loop at full strength to a later loop's end.
fn steady_loops(effect: &Effect) -> Option<Range<f64>> {
    if !effect.looping && !effect.emitters.iter().any(|emitter| emitter.fill) {
        return None;
    }
    let duration = f64::from(effect.duration);
    let lives = effect.pools.iter().map(|pool| pool.life.map_or(duration, |life| life.max.into()));
    // With links, there is also the wait for the children of the oldest parents.
    let generations = if effect.links.is_empty() { 1.0 } else { 2.0 };
    let memory = generations * lives.fold(0.0, f64::max);
    let settling = (memory - f64::from(effect.prewarm)).clamp(0.0, LONGEST_SETTLING);

    let whole_loops = |seconds: f64| (seconds / duration).ceil() * duration;
    let start = if duration <= LONGEST_SETTLING { whole_loops(settling) } else { 0.0 };
    Some(start..start + whole_loops(SHORTEST_SHOW).min(LONGEST_SHOW))
}
