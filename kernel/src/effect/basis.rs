//! Between the axes that an effect is simulated in and those of the host's world.

use glam::Vec3;

use super::Effect;
use crate::base::{Pose, in_range};

/// All of an instance's state is in its effect's own axes. For an effect that has not been converted,
/// nothing here changes a bit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Basis {
    /// To the world, and back.
    maps: Option<[Pose; 2]>,
    /// Units of the world in one of the effect's.
    pub scale: f32,
}

impl Basis {
    pub fn of(effect: &Effect) -> Self {
        let (matrix, scale) = (effect.basis(), effect.authored_scale());
        let linear = |axes| Pose { axes, origin: Vec3::ZERO };
        let forward = linear([0, 1, 2].map(|axis| matrix.col(axis)));
        let back = linear([0, 1, 2].map(|axis| matrix.row(axis) / scale / scale));
        Self { maps: effect.authored.map(|_| [forward, back]), scale }
    }

    pub fn converts(&self) -> bool {
        self.maps.is_some()
    }

    /// A point or a vector of the effect's, in the world.
    #[inline]
    pub fn in_world(&self, own: Vec3) -> Vec3 {
        self.maps.as_ref().map_or(own, |[forward, _]| forward.world_vector(own))
    }

    /// A point or a vector of the world's, as the effect sees it.
    #[inline]
    pub fn own(&self, world: Vec3) -> Vec3 {
        self.maps.as_ref().map_or(world, |[_, back]| back.world_vector(world).map(in_range))
    }

    /// The transform that does in the effect's axes what `world` does in the world's.
    pub fn own_pose(&self, world: Pose) -> Pose {
        self.maps.map_or(world, |[forward, _]| Pose {
            axes: forward.axes.map(|axis| self.own(world.world_vector(axis))),
            origin: self.own(world.origin),
        })
    }

    /// The reverse of [`Basis::own_pose`].
    pub fn world_pose(&self, own: Pose) -> Pose {
        self.maps.map_or(own, |[_, back]| Pose {
            axes: back.axes.map(|axis| self.in_world(own.world_vector(axis))),
            origin: self.in_world(own.origin),
        })
    }

    /// `own`, and then on into the world.
    #[inline]
    pub fn frame_in_world(&self, own: Pose) -> Pose {
        Pose { axes: own.axes.map(|axis| self.in_world(axis)), origin: self.in_world(own.origin) }
    }
}
