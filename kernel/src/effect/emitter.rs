//! When and where particles appear.

use alloc::vec::Vec;

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Direction, Expr, Shape};
use crate::base::{MAX_MAGNITUDE, Timeline, to_ticks};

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
    /// How fast time passes for the emitter and its pool, as a factor from 0.001 to 1000. All emitters of a pool have the same.
    pub time_scale: f32,
    /// Seconds that the emitter has already run when its instance appears, on top of the effect's prewarm.
    pub prewarm: f32,
    /// Births a second, at least 0. The fraction carries over from step to step, so the first is at 1 ÷ rate.
    pub rate: Expr,
    /// Births for each unit that the emitter moves in the world, at least 0, spaced along its path.
    pub rate_by_distance: Expr,
    /// Births at set moments of the timeline.
    pub bursts: Vec<Burst>,
    /// Keeps the pool full until the instance is stopped, whatever the timeline does.
    ///
    /// The first fill gives each particle a random part of its life as its age, leaves it where it
    /// is born, and fires no links. After that each death is replaced at its own instant; a
    /// replacement that dies in the same sub-step is replaced at its end. A pool
    /// can have one such emitter.
    pub fill: bool,
    /// A kept count: the pool has this many particles, rounded down, while the timeline runs.
    ///
    /// One that dies is replaced at once. When the pool has any other number, all are replaced, so nothing else should feed it.
    /// Only one emitter of a pool can have this or `fill`.
    pub keep: Option<Expr>,
    /// A triggered burst: births at each of some signals.
    pub on_signal: Option<SignalBurst>,
    /// The region that starting points are drawn from, in the emitter's frame.
    pub shape: Shape,
    /// Where a particle starts, in units in the emitter's frame. Build on `shape.point` to stretch or move the shape.
    pub position: Expr<Vec3>,
    /// Which way particles leave, in the emitter's frame.
    pub direction: Direction,
    /// Speed along `direction`, in units a second. It may be negative.
    pub speed: Expr,
    /// A velocity that is added to `direction` × `speed`, in units a second.
    pub velocity: Expr<Vec3>,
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
            time_scale: 1.0,
            prewarm: 0.0,
            rate: 0.0.into(),
            rate_by_distance: 0.0.into(),
            bursts: Vec::new(),
            fill: false,
            keep: None,
            on_signal: None,
            shape: Shape::Point,
            position: Expr::shape_point(),
            direction: Direction::along(Vec3::Y),
            speed: 0.0.into(),
            velocity: Vec3::ZERO.into(),
            scales_velocity: true,
            inherit_velocity: 0.0,
        }
    }
}

/// Many births at one instant. On a looping timeline it fires again in each pass.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Burst {
    /// Seconds from the start of the timeline, at least 0. It fires in the step that begins at or passes this time.
    pub time: f32,
    /// The number of particles in each firing, rounded with halves to even. Each firing has its own random draws.
    pub count: Expr,
    /// The chance from 0 to 1 that a firing happens. More than 1 is always.
    pub probability: f32,
    /// The most firings in one pass of the timeline. Those after the first must come before its end.
    pub firings: u32,
    /// Seconds from one firing to the next.
    pub interval: f32,
}

impl Burst {
    /// `count` particles at `time` seconds.
    pub fn new(time: f32, count: u32) -> Self {
        Self {
            time,
            count: (count as f32).min(MAX_MAGNITUDE).into(),
            probability: 1.0,
            firings: 1,
            interval: 1.0,
        }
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

/// A triggered burst: births at a signal from a cue or from the host, until the instance is stopped.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct SignalBurst {
    /// Indices of the signals that trigger the burst.
    pub signals: Vec<usize>,
    /// The number of births, as of the signal's instant, rounded down.
    pub count: Expr,
    /// A blast that each burst sets off at the emitter, in place of its last one.
    pub blast: Option<Blast>,
}

impl SignalBurst {
    /// `count` births at each of `signals`.
    pub fn new(signals: Vec<usize>, count: impl Into<Expr>) -> Self {
        Self { signals, count: count.into(), blast: None }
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
