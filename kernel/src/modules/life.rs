//! The start of a particle's life.

use crate::effect::Interval;
use crate::random::{Channel, mix_lanes, uniform, within};
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Layout};

/// Finishes each id, unless it is a moved particle's own, and draws the life that goes with it.
pub(crate) fn begin_life<S: Simd>(
    block: &Block<'_, S>,
    span: Option<Interval>,
    shortest: f32,
    layout: &Layout,
    moved: bool,
) {
    pass!(block.simd, move || {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        let zero = block.simd.splat(0.0);
        for i in block.registers() {
            let mixed = if moved { id.get_ints(i) } else { mix_lanes(id.get_ints(i)) };
            id.set_ints(i, mixed);
            age.set(i, zero);
            life.set(
                i,
                match span {
                    Some(span) => within(span, mixed, Channel::Life).max(shortest),
                    None => zero + f32::INFINITY,
                },
            );
        }
        for column in [layout.heading, layout.turn, layout.moves] {
            let Some(column) = column else { continue };
            for i in block.registers() {
                block.column(column).set(i, zero);
            }
        }
    });
}

/// Puts each particle at a random point of its life, which must be finite.
pub(crate) fn stagger_ages<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (id, age, life) =
            (block.column(Column::ID), block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            age.set(i, life.get(i) * uniform(id.get_ints(i), Channel::Stagger));
        }
    });
}
