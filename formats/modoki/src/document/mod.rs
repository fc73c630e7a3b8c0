//! A `.particle.json` file as typed data, after its defaults and repairs.
//!
//! Fields are the file's keys in snake case, and numbers are the `f64`s that Modoki reads. What
//! Modoki's loader fills in is always present; the rest is an `Option`, with its default in
//! brackets. Lengths are world units in 3D and pixels in 2D.

mod emission;
mod motion;
mod render;
mod values;
mod words;

use std::sync::Arc;

use emberlane_common::{
    Dimensions, Origin, SourceFile,
    json::{Json, Member},
};

pub use emberlane_common::Field;
pub use emission::{Burst, Emission, Shape, SubEmitter};
pub use motion::{Collision, Force, Noise};
pub use render::{Render, Trail};
pub use values::{AlphaStop, Color, ColorStop, Curve, CurvePoint, Gradient, Range};
pub(crate) use words::Word;
pub use words::{
    Anchor, Blend, ColliderShape, CollisionMode, ForceType, MeshPrimitive, RenderMode, ShapeType, Simulation,
    SpriteMode, Trigger,
};

/// One effect file. Parsing `{}` gives the editor's starter effect.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// The GUID by which other files refer to this one.
    pub id: Option<Field<String>>,
    /// Any value: Modoki writes 1 and does not read it.
    pub version: Field<Json>,
    /// A label for tools.
    pub name: Field<String>,
    /// Whether it was made for 2D or 3D.
    pub space: Field<Dimensions>,
    /// Where the author would like it simulated.
    pub simulation: Field<Simulation>,
    /// Seconds in one loop, above 0.
    pub duration: Field<f64>,
    /// Whether emission repeats.
    pub looping: Field<bool>,
    /// Whether it starts one `duration` in.
    pub prewarm: Field<bool>,
    /// Most live particles, from 1 to 1,000,000.
    pub max_particles: Field<u32>,
    /// Whether particles stay behind when the emitter moves.
    pub world_space: Field<bool>,
    /// When particles are born.
    pub emission: Field<Emission>,
    /// Where they start, and which way they leave.
    pub shape: Field<Shape>,
    /// Seconds from birth to death.
    pub start_lifetime: Field<Range>,
    /// Units a second.
    pub start_speed: Field<Range>,
    /// Height in 3D, or a scale of the texture's cell in 2D.
    pub start_size: Field<Range>,
    /// Degrees.
    pub start_rotation: Field<Range>,
    /// Degrees a second.
    pub rotation_speed: Field<Range>,
    /// Multiplies the gradient's colour.
    pub start_color: Field<Color>,
    /// Multiplies alpha.
    pub start_opacity: Field<f64>,
    /// Units a second squared.
    pub gravity: Field<[f64; 3]>,
    /// Rate at which velocity decays, a second (0).
    pub drag: Option<Field<f64>>,
    /// More accelerations.
    pub forces: Option<Field<Vec<Force>>>,
    /// A swirling acceleration.
    pub noise: Option<Field<Noise>>,
    /// The one collider.
    pub collision: Option<Field<Collision>>,
    /// Multiplies size.
    pub size_over_life: Field<Curve>,
    /// Multiplies alpha.
    pub opacity_over_life: Field<Curve>,
    /// Multiplies colour and alpha.
    pub color_over_life: Option<Field<Gradient>>,
    /// Kept, but nothing applies it.
    pub rotation_over_life: Option<Field<Curve>>,
    /// A line behind each particle.
    pub trail: Option<Field<Trail>>,
    /// Other effects that particles set off.
    pub sub_emitters: Option<Field<Vec<SubEmitter>>>,
    /// How particles are drawn.
    pub render: Field<Render>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
    pub(crate) origin: Origin,
}

impl Document {
    /// The file that the spans point into.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.origin.0
    }
}
