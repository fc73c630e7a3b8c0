//! A ribbon's width and colour along its length.

use alloc::boxed::Box;

use glam::Vec3;

use super::{Names, ScalarCode, Scope, Values};
use crate::effect::{Ribbon, Stage};

/// A ribbon's expressions at evenly spaced values of `u`, between which drawing interpolates.
pub(crate) struct RibbonProfile {
    /// The width, and the factors on red, green, blue and alpha.
    pub rows: [[f32; 5]; Self::STEPS + 1],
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
        let row = |step| {
            // The only input that such an expression can read is `u`.
            let u = step as f32 / Self::STEPS as f32;
            parts.each_ref().map(|part| part.value(0, &|_| u, &|_| Vec3::ZERO))
        };
        parts.iter().all(|part| part.is_whole).then(|| Box::new(Self { rows: core::array::from_fn(row) }))
    }

    /// The greatest width, at a size of 1.
    pub fn widest(&self) -> f32 {
        self.rows.iter().map(|row| row[0].abs()).fold(0.0, f32::max)
    }
}
