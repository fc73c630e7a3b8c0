//! How fast emitters may move, for the default room of those that emit by distance.

use alloc::{vec, vec::Vec};

use crate::base::length;
use crate::effect::{Effect, Key, Segment, Track};

/// Units a second. A host that moves an instance or binds a node faster than this makes room as it does.
const USUAL_SPEED: f64 = 50.0;

/// For each node and then for the instance: the usual speed, and the most that clips add. It is empty if
/// nothing is emitted by distance.
pub(crate) fn top_speeds(effect: &Effect) -> Vec<f64> {
    if effect.emitters.iter().all(|emitter| emitter.rate_by_distance == 0.0) {
        return Vec::new();
    }
    let mut speeds = vec![0.0_f64; effect.nodes.len() + 1];
    // Radians a second, or the share by which the scale changes.
    let mut turns = speeds.clone();
    let mut arms: Vec<_> = effect.nodes.iter().map(|node| length(node.position)).collect();
    for track in effect.clips.iter().flat_map(|clip| &clip.tracks) {
        let shortest = effect.max_substep;
        match *track {
            Track::Position(node, ref keys) => {
                speeds[node] = speeds[node].max(steepest(keys, shortest, |from, to| length(to - from)));
                arms[node] = keys.iter().map(|key| length(key.value)).fold(arms[node], f32::max);
            }
            Track::Rotation(node, ref keys) => {
                let angle = |from: glam::Quat, to: glam::Quat| {
                    let dot: f32 = from.to_array().into_iter().zip(to.to_array()).map(|(a, b)| a * b).sum();
                    2.0 * libm::acosf(dot.abs().min(1.0))
                };
                turns[node] = turns[node].max(steepest(keys, shortest, angle));
            }
            Track::Scale(node, ref keys) => {
                turns[node] = turns[node].max(steepest(keys, shortest, |from, to| (to - from).abs()));
            }
            Track::Parameter(..) => {}
        }
    }
    for (index, node) in effect.nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            speeds[index] += speeds[parent] + turns[parent] * f64::from(arms[index]);
            turns[index] += turns[parent];
        }
    }
    speeds.into_iter().map(|speed| USUAL_SPEED + speed).collect()
}

/// The most change in a second between two keys. A jump takes the `shortest` time.
fn steepest<T: Copy>(keys: &[Key<T>], shortest: f32, change: impl Fn(T, T) -> f32) -> f64 {
    let slopes = keys.windows(2).map(|pair| {
        let (from, to) = (&pair[0], &pair[1]);
        let way = match from.segment {
            Segment::Cubic(first, second) => {
                change(from.value, first) + change(first, second) + change(second, to.value)
            }
            _ => change(from.value, to.value),
        };
        f64::from(way) / f64::from((to.time - from.time).max(shortest))
    });
    slopes.fold(0.0, f64::max)
}
