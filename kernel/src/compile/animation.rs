//! An effect's clips, ready to play, and the values of their keys.

use alloc::{vec, vec::Vec};

use glam::{Quat, Vec3};

use super::{Amount, Bends};
use crate::base::{Interval, MIN_MAGNITUDE, Ticks, limited, snap, to_ticks};
use crate::effect::{Clip, Effect, Key, Segment, Track};

/// Straight lines that stand in for one cubic segment in an area.
const CUBIC_PARTS: u32 = 8;

pub(crate) struct Animation {
    pub clips: Vec<ClipTiming>,
    pub bends: Bends,
    /// For each signal, the emitters that it fires.
    pub listeners: Vec<Vec<usize>>,
    /// The parameters that clips key and that are rates.
    pub rates: Vec<usize>,
    /// For each parameter, the least and the most that the effect itself gives it.
    ranges: Vec<Interval>,
    /// For each parameter, the clips that key it.
    keyed_in: Vec<Vec<usize>>,
    /// Whether any node stands at the camera.
    pub sees_camera: bool,
}

/// What playing a clip needs besides the clip.
pub(crate) struct ClipTiming {
    pub duration: Ticks,
    pub repeats: bool,
    /// The time of each cue.
    pub cues: Vec<Ticks>,
    /// Each keyed parameter with its track, in order of parameter.
    parameters: Vec<(usize, usize)>,
}

/// At most `at_once + per_second × t` of something in any `t` seconds.
#[derive(Clone, Copy, Default)]
pub(crate) struct RateBound {
    pub at_once: f64,
    pub per_second: f64,
}

impl ClipTiming {
    fn new(clip: &Clip) -> Self {
        let tracks = clip.tracks.iter().enumerate().rev();
        let mut parameters: Vec<_> = tracks
            .filter_map(|(index, track)| {
                if let Track::Parameter(parameter, _) = track { Some((*parameter, index)) } else { None }
            })
            .collect();
        parameters.sort_by_key(|&(parameter, _)| parameter);
        parameters.dedup_by_key(|&mut (parameter, _)| parameter);
        let duration = to_ticks(clip.duration);
        let cues = clip.cues.iter().map(|cue| to_ticks(cue.time).min(duration)).collect();
        Self { duration, repeats: clip.looping && duration > 0, cues, parameters }
    }

    /// A parameter's keys in `clip`, which this was made from.
    #[inline]
    pub fn keys_of<'a>(&self, clip: &'a Clip, parameter: usize) -> Option<&'a [Key]> {
        let found = self.parameters.binary_search_by_key(&parameter, |&(known, _)| known).ok()?;
        if let Track::Parameter(_, keys) = &clip.tracks[self.parameters[found].1] { Some(keys) } else { None }
    }
}

impl Animation {
    /// Compiles the clips, and brings the effect's rotations to unit length.
    pub fn new(effect: &mut Effect) -> Self {
        effect.nodes.iter_mut().for_each(|node| node.rotation = normalized(node.rotation));
        for track in effect.clips.iter_mut().flat_map(|clip| &mut clip.tracks) {
            if let Track::Rotation(_, keys) = track {
                keys.iter_mut().for_each(|key| key.value = normalized(key.value));
            }
        }
        let clips: Vec<_> = effect.clips.iter().map(ClipTiming::new).collect();
        let mut keyed_in = vec![Vec::new(); effect.parameters.len()];
        for (index, clip) in clips.iter().enumerate() {
            clip.parameters.iter().for_each(|&(parameter, _)| keyed_in[parameter].push(index));
        }
        let mut listeners = vec![Vec::new(); effect.signals.len()];
        for (index, emitter) in effect.emitters.iter().enumerate() {
            for &signal in emitter.on_signal.iter().flat_map(|burst| &burst.signals) {
                listeners[signal].push(index);
            }
        }
        listeners.iter_mut().for_each(Vec::dedup);
        Self {
            clips,
            bends: Bends::new(effect),
            listeners,
            rates: Vec::new(),
            ranges: Self::ranges_of(effect),
            keyed_in,
            sees_camera: effect.nodes.iter().any(|node| node.at_camera),
        }
    }

