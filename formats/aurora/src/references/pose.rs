//! Where a model's nodes are at rest.

use emberlane::{glam::Vec3, limits::MAX_STATE};

use crate::document::{Controller, Document, Node};

/// From a node's frame to the model's.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    origin: Vec3,
    /// The rotation, as axes of unit length.
    axes: [Vec3; 3],
    pub scale: f32,
}

impl Pose {
    const MODEL: Self = Self { origin: Vec3::ZERO, axes: Vec3::AXES, scale: 1.0 };

    /// The rest pose of each of a model's nodes.
    pub fn all_of(document: &Document) -> Vec<Self> {
        let mut poses = vec![Self::MODEL; document.nodes.len()];
        for index in document.parents_first() {
            let node = &document.nodes[index];
            poses[index] = node.parent.map_or(Self::MODEL, |parent| poses[parent]).child(node);
        }
        poses
    }

    pub fn point(&self, point: [f32; 3]) -> Vec3 {
        self.origin + self.direction(bounded(point)) * self.scale
    }

    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.axes[0] * direction.x + self.axes[1] * direction.y + self.axes[2] * direction.z
    }

    fn child(&self, node: &Node) -> Self {
        let [x, y, z, w] = node.rest(Controller::Orientation);
        let turned = |axis: Vec3| {
            let once = Vec3::new(x, y, z).cross(axis);
            axis + 2.0 * (w * once + Vec3::new(x, y, z).cross(once))
        };
        let [x, y, z, _] = node.rest(Controller::Position);
        Self {
            origin: self.point([x, y, z]),
            axes: Vec3::AXES.map(|axis| self.direction(turned(axis))),
            scale: (self.scale * node.rest(Controller::Scale)[0]).clamp(-MAX_STATE, MAX_STATE),
        }
    }
}

/// Small enough that a product of two does not overflow, and large enough to be out of range if it was.
fn bounded(point: [f32; 3]) -> Vec3 {
    point.map(|part| part.clamp(-MAX_STATE, MAX_STATE)).into()
}
