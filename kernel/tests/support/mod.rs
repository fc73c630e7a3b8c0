//! What the test binaries and the fuzz targets share.

pub mod arbitrary;
pub mod check;
pub mod digest;
pub mod drawing;
pub mod effects;
pub mod every_function;
pub mod executors;
pub mod forgery;
pub mod formulas;
pub mod host;
pub mod invariants;
pub mod likeness;
pub mod modules;
pub mod ordinary;
pub mod physics;
pub mod rig;
pub mod scene;

/// One step at 60 Hz.
pub const FRAME: f32 = 1.0 / 60.0;

/// `value` after `edit`. The kernel's structs are non-exhaustive, so this stands in for a literal.
pub fn with<T>(mut value: T, edit: impl FnOnce(&mut T)) -> T {
    edit(&mut value);
    value
}
