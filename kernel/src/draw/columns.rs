//! Live particles as plain slices.

use core::fmt;

use bytemuck::Pod;
use glam::{Vec3, Vec4};

use crate::base::prefetch;
use crate::storage::{ColorColumns, Column, LANES, Layout, PAGE_LANES, Vector};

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
    /// A bit for each column of state that is not among the words.
    pub(super) omitted: u32,
}

/// Stands in for a column that a frame has left out.
static ZEROS: [Vector; PAGE_LANES / LANES] = [Vector::ZERO; PAGE_LANES / LANES];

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
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the run has no particles.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// X, Y and Z of each position, in the pool's space.
    #[inline]
    pub fn position(&self) -> [&'a [f32]; 3] {
        Column::POSITION.map(|column| self.get(column))
    }

    /// X, Y and Z of each velocity, in units a second.
    #[inline]
    pub fn velocity(&self) -> [&'a [f32]; 3] {
        Column::VELOCITY.map(|column| self.get(column))
    }

    /// Each particle's age, in seconds.
    #[inline]
    pub fn age(&self) -> &'a [f32] {
        self.get(Column::AGE)
    }

    /// The age in seconds at which each particle's life ends, which is infinite if it never does.
    #[inline]
    pub fn life(&self) -> &'a [f32] {
        self.get(Column::LIFE)
    }

    /// A random number that stays with a particle while its place in the columns changes.
    #[inline]
    pub fn id(&self) -> &'a [u32] {
        self.get(Column::ID)
    }

    /// Each particle's size: the factor on the pool's geometry.
    #[inline]
    pub fn size(&self) -> &'a [f32] {
        self.get(self.layout.size)
    }

    /// The factor on a sprite's height. `None` if that is the size.
    #[inline]
    pub fn height(&self) -> Option<&'a [f32]> {
        self.layout.height.map(|column| self.get(column))
    }

    /// The factor on a model's depth. `None` if that is the size.
    #[inline]
    pub fn depth(&self) -> Option<&'a [f32]> {
        self.layout.depth.map(|column| self.get(column))
    }

    /// Radians about the geometry's own X, Y and Z. `None` if they are always 0.
    #[inline]
    pub fn rotation(&self) -> Option<[&'a [f32]; 3]> {
        self.layout.rotation.map(|columns| columns.map(|column| self.get(column)))
    }

    /// One `part` of the attribute with this `index` among its pool's [attributes](crate::Program::attributes). A flag is 0 or 1.
    ///
    /// # Panics
    /// If there is no such attribute, or it has no such part.
    pub fn attribute(&self, index: usize, part: usize) -> &'a [f32] {
        self.get(Column(
            self.layout.declared[index].columns().nth(part).expect("the attribute has no such part"),
        ))
    }

    /// X, Y and Z of the launch direction, at unit length, if the sprites lie along it.
    #[inline]
    pub fn axis(&self) -> Option<[&'a [f32]; 3]> {
        self.layout.axis().map(|columns| columns.map(|column| self.get(column)))
    }

    /// X, Y and Z of the far end, if the sprites are streaks.
    #[inline]
    pub fn tail(&self) -> Option<[&'a [f32]; 3]> {
        self.layout.tail().map(|columns| columns.map(|column| self.get(column)))
    }

    /// Each particle's angle, in radians. `None` if the pool's particles never turn.
    #[inline]
    pub fn angle(&self) -> Option<&'a [f32]> {
        self.layout.angle.map(|column| self.get(column))
    }

    /// The colours. All runs of one pool have the same form.
    #[inline]
    pub fn color(&self) -> Colors<'a> {
        match self.layout.color {
            ColorColumns::Rgba8(column) => Colors::Rgba8(self.get(column)),
            ColorColumns::Float(columns) => Colors::Float(columns.map(|column| self.get(column))),
        }
    }

    /// The flipbook frame. `None` if it is always 0.
    #[inline]
    pub fn frame(&self) -> Option<&'a [u32]> {
        self.layout.frame.map(|column| self.get(column))
    }

    /// The flipbook frame that follows, and the share of the way to it. `None` unless the material blends frames.
    #[inline]
    pub fn next_frame(&self) -> Option<(&'a [u32], &'a [f32])> {
        self.layout.next_frame.map(|[frame, share]| (self.get(frame), self.get(share)))
    }

    /// X, Y and Z, at any length, of the look's normal, of the velocity if the sprites lie along it, or of the way from
    /// base to tip for a ribbon between nodes.
    #[inline]
    pub fn direction(&self) -> Option<[&'a [f32]; 3]> {
        self.layout.direction.map(|columns| columns.map(|column| self.get(column)))
    }

    /// The length of a tiled ribbon from its start to the particle, or to the newest sample of its trail. It is in tiles,
    /// and starts again from 0 at 256.
    #[inline]
    pub fn distance(&self) -> Option<&'a [f32]> {
        self.layout.distance().map(|column| self.get(column))
    }

    /// The material's inputs that [vary](super::ShadingInputs::varying), in the order of a [`Shading`](super::Shading)'s fields.
    #[inline]
    pub fn shading(&self) -> impl ExactSizeIterator<Item = &'a [f32]> + use<'a> {
        let (run, columns) = (*self, self.layout.shading.as_ref().map_or(0..0, |it| it.1.clone()));
        columns.map(move |column| run.get(Column(column)))
    }

    /// Starts to fetch what drawing reads of the first few hundred particles, with their ages if they are `sorted`.
    /// A renderer that goes through many small runs calls it for the next one.
    pub fn prefetch(&self, sorted: bool) {
        let (layout, lines) = (self.layout, self.len.div_ceil(LANES).min(16));
        let fetch = |first: Column, columns: usize| {
            let start = self.words.as_ptr().wrapping_add(self.start_of(first));
            for line in 0..lines {
                (0..columns).for_each(|column| {
                    prefetch::far(start.wrapping_add(column * self.stride + line * LANES))
                });
            }
        };
        fetch(Column::POSITION[0], 3);
        fetch(layout.size, (layout.trail.end - layout.state_end).min(32));
        layout.axis().or(layout.tail()).inspect(|&[x, ..]| fetch(x, 3));
        if sorted {
            fetch(Column::AGE, 1);
            [layout.strand(), layout.number()].into_iter().flatten().for_each(|column| fetch(column, 1));
        }
    }

    /// The index of a column's first word.
    #[inline(always)]
    pub(super) fn start_of(&self, Column(column): Column) -> usize {
        let before = if self.omitted == 0 {
            0
        } else {
            (u64::from(self.omitted) & ((1 << column.min(32)) - 1)).count_ones()
        };
        (column - before as usize) * self.stride
    }

    #[inline]
    pub(super) fn get<T: Pod>(&self, column: Column) -> &'a [T] {
        let is_omitted = column.0 < 32 && self.omitted >> column.0 & 1 == 1;
        let words =
            if is_omitted { bytemuck::cast_slice(&ZEROS) } else { &self.words[self.start_of(column)..] };
        bytemuck::cast_slice(&words[..self.len])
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
