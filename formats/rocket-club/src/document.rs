//! What a file says, with defaults filled in and each value's place.
//!
//! Lengths are in metres with Y up, and times in seconds.

use std::sync::Arc;

pub use emberlane_common::Field;
use emberlane_common::{Origin, SourceFile};

/// The stage number that means death.
pub const DEATH: u32 = 0;

/// One INI file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// What the file describes.
    pub content: Content,
}

impl Document {
    /// The file that the spans point into.
    pub fn file(&self) -> &Arc<SourceFile> {
        match &self.content {
            Content::System(system) => &system.origin.0,
            Content::Plan(plan) => &plan.origin.0,
        }
    }
}

/// The kinds of file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Content {
    /// A particle file.
    System(Box<System>),
    /// The description of an object, which names particle files.
    Plan(Plan),
}

/// A particle system.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct System {
    /// `[texture]`
    pub texture: Texture,
    /// The emitters from `[emitter0]` on. There are 1 to 16.
    pub emitters: Vec<Emitter>,
    /// The stages from `[stage1]` on. There are 1 to 16, and no stage number in the system is past them.
    pub stages: Vec<Stage>,
    pub(crate) origin: Origin,
}

/// The system's one image, and how all its particles are drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// The image's asset name, or empty.
    pub name: Field<String>,
    /// Cells down the image, at least 1.
    pub rows: Field<u32>,
    /// Cells across the image, at least 1.
    pub columns: Field<u32>,
    /// `blendMode`: whether particles add light instead of covering what is behind.
    pub additive: Field<bool>,
    /// `sort`: whether particles are drawn from back to front.
    pub sorted: Field<bool>,
    /// `minCamDist`: particles nearer the camera are not drawn. At least 0.
    pub near_distance: Field<f32>,
    /// `wrapDist`: the side of the square around the camera that particles stay in, or 0.
    pub wrap_distance: Field<f32>,
}

/// A source of particles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitter {
    /// A label, or empty.
    pub name: Field<String>,
    /// What the emitter is attached to.
    pub node: Field<Node>,
    /// `movementMode`: whether its particles move with the node.
    pub carries_particles: Field<bool>,
    /// The stage that new particles enter.
    pub stage: Field<u32>,
    /// Particles a second at a multiplier of 1. At least 0.
    pub spawn_rate: Field<f32>,
    /// The first value of the multiplier on `spawn_rate`. At least 0.
    pub start_rate: Field<f32>,
    /// Most live particles, over all stages.
    pub max_particles: Field<u32>,
    /// Whether `max_particles` comes from the file, and not from the default.
    pub states_max_particles: bool,
    /// Where particles start, along X, Y and Z.
    pub position: [ScaledRange; 3],
    /// The particles' velocity at birth, along X, Y and Z.
    pub velocity: [ScaledRange; 3],
    /// The particles' base radius.
    pub radius: ScaledRange,
    /// `minCell` and `maxCell`, both included.
    pub cells: [Field<u32>; 2],
}

/// What an emitter is attached to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Node {
    /// The instance.
    Root,
    /// The camera's position.
    Camera,
    /// A point that the host binds.
    Named(String),
}

/// A uniform draw between two ends, times a scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScaledRange {
    /// The `min` and `max` keys, in either order of size.
    pub ends: [Field<f32>; 2],
    /// Multiplies both ends.
    pub scale: Field<f32>,
}

/// One part of a particle's life.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// A label, or empty. Without one, its place is the section's heading.
    pub name: Field<String>,
    /// Seconds in the stage. With 0 or less it never times out.
    pub life_time: Field<f32>,
    /// The stage that follows at time-out.
    pub on_time_out: Field<u32>,
    /// The stage that follows on reaching the ground. With `None` particles pass through it.
    pub on_collision: Option<Field<u32>>,
    /// Multiple of 9.81 m/s² downward.
    pub gravity: Field<f32>,
    /// The opacity at the stage's start and end.
    pub opacity: [Field<f32>; 2],
    /// Multiples of the base radius at the stage's start and end.
    pub radius: [Field<f32>; 2],
    /// `deltaVelX` to `deltaVelZ`: factors on the velocity of a particle that changes into the stage.
    pub velocity_factors: [Field<f32>; 3],
    /// The first and last of the cells that play over the stage.
    pub cells: Option<[Field<u32>; 2]>,
}

/// The part of a PLAN file that is about particles.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The object's name, or empty.
    pub name: Field<String>,
    /// The particle file of each system from `[Particle0]` on, without `particle:`.
    pub systems: Vec<Field<String>>,
    pub(crate) origin: Origin,
}
