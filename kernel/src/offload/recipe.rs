//! A compiled pool, written out for another machine.

use alloc::{sync::Arc, vec::Vec};
use core::fmt;
use core::mem::take;
use core::ops::Range;

use super::{Live, Refusal, Writer, refusal};
use crate::Program;
use crate::program::CompiledPool;
use crate::random::{Channel, GOLDEN, MIX};
use crate::storage::{ColorColumns, Column};

/// The scratch columns that a pool may read. Like its values, they are worked out on the stack.
pub(super) const MAX_TEMPS: usize = 128;

/// One call in a [`Recipe`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operation {
    /// What it does. A name never changes its meaning, but later versions may add names, so a runner
    /// should decline a recipe that has one which it does not know.
    pub name: &'static str,
    /// Where each of its operands is in [`Substep::values`](super::Substep::values): 1 to 4 numbers.
    pub operands: Vec<Range<usize>>,
}

/// The modules of one pool as three lists of operations, with the very constants that the kernel uses.
///
/// Cloning is cheap. Effects that differ only in their numbers mostly have equal lists.
#[derive(Clone)]
pub struct Recipe(pub(super) Arc<Written>);

pub(super) struct Written {
    pub program: Program,
    pub pool: usize,
    lists: [Vec<Operation>; 3],
    table: Vec<[f32; 4]>,
    /// The constants, with gaps for the `live` values.
    pub values: Vec<f32>,
    pub live: Vec<(usize, Live)>,
}

impl Recipe {
    /// The most numbers in [`Substep::values`](super::Substep::values).
    pub const MAX_VALUES: usize = 2048;

    /// The recipe for the pool with this index.
    ///
    /// # Errors
    /// If it cannot be offloaded.
    pub fn new(program: &Program, pool: usize) -> Result<Self, Refusal> {
        refusal::check(program, pool)?;
        let (compiled, mut out) = (program.pool(pool), Writer::default());
        let (source, life) = (&compiled.sources[0], compiled.life.unwrap_or(compiled.life_limits));
        out.op("draw_life").interval(life).number(compiled.life_limits.min);
        source.launch.write(&mut out);
        source.placing.write(&mut out);
        let birth = take(&mut out.operations);
        compiled.motion.write(&mut out)?;
        let flight = take(&mut out.operations);
        compiled.looks.write(&compiled.layout, &mut out)?;
        out.op("restyle").live(Live::Style, &[1, 4]).number(compiled.largest_size());

        let Writer { operations: look, values, live, table } = out;
        // A row's index has to be exact as a float.
        if values.len() > Self::MAX_VALUES || compiled.inputs.temps() > MAX_TEMPS || table.len() > 1 << 24 {
            return Err(Refusal::Unsupported("too many forces, colliders or points"));
        }
        let (program, lists) = (program.clone(), [birth, flight, look]);
        Ok(Self(Arc::new(Written { program, pool, lists, table, values, live })))
    }

    /// Gives a particle that has an id its life, position and velocity.
    pub fn birth(&self) -> &[Operation] {
        &self.0.lists[0]
    }

    /// Moves and ages it.
    pub fn flight(&self) -> &[Operation] {
        &self.0.lists[1]
    }

    /// Works out its draw columns from its state.
    pub fn look(&self) -> &[Operation] {
        &self.0.lists[2]
    }

    /// The curves and lists of points. An operand names one by its first row and its number of entries.
    pub fn table(&self) -> &[[f32; 4]] {
        &self.0.table
    }

    /// The length of [`Substep::values`](super::Substep::values).
    pub fn value_count(&self) -> usize {
        self.0.values.len()
    }

    /// The 32-bit columns that the pool has.
    pub fn column_count(&self) -> usize {
        self.compiled().layout.trail.end
    }

    /// The name of each column that a pool can have, and its index if this one does. Of a vector or a
    /// float colour it is the first; the rest follow.
    pub fn columns(&self) -> impl Iterator<Item = (&'static str, Option<usize>)> + use<> {
        let layout = &self.compiled().layout;
        let (packed_color, float_color) = match layout.color {
            ColorColumns::Rgba8(column) => (Some(column), None),
            ColorColumns::Float([red, ..]) => (None, Some(red)),
        };
        let columns = [
            ("POSITION", Some(Column::POSITION[0])),
            ("VELOCITY", Some(Column::VELOCITY[0])),
            ("AGE", Some(Column::AGE)),
            ("LIFE", Some(Column::LIFE)),
            ("ID", Some(Column::ID)),
            ("HEADING", layout.heading),
            ("RESIDUALS", layout.residuals.map(|[x, ..]| x)),
            ("SIZE", Some(layout.size)),
            ("HEIGHT", layout.height),
            ("ANGLE", layout.angle),
            ("PACKED_COLOR", packed_color),
            ("FLOAT_COLOR", float_color),
            ("FRAME", layout.frame),
        ];
        columns.into_iter().map(|(name, column)| (name, column.map(|column| column.0)))
    }

    /// The constants of the hash, and the multiplier that makes each random draw of an id, by name.
    pub fn hash_constants() -> impl Iterator<Item = (&'static str, u32)> {
        use Channel::*;
        #[rustfmt::skip]
        let draws = [
            ("DRAW_SIZE", Size), ("DRAW_ANGLE", Angle), ("DRAW_SPIN", Spin), ("DRAW_LIFE", Life),
            ("DRAW_SPEED", Speed), ("DRAW_TILT", Tilt), ("DRAW_AZIMUTH", Azimuth), ("DRAW_A", ShapeA),
            ("DRAW_B", ShapeB), ("DRAW_C", ShapeC), ("DRAW_D", ShapeD), ("DRAW_FRAME", Frame),
            ("DRAW_STAGGER", Stagger), ("DRAW_SPREAD", Spread), ("DRAW_X", VelocityX), ("DRAW_Y", VelocityY),
            ("DRAW_Z", VelocityZ), ("DRAW_SCATTER_A", ScatterA), ("DRAW_SCATTER_B", ScatterB),
            ("DRAW_GROWTH", Growth), ("DRAW_HEIGHT", Height), ("DRAW_HEIGHT_GROWTH", HeightGrowth),
            ("DRAW_TINT", Tint),
        ];
        let draws = draws.into_iter().map(|(name, channel)| (name, channel.multiplier()));
        [("GOLDEN", GOLDEN), ("MIX_A", MIX[0]), ("MIX_B", MIX[1])].into_iter().chain(draws)
    }

    pub(super) fn compiled(&self) -> &CompiledPool {
        self.0.program.pool(self.0.pool)
    }
}

impl fmt::Debug for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.lists.iter().flatten().map(|operation| operation.name)).finish()
    }
}
