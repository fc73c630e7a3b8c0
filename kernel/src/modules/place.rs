//! Takes newborns from their emitter's frame into their pool's space.

use core::ops::Range;

use glam::Vec3;

use crate::effect::Space;
use crate::simd::{Floats, Simd, Vec3s, pass};
use crate::storage::{Block, Column, Record, Temp};
use crate::world::{Instance, Path};

/// What a run of newborns takes from its instance or its parent.
pub(crate) struct Placement<'a> {
    /// The instance's way through this step. `None` in a local pool, which it does not affect.
    path: Option<&'a Path>,
    /// Takes the place of the instance's position.
    parent: Option<Vec3>,
    speed_scale: f32,
    inherited: Vec3,
}

impl<'a> Placement<'a> {
    /// Where the instance was at each one's instant, with a share of its velocity.
    #[inline(always)]
    pub fn at_instance(instance: &'a Instance, space: Space, velocity_share: f32) -> Self {
        let path = (space == Space::World).then_some(&instance.path);
        let inherited = path.map_or(Vec3::ZERO, |path| path.velocity() * velocity_share);
        Self { path, parent: None, speed_scale: instance.controls.speed, inherited }
    }

    /// Turned and scaled as the instance is, but where `parent` was, with a share of its velocity.
    #[inline(always)]
    pub fn at_parent(instance: &'a Instance, space: Space, parent: Record, velocity_share: f32) -> Self {
        let inherited = parent.velocity * velocity_share;
        Self { parent: Some(parent.position), inherited, ..Self::at_instance(instance, space, 0.0) }
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, block: &Block<'_, S>, lanes: Range<usize>) {
        let simd = block.simd;
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        for i in block.registers_of(&lanes) {
            let (mut at, mut moving) = (position.get(i), velocity.get(i) * self.speed_scale);
            let mut origin = simd.splat3(Vec3::ZERO);
            if let Some(path) = self.path {
                let axes;
                (axes, origin) = pose_before_end(path, block.temp(Temp::STEP).get(i));
                (at, moving) = (at.along(axes), moving.along(axes));
            }
            if let Some(parent) = self.parent {
                origin = simd.splat3(parent);
            }
            let ours = simd.lanes_in(i, &lanes);
            position.set_where(i, ours, at + origin);
            velocity.set_where(i, ours, moving + simd.splat3(self.inherited));
        }
    }
}

/// The axes and origin of the instance, this many seconds before the end of the sub-step.
#[inline(always)]
fn pose_before_end<S: Simd>(path: &Path, seconds: Floats<S>) -> ([Vec3s<S>; 3], Vec3s<S>) {
    let simd = seconds.simd;
    let [x, y, z] = path.to.axes;
    let (mut axes, mut origin) =
        ([simd.splat3(x), simd.splat3(y), simd.splat3(z)], simd.splat3(path.to.origin));
    if path.is_moving() {
        let back = (seconds * path.per_second + path.ahead).min(1.0);
        origin = origin.lerp(simd.splat3(path.from.origin), back);
        if path.turns {
            for (axis, from) in axes.iter_mut().zip(path.from.axes) {
                // A straight line between two directions cuts the corner, so restore the length.
                let from = simd.splat3(from);
                let length = axis.length() + (from.length() - axis.length()) * back;
                let between = axis.lerp(from, back);
                *axis = between * (length / between.length());
            }
        }
    }
    (axes, origin)
}

/// Brings positions and velocities back into the range in which nothing underflows or overflows.
pub(crate) fn tame<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        for i in block.registers() {
            position.set(i, position.get(i).tamed());
            velocity.set(i, velocity.get(i).tamed());
        }
    });
}
