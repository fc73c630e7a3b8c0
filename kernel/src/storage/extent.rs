//! The box around a slab's particles.

use core::ops::Range;

use glam::Vec3;
use wide::f32x8;

use super::{Block, Column, Lanes, Lanes3, Layout, Table};
use crate::base::{Floats, Mask, Simd, Vec3s, pass};

/// The largest x, y, z, −x, −y, −z and size, padded to eight. With nothing but maxima, one operation merges
/// two extents, and the order of merging cannot matter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent([f32; 8]);

impl Default for Extent {
    /// An empty extent.
    fn default() -> Self {
        Self([f32::NEG_INFINITY; 8])
    }
}

impl Extent {
    /// The inverse of [`Extent::corners_and_size`].
    pub fn around(low: Vec3, high: Vec3, size: f32) -> Self {
        Self([high.x, high.y, high.z, -low.x, -low.y, -low.z, size, size])
    }

    /// The extent of the particles in these lanes, without their trails. Their draw columns must be filled.
    #[inline(always)]
    pub fn of_particles<S: Simd>(block: &Block<'_, S>, layout: &Layout, lanes: Range<usize>) -> Self {
        let positions = block.column3(Column::POSITION);
        let mut extent = Self::of(block, positions, block.column(layout.size), lanes.clone());
        if let Some((points, sizes)) = second_columns(layout) {
            extent.include(Self::of(block, block.column3(points), block.column(sizes), lanes.clone()));
        }
        if let Some(depth) = layout.depth {
            extent.include(Self::of(block, positions, block.column(depth), lanes));
        }
        extent
    }

    /// The extent of `points` and `sizes` in these lanes.
    #[inline(always)]
    pub fn of<S: Simd>(
        block: &Block<'_, S>,
        points: Lanes3<'_, S>,
        sizes: Lanes<'_, S>,
        lanes: Range<usize>,
    ) -> Self {
        let (simd, mut registers) = (block.simd, block.registers_of(&lanes));
        let mut extremes = Extremes::new(simd);
        // Only the registers at the two ends can hold lanes that are not ours.
        let ends = [
            registers.next_back(),
            if lanes.start.is_multiple_of(S::WIDTH) { None } else { registers.next() },
        ];
        for i in ends {
            let Some(i) = i else { break };
            extremes.take_where(simd.lanes_in(i, &lanes), extremes.with(points.get(i), sizes.get(i)));
        }
        for i in registers {
            extremes = extremes.with(points.get(i), sizes.get(i));
        }
        extremes.fold()
    }

    /// The extent of a small slab's particles, which lie in `lanes` of these `registers`. Doing the same work
    /// for any number of them spares a mispredicted branch for each of many small instances.
    #[inline(always)]
    pub fn of_small_slab<S: Simd>(
        points: Lanes3<'_, S>,
        sizes: Lanes<'_, S>,
        registers: Range<usize>,
        lanes: Range<usize>,
        simd: S,
    ) -> Self {
        let mut extremes = Extremes::new(simd);
        // A slab starts at the start of a register.
        let mut past_end = simd.lane_middles() - lanes.len() as i32 as f32;
        for i in registers {
            extremes.take_where(past_end.below(0.0), extremes.with(points.get(i), sizes.get(i)));
            past_end = past_end + S::WIDTH as f32;
        }
        extremes.fold()
    }

    /// The extent of all the past positions of the particles in these lanes. It takes in no size.
    #[inline(never)]
    pub fn of_trails<S: Simd>(block: &Block<'_, S>, layout: &Layout, lanes: Range<usize>) -> Self {
        pass!(block.simd, move || {
            let mut extremes = Extremes::new(block.simd);
            for i in block.registers_of(&lanes) {
                // Whole registers first, so that lanes are masked once and not for each sample.
                let mut all = extremes;
                for [x, y, z] in layout.trail_samples() {
                    let point = Vec3s::new(block.load(x, i), block.load(y, i), block.load(z, i));
                    (all.low, all.high) = (all.low.min(point), all.high.max(point));
                }
                extremes.take_where(block.simd.lanes_in(i, &lanes), all);
            }
            extremes.fold()
        })
    }

    /// The extent of one particle, without its trail.
    #[inline(always)]
    pub fn of_lane(table: &Table<'_>, layout: &Layout, lane: usize) -> Self {
        let of = {
            #[inline(always)]
            |point: [Column; 3], size: Column| {
                let (Vec3 { x, y, z }, size) = (table.vec3(point, lane), table.get(size, lane).abs());
                Self([x, y, z, -x, -y, -z, size, size])
            }
        };
        let mut extent = of(Column::POSITION, layout.size);
        if let Some((point, size)) = second_columns(layout) {
            extent.include(of(point, size));
        }
        if let Some(depth) = layout.depth {
            extent.include(of(Column::POSITION, depth));
        }
        extent
    }

    #[inline(always)]
    pub fn include(&mut self, other: Self) {
        // Platforms differ only on NaN, which it never has, and on the sign of a zero, which it does not keep.
        self.0 = f32x8::from(self.0).fast_max(other.0.into()).to_array();
    }

    pub fn shift(&mut self, offset: Vec3) {
        for axis in 0..3 {
            self.0[axis] += offset[axis];
            self.0[axis + 3] -= offset[axis];
        }
    }

    /// The lowest corner, the highest, and the largest size. Adding 0 gives every zero one sign.
    #[inline]
    pub fn corners_and_size(&self) -> (Vec3, Vec3, f32) {
        (Vec3::ZERO - Vec3::from_slice(&self.0[3..]), Vec3::from_slice(&self.0) + 0.0, self.0[6])
    }
}

/// The further point and size that count toward the extent of a particle with a tail or a height.
#[inline(always)]
fn second_columns(layout: &Layout) -> Option<([Column; 3], Column)> {
    let (tail, height) = (layout.tail(), layout.height);
    (height.is_some() || tail.is_some())
        .then(|| (tail.unwrap_or(Column::POSITION), height.unwrap_or(layout.size)))
}

/// An [`Extent`] for each lane.
#[derive(Clone, Copy)]
struct Extremes<S: Simd> {
    low: Vec3s<S>,
    high: Vec3s<S>,
    size: Floats<S>,
}

impl<S: Simd> Extremes<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let high = simd.splat3(Vec3::NEG_INFINITY);
        Self { low: simd.splat3(Vec3::INFINITY), high, size: high.x }
    }

    #[inline(always)]
    fn with(self, point: Vec3s<S>, size: Floats<S>) -> Self {
        Self { low: self.low.min(point), high: self.high.max(point), size: self.size.max(size.abs()) }
    }

    #[inline(always)]
    fn take_where(&mut self, ours: Mask<S>, Self { low, high, size }: Self) {
        *self = Self {
            low: Vec3s::select(ours, low, self.low),
            high: Vec3s::select(ours, high, self.high),
            size: ours.select(size, self.size),
        };
    }

    #[inline(always)]
    fn fold(self) -> Extent {
        let Self { low, high, size } = self;
        Extent(Floats::largest_of_each([high.x, high.y, high.z, -low.x, -low.y, -low.z, size, size]))
    }
}
