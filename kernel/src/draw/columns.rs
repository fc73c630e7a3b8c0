//! Live particles as plain slices.

use core::fmt;

use bytemuck::Pod;
use glam::{Vec3, Vec4};

use crate::storage::{ColorColumns, Column, Layout, PAGE_LANES};

/// A dense run of live particles. All its slices are equally long and start on a 64-byte boundary.
///
/// Positions and velocities are in the pool's own space: see [`Item::transform`](super::Item::transform).
#[derive(Clone, Copy)]
pub struct Columns<'a> {
    pub(super) layout: &'a Layout,
    /// The columns' words, from the run's first lane in the first column.
    pub(super) words: &'a [u32],
    /// Words from one column to the next.
    pub(super) stride: usize,
    pub(super) len: usize,
}

/// Straight-alpha colours in the effect's colour space.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Colors<'a> {
    /// Red in the low byte and alpha in the high one; 255 is full.
    Rgba8(&'a [u32]),
    /// Red, green, blue and alpha; 1 is full, and they are not clamped.
    Float([&'a [f32]; 4]),
}

impl Colors<'_> {
    /// One particle's colour, with 1 for full.
    ///
    /// # Panics
    /// If `index` is out of bounds.
    pub fn get(&self, index: usize) -> Vec4 {
        match self {
            Self::Rgba8(packed) => packed[index].to_le_bytes().map(|level| f32::from(level) / 255.0).into(),
            Self::Float(channels) => channels.map(|channel| channel[index]).into(),
        }
    }
}

impl<'a> Columns<'a> {
    /// The most particles in one run.
    pub const MAX_LEN: usize = PAGE_LANES;

    /// The number of particles.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the run has no particles.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// X, Y and Z of each position, in the pool's space.
    pub fn position(&self) -> [&'a [f32]; 3] {
        Column::POSITION.map(|column| self.get(column))
    }

    /// X, Y and Z of each velocity, in units a second.
    pub fn velocity(&self) -> [&'a [f32]; 3] {
        Column::VELOCITY.map(|column| self.get(column))
    }

    /// Each particle's age, in seconds.
    pub fn age(&self) -> &'a [f32] {
        self.get(Column::AGE)
    }

    /// The age in seconds at which each particle's life ends, which is infinite if it never does.
    pub fn life(&self) -> &'a [f32] {
        self.get(Column::LIFE)
    }

    /// A random number that stays with a particle while its place in the columns changes.
    pub fn id(&self) -> &'a [u32] {
        self.get(Column::ID)
    }

    /// Each particle's size: the factor on the pool's geometry.
    pub fn size(&self) -> &'a [f32] {
        self.get(self.layout.size)
    }

    /// The factor on a sprite's height. `None` if that is the size.
    pub fn height(&self) -> Option<&'a [f32]> {
        self.layout.height.map(|column| self.get(column))
    }

    /// X, Y and Z of the launch direction, at unit length, if the sprites lie along it.
    pub fn axis(&self) -> Option<[&'a [f32]; 3]> {
        self.layout.axis().map(|columns| columns.map(|column| self.get(column)))
    }

    /// X, Y and Z of the far end, if the sprites are streaks.
    pub fn tail(&self) -> Option<[&'a [f32]; 3]> {
        self.layout.tail().map(|columns| columns.map(|column| self.get(column)))
    }

    /// Each particle's angle, in radians. `None` if the pool's particles never turn.
    pub fn angle(&self) -> Option<&'a [f32]> {
        self.layout.angle.map(|column| self.get(column))
    }

    /// The colours. All runs of one pool have the same form.
    pub fn color(&self) -> Colors<'a> {
        match self.layout.color {
            ColorColumns::Rgba8(column) => Colors::Rgba8(self.get(column)),
            ColorColumns::Float(columns) => Colors::Float(columns.map(|column| self.get(column))),
        }
    }

    /// The flipbook frame. `None` if it is always 0.
    pub fn frame(&self) -> Option<&'a [u32]> {
        self.layout.frame.map(|column| self.get(column))
    }

    pub(super) fn get<T: Pod>(&self, column: Column) -> &'a [T] {
        bytemuck::cast_slice(&self.words[column.0 * self.stride..][..self.len])
    }

    pub(super) fn vec3(&self, columns: [Column; 3], lane: usize) -> Vec3 {
        columns.map(|column| self.get::<f32>(column)[lane]).into()
    }
}

impl fmt::Debug for Columns<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Columns").field("len", &self.len).finish_non_exhaustive()
    }
}
