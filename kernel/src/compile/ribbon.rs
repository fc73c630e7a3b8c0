//! A ribbon's width and colour along its length.

use alloc::boxed::Box;

use glam::Vec3;

use super::{Names, ScalarCode, Scope, Values};
use crate::effect::{Ribbon, Stage};

/// A ribbon's expressions at evenly spaced values of `u`, between which drawing interpolates.
#[repr(C, align(64))]
pub(crate) struct RibbonProfile {
    /// The width, and the factors on red, green, blue and alpha. Each has its values at the starts of the steps, and then how
    /// much each step adds.
    pub columns: [[[f32; Self::STEPS]; 2]; 5],
    /// Whether each column is the same all along, as most colours are.
    pub is_flat: [bool; 5],
}

impl RibbonProfile {
    pub const STEPS: usize = 64;

    /// `None` if an expression is too long.
    pub(super) fn new(names: Names<'_>, pool: usize, ribbon: &Ribbon) -> Option<Box<Self>> {
        let graph = &Values::new();
        let scope = Scope::new(graph, names, pool, Stage::Ribbon, &[]);
        let [red, green, blue, alpha] = scope.value(&ribbon.color.0).of;
        let parts = [scope.number(&ribbon.width), red, green, blue, alpha * scope.number(&ribbon.alpha)];
        let parts = parts.map(|part| ScalarCode::new(part, pool));
        // The only input that such an expression can read is `u`.
        let column = |part: &ScalarCode| {
            let at = |step: usize| part.value(0, &|_| step as f32 / Self::STEPS as f32, &|_| Vec3::ZERO);
            [core::array::from_fn(at), core::array::from_fn(|step| at(step + 1) - at(step))]
        };
        parts.iter().all(|part| part.is_whole).then(|| {
            let columns = parts.each_ref().map(column);
            Box::new(Self { columns, is_flat: columns.map(|[_, changes]| changes == [0.0; Self::STEPS]) })
        })
    }

    /// The greatest width, at a size of 1.
    pub fn widest(&self) -> f32 {
        let [starts, changes] = &self.columns[0];
        let ends = starts.iter().zip(changes).flat_map(|(&start, change)| [start, start + change]);
        ends.map(f32::abs).fold(0.0, f32::max)
    }
}
