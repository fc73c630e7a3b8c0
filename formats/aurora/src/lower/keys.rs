//! A model's keys as the kernel's.

use std::iter;

use emberlane::effect::{Key, Segment};

use super::{Builder, Place, animations::ClipTrack, builder::clamp};
use crate::document::{self, Interpolation, Track, Value};

/// Whether any of these tracks ever differs from `rest`.
pub(super) fn differ_from(rest: Value, keyed: &[ClipTrack<'_>]) -> bool {
    keyed.iter().any(|keyed| control_points(keyed.track).any(|value| value != rest))
}

/// The values and control points of a track, within which it stays.
pub(super) fn control_points(track: &Track) -> impl Iterator<Item = Value> {
    track.keys().iter().flat_map(|key| [key.value, incoming(key), outgoing(key)])
}

/// Warns if a track has a time that is too large, or a value that is when multiplied by `scale`.
pub(super) fn check_range(track: &Track, scale: f32, place: Place<'_>, builder: &mut Builder<'_, '_>) {
    let numbers = control_points(track)
        .flatten()
        .map(|number| number * scale)
        .chain(track.keys().iter().map(|key| key.time));
    builder.check_range(format_args!("`{}`", track.controller.name()), numbers, place);
}

/// The track's keys, with each value and control point clamped and put through `map`.
pub(super) fn convert<T>(track: &Track, map: impl Fn(Value) -> T) -> Vec<Key<T>> {
    let map = |value: Value| map(value.map(clamp));
    let following = track.keys().iter().skip(1).map(Some).chain(iter::once(None));
    let key = |(key, next): (&document::Key, Option<&document::Key>)| {
        let segment = match next.filter(|_| track.interpolation == Interpolation::Bezier) {
            Some(next) => Segment::Cubic(map(outgoing(key)), map(incoming(next))),
            None => Segment::Linear,
        };
        Key::with_segment(clamp(key.time), map(key.value), segment)
    };
    track.keys().iter().zip(following).map(key).collect()
}

/// Keys whose value is that of `keys`, clamped between the first and the last of the rising `levels` and put
/// through `remap` after it is interpolated. A straight segment gets a key wherever it crosses a level. A cubic
/// has its control points changed instead, which is only close.
pub(super) fn clamp_and_map(keys: &[Key], levels: &[f32], remap: fn(f32) -> f32) -> Vec<Key> {
    let inside = |number: f32| remap(number.clamp(levels[0], levels[levels.len() - 1]));
    let mut clamped = Vec::with_capacity(keys.len());
    for (index, key) in keys.iter().enumerate() {
        if let Segment::Cubic(first, second) = key.segment {
            let segment = Segment::Cubic(inside(first), inside(second));
            clamped.push(Key::with_segment(key.time, inside(key.value), segment));
            continue;
        }
        clamped.push(Key::new(key.time, inside(key.value)));
        let Some(next) = keys.get(index + 1) else { break };
        for passed in 0..levels.len() {
            let level = levels[if key.value < next.value { passed } else { levels.len() - 1 - passed }];
            if key.value.min(next.value) < level && level < key.value.max(next.value) {
                let fraction = (level - key.value) / (next.value - key.value);
                let time = (key.time + fraction * (next.time - key.time)).min(next.time);
                clamped.push(Key::new(time, remap(level)));
            }
        }
    }
    clamped
}

fn incoming(key: &document::Key) -> Value {
    [0, 1, 2, 3].map(|part| key.value[part] + key.in_handle[part])
}

fn outgoing(key: &document::Key) -> Value {
    [0, 1, 2, 3].map(|part| key.value[part] + key.out_handle[part])
}
