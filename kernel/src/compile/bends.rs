//! Where clips take nodes round curves and corners, which a long sub-step would cut.

use alloc::{vec, vec::Vec};

use glam::{Quat, Vec3};

use crate::base::{Ticks, length, to_seconds, to_ticks};
use crate::effect::{Clip, Effect, Key, Obstruction, Segment, Space, Stage, Term, Track};

/// Radians that a way may turn in one sub-step. Its chord is then within 0.8% of an arc's radius.
const WIDEST: f32 = 0.25;
/// Radians that a way may turn if particles inherit the chord's velocity, which is off by half of this.
const WIDEST_IF_INHERITED: f32 = 0.06;
/// Seconds in which a key that holds is taken to jump to the next.
const JUMP: f32 = 1.0 / 240.0;

pub(crate) struct Bends {
    /// For each clip, those of its tracks that matter, each after the longest sub-step that it can never cut,
    /// shortest first.
    clips: Vec<Vec<(Ticks, Turning)>>,
    /// Radians that a way may turn in one sub-step, or `None` if no node's way is seen in the particles.
    widest: Option<f32>,
}

/// Seconds into a clip, each with the radians that a track has turned by then. Both rise, in straight lines.
struct Turning(Vec<[f32; 2]>);

impl Bends {
    pub fn new(effect: &mut Effect) -> Self {
        let seen = seen_nodes(effect);
        let inherits = effect.emitters.iter().any(|it| it.inherit_velocity != 0.0 && it.node.is_some());
        let widest = if inherits { WIDEST_IF_INHERITED } else { WIDEST };
        let turnings = |clip: &Clip| {
            let all = clip.tracks.iter().filter_map(|track| match *track {
                Track::Position(node, ref keys) if seen[node] => Some(Turning::of_positions(keys)),
                Track::Rotation(node, ref keys) if seen[node] => Some(Turning::of_rotations(keys)),
                _ => None,
            });
            let bent = all.filter(|turning| turning.0.last().is_some_and(|&[_, total]| total > widest));
            let mut bent =
                Vec::from_iter(bent.map(|turning| (to_ticks(turning.least_time_for(widest)), turning)));
            bent.sort_by_key(|&(uncut, _)| uncut);
            bent
        };
        Self {
            clips: effect.clips.iter().map(turnings).collect(),
            widest: seen.contains(&true).then_some(widest),
        }
    }

    /// How long a sub-step of up to `length` that starts at `time` in a `clip` may be, if anything limits it.
    #[inline]
    pub fn in_clip(&self, clip: usize, time: Ticks, length: Ticks) -> Option<Ticks> {
        let (widest, fast) =
            (self.widest?, self.clips[clip].iter().take_while(|&&(uncut, _)| uncut < length));
        let ends = fast.filter_map(|(_, turning)| turning.time_of(turning.at(to_seconds(time)) + widest));
        // A bend after the end of the sub-step cuts nothing.
        let soonest = ends.reduce(f32::min).filter(|&end| end <= to_seconds(time.saturating_add(length)));
        soonest.map(|end| to_ticks(end).saturating_sub(time))
    }

    /// How long a sub-step may be while an instance's axes go `from` some `to` others, `per_second` of the way a second.
    pub fn in_turn(&self, from: [Vec3; 3], to: [Vec3; 3], per_second: f32) -> Option<Ticks> {
        let widest = self.widest?;
        let angle = (0..3).map(|axis| angle_between(from[axis], to[axis])).fold(0.0, f32::max);
        (angle > widest).then(|| to_ticks(widest / (angle * per_second)))
    }
}

/// For each node, whether particles depend on where it is within a sub-step.
fn seen_nodes(effect: &mut Effect) -> Vec<bool> {
    let mut seen = vec![false; effect.nodes.len()];
    let mut see = |node: Option<usize>| node.into_iter().for_each(|node| seen[node] = true);
    effect.visit_formulas(|site, formula| {
        for term in formula.0.iter().filter(|_| site.stage != Stage::Look) {
            see(if let Term::Node(node) = *term { Some(node) } else { None });
        }
    });
    for emitter in &effect.emitters {
        let is_local = effect.pools[emitter.pool].space == Space::Local;
        let feels_motion = emitter.inherit_velocity != 0.0 || emitter.rate_by_distance != 0.0;
        see(emitter.node.filter(|_| !is_local || feels_motion));
    }
    for pool in &effect.pools {
        let feels_world = pool.gravity != 0.0 || !pool.surfaces.is_empty();
        see(pool.node.filter(|_| pool.space != Space::Local || feels_world));
        pool.draw.between().into_iter().flatten().for_each(|node| see(Some(node)));
        see(pool.sink.as_ref().map(|sink| sink.node));
        for surface in &pool.surfaces {
            see(if let Obstruction::Plane { node, .. } = surface.obstruction { node } else { None });
        }
    }
    for (index, node) in effect.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            seen[parent] |= seen[index];
        }
    }
    seen
}

