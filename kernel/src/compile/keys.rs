//! The value of a track at a moment, and the area under it.

use glam::{Quat, Vec3};

use crate::base::{MIN_MAGNITUDE, snap};
use crate::effect::{Key, Segment};

/// Straight lines that stand in for one cubic segment in an area.
const CUBIC_PARTS: u32 = 8;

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
        (self + (other - self) * share).map(snap)
    }
}

impl Keyed for Quat {
    /// For unit quaternions. It uses none of `Quat`'s own arithmetic, which differs between platforms.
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

/// At unit length, or no rotation if it is all zeros.
pub(crate) fn normalized(rotation: Quat) -> Quat {
    let [x, y, z, w] = rotation.to_array();
    let length = libm::sqrtf(x * x + y * y + z * z + w * w);
    if length > 0.0 { Quat::from_array([x, y, z, w].map(|part| snap(part / length))) } else { Quat::IDENTITY }
}

pub(crate) fn sample<T: Keyed>(keys: &[Key<T>], time: f32) -> T {
    let reached = keys.partition_point(|key| key.time <= time);
    match (reached.checked_sub(1), keys.get(reached)) {
        (Some(last), Some(next)) => between(&keys[last], next, time),
        (Some(last), None) => keys[last].value,
        (None, _) => keys[0].value,
    }
}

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
    let mut area = held(first.value, to.min(first.time.into()) - from)
        + held(last.value, to - from.max(last.time.into()));

    let start = keys.partition_point(|key| f64::from(key.time) <= from).saturating_sub(1);
    for pair in keys[start..].windows(2).take_while(|pair| f64::from(pair[0].time) < to) {
        let (begin, end) = (from.max(pair[0].time.into()), to.min(pair[1].time.into()));
        let parts = if matches!(pair[0].segment, Segment::Cubic(..)) { CUBIC_PARTS } else { 1 };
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
