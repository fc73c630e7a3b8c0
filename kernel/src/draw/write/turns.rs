//! The turns that sprites and models share.

use core::f32::consts::TAU;

use glam::Vec3;

use super::Reader;
use crate::base::{Floats, Simd, Vec3s, sin_cos};
use crate::draw::geometry::OPPOSITE;
use crate::draw::{Columns, Item};
use crate::storage::Column;

/// The shortest turn from up to each particle's normal.
#[derive(Clone, Copy)]
pub(super) struct Tilt {
    normals: [Column; 3],
    up: Vec3,
    /// See [`Item::level_axes`].
    pub level: [Vec3; 2],
}

impl Tilt {
    /// `None` if the particles have no direction.
    #[inline]
    pub fn new(item: &Item<'_>, run: &Columns<'_>) -> Option<Self> {
        Some(Self { normals: run.layout.direction?, up: item.level_normal(), level: item.level_axes() })
    }

    /// Some `axes` of the pool's space, tilted and then in the world.
    #[inline(always)]
    pub fn axes<S: Simd, const N: usize>(
        &self,
        run: &Reader<'_, S>,
        i: usize,
        axes: [Vec3; N],
    ) -> [Vec3s<S>; N] {
        let (simd, up) = (run.simd, run.simd.splat3(self.up));
        let halfway = up + run.get3(self.normals, i).normalize_or(up);
        let is_down = halfway.dot(halfway).below(OPPOSITE);
        let mirror = Vec3s::select(is_down, simd.splat3(self.level[1]), halfway.normalize_or(up));
        let mut tilted = [up; N];
        for (tilted, axis) in tilted.iter_mut().zip(axes) {
            let axis = simd.splat3(axis.reflect(self.up));
            *tilted = (axis - mirror * (axis.dot(mirror) * 2.0)).along(run.axes());
        }
        tilted
    }
}

/// Two axes, turned from the first toward the second by `share` of some `turns`.
#[inline(always)]
pub(super) fn turned<S: Simd>(
    first: Vec3s<S>,
    second: Vec3s<S>,
    turns: Floats<S>,
    share: f32,
) -> (Vec3s<S>, Vec3s<S>) {
    if share == 0.0 {
        return (first, second);
    }
    let (sin, cos) = sin_cos(turns * share);
    (first * cos + second * sin, second * cos - first * sin)
}

/// `axes` times Rx · Ry · Rz, for `angles` in radians.
#[inline(always)]
pub(super) fn rotated<S: Simd>([mut x, mut y, mut z]: [Vec3s<S>; 3], angles: Vec3s<S>) -> [Vec3s<S>; 3] {
    (y, z) = turned(y, z, angles.x, 1.0 / TAU);
    (z, x) = turned(z, x, angles.y, 1.0 / TAU);
    (x, y) = turned(x, y, angles.z, 1.0 / TAU);
    [x, y, z]
}
