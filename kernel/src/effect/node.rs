//! Frames within an instance.

use alloc::string::String;

use glam::{Quat, Vec3};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

/// A frame that emitters stand in, pools move with and particles aim at. [Clips](super::Clip) key
/// it, and the host can [bind](crate::World::bind_node) it to a place in the world.
///
/// Wherever a node is optional, `None` is the instance's own frame.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Node {
    /// The name by which the host finds it. Several nodes may share one.
    pub name: String,
    /// Index of an earlier node.
    pub parent: Option<usize>,
    /// Its origin in the parent's frame.
    pub position: Vec3,
    /// Its rotation in the parent's frame. It need not have unit length; all zeros is no rotation.
    pub rotation: Quat,
    /// Multiplies the positions of all the nodes below it, and nothing else.
    pub scale: f32,
    /// Unless the host has bound it, it stands at the [camera](crate::Environment::camera), along the world's axes.
    pub at_camera: bool,
}

impl Node {
    /// A node that coincides with its parent.
    pub fn new(name: impl Into<String>, parent: Option<usize>) -> Self {
        let (position, rotation) = (Vec3::ZERO, Quat::IDENTITY);
        Self { name: name.into(), parent, position, rotation, scale: 1.0, at_camera: false }
    }
}
