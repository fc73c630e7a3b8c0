//! Which columns a pool has.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::Range;

use super::ShadingInputs;
use crate::base::Interval;
use crate::effect::Type;

/// The index of a stored column: 32 bits for each particle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Column(pub usize);

impl Column {
    pub const POSITION: [Self; 3] = [Self(0), Self(1), Self(2)];
    pub const VELOCITY: [Self; 3] = [Self(3), Self(4), Self(5)];
    pub const AGE: Self = Self(6);
    /// The age at which the particle dies. A killing collision lowers it, and sets its sign bit.
    pub const LIFE: Self = Self(7);
    /// The source of all the particle's random values.
    pub const ID: Self = Self(8);
    /// Every pool has this many state columns, or more.
    pub const ALWAYS: usize = 9;
}

/// The index of a scratch column, which lasts for one block.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Temp(pub usize);

impl Temp {
    /// Seconds of this sub-step that the particle lives through: fewer for a newborn.
    pub const STEP: Self = Self(0);
    /// Seconds that the particle moves for: fewer than `STEP` if it dies and something needs to know where.
    pub const FLIGHT: Self = Self(1);
    /// The sum of the forces that vary.
    pub const ACCELERATION: [Self; 3] = [Self(2), Self(3), Self(4)];
    /// The particle's position before it moved.
    pub const START: [Self; 3] = [Self(5), Self(6), Self(7)];
    /// The weights of the velocity and the acceleration in the new velocity, and then in the displacement.
    pub const WEIGHTS: [Self; 4] = [Self(8), Self(9), Self(10), Self(11)];
    /// The columns from here on hold the pool's inputs.
    pub const FIRST_INPUT: usize = 12;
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

impl Default for ColorColumns {
    fn default() -> Self {
        Self::Rgba8(Column::default())
    }
}

/// Declares the state that only some pools have: its name, its columns, and the tag that saves know it by.
macro_rules! attributes {
    ($($(#[$doc:meta])* $variant:ident $method:ident: $type:tt, $tag:literal;)*) => {
        /// State that a pool has columns for only if one of its operations uses it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Attribute {
            $($(#[$doc])* $variant,)*
        }

        /// The tag and the number of columns of each [`Attribute`].
        const ATTRIBUTES: &[(&str, usize)] = &[$(($tag, size_of::<$type>() / size_of::<Column>())),*];

        impl Layout {
            $(#[inline(always)]
            #[cfg_attr(not(feature = "serde"), allow(dead_code, reason = "only saves read some"))]
            pub fn $method(&self) -> Option<$type> {
                self.attributes[Attribute::$variant as usize].map(Consecutive::from_first)
            })*
        }
    };
}

// A tag never changes its meaning, and the order is that of the state hash.
attributes! {
    /// The angle of the velocity when the particle last moved.
    Heading heading: Column, "heading";
    /// What the spin has added to the angle.
    Turn turn: Column, "turn";
    /// The instance's scale at the particle's birth.
    Scale scale: Column, "scale";
    /// The count of births before this one: in its pool, its kept count or its carrier.
    Number number: Column, "number";
    /// The id of the particle that this one follows.
    Carrier carrier: Column, "carrier";
    /// How often links have moved the particle.
    Moves moves: Column, "moves";
    Birthplace birthplace: [Column; 3], "birthplace";
    /// The unit vector along which the particle was launched.
    Axis axis: [Column; 3], "axis";
    /// The far end of the particle's streak.
    Tail tail: [Column; 3], "tail";
    /// The id of the particle's ribbon, in a pool that can have several chains.
    Strand strand: Column, "strand";
    /// What drift and wind add to the X and Y of the velocity that the particle is aligned to.
    Drift drift: [Column; 2], "drift";
    /// What rounding has taken from the position and the age of a particle that lives long.
    Residuals residuals: [Column; 4], "residuals";
    /// What rounding has taken from the turn of a particle that lives long.
    TurnResidual turn_residual: Column, "turn residual";
    /// From the base to the tip of a ribbon between two nodes, at the particle's birth.
    Span span: [Column; 3], "span";
    /// The length of a tiled ribbon up to the particle, or to the newest sample of its trail. In tiles, from 0 to 256.
    Distance distance: Column, "distance";
}

/// Whether a pool has each [`Attribute`].
pub(crate) type Attributes = [bool; ATTRIBUTES.len()];

/// One column, or several in a row.
pub(crate) trait Consecutive {
    fn from_first(first: Column) -> Self;
}

impl Consecutive for Column {
    #[inline(always)]
    fn from_first(first: Column) -> Self {
        first
    }
}

impl<const N: usize> Consecutive for [Column; N] {
    #[inline(always)]
    fn from_first(first: Column) -> Self {
        core::array::from_fn(|column| Column(first.0 + column))
    }
}

/// An attribute that the effect declares.
#[derive(Clone, Debug)]
pub(crate) struct DeclaredColumns {
    pub name: String,
    pub kind: Type,
    pub first: Column,
    /// All that each part can be.
    pub ranges: [Interval; 4],
}

impl DeclaredColumns {
    pub fn columns(&self) -> Range<usize> {
        self.first.0..self.first.0 + self.kind.width()
    }
}

/// The columns of one pool, in order: state, draw columns, trail samples, vacancies.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// The first column of each [`Attribute`].
    pub attributes: [Option<Column>; ATTRIBUTES.len()],
    /// The attributes that the effect declares, which come after those.
    pub declared: Vec<DeclaredColumns>,
    /// Columns before this one are state.
    pub state_end: usize,
    pub size: Column,
    pub height: Option<Column>,
    /// The factor on a model's Z, if that differs from the size.
    pub depth: Option<Column>,
    pub angle: Option<Column>,
    /// Radians about the geometry's own X, Y and Z.
    pub rotation: Option<[Column; 3]>,
    pub color: ColorColumns,
    pub frame: Option<Column>,
    /// The frame that follows, and the share of the way to it.
    pub next_frame: Option<[Column; 2]>,
    /// The look's normal, the velocity that a sprite lies along, or the way across a ribbon between two nodes.
    pub direction: Option<[Column; 3]>,
    /// The material's inputs, and the columns of those that vary.
    pub shading: Option<Box<(ShadingInputs, Range<usize>)>>,
    /// Past positions, three columns for each.
    pub trail: Range<usize>,
    /// For a pool whose deaths are replaced: the id of each particle that died in this sub-step, and the
    /// seconds that were left of it.
    pub vacancies: Option<[Column; 2]>,
    /// The number of each particle that died in this sub-step, if its pool has numbers and replaces it.
    pub vacant_number: Option<Column>,
    pub columns: usize,
}

impl Layout {
    /// A layout with the state and the size. The other columns are [added](Layout::add) in their order.
    pub fn new(used: Attributes, mut declared: Vec<DeclaredColumns>) -> Self {
        let mut state_end = Column::ALWAYS;
        let attributes = core::array::from_fn(|index| {
            let first = Column(state_end);
            state_end += if used[index] { ATTRIBUTES[index].1 } else { 0 };
            used[index].then_some(first)
        });
        for attribute in &mut declared {
            attribute.first = Column(state_end);
            state_end = attribute.columns().end;
        }
        let (size, columns) = (Column(state_end), state_end + 1);
        Self {
            attributes,
            declared,
            state_end,
            size,
            color: ColorColumns::Rgba8(size),
            columns,
            ..Self::default()
        }
    }

    pub fn add<T: Consecutive>(&mut self) -> T {
        let first = Column(self.columns);
        self.columns += size_of::<T>() / size_of::<Column>();
        T::from_first(first)
    }

    /// Adds what follows the draw columns: a trail's `points`, and the vacancies of a pool that
    /// `is_replaced`.
    pub fn add_trail(&mut self, points: usize, is_replaced: bool) {
        self.trail = self.columns..self.columns + 3 * points;
        self.columns = self.trail.end;
        self.vacancies = is_replaced.then(|| self.add());
        self.vacant_number = self.vacancies.and(self.number()).map(|_| self.add());
    }

    /// The kernel's own columns that outlast a step, by the tags that saves know them by. A save that lacks one has it
    /// filled with zeros, unless `save/particles.rs` has a better default.
    pub fn tagged(&self) -> impl Iterator<Item = (&'static str, Range<usize>)> + use<> {
        let always = [("position", 0..3), ("velocity", 3..6), ("age", 6..7), ("life", 7..8), ("id", 8..9)];
        let optional = ATTRIBUTES.iter().zip(self.attributes);
        let optional = optional.filter_map(|(&(tag, width), first)| Some((tag, first?.0..first?.0 + width)));
        let trail = Some(("trail", self.trail.clone())).filter(|(_, columns)| !columns.is_empty());
        always.into_iter().chain(optional).chain(trail)
    }

    /// Whether a position and a size are all that bounds a particle.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.height.is_none() && self.depth.is_none() && self.tail().is_none() && self.trail.is_empty()
    }

    /// The X, Y and Z columns of everything that is a point in the pool's space.
    pub fn points(&self) -> impl Iterator<Item = [Column; 3]> {
        self.trail_samples().chain([Column::POSITION]).chain(self.tail()).chain(self.birthplace())
    }

    /// The columns of one slot of the trail.
    pub fn trail_sample(&self, slot: usize) -> [Column; 3] {
        Consecutive::from_first(Column(self.trail.start + 3 * slot))
    }

    #[inline(always)]
    pub fn trail_samples(&self) -> impl Iterator<Item = [Column; 3]> {
        (0..self.trail.len() / 3).map(|slot| self.trail_sample(slot))
    }
}