impl Turning {
    fn of_rotations(keys: &[Key<Quat>]) -> Self {
        let mut turning = Self(Vec::new());
        for pair in keys.windows(2) {
            let [from, to] = [0, 1].map(|end| pair[end].value.to_array());
            let dot: f32 = (0..4).map(|part| from[part] * to[part]).sum();
            let start =
                if matches!(pair[0].segment, Segment::Hold) { pair[1].time - JUMP } else { pair[0].time };
            turning.add([start, pair[1].time], 2.0 * libm::acosf(dot.abs().min(1.0)));
        }
        turning
    }

    /// A change of speed counts as a turn, by its share of the greater speed.
    fn of_positions(keys: &[Key<Vec3>]) -> Self {
        let change = |from: Vec3, to: Vec3| length(to - from) / length(from).max(length(to)).max(1e-9);
        let (mut turning, mut velocity) = (Self(Vec::new()), Vec3::ZERO);
        for pair in keys.windows(2) {
            let (key, next) = (pair[0], pair[1]);
            let pace = |from: Vec3, to: Vec3| (to - from) / (next.time - key.time).max(1e-6);
            let (start, way) = match key.segment {
                Segment::Hold => {
                    turning.add([key.time; 2], change(core::mem::take(&mut velocity), Vec3::ZERO));
                    (next.time - JUMP, [pace(key.value, next.value); 3])
                }
                Segment::Linear => (key.time, [pace(key.value, next.value); 3]),
                Segment::Cubic(first, second) => {
                    let legs = [(key.value, first), (first, second), (second, next.value)];
                    (key.time, legs.map(|(from, to)| pace(from, to) * 3.0))
                }
            };
            turning.add([start; 2], change(velocity, way[0]));
            turning.add([start, next.time], change(way[0], way[1]) + change(way[1], way[2]));
            velocity = way[2];
        }
        keys.last().into_iter().for_each(|last| turning.add([last.time; 2], change(velocity, Vec3::ZERO)));
        turning
    }

    fn add(&mut self, [start, end]: [f32; 2], radians: f32) {
        if radians > 0.0 {
            let [latest, total] = self.0.last().copied().unwrap_or([start, 0.0]);
            self.0.extend([[start.max(latest), total], [end.max(latest), total + radians]]);
        }
    }

    /// Seconds in which it never turns by so many `radians`, with a margin for rounding.
    fn least_time_for(&self, radians: f32) -> f32 {
        let [end, total] = self.0.last().copied().unwrap_or_default();
        let slopes = self.0.windows(2).filter(|pair| pair[1][1] > pair[0][1]);
        let seconds_a_radian =
            slopes.map(|pair| (pair[1][0] - pair[0][0]) / (pair[1][1] - pair[0][1])).fold(f32::MAX, f32::min);
        ((radians * 0.99 - total * 1e-6) * seconds_a_radian - end.abs() * 1e-6).max(0.0)
    }

    fn at(&self, time: f32) -> f32 {
        self.look_up(0, time).unwrap_or(f32::INFINITY)
    }

    /// The seconds until it has turned so far, if it ever does.
    fn time_of(&self, radians: f32) -> Option<f32> {
        self.look_up(1, radians)
    }

    /// The other coordinate of the last point at which coordinate number `given` has this `value`.
    fn look_up(&self, given: usize, value: f32) -> Option<f32> {
        let reached = self.0.partition_point(|point| point[given] <= value);
        let (next, wanted) = (self.0.get(reached)?, 1 - given);
        let Some(last) = reached.checked_sub(1).map(|last| self.0[last]) else { return Some(next[wanted]) };
        Some(
            last[wanted]
                + (next[wanted] - last[wanted]) * ((value - last[given]) / (next[given] - last[given])),
        )
    }
}

/// Radians between two vectors, near enough for small angles.
fn angle_between(from: Vec3, to: Vec3) -> f32 {
    length(to / length(to).max(1e-9) - from / length(from).max(1e-9))
}
