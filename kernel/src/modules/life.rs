//! How long a particle lives, and what happens then if it does not die.

use glam::Vec3;

use super::scalar::Scalar;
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
        for &column in &layout.blank {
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

/// Gives every particle one life, which is endless while it is negative.
pub(super) fn share_life<S: Simd>(block: &Block<'_, S>, shared: Scalar) {
    pass!(block.simd, move || {
        let (life, shared) = (block.column(Column::LIFE), shared.of(block));
        for i in block.registers() {
            life.set(i, shared.get(i).below(0.0).select(f32::INFINITY, shared.get(i)));
        }
    });
}

/// Takes each age that has reached its life round to the start.
pub(super) fn repeat_life<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (ages, lives) = (block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            let (age, life) = (ages.get(i), lives.get(i));
            let into_next = (age - (age / life).floor() * life).max(0.0).snapped();
            ages.set_where(i, life.above(0.0) & !age.below(life), into_next);
        }
    });
}

/// Holds the particles whose life is over where they are.
pub(super) fn freeze<S: Simd>(block: &Block<'_, S>) {
    pass!(block.simd, move || {
        let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE));
        for i in block.registers() {
            let frozen = !age.get(i).below(life.get(i));
            age.set_where(i, frozen, life.get(i));
            block.column3(Column::VELOCITY).set_where(i, frozen, block.simd.splat3(Vec3::ZERO));
        }
    });
}
