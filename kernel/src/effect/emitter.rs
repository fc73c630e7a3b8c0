//! When and where particles appear.

use alloc::vec::Vec;

use glam::Vec3;

use super::Interval;

/// A source of particles. One with no rate, bursts or fill only fires through a link.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// Index of the pool that its particles enter.
    pub pool: usize,
    /// Births a second. The fraction carries over from step to step, so the first is at 1 ÷ rate.
    pub rate: f32,
    /// Births at set moments of the timeline.
    pub bursts: Vec<Burst>,
    /// Keeps the pool full until the instance is stopped, whatever the timeline does.
    ///
    /// The first fill gives each particle a random part of its life as its age, leaves it where it
    /// is born, and fires no links. After that each death is replaced at its own instant; a
    /// replacement that dies in the same sub-step is replaced at its end. A pool
    /// can have one such emitter.
    pub fill: bool,
    /// Where particles start, in the instance's frame.
    pub shape: Shape,
    /// Which way they leave.
    pub direction: Direction,
    /// Speed along that direction, in units a second. It may be negative.
    pub speed: Interval,
    /// The share of the instance's own velocity that particles of a world-space pool take along.
    pub inherit_velocity: f32,
}

impl Emitter {
    /// An idle point emitter that feeds the pool with this index.
    pub fn new(pool: usize) -> Self {
        Self {
            pool,
            rate: 0.0,
            bursts: Vec::new(),
            fill: false,
            shape: Shape::Point,
            direction: Direction::Along(Vec3::Y),
            speed: Interval::constant(0.0),
            inherit_velocity: 0.0,
        }
    }
}

/// Many births at one instant. In a looping effect it fires again every `duration` seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// Seconds from the start, at least 0. It fires in the step that begins at or passes this time.
    pub time: f32,
    /// Number of particles.
    pub count: u32,
}

impl Burst {
    /// `count` particles at `time` seconds.
    pub const fn new(time: f32, count: u32) -> Self {
        Self { time, count }
    }
}

/// The region in which particles start. An axis need not have unit length; a zero axis means +Y.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// The origin.
    Point,
    /// Uniform by volume in a ball or a shell.
    Sphere {
        /// The inner and outer radius. Equal ends give the surface.
        radius: Interval,
    },
    /// Uniform by volume in a centred rod or tube. With no length it is a disc or a ring.
    Cylinder {
        /// The direction of its length.
        axis: Vec3,
        /// The inner and outer radius.
        radius: Interval,
        /// Full length.
        length: f32,
    },
    /// Uniform by volume in a centred box.
    Box {
        /// Half its size along X, Y and Z.
        half_extents: Vec3,
    },
    /// On a box whose size is drawn between two: each face is equally likely, whatever its area.
    BoxFaces {
        /// Half-extents of the smallest box.
        inner: Vec3,
        /// Half-extents of the largest.
        outer: Vec3,
    },
    /// Uniform by length along an open chain. With no length it is its first point, or the origin.
    Polyline(Vec<Vec3>),
}

/// The direction in which particles leave. An axis need not have unit length; a zero axis means +Y.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Direction {
    /// All the same way.
    Along(Vec3),
    /// Tilted from an axis by an angle that is uniform from 0 to `angle`, so denser in the middle.
    ConeByAngle {
        /// The middle of the cone.
        axis: Vec3,
        /// The largest tilt, in radians.
        angle: f32,
    },
    /// From the origin through the starting point; from the origin itself, any way with equal chance.
    Outward,
}
