//! What each particle's draw columns hold. None of it feeds back into motion.

use glam::Vec3;

use super::{Curve, Interval};

/// The size, angle, colour and flipbook frame of a pool's particles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// Size at birth. The geometry says what a size of 1 is; a negative size mirrors it.
    pub size: Interval,
    /// Multiplies the size.
    pub size_curve: Curve,
    /// Angle at birth, in radians.
    pub angle: Interval,
    /// Radians a second.
    pub spin: Interval,
    /// Adds the heading, atan2(vy, vx), to the angle. A particle at rest keeps its last heading,
    /// and one that has never moved has a heading of 0.
    pub align_to_velocity: bool,
    /// Red, green and blue in the effect's colour space. 1 is full, and more is allowed.
    pub color: Curve<Vec3>,
    /// Straight alpha: the colour is not multiplied by it.
    pub alpha: Curve,
    /// Steps through the cells of the sprite's sheet. Without one, the frame is 0.
    pub flipbook: Option<Flipbook>,
}

impl Default for Look {
    /// Opaque white, size 1, unturned.
    fn default() -> Self {
        Self {
            size: Interval::constant(1.0),
            size_curve: Curve::constant(1.0),
            angle: Interval::constant(0.0),
            spin: Interval::constant(0.0),
            align_to_velocity: false,
            color: Curve::constant(Vec3::ONE),
            alpha: Curve::constant(1.0),
            flipbook: None,
        }
    }
}

/// Plays frames over a particle's life, each for an equal time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// Number of frames, at least 1.
    pub frames: u32,
    /// The order in which they play.
    pub playback: Playback,
    /// Passes in one life, at least 0. It may be a fraction.
    pub cycles: f32,
    /// Adds a number that each particle draws once to its frame, wrapping round.
    pub random_start: bool,
}

impl Flipbook {
    /// One pass, from frame 0.
    pub const fn new(frames: u32, playback: Playback) -> Self {
        Self { frames, playback, cycles: 1.0, random_start: false }
    }
}

/// The order of a [`Flipbook`]'s frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Playback {
    /// First to last, then the last is held.
    Once,
    /// First to last, again and again.
    Loop,
    /// Forward and back, showing each end once in a pass.
    PingPong,
}
