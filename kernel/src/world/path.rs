//! Where an instance is, and the way that it takes through one step.

use glam::{Affine3A, Vec3};

use crate::WorldError;
use crate::limits::MAX_MAGNITUDE;
use crate::program::snap;

/// A transform in plain `Vec3`s, whose arithmetic is the same on every platform.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    pub axes: [Vec3; 3],
    pub origin: Vec3,
}

impl Default for Pose {
    fn default() -> Self {
        Self { axes: Vec3::AXES, origin: Vec3::ZERO }
    }
}

impl Pose {
    pub fn new(transform: Affine3A) -> Result<Self, WorldError> {
        let [x, y, z, origin] =
            transform.to_cols_array_2d().map(|column| checked(column.into(), "transform"));
        Ok(Self { axes: [x?, y?, z?], origin: origin? })
    }

    pub fn to_affine(self) -> Affine3A {
        let [x, y, z] = self.axes.map(Into::into);
        Affine3A::from_cols(x, y, z, self.origin.into())
    }
}

/// `vector` with its negligible parts as zero, or an error that names it if it is out of range.
pub(super) fn checked(vector: Vec3, name: &'static str) -> Result<Vec3, WorldError> {
    let in_range = vector.abs().cmple(Vec3::splat(MAX_MAGNITUDE)).all();
    if in_range { Ok(vector.map(snap)) } else { Err(WorldError::OutOfRange(name)) }
}

/// The straight way from one pose to another, at an even pace.
#[derive(Clone, Copy, Default)]
pub(crate) struct Path {
    /// The share of the way that a second covers. It is 0 for an instance that stands still.
    pub per_second: f32,
    /// The share that is still ahead at the end of the present sub-step.
    pub ahead: f32,
    /// Whether the axes change too.
    pub turns: bool,
    pub to: Pose,
    pub from: Pose,
}

impl Path {
    pub fn still(pose: Pose) -> Self {
        Self { to: pose, from: pose, ..Self::default() }
    }

    /// The way on from here to `target`, in `seconds`.
    pub fn toward(&self, target: Pose, seconds: f32) -> Self {
        Self {
            per_second: 1.0 / seconds,
            ahead: 0.0,
            turns: target.axes != self.to.axes,
            to: target,
            from: self.to,
        }
    }

    pub fn is_moving(&self) -> bool {
        self.per_second > 0.0
    }

    #[inline(always)]
    pub fn velocity(&self) -> Vec3 {
        if self.is_moving() { (self.to.origin - self.from.origin) * self.per_second } else { Vec3::ZERO }
    }
}
