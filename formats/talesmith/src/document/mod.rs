//! A preset, a scene or a prefab as typed data, after its defaults.
//!
//! Fields are the file's keys in snake case, and numbers are the `f32`s and `i32`s that Talesmith
//! reads, before any clamp. Lengths are pixels with Y down, angles are radians clockwise from +X, and
//! times are seconds.

mod birth;
mod guid;
mod modules;
mod renderer;
mod scene;
mod settings;
mod values;

use std::sync::Arc;

use emberlane_common::{Origin, SourceFile};

pub use birth::{Burst, Direction, Emission, EmitFrom, Initial, Shape, ShapeKind, Tile};
pub use emberlane_common::Field;
pub use guid::Guid;
pub use modules::{
    Collision, ColorOverLifetime, CustomModule, Drag, Forces, Noise, RotationOverLifetime, SizeOverLifetime,
    VelocityOverLifetime,
};
pub use renderer::{Alignment, Blend, BuiltInTexture, Renderer, SheetMode, SortMode, TextureSheet};
pub use scene::{
    Component, ComponentData, Entity, Environment, Override, ParticleEmitter, PrefabInstance, Scene,
    Transform,
};
pub use settings::{Culling, Preset, Settings, SimulationSpace};
pub use values::{Color, ColorRange, Curve, CurveKey, Gradient, Interpolation, Range, Stop, Vector};

/// One file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// The preset or the scene in the file.
    pub content: Content,
    pub(crate) origin: Origin,
}

impl Document {
    /// The file that the spans point into.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.origin.0
    }
}

/// The kinds of file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// A `.tparticles` file.
    Preset(Box<Preset>),
    /// A `.tscene` or `.tprefab` file.
    Scene(Box<Scene>),
}