    /// For each parameter, the least and the most that an effect itself gives it.
    pub fn ranges_of(effect: &Effect) -> Vec<Interval> {
        let mut ranges: Vec<_> =
            effect.parameters.iter().map(|known| Interval::constant(known.initial)).collect();
        for track in effect.clips.iter().flat_map(|clip| &clip.tracks) {
            if let Track::Parameter(parameter, keys) = track {
                let Interval { min, max } = ranges[*parameter];
                ranges[*parameter] =
                    Interval::around(keys.iter().flat_map(|key| key.hull()).chain([min, max]));
            }
        }
        ranges
    }

    /// The least and the most that a parameter is, unless the host sets it.
    pub fn range(&self, parameter: usize) -> Interval {
        self.ranges[parameter]
    }

    /// Whether any clip has keys for a parameter.
    pub fn keys(&self, parameter: usize) -> bool {
        !self.keyed_in[parameter].is_empty()
    }

    /// Has the areas under the keys of these rates worked out in each sub-step.
    pub fn integrate(&mut self, rates: impl Iterator<Item = Amount>) {
        self.rates.extend(
            rates.filter_map(|rate| if let Amount::Keyed(parameter) = rate { Some(parameter) } else { None }),
        );
        self.rates.sort_unstable();
        self.rates.dedup();
    }

    /// What a parameter adds up to as a rate, if each clip is played to its end.
    pub fn bound_of_rate(&self, effect: &Effect, parameter: usize) -> RateBound {
        let keyed_in = &self.keyed_in[parameter];
        let amounts = keyed_in.iter().filter_map(|&index| {
            let (clip, timing) = (&effect.clips[index], &self.clips[index]);
            let keys = timing.keys_of(clip, parameter)?;
            let held = sample(keys, clip.duration);
            Some((index, positive_area(keys, 0.0, clip.duration.into()), f64::from(held)))
        });
        let mut total = self.bound_of_clips(effect, amounts);
        if effect.opening.is_empty() || keyed_in.len() < effect.clips.len() {
            total.per_second = total.per_second.max(effect.parameters[parameter].initial.into());
        }
        total
    }

    /// For each signal, how often cues raise it.
    pub fn bounds_of_signals(&self, effect: &Effect) -> Vec<RateBound> {
        let mut amounts = vec![Vec::<(usize, f64, f64)>::new(); effect.signals.len()];
        for (index, clip) in effect.clips.iter().enumerate() {
            for cue in &clip.cues {
                match amounts[cue.signal].last_mut() {
                    Some((last, count, _)) if *last == index => *count += 1.0,
                    _ => amounts[cue.signal].push((index, 1.0, 0.0)),
                }
            }
        }
        amounts.into_iter().map(|amounts| self.bound_of_clips(effect, amounts.into_iter())).collect()
    }

    /// A bound from each clip's index, its amount in one pass, and its rate if it then holds.
    fn bound_of_clips(&self, effect: &Effect, amounts: impl Iterator<Item = (usize, f64, f64)>) -> RateBound {
        let (mut by_itself, mut largest, mut per_second) = (0.0, 0.0_f64, 0.0_f64);
        for (index, amount, held) in amounts {
            let plays = effect.opening.iter().chain(&effect.closing).filter(|&&clip| clip == index).count();
            by_itself += amount * plays as f64;
            largest = largest.max(amount);
            per_second = per_second.max(if self.clips[index].repeats {
                amount / f64::from(effect.clips[index].duration)
            } else {
                held
            });
        }
        RateBound { at_once: largest.max(by_itself), per_second }
    }
}

/// A value that keys can hold.
pub(crate) trait Keyed: Copy {
    fn toward(self, other: Self, share: f32) -> Self;

    /// De Casteljau's construction.
    fn cubic([a, b, c, d]: [Self; 4], share: f32) -> Self {
        let middle = b.toward(c, share);
        a.toward(b, share).toward(middle, share).toward(middle.toward(c.toward(d, share), share), share)
    }
}

