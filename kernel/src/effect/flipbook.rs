//! Which cell of a sheet a particle shows.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Curve, Value};

/// Plays a run of frames. Frames past the sprite's last cell count as that cell.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Flipbook {
    /// The first frame, rounded down, and at least 0.
    pub first: Value,
    /// The last, likewise, and at least `first`.
    pub last: Value,
    /// The order in which they play.
    pub playback: Playback,
    /// How fast.
    pub pace: Pace,
    /// Where each particle starts, wrapping round.
    pub start: FirstFrame,
}

impl Flipbook {
    /// One pass over a life, through this many frames from 0.
    pub const fn new(frames: u32, playback: Playback) -> Self {
        let last = Value::Constant(frames as f32 - 1.0);
        Self { first: Value::ZERO, last, playback, pace: Pace::PerLife(1.0), start: FirstFrame::Same }
    }
}

/// The order of a [`Flipbook`]'s frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Playback {
    /// First to last, then the last is held.
    Once,
    /// First to last, again and again.
    Loop,
    /// Forward and back, showing each end once in a pass.
    PingPong,
}

/// The speed of a [`Flipbook`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Pace {
    /// Passes in one life, at least 0. It may be a fraction.
    PerLife(f32),
    /// Frames for each second of age, at least 0.
    PerSecond(Value),
    /// The curve, rounded down, is the number of frames played so far.
    Keyed(Curve),
}

/// The frame at which a particle starts its [`Flipbook`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum FirstFrame {
    /// The first.
    Same,
    /// Any, with equal chance.
    Random,
    /// The one after that at which the particle before it started.
    InTurn,
}
