//! Which columns a pool has.

use core::ops::Range;

use crate::effect::{Interval, Pool};

/// The index of a stored column: 32 bits for each particle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Column(pub usize);

impl Column {
    pub const POSITION: [Self; 3] = [Self(0), Self(1), Self(2)];
    pub const VELOCITY: [Self; 3] = [Self(3), Self(4), Self(5)];
    pub const AGE: Self = Self(6);
    /// The age at which the particle dies. A killing collision lowers it.
    pub const LIFE: Self = Self(7);
    /// The source of all the particle's random values.
    pub const ID: Self = Self(8);
    /// Every pool has this many state columns, or more.
    pub const ALWAYS: usize = 9;
}

/// The index of a scratch column, which lasts for one block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Temp(pub usize);

impl Temp {
    /// Seconds of this sub-step that the particle lives through: fewer for a newborn.
    pub const STEP: Self = Self(0);
    /// Seconds that it moves for: fewer still if it dies and something wants to know where.
    pub const FLIGHT: Self = Self(1);
    /// The share of its velocity that drag leaves.
    pub const DAMPING: Self = Self(2);
    /// The velocity that it gains from an acceleration of 1.
    pub const GAIN: Self = Self(3);
    /// The sum of the forces that vary.
    pub const ACCELERATION: [Self; 3] = [Self(4), Self(5), Self(6)];
    /// Its position before it moved.
    pub const START: [Self; 3] = [Self(7), Self(8), Self(9)];
    /// The columns from here on hold the pool's inputs.
    pub const FIRST_INPUT: usize = 10;
}

impl From<Column> for usize {
    fn from(column: Column) -> Self {
        column.0
    }
}

impl From<Temp> for usize {
    fn from(temp: Temp) -> Self {
        temp.0
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ColorColumns {
    Rgba8(Column),
    Float([Column; 4]),
}

/// The columns of one pool, in order: state, draw columns, trail samples, vacancies.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub heading: Option<Column>,
    /// Columns before this one are state.
    pub state_end: usize,
    pub size: Column,
    pub angle: Option<Column>,
    pub color: ColorColumns,
    pub frame: Option<Column>,
    /// Past positions, three columns for each.
    pub trail: Range<usize>,
    /// For a pool that is kept full: the id of each particle that died in this sub-step, and the
    /// seconds that were left of it.
    pub vacancies: Option<[Column; 2]>,
    pub columns: usize,
}

impl Layout {
    pub fn new(pool: &Pool, packed_color: bool, kept_full: bool) -> Self {
        let mut next = Next(Column::ALWAYS);
        let (look, zero) = (&pool.look, Interval::constant(0.0));
        let heading = look.align_to_velocity.then(|| next.column());
        let state_end = next.0;
        let size = next.column();
        let angle = (look.angle != zero || look.spin != zero || heading.is_some()).then(|| next.column());
        let color = if packed_color {
            ColorColumns::Rgba8(next.column())
        } else {
            ColorColumns::Float(next.columns())
        };
        let frame = look.flipbook.is_some_and(|flipbook| flipbook.frames > 1).then(|| next.column());
        let trail = next.0..next.0 + 3 * pool.draw.trail.map_or(0, |trail| trail.points as usize);
        next.0 = trail.end;
        let vacancies = kept_full.then(|| next.columns());
        Self { heading, state_end, size, angle, color, frame, trail, vacancies, columns: next.0 }
    }

    /// The columns of one slot of the trail.
    pub fn trail_sample(&self, slot: usize) -> [Column; 3] {
        [0, 1, 2].map(|axis| Column(self.trail.start + 3 * slot + axis))
    }

    #[inline(always)]
    pub fn trail_samples(&self) -> impl Iterator<Item = [Column; 3]> {
        (0..self.trail.len() / 3).map(|slot| self.trail_sample(slot))
    }
}

/// Hands out column indices.
struct Next(usize);

impl Next {
    fn column(&mut self) -> Column {
        self.0 += 1;
        Column(self.0 - 1)
    }

    fn columns<const N: usize>(&mut self) -> [Column; N] {
        core::array::from_fn(|_| self.column())
    }
}
