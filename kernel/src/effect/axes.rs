//! What an effect's coordinates mean, and how they map to those of the host's world.

use glam::{Mat3, Vec3};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Effect;
use crate::base::{Pose, in_range, snap, unit_axis};

/// An effect's coordinate system. The simulation is the same in all of them; drawing reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Axes {
    /// The unit vector that points up.
    pub up: Vec3,
    /// Which way Z points, given X and Y.
    pub handedness: Handedness,
    /// Whether it is 2D: seen along Z with X to the right, without perspective. Z is still simulated.
    pub flat: bool,
    /// The unit of length.
    pub units: Units,
}

impl Axes {
    /// 3D, right-handed, Y up, in metres.
    pub const Y_UP: Self =
        Self { up: Vec3::Y, handedness: Handedness::Right, flat: false, units: Units::Metres };
    /// 3D, right-handed, Z up, in metres.
    pub const Z_UP: Self = Self { up: Vec3::Z, ..Self::Y_UP };
    /// 2D, X right and Y down, in pixels.
    pub const SCREEN: Self =
        Self { up: Vec3::NEG_Y, handedness: Handedness::Right, flat: true, units: Units::Pixels };

    /// Right, up and toward the viewer. Right is as near to +X as it can be, or is +Y if X is up.
    pub(crate) fn directions(&self) -> [Vec3; 3] {
        let up = unit_axis(self.up);
        let level = Vec3::X - up * up.x;
        let right = if level.dot(level) > 1e-6 { unit_axis(level) } else { Vec3::Y };
        [right, up, if self.handedness == Handedness::Right { right.cross(up) } else { up.cross(right) }]
    }
}

/// The handedness of a coordinate system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Handedness {
    /// With X right and Y up, Z points at the viewer.
    Right,
    /// With X right and Y up, Z points away.
    Left,
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Units {
    /// Metres, or a 3D engine's nameless world unit.
    Metres,
    /// Screen pixels at a zoom of 1.
    Pixels,
}

/// The axes that an effect's tables are written in, where they are not those of its world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Authored {
    /// The coordinate system of the tables.
    pub axes: Axes,
    /// Units of the world in one unit of the tables, from 10⁻⁴ to 10⁴.
    pub scale: f32,
}

impl Authored {
    /// Tables in `axes`, each unit of which is `scale` units of the world.
    pub const fn new(axes: Axes, scale: f32) -> Self {
        Self { axes, scale }
    }
}

impl Effect {
    /// Makes the effect fit a world with these `axes`, and `scale` times as large in numbers: 100 takes
    /// metres to centimetres. Right stays right and up stays up.
    ///
    /// The tables do not change. They are simulated as written, and the world converts what it takes
    /// and gives, so every particle follows the same path to within rounding.
    pub fn convert(&mut self, axes: Axes, scale: f32) {
        let before = self.authored.unwrap_or(Authored::new(self.axes, 1.0));
        let authored = Authored::new(before.axes, before.scale * scale);
        (self.axes, self.authored) = (axes, (authored != Authored::new(axes, 1.0)).then_some(authored));
    }

    /// The axes that the tables are written in.
    pub fn authored_axes(&self) -> Axes {
        self.authored.map_or(self.axes, |authored| authored.axes)
    }

    /// Units of the world in one unit of the tables.
    pub fn authored_scale(&self) -> f32 {
        self.authored.map_or(1.0, |authored| authored.scale)
    }

    /// The matrix from the tables' coordinates to the world's: the identity, unless
    /// [converted](Effect::convert).
    pub fn basis(&self) -> Mat3 {
        let Some(Authored { axes, scale }) = self.authored else { return Mat3::IDENTITY };
        let (from, to) = (axes.directions(), self.axes.directions());
        let [x, y, z] = [0, 1, 2].map(|axis| {
            (to[0] * from[0][axis] + to[1] * from[1][axis] + to[2] * from[2][axis]).map(snap) * scale
        });
        Mat3::from_cols(x, y, z)
    }
}

/// Converts between the world's axes and an effect's own, in which all of an instance's state is. For an
/// effect that has not been converted, it changes no bit.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Basis {
    /// The map from the effect's axes to the world's, and its inverse.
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

    #[inline]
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
    #[inline]
    pub fn own_pose(&self, world: Pose) -> Pose {
        self.maps.as_ref().map_or(world, |[forward, _]| Pose {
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

    /// The transform that applies `own` and then converts to the world's axes.
    #[inline]
    pub fn frame_in_world(&self, own: Pose) -> Pose {
        if !self.converts() {
            return own;
        }
        Pose { axes: own.axes.map(|axis| self.in_world(axis)), origin: self.in_world(own.origin) }
    }
}
