//! Whether an effect ends or loops, and how long it takes, estimated from its tables.

use std::ops::Range;

use emberlane::Effect;
use emberlane::effect::{Emitter, Expiry, Pool, Value};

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
    pub fn of(effect: &Effect, playback: &PlaybackOptions) -> Self {
        let lives = effect.pools.iter().map(|pool| longest_life(pool, effect));
        // With links, there is also the wait for the children of the oldest parents.
        let generations = if effect.links.is_empty() { 1.0 } else { 2.0 };
        let tail = generations * lives.fold(0.0, f64::max);
        let real = |seconds: f64| seconds / f64::from(effect.speed).max(f64::from(f32::MIN_POSITIVE));

        let playing = playback.clip.as_ref().map_or(&effect.opening[..], std::slice::from_ref);
        let clips: Vec<_> =
            playing.iter().map(|&row| &effect.clips[row]).filter(|clip| clip.duration > 0.0).collect();
        let period = match clips[..] {
            [] => period(effect, playback),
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

/// The longest loop of any emitter that never stops.
fn period(effect: &Effect, playback: &PlaybackOptions) -> Option<f64> {
    let of_emitter = |emitter: &Emitter| {
        let (duration, looping) =
            emitter.cycle.map_or((effect.duration, effect.looping), |it| (it.duration, it.looping));
        (looping || emitter.fill || playback.repeats()).then_some(f64::from(duration))
    };
    effect.emitters.iter().filter_map(of_emitter).reduce(f64::max)
}

fn longest_life(pool: &Pool, effect: &Effect) -> f64 {
    let life = match pool.shared_life {
        Some(Value::Parameter(row)) => Some(effect.parameters[row].initial),
        Some(life) => life.as_constant(),
        None => pool.life.map(|life| life.min.max(life.max).max(0.0)),
    };
    match life.filter(|&life| life >= 0.0).map(f64::from) {
        Some(life) if pool.expiry == Expiry::Die => life,
        life => life.unwrap_or(0.0).max(ENDLESS_LIFE),
    }
}