impl Keyed for f32 {
    fn toward(self, other: Self, share: f32) -> Self {
        snap(self + (other - self) * share)
    }
}

impl Keyed for Vec3 {
    fn toward(self, other: Self, share: f32) -> Self {
        limited(self + (other - self) * share, f32::INFINITY)
    }
}

impl Keyed for Quat {
    /// Blends unit quaternions. It uses none of `Quat`'s own arithmetic, which differs between platforms.
    fn toward(self, other: Self, share: f32) -> Self {
        let (from, to) = (self.to_array(), other.to_array());
        let dot = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
        let (keep, take) = if dot.abs() < 0.9999 {
            let angle = libm::acosf(dot.abs());
            (libm::sinf((1.0 - share) * angle), libm::sinf(share * angle))
        } else {
            (1.0 - share, share)
        };
        let take = if dot < 0.0 { -take } else { take };
        normalized(Quat::from_array(core::array::from_fn(|part| snap(from[part] * keep + to[part] * take))))
    }

    fn cubic([from, _, _, to]: [Self; 4], share: f32) -> Self {
        from.toward(to, share)
    }
}

/// A rotation at unit length, or no rotation if it is all zeros.
pub(crate) fn normalized(rotation: Quat) -> Quat {
    let [x, y, z, w] = rotation.to_array();
    let length = libm::sqrtf(x * x + y * y + z * z + w * w);
    if length > 0.0 { Quat::from_array([x, y, z, w].map(|part| snap(part / length))) } else { Quat::IDENTITY }
}

#[inline]
pub(crate) fn sample<T: Keyed>(keys: &[Key<T>], time: f32) -> T {
    let reached = keys.partition_point(|key| key.time <= time);
    match (reached.checked_sub(1), keys.get(reached)) {
        (Some(last), Some(next)) => between(&keys[last], next, time),
        (Some(last), None) => keys[last].value,
        (None, _) => keys[0].value,
    }
}

#[inline]
fn between<T: Keyed>(key: &Key<T>, next: &Key<T>, time: f32) -> T {
    let share = snap((time - key.time) / (next.time - key.time).max(MIN_MAGNITUDE));
    match key.segment {
        Segment::Hold => key.value,
        Segment::Linear => key.value.toward(next.value, share),
        Segment::Cubic(first, second) => T::cubic([key.value, first, second, next.value], share),
    }
}

/// The integral of the track's positive part from one time to another, so that a rate makes the
/// same births however the steps fall on its keys.
pub(crate) fn positive_area(keys: &[Key], from: f64, to: f64) -> f64 {
    let (first, last) = (&keys[0], &keys[keys.len() - 1]);
    let held = |value: f32, seconds: f64| f64::from(value.max(0.0)) * seconds.max(0.0);
    if from >= last.time.into() {
        return held(last.value, to - from);
    }
    let mut area = held(first.value, to.min(first.time.into()) - from)
        + held(last.value, to - from.max(last.time.into()));

    let start = keys.partition_point(|key| f64::from(key.time) <= from).saturating_sub(1);
    for pair in keys[start..].windows(2).take_while(|pair| f64::from(pair[0].time) < to) {
        let (begin, end) = (from.max(pair[0].time.into()), to.min(pair[1].time.into()));
        let parts = if matches!(pair[0].segment, Segment::Cubic(..)) { CUBIC_PARTS } else { 1 };
        if parts == 1 && pair[0].value == pair[1].value {
            area += held(pair[0].value, end - begin);
            continue;
        }
        let width = (end - begin).max(0.0) / f64::from(parts);
        let at = |part: u32| f64::from(between(&pair[0], &pair[1], (begin + width * f64::from(part)) as f32));
        area += (0..parts).map(|part| positive_mean(at(part), at(part + 1)) * width).sum::<f64>();
    }
    area
}

/// The mean of the positive part of a straight line between two values.
fn positive_mean(from: f64, to: f64) -> f64 {
    let (low, high) = (from.min(to), from.max(to));
    if low >= 0.0 {
        (low + high) * 0.5
    } else if high > 0.0 {
        high * 0.5 * (high / (high - low))
    } else {
        0.0
    }
}
