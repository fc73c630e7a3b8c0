//! Columns as plain memory.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

/// Lanes in a [`Vector`]. The layout is the same whatever the width of the CPU's registers.
pub(crate) const LANES: usize = 16;

/// One cache line of one column.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Vector([u32; LANES]);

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

    /// One lane of three columns.
    #[inline(always)]
    pub fn vec3(&self, columns: [impl Into<usize>; 3], lane: usize) -> glam::Vec3 {
        columns.map(|column| self.column::<f32>(column)[lane]).into()
    }

    /// Copies `lanes` of each of `source`'s `columns` to the same column here, from lane `to` on.
    #[inline(always)]
    pub fn copy_from(&mut self, source: &Table<'_>, columns: Range<usize>, lanes: Range<usize>, to: usize) {
        for column in columns {
            let (from, into) = (&source.column::<u32>(column)[lanes.clone()], self.column_mut::<u32>(column));
            match *from {
                // A swarm's usual case, for which a call to `memcpy` would be most of the cost.
                [only] => into[to] = only,
                _ => into[to..][..from.len()].copy_from_slice(from),
            }
        }
    }

    /// Copies one lane onto another in each of `columns`.
    #[inline(always)]
    pub fn copy_lane(&mut self, columns: Range<usize>, from: usize, to: usize) {
        for column in columns {
            let lanes = self.column_mut::<u32>(column);
            lanes[to] = lanes[from];
        }
    }
}
