//! Columns as plain memory.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

/// Lanes in a [`Vector`]. The layout is the same whatever the width of the CPU's registers.
pub(crate) const LANES: usize = 16;

/// One cache line of one column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector(pub [u32; LANES]);

impl Vector {
    pub const ZERO: Self = Self([0; LANES]);
    pub const ONES: Self = Self([1_f32.to_bits(); LANES]);
}

/// Columns of equal length that lie one after another.
pub(crate) struct Table<'a> {
    pub vectors: &'a mut [Vector],
    /// Vectors from the start of one column to the start of the next.
    pub stride: usize,
}

impl Table<'_> {
    #[inline(always)]
    pub fn column<T: Pod>(&self, column: impl Into<usize>) -> &[T] {
        bytemuck::cast_slice(&self.vectors[column.into() * self.stride..][..self.stride])
    }

    #[inline(always)]
    pub fn column_mut<T: Pod>(&mut self, column: impl Into<usize>) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.vectors[column.into() * self.stride..][..self.stride])
    }

    /// One lane of a column.
    #[inline(always)]
    pub fn get(&self, column: impl Into<usize>, lane: usize) -> f32 {
        bytemuck::cast_slice(self.vectors)[column.into() * self.stride * LANES + lane]
    }

    /// One lane of three columns.
    #[inline(always)]
    pub fn vec3(&self, columns: [impl Into<usize>; 3], lane: usize) -> glam::Vec3 {
        let [x, y, z] = columns;
        glam::Vec3::new(self.get(x, lane), self.get(y, lane), self.get(z, lane))
    }

    #[inline]
    pub fn set_vec3(&mut self, columns: [impl Into<usize>; 3], lane: usize, value: glam::Vec3) {
        for (column, coordinate) in columns.into_iter().zip(value.to_array()) {
            self.column_mut(column)[lane] = coordinate;
        }
    }

    /// Sets each vector of a column that has any of `lanes` to `value`.
    #[inline(always)]
    pub fn spread(&mut self, column: impl Into<usize>, lanes: Range<usize>, value: f32) {
        // The loop mostly runs once or twice. A counter that may wrap keeps the compiler from unrolling it.
        let (first, mut vector) = (column.into() * self.stride, lanes.end.div_ceil(LANES) as u8);
        while vector != (lanes.start / LANES) as u8 {
            vector = vector.wrapping_sub(1);
            self.vectors[first + usize::from(vector)] = Vector([value.to_bits(); LANES]);
        }
    }

    /// Copies `lanes` of `source`'s first `columns` to the front of the lanes `to` here, which it may all spoil.
    #[inline(always)]
    pub fn copy_from(&mut self, source: &Table<'_>, columns: usize, lanes: Range<usize>, to: Range<usize>) {
        let (room, to) = (to.len(), to.start);
        let (mut from, mut into): (&[u32], &mut [u32]) =
            (bytemuck::cast_slice(source.vectors), bytemuck::cast_slice_mut(self.vectors));
        let (from_stride, into_stride) = (source.stride * LANES, self.stride * LANES);
        // All columns are equally long, so the lanes are checked against that only once.
        let pairs =
            (0..columns).map_while(|_| into.split_off_mut(..into_stride).zip(from.split_off(..from_stride)));
        if lanes.len() == 1 {
            // The usual case with many small instances, in which calls to `memcpy` would be most of the cost.
            for (into, from) in pairs {
                into[to] = from[lanes.start];
            }
        } else if lanes.len() <= LANES && room >= LANES && lanes.start + LANES <= from_stride {
            for (into, from) in pairs {
                into[to..][..LANES].copy_from_slice(&from[lanes.start..][..LANES]);
            }
        } else {
            for (into, from) in pairs {
                into[to..][..lanes.len()].copy_from_slice(&from[lanes.clone()]);
            }
        }
    }

    /// Copies one lane onto another in each of `columns`.
    #[inline(always)]
    pub fn copy_lane(&mut self, columns: Range<usize>, from: usize, to: usize) {
        if columns.is_empty() {
            return;
        }
        // All columns are equally long, so the two lanes are checked against that only once.
        let mut words: &mut [u32] =
            bytemuck::cast_slice_mut(&mut self.vectors[columns.start * self.stride..]);
        for column in columns.map_while(|_| words.split_off_mut(..self.stride * LANES)) {
            column[to] = column[from];
        }
    }
}

/// Lanes in a full page: few enough that its columns fit in L2, enough to be worth a job.
pub(crate) const PAGE_LANES: usize = 8192;
