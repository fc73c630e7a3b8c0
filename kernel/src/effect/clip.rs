//! Named animations of an effect's nodes and parameters.

use alloc::{string::String, vec::Vec};

use glam::{Quat, Vec3};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Key;

/// Keys and cues on a timeline of their own. An instance plays one clip at a time. Whatever that clip
/// has no keys for keeps its value.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Clip {
    /// The name by which the host finds it.
    pub name: String,
    /// Seconds, at least 0.
    pub duration: f32,
    /// Whether it repeats, cues and all. If not, or if it has no duration, it holds its last values.
    pub looping: bool,
    /// Seconds over which the author would have it blend in. The kernel only passes this on.
    pub transition: f32,
    /// What it animates. Of two tracks on one thing, the later wins.
    pub tracks: Vec<Track>,
    /// In order of time.
    pub cues: Vec<Cue>,
}

impl Clip {
    /// A clip that plays once and does nothing.
    pub fn new(name: impl Into<String>, duration: f32) -> Self {
        Self {
            name: name.into(),
            duration,
            looping: false,
            transition: 0.0,
            tracks: Vec::new(),
            cues: Vec::new(),
        }
    }
}

/// The index of a parameter or a node, and at least one key for it, in order of seconds into the clip.
/// The first and last values hold before and after the keys.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Track {
    /// A parameter's value.
    Parameter(usize, Vec<Key>),
    /// A node's position.
    Position(usize, Vec<Key<Vec3>>),
    /// A node's rotation. It turns evenly along the shorter arc, unless the segment is a hold.
    Rotation(usize, Vec<Key<Quat>>),
    /// A node's scale.
    Scale(usize, Vec<Key>),
}

/// Raises a signal at a moment of a clip. A signal fires the emitters whose [`Volley`](super::Volley)
/// names it, and reaches the host as an [`Event`](crate::Event).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Cue {
    /// Seconds into the clip, from 0 to its duration, both included.
    pub time: f32,
    /// Index into the effect's signals.
    pub signal: usize,
}

impl Cue {
    /// Raises `signal` at `time` seconds.
    pub const fn new(time: f32, signal: usize) -> Self {
        Self { time, signal }
    }
}
