//! What changes while an effect plays: its nodes and parameters, and the clips that key them.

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
    /// The name by which the host finds the clip.
    pub name: String,
    /// The clip's length in seconds, at least 0.
    pub duration: f32,
    /// Whether the clip repeats, cues and all. If not, or if it has no duration, it holds its last values.
    pub looping: bool,
    /// Seconds over which the author wants the clip to blend in. Only the host acts on this.
    pub transition: f32,
    /// What the clip animates. Of two tracks on one thing, the later wins.
    pub tracks: Vec<Track>,
    /// The signals that the clip raises, in order of time.
    pub cues: Vec<Cue>,
}

impl Clip {
    /// A clip that plays once and does nothing.
    pub fn new(name: impl Into<String>, duration: f32) -> Self {
        let name = name.into();
        Self { name, duration, looping: false, transition: 0.0, tracks: Vec::new(), cues: Vec::new() }
    }
}

/// A parameter or a node, and at least one key for it, in order of seconds into the clip.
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

/// Raises a signal at a moment of a clip. A signal fires the [triggered bursts](super::SignalBurst) that name it,
/// and reaches the host as an [`Event`](crate::Event).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Cue {
    /// Seconds into the clip, from 0 to its duration, both included.
    pub time: f32,
    /// Index of the signal that is raised.
    pub signal: usize,
}

impl Cue {
    /// Raises `signal` at `time` seconds.
    pub const fn new(time: f32, signal: usize) -> Self {
        Self { time, signal }
    }
}

/// A frame that emitters stand in, pools move with and particles aim at. [Clips](super::Clip) key
/// it, and the host can [bind](crate::World::bind_node) it to a place in the world.
///
/// Wherever a node is optional, `None` is the instance's own frame.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Node {
    /// The name by which the host finds the node. Several nodes may share one.
    pub name: String,
    /// Index of the parent, which must be an earlier node.
    pub parent: Option<usize>,
    /// The node's origin in its parent's frame, in units.
    pub position: Vec3,
    /// The node's rotation in its parent's frame, as a quaternion. It need not have unit length; all zeros is no
    /// rotation.
    pub rotation: Quat,
    /// Multiplies the positions of all the nodes below it, and nothing else.
    pub scale: f32,
    /// Whether the node, while unbound, is at the [camera](crate::Environment::camera), along the world's
    /// axes.
    pub at_camera: bool,
}

impl Node {
    /// A node that coincides with its parent.
    pub fn new(name: impl Into<String>, parent: Option<usize>) -> Self {
        let (position, rotation) = (Vec3::ZERO, Quat::IDENTITY);
        Self { name: name.into(), parent, position, rotation, scale: 1.0, at_camera: false }
    }
}

/// A named number of which each instance has its own copy. [Clips](super::Clip) key it, and the host
/// can [set](crate::World::set_parameter) it.
///
/// A vector is three parameters in a row whose names end in `.x`, `.y` and `.z`. A colour is four that end in `.r`, `.g`, `.b` and `.a`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Parameter {
    /// The name by which the host finds the parameter.
    pub name: String,
    /// The parameter's value in a new instance.
    pub initial: f32,
}

impl Parameter {
    /// A parameter that starts at `initial`.
    pub fn new(name: impl Into<String>, initial: f32) -> Self {
        Self { name: name.into(), initial }
    }

    /// The parameters of a number, a vector or a colour, by the length of `initial`. There are none for any other length.
    pub fn parts(name: &str, initial: &[f32]) -> Vec<Self> {
        let suffixes = Self::SUFFIXES.into_iter().find(|suffixes| suffixes.len() == initial.len());
        suffixes
            .into_iter()
            .flatten()
            .zip(initial)
            .map(|(suffix, &it)| Self::new([name, suffix].concat(), it))
            .collect()
    }

    /// What follows the name in each part of a number, a colour and a vector.
    pub(super) const SUFFIXES: [&[&str]; 4] =
        [&[""], &[".r", ".g", ".b", ".a"], &[".x", ".y", ".z"], &[".r", ".g", ".b"]];
}
