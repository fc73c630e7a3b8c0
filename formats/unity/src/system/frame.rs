//! Where a system stands, and what its scale acts on.
//!
//! A node has no scale, so a system's is worked into its numbers. A local pool thus has its node's axes, and metres.

use emberlane::{
    effect::{Expr, Node},
    glam::{Quat, Vec3},
};

use super::tidy::{rounded, snapped};
use crate::System;

/// The scale along every axis, if that is the same and positive.
pub(super) fn even(scale: Vec3) -> Option<f32> {
    (scale.x > 0.0 && scale.abs_diff_eq(Vec3::splat(scale.x), 1e-4 * scale.x)).then_some(scale.x)
}

pub(super) fn is_unturned(rotation: Quat) -> bool {
    rotation.xyz().length_squared() < 1e-10
}

pub(super) fn turned(vector: Expr<Vec3>, rotation: Quat) -> Expr<Vec3> {
    if is_unturned(rotation) {
        return vector;
    }
    let angle = 2.0 * libm::atan2f(rotation.xyz().length(), rotation.w);
    vector.rotate(rotation.xyz().normalize().map(snapped), angle)
}

/// The index of a node with this pose. Systems that stand alike share one, which has the name of the first.
pub(super) fn node_at(nodes: &mut Vec<Node>, name: &str, position: Vec3, rotation: Quat) -> usize {
    let short = |it: f32| rounded(snapped(it));
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let (position, rotation) = (position.map(short), Quat::from_array(rotation.to_array().map(short)));
    nodes.iter().position(|node| (node.position, node.rotation) == (position, rotation)).unwrap_or_else(
        || {
            let mut node = Node::new(name, None);
            (node.position, node.rotation) = (position, rotation);
            nodes.push(node);
            nodes.len() - 1
        },
    )
}

pub(super) struct Frame {
    /// Whether the particles live in the system's frame, and not in the world.
    pub is_local: bool,
    /// `None` if the system stands as the effect does.
    pub node: Option<usize>,
    pub rotation: Quat,
    /// The scale on starting points.
    pub shape_scale: Vec3,
    /// The scale on sizes, or `None` if no scale ever acts on them.
    pub size_scale: Option<Vec3>,
    /// The scale on velocities and forces.
    pub motion_scale: Vec3,
}

impl Frame {
    pub fn of(system: &System, nodes: &mut Vec<Node>) -> Self {
        let (fields, placement) = (system.fields(), system.placement);
        let space = fields.get("moveWithTransform").integer();
        let is_local = match fields.get("serializedVersion").integer_or(1) {
            ..5 => space != Some(0),
            _ => space != Some(1),
        };
        let mode = fields.get("scalingMode").integer_or(2);
        let scale = if mode == 1 { placement.local_scale } else { placement.scale };
        let scale = scale.map(rounded);
        let is_moved = placement.position.length_squared() > 1e-10 || !is_unturned(placement.rotation);
        Self {
            is_local,
            node: is_moved.then(|| node_at(nodes, &system.name, placement.position, placement.rotation)),
            rotation: placement.rotation,
            shape_scale: scale,
            size_scale: (mode != 2).then_some(scale),
            motion_scale: if is_local && mode != 2 { scale } else { scale.signum() },
        }
    }

    /// The scale on speeds, whatever their direction.
    pub fn speed_scale(&self) -> f32 {
        (self.motion_scale.abs().element_sum() / 3.0).max(1e-6)
    }

    /// The system's origin in the pool's space.
    pub fn origin(&self) -> Expr<Vec3> {
        match self.node {
            _ if self.is_local => Vec3::ZERO.into(),
            Some(node) => Expr::node(node),
            None => Expr::placed(0.0),
        }
    }

    /// A direction along the system's axes, in the pool's space.
    pub fn direction(&self, direction: Expr<Vec3>) -> Expr<Vec3> {
        if self.is_local {
            direction
        } else {
            Expr::placed(turned(direction, self.rotation)) - Expr::placed(0.0)
        }
    }

    /// A velocity or a force along the system's axes or the world's, in the pool's space. To a local pool, the world's
    /// axes are the effect's.
    pub fn vector(&self, vector: Expr<Vec3>, is_in_world: bool) -> Expr<Vec3> {
        match (is_in_world, self.is_local) {
            (true, true) => turned(vector, self.rotation.conjugate()) * self.speed_scale(),
            (true, false) => vector,
            (false, _) => self.direction(vector * self.motion_scale),
        }
    }

    /// The turn from the system's axes, or the effect's, to the pool's, while the host has not turned the effect.
    pub fn turn_to_pool(&self, is_in_world: bool) -> Quat {
        match (is_in_world, self.is_local) {
            (true, true) => self.rotation.conjugate(),
            (false, false) => self.rotation,
            _ => Quat::IDENTITY,
        }
    }
}
