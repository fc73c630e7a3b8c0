//! Which columns a pool has.

use alloc::vec::Vec;
use core::ops::Range;

use crate::effect::{Expiry, Facing, FirstFrame, Guide, Interval, Pool, Space};

/// Seconds. Up to this age a float adds up steps of 1/240 s to within 0.1%.
const LONG_LIFE: f32 = 64.0;

/// The index of a stored column: 32 bits for each particle.
#[derive(Clone, Copy, Debug)]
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
#[derive(Clone, Copy, Debug)]
pub(crate) struct Temp(pub usize);

impl Temp {
    /// Seconds of this sub-step that the particle lives through: fewer for a newborn.
    pub const STEP: Self = Self(0);
    /// Seconds that it moves for: fewer still if it dies and something wants to know where.
    pub const FLIGHT: Self = Self(1);
    /// The sum of the forces that vary.
    pub const ACCELERATION: [Self; 3] = [Self(2), Self(3), Self(4)];
    /// Its position before it moved.
    pub const START: [Self; 3] = [Self(5), Self(6), Self(7)];
    /// What a velocity of 1 and an acceleration of 1 make of its new velocity, and then of its way.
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

/// The columns of one pool, in order: state, draw columns, trail samples, vacancies.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub heading: Option<Column>,
    /// The part of the angle that is not a function of age and id.
    pub turn: Option<Column>,
    /// The instance's scale at birth.
    pub scale: Option<Column>,
    /// The count of births before this one: in its pool, its upkeep or its carrier.
    pub number: Option<Column>,
    /// The id of the particle that it follows.
    pub carrier: Option<Column>,
    /// How often links have moved it.
    pub moves: Option<Column>,
    pub birthplace: Option<[Column; 3]>,
    /// The unit vector along which it was launched.
    pub axis: Option<[Column; 3]>,
    /// The far end of its streak.
    pub tail: Option<[Column; 3]>,
    /// The same for all the particles of one ribbon, in a pool that can have several chains.
    pub strand: Option<Column>,
    /// What drift and wind add to the X and Y of the velocity that it is aligned to.
    pub drift: Option<[Column; 2]>,
    /// What rounding has taken from the position and the age of a particle that lives long.
    pub residuals: Option<[Column; 4]>,
    /// And from its turn.
    pub turn_residual: Option<Column>,
    /// The columns besides the age that are 0 at birth.
    pub blank: Vec<Column>,
    /// Columns before this one are state.
    pub state_end: usize,
    pub size: Column,
    pub height: Option<Column>,
    pub angle: Option<Column>,
    pub color: ColorColumns,
    pub frame: Option<Column>,
    /// Past positions, three columns for each.
    pub trail: Range<usize>,
    /// For a pool whose deaths are replaced: the id of each particle that died in this sub-step, and the
    /// seconds that were left of it.
    pub vacancies: Option<[Column; 2]>,
    /// And its number, if it has one.
    pub vacant_number: Option<Column>,
    pub columns: usize,
}

/// What the rest of an effect asks of a pool's columns.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    pub packed_color: bool,
    /// Each death is replaced at its own instant.
    pub replaced: bool,
    /// An emitter takes points in turn.
    pub numbered: bool,
    pub follows: bool,
    /// A link moves particles here, with their angles.
    pub turned: bool,
    /// A particle can come here again, and its links must then roll anew.
    pub revisited: bool,
    /// Its particles come from several emitters or parents, and are or will be drawn as chains.
    pub has_strands: bool,
}

