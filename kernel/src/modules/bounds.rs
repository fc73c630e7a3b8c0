//! The box around a slab's particles.

use core::ops::Range;

use glam::Vec3;

use crate::simd::{Floats, Simd, Vec3s};
use crate::storage::{Block, Column, Lanes, Lanes3, Layout};

/// The largest x, y, z, −x, −y, −z and size, padded to eight. With nothing but maxima, one operation merges
/// two extents, and the order of merging cannot matter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent([f32; 8]);

impl Default for Extent {
    /// Around nothing.
    fn default() -> Self {
        Self([f32::NEG_INFINITY; 8])
    }
}

impl Extent {
    /// The inverse of [`Extent::corners_and_size`].
    pub fn around(low: Vec3, high: Vec3, size: f32) -> Self {
        Self([high.x, high.y, high.z, -low.x, -low.y, -low.z, size, size])
    }

    /// Around the particles in these lanes, whose draw columns are filled, but not around their trails.
    #[inline(always)]
    pub fn of_particles<S: Simd>(block: &Block<'_, S>, layout: &Layout, lanes: Range<usize>) -> Self {
        let positions = block.column3(Column::POSITION);
        let mut extent = Self::of(block, positions, block.column(layout.size), lanes.clone());
        if layout.height.is_some() || layout.tail.is_some() {
            let (points, sizes) =
                (layout.tail.unwrap_or(Column::POSITION), layout.height.unwrap_or(layout.size));
            extent.include(Self::of(block, block.column3(points), block.column(sizes), lanes));
        }
        extent
    }

    /// Around `points` and `sizes` in these lanes.
    #[inline(always)]
    pub fn of<S: Simd>(
        block: &Block<'_, S>,
        points: Lanes3<'_, S>,
        sizes: Lanes<'_, S>,
        lanes: Range<usize>,
    ) -> Self {
        let (simd, mut registers) = (block.simd, block.registers_of(&lanes));
        let (mut low, mut high) = (simd.splat3(Vec3::INFINITY), simd.splat3(Vec3::NEG_INFINITY));
        let mut size = high.x;
        // Only the registers at the two ends can hold lanes that are not ours.
        let ends = [
            registers.next_back(),
            if lanes.start.is_multiple_of(S::WIDTH) { None } else { registers.next() },
        ];
        for i in ends {
            let Some(i) = i else { break };
            let (ours, point) = (simd.lanes_in(i, &lanes), points.get(i));
            low = Vec3s::select(ours, low.min(point), low);
            high = Vec3s::select(ours, high.max(point), high);
            size = ours.select(size.max(sizes.get(i).abs()), size);
        }
        for i in registers {
            let point = points.get(i);
            (low, high, size) = (low.min(point), high.max(point), size.max(sizes.get(i).abs()));
        }
        Self(Floats::largest_of_each([high.x, high.y, high.z, -low.x, -low.y, -low.z, size, size]))
    }

    #[inline(always)]
    pub fn include(&mut self, other: Self) {
        for (ours, theirs) in self.0.iter_mut().zip(other.0) {
            *ours = if *ours > theirs { *ours } else { theirs };
        }
    }

    pub fn shift(&mut self, offset: Vec3) {
        for axis in 0..3 {
            self.0[axis] += offset[axis];
            self.0[axis + 3] -= offset[axis];
        }
    }

    /// The lowest corner, the highest, and the largest size. Adding 0 gives every zero one sign.
    pub fn corners_and_size(&self) -> (Vec3, Vec3, f32) {
        (Vec3::ZERO - Vec3::from_slice(&self.0[3..]), Vec3::from_slice(&self.0) + 0.0, self.0[6])
    }
}
