//! Whether an effect ends or loops, and how long it takes, from its analysis.

use std::ops::Range;

use emberlane::Program;

use super::timing::LONGEST_RANGE;
use crate::simulation::PlaybackOptions;

/// The longest wait for an endless effect to fill out, in seconds.
const LONGEST_SETTLING: f64 = 12.0;
/// A short loop is shown several times, to last at least this long.
const SHORTEST_RANGE: f64 = 2.0;
/// The seconds that count as the life of a particle that never dies.
const ENDLESS_LIFE: f64 = 4.0;

/// Whether an effect ends or loops, with its times in seconds.
pub enum Lifecycle {
    /// The effect plays once, and is shown from its first particle for at most this long.
    OneShot { seconds: f64 },
    /// The effect repeats. `loops` runs from its first loop at full strength to a later loop's end.
    Looping { loops: Range<f64> },
}

impl Lifecycle {
    pub fn of(program: &Program, playback: &PlaybackOptions) -> Self {
        let (effect, analysis) = (program.effect(), program.analysis());
        let lives = analysis.pools.iter().map(|pool| f64::from(pool.longest_life));
        let lives = lives.map(|life| if life.is_finite() { life } else { ENDLESS_LIFE });
        // With links, there is also the wait for the children of the oldest parents.
        let generations = if effect.links.is_empty() { 1.0 } else { 2.0 };
        let tail = generations * lives.fold(0.0, f64::max);
        let real = |seconds: f64| seconds / f64::from(effect.speed).max(f64::from(f32::MIN_POSITIVE));

        let playing = playback.clip.as_ref().map_or(&effect.opening[..], std::slice::from_ref);
        let clips: Vec<_> =
            playing.iter().map(|&row| &effect.clips[row]).filter(|clip| clip.duration > 0.0).collect();
        let period = match clips[..] {
            [] => {
                let triggers = playback.repeats().then_some(effect.duration);
                analysis.period.into_iter().chain(triggers).reduce(f32::max).map(f64::from)
            }
            [clip] if clip.looping => Some(clip.duration.into()),
            _ => {
                // Its emitters may run on for ever, but nothing new happens.
                let seconds = clips.iter().map(|clip| f64::from(clip.duration)).sum::<f64>() + tail;
                return Self::OneShot { seconds: real(seconds).clamp(SHORTEST_RANGE, LONGEST_RANGE) };
            }
        };
        let Some(period) = period.map(real) else { return Self::OneShot { seconds: LONGEST_RANGE } };

        let delays = effect.emitters.iter().filter_map(|emitter| Some(f64::from(emitter.cycle?.delay)));
        let settling = real(delays.fold(0.0, f64::max) + tail - f64::from(effect.prewarm));
        let whole_loops = |seconds: f64| (seconds / period).ceil() * period;
        let start =
            if period <= LONGEST_SETTLING { whole_loops(settling.clamp(0.0, LONGEST_SETTLING)) } else { 0.0 };
        Self::Looping { loops: start..start + whole_loops(SHORTEST_RANGE).min(LONGEST_RANGE) }
    }
}
