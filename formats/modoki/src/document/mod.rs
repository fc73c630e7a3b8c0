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
    Dimensions, SourceFile,
    json::{Json, Object, object},
};

use crate::read;

pub use emberlane_common::Field;
pub use emission::{Burst, Emission, Shape, SubEmitter};
pub use motion::{Collision, Force, Noise};
pub use render::{Render, Trail};
pub use values::{AlphaStop, Color, ColorStop, Curve, CurvePoint, Gradient, Range};
pub use words::{
    Anchor, Blend, ColliderShape, CollisionMode, ForceType, MeshPrimitive, RenderMode, ShapeType, Simulation,
    SpriteMode, Trigger,
};

object! {
    /// One effect file. Parsing `{}` gives the editor's starter effect.
    Document {
        /// The GUID by which other files refer to this one.
        "id" id: Option<Field<String>> = Object::optional(),
        /// The file's version, of any type: Modoki writes 1 and does not read it.
        "version" version: Field<Json> = read::version(),
        /// A label for tools.
        "name" name: Field<String> = read::or("New Effect".to_owned()),
        /// Whether the effect was made for 2D or 3D.
        "space" space: Field<Dimensions> = read::space(),
        /// Where the author would like the effect simulated.
        "simulation" simulation: Field<Simulation> = read::or(Simulation::Cpu),
        /// Seconds in one loop, above 0.
        "duration" duration: Field<f64> = read::duration(),
        /// Whether emission repeats.
        "looping" looping: Field<bool> = read::or(true),
        /// Whether the effect starts one `duration` in.
        "prewarm" prewarm: Field<bool> = read::or(false),
        /// Most live particles, from 1 to 1,000,000.
        "maxParticles" max_particles: Field<u32> = read::max_particles(),
        /// Whether particles stay behind when the emitter moves.
        "worldSpace" world_space: Field<bool> = read::or(false),
        /// When particles are born.
        "emission" emission: Field<Emission> = read::merged(),
        /// Where particles start, and which way they leave.
        "shape" shape: Field<Shape> = read::merged(),
        /// Seconds from birth to death.
        "startLifetime" start_lifetime: Field<Range> = read::range([1.5, 2.5]),
        /// Speed at birth, in units a second.
        "startSpeed" start_speed: Field<Range> = read::range([3.0, 5.0]),
        /// Height in 3D, or a scale of the texture's cell in 2D.
        "startSize" start_size: Field<Range> = read::range([0.3, 0.6]),
        /// Angle at birth, in degrees.
        "startRotation" start_rotation: Field<Range> = read::range([0.0, 0.0]),
        /// Spin, in degrees a second.
        "rotationSpeed" rotation_speed: Field<Range> = read::range([0.0, 0.0]),
        /// Multiplies the gradient's colour.
        "startColor" start_color: Field<Color> = read::color([1.0, 0.6, 0.2]),
        /// Multiplies alpha.
        "startOpacity" start_opacity: Field<f64> = read::or(1.0),
        /// Acceleration, in units a second squared.
        "gravity" gravity: Field<[f64; 3]> = read::gravity([0.0, -2.0, 0.0]),
        /// Rate at which velocity decays, a second (0).
        "drag" drag: Option<Field<f64>> = Object::optional(),
        /// Accelerations besides `gravity`.
        "forces" forces: Option<Field<Vec<Force>>> = Object::optional(),
        /// A swirling acceleration.
        "noise" noise: Option<Field<Noise>> = Object::optional(),
        /// The one collider.
        "collision" collision: Option<Field<Collision>> = Object::optional(),
        /// Multiplies size.
        "sizeOverLife" size_over_life: Field<Curve> = read::curve(&[[0.0, 1.0], [1.0, 0.0]]),
        /// Multiplies alpha.
        "opacityOverLife" opacity_over_life: Field<Curve> = read::curve(&[[0.0, 1.0], [0.8, 1.0], [1.0, 0.0]]),
        /// Multiplies colour and alpha.
        "colorOverLife" color_over_life: Option<Field<Gradient>> = Object::optional(),
        /// A curve that is kept for writing, but that nothing applies.
        "rotationOverLife" rotation_over_life: Option<Field<Curve>> = Object::optional(),
        /// A line behind each particle.
        "trail" trail: Option<Field<Trail>> = Object::optional(),
        /// Other effects that particles set off.
        "subEmitters" sub_emitters: Option<Field<Vec<SubEmitter>>> = Object::optional(),
        /// How particles are drawn.
        "render" render: Field<Render> = read::merged(),
    } source origin
}

impl Document {
    /// The file that the spans point into.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.origin.0
    }
}
