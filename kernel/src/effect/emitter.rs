//! When and where particles appear.

use alloc::vec::Vec;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Direction, Shape, Value};
use crate::base::{Interval, Timeline, to_ticks};

/// A source of particles. An idle one fires only through a link, or when the host [asks](crate::World::emit).
///
/// Its shape, direction and speed are read at the instant of each birth.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Emitter {
    /// Index of the pool that its particles enter.
    pub pool: usize,
    /// Index of the emitter's node. For a [local](super::Space::Local) pool it must be the pool's.
    pub node: Option<usize>,
    /// The emitter's own timeline, in place of the effect's.
    pub cycle: Option<Cycle>,
    /// Index of a node that the host must bind before the emitter makes anything by itself.
    pub waits_for: Option<usize>,
    /// Births a second, at least 0. The fraction carries over from step to step, so the first is at 1 ÷ rate.
    pub rate: Value,
    /// Multiplies `rate`. At least 0.
    pub rate_scale: Value,
    /// Births for each unit that the emitter moves in the world, at least 0, spaced along its path.
    pub rate_by_distance: Value,
    /// Births at set moments of the timeline.
    pub bursts: Vec<Burst>,
    /// Keeps the pool full until the instance is stopped, whatever the timeline does.
    ///
    /// The first fill gives each particle a random part of its life as its age, leaves it where it
    /// is born, and fires no links. After that each death is replaced at its own instant; a
    /// replacement that dies in the same sub-step is replaced at its end. A pool
    /// can have one such emitter.
    pub fill: bool,
    /// A kept count: a set number of particles in the pool. Only one emitter of a pool can have this or
    /// `fill`.
    pub upkeep: Option<Upkeep>,
    /// A triggered burst: births at each of some signals.
    pub volley: Option<Volley>,
    /// Where particles start, in the emitter's frame.
    pub shape: Shape,
    /// Multiplies the X, Y and Z of the point drawn from `shape`, once the direction has been taken from it.
    pub shape_scale: [Value; 3],
    /// Is added to the starting point after `shape_scale`, in units.
    pub shape_offset: [Value; 3],
    /// The radius of a disc in the XY plane, a uniform point of which is added to the starting point.
    pub scatter: f32,
    /// Which way particles leave.
    pub direction: Direction,
    /// Turns `direction` about Z by up to half of this either way, in radians.
    pub spread: f32,
    /// Speed along `direction`, in units a second. It may be negative.
    pub speed: Interval,
    /// Multiplies `speed`.
    pub speed_scale: Value,
    /// Is added to `speed` × `speed_scale`, in units a second.
    pub speed_offset: Value,
    /// Is added to the launch velocity, in units a second. Each axis is drawn by itself.
    pub velocity: [Interval; 3],
    /// Whether the instance's scale acts on the velocity. If not, only its rotation does.
    pub scales_velocity: bool,
    /// The fraction of the emitter's own velocity that particles take along.
    pub inherit_velocity: f32,
}

impl Emitter {
    /// An idle point emitter that feeds the pool with this index.
    pub fn new(pool: usize) -> Self {
        Self {
            pool,
            node: None,
            cycle: None,
            waits_for: None,
            rate: Value::ZERO,
            rate_scale: Value::ONE,
            rate_by_distance: Value::ZERO,
            bursts: Vec::new(),
            fill: false,
            upkeep: None,
            volley: None,
            shape: Shape::Point,
            shape_scale: [Value::ONE; 3],
            shape_offset: [Value::ZERO; 3],
            scatter: 0.0,
            direction: Direction::Along(Vec3::Y),
            spread: 0.0,
            speed: Interval::constant(0.0),
            speed_scale: Value::ONE,
            speed_offset: Value::ZERO,
            velocity: [Interval::constant(0.0); 3],
            scales_velocity: true,
            inherit_velocity: 0.0,
        }
    }
}

/// Many births at one instant. On a looping timeline it fires again in each pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Burst {
    /// Seconds from the start, at least 0. It fires in the step that begins at or passes this time.
    pub time: f32,
    /// The number of particles in each firing.
    pub count: u32,
    /// Each firing adds a draw from this to `count`, and rounds the sum, halves to even.
    pub extra: Interval,
    /// The chance that a firing happens. 1 or more is always.
    pub probability: f32,
    /// The most firings in one pass of the timeline. Those after the first must come before its end.
    pub firings: u32,
    /// Seconds from one firing to the next.
    pub interval: f32,
}

impl Burst {
    /// `count` particles at `time` seconds.
    pub const fn new(time: f32, count: u32) -> Self {
        Self { time, count, extra: Interval::constant(0.0), probability: 1.0, firings: 1, interval: 1.0 }
    }
}

/// One emitter's timeline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Cycle {
    /// Seconds before the first pass, prewarm included. Only births by distance go on meanwhile.
    pub delay: f32,
    /// Seconds in one pass.
    pub duration: f32,
    /// Whether the timeline repeats.
    pub looping: bool,
}

impl Cycle {
    /// A timeline that starts at once.
    pub const fn new(duration: f32, looping: bool) -> Self {
        Self { delay: 0.0, duration, looping }
    }

    pub(crate) fn timeline(self) -> Timeline {
        Timeline { delay: to_ticks(self.delay), duration: to_ticks(self.duration), looping: self.looping }
    }
}

/// A kept count: a set number of particles while the timeline runs. One that dies is replaced at once.
/// When the pool has any other number, all are replaced at the start of the next sub-step,
/// so nothing else should feed it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Upkeep {
    /// The number of particles to keep, rounded down and cut to the pool's capacity.
    pub count: Value,
    /// No particles are kept while this is below `threshold`.
    pub gate: Value,
    /// The least value of `gate` at which particles are kept.
    pub threshold: f32,
}

impl Upkeep {
    /// A kept count that is always `count` particles.
    pub const fn new(count: Value) -> Self {
        Self { count, gate: Value::ZERO, threshold: 0.0 }
    }
}

/// A triggered burst: births at a signal from a cue or from the host, until the instance is stopped.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Volley {
    /// The signals that trigger the burst, as indices into the effect's.
    pub signals: Vec<usize>,
    /// The number of births, as of the signal's instant, rounded down.
    pub count: Value,
    /// A blast that each burst sets off at the emitter, in place of its last one.
    pub blast: Option<Blast>,
}

impl Volley {
    /// `count` births at each of `signals`.
    pub const fn new(signals: Vec<usize>, count: Value) -> Self {
        Self { signals, count, blast: None }
    }
}

/// A wind that blows straight away from a point, on all instances, from the step after it is set off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Blast {
    /// The distance in units, at least 0, over which the blast's speed falls linearly to 0.
    pub radius: f32,
    /// The wind's speed at the centre, in units a second.
    pub speed: f32,
    /// Seconds for which the blast blows, at least 0.
    pub seconds: f32,
}

impl Blast {
    /// A blast with these fields.
    pub const fn new(radius: f32, speed: f32, seconds: f32) -> Self {
        Self { radius, speed, seconds }
    }
}