impl Layout {
    pub fn new(pool: &Pool, needs: Needs) -> Self {
        let mut next = Next(Column::ALWAYS);
        let (look, facing, placed) = (&pool.look, pool.facing(), pool.space != Space::Local);
        let flipbook = look.flipbook.as_ref();

        let heading = look.align_to_velocity.then(|| next.column());
        let turns = look.turn_rate != 0.0 || look.align_to_launch || (look.takes_angle && placed);
        // Wear makes the age jump, and the spin must not jump with it.
        let wears =
            pool.surfaces.iter().filter_map(|surface| surface.rebound).any(|rebound| rebound.wear > 0.0);
        let turn = (turns || (wears && look.spin != Interval::ZERO) || needs.turned).then(|| next.column());
        let scale = (look.takes_scale && placed).then(|| next.column());
        let in_order = matches!(facing, Some(Facing::Chain { .. }))
            || matches!(pool.guide, Some(Guide::Bolt(_)))
            || flipbook.is_some_and(|flipbook| flipbook.start == FirstFrame::InTurn);
        let number = (in_order || needs.numbered).then(|| next.column());
        let carrier = needs.follows.then(|| next.column());
        let moves = needs.revisited.then(|| next.column());
        let birthplace = matches!(pool.guide, Some(Guide::Bezier(_))).then(|| next.columns());
        let axis = matches!(facing, Some(Facing::AlongLaunch { .. })).then(|| next.columns());
        let tail = matches!(facing, Some(Facing::Streak { .. })).then(|| next.columns());
        let strand = needs.has_strands.then(|| next.column());
        let drifts = pool.wind != 0.0 || pool.drift.as_ref().is_some_and(|drift| !drift.keeps_heading);
        let drift = (drifts && (look.align_to_velocity || look.stretch.is_some())).then(|| next.columns());
        let lives_long =
            pool.life_limits().max > LONG_LIFE || matches!(pool.expiry, Expiry::Hold | Expiry::Repeat);
        let residuals = lives_long.then(|| next.columns());
        let turn_residual = (lives_long && look.turn_rate != 0.0).then(|| next.column());
        let blank = [heading, turn, moves, turn_residual].into_iter().flatten();
        let blank = blank.chain(drift.into_iter().flatten()).chain(residuals.into_iter().flatten()).collect();
        let state_end = next.0;

        let size = next.column();
        let ramped = look.ramps.is_some_and(|ramps| ramps.height.first != 0.0 || ramps.height.last != 0.0);
        let height = (look.height.is_some() || look.stretch.is_some() || ramped).then(|| next.column());
        let spins = look.angle != Interval::ZERO
            || look.spin != Interval::ZERO
            || look.angle_curve.as_constant() != Some(0.0);
        let angle = (spins || heading.or(turn).is_some() || look.stretch.is_some()).then(|| next.column());
        let color = if needs.packed_color {
            ColorColumns::Rgba8(next.column())
        } else {
            ColorColumns::Float(next.columns())
        };
        let frame = flipbook
            .is_some_and(|flipbook| flipbook.first != 0.0 || flipbook.last != 0.0)
            .then(|| next.column());

        let trail = next.0..next.0 + 3 * pool.draw.trail.map_or(0, |trail| trail.points as usize);
        next.0 = trail.end;
        let vacancies = needs.replaced.then(|| next.columns());
        let vacant_number = vacancies.and(number).map(|_| next.column());
        let columns = next.0;
        #[rustfmt::skip]
        let layout = Self {
            heading, turn, scale, number, carrier, moves, birthplace, axis, tail,
            strand, drift, residuals, turn_residual, blank, state_end,
            size, height, angle, color, frame, trail, vacancies, vacant_number, columns,
        };
        layout
    }

    /// The columns that outlast a step, by the tags that saves know them by. A tag never changes its meaning.
    /// A save that lacks one has it filled with zeros, unless `save/particles.rs` has a better default.
    #[cfg(feature = "serde")]
    pub fn tagged(&self) -> impl Iterator<Item = (&'static str, Range<usize>)> + use<> {
        let one = |column: Option<Column>| column.map_or(0..0, |column| column.0..column.0 + 1);
        let three = |columns: Option<[Column; 3]>| columns.map_or(0..0, |[x, _, z]| x.0..z.0 + 1);
        let all = [
            ("position", three(Some(Column::POSITION))),
            ("velocity", three(Some(Column::VELOCITY))),
            ("age", one(Some(Column::AGE))),
            ("life", one(Some(Column::LIFE))),
            ("id", one(Some(Column::ID))),
            ("heading", one(self.heading)),
            ("turn", one(self.turn)),
            ("scale", one(self.scale)),
            ("number", one(self.number)),
            ("carrier", one(self.carrier)),
            ("moves", one(self.moves)),
            ("birthplace", three(self.birthplace)),
            ("axis", three(self.axis)),
            ("tail", three(self.tail)),
            ("strand", one(self.strand)),
            ("drift", self.drift.map_or(0..0, |[x, y]| x.0..y.0 + 1)),
            ("residuals", self.residuals.map_or(0..0, |[x, .., age]| x.0..age.0 + 1)),
            ("turn residual", one(self.turn_residual)),
            ("trail", self.trail.clone()),
        ];
        let count: usize = all.iter().map(|(_, columns)| columns.len()).sum();
        debug_assert_eq!(count, self.state_end + self.trail.len(), "a column of state has no tag");
        all.into_iter().filter(|(_, columns)| !columns.is_empty())
    }

    /// Whether a position and a size are all that bounds a particle.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.height.is_none() && !self.has_past()
    }

    /// Whether a particle is drawn where it has been too.
    #[inline(always)]
    pub fn has_past(&self) -> bool {
        self.tail.is_some() || !self.trail.is_empty()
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
