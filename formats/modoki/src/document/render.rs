//! How particles are drawn.

use emberlane_common::json::Member;

use super::{Anchor, Blend, Field, MeshPrimitive, RenderMode, SpriteMode};

/// How particles are drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Render {
    /// How they meet what is behind them.
    pub blend: Field<Blend>,
    /// What stands at each one (a billboard).
    pub mode: Option<Field<RenderMode>>,
    /// The image's GUID or path.
    pub texture: Option<Field<String>>,
    /// Multiplies a billboard's width (1).
    pub aspect: Option<Field<f64>>,
    /// The point of a billboard that sits on the particle (its centre).
    pub anchor: Option<Field<Anchor>>,
    /// Shifts a billboard, in sizes (0, 0).
    pub offset: Option<Field<[f64; 2]>>,
    /// Adds the heading in XY to the angle (false).
    pub align_to_velocity: Option<Field<bool>>,
    /// Cells across the texture, a whole number of at least 1 (1).
    pub tiles_x: Option<Field<f64>>,
    /// Cells down the texture, a whole number of at least 1 (1).
    pub tiles_y: Option<Field<f64>>,
    /// The order in which cells play (once).
    pub sprite_mode: Option<Field<SpriteMode>>,
    /// Passes in one life, if they repeat (1).
    pub sprite_cycles: Option<Field<f64>>,
    /// Starts each particle on a random cell (false).
    pub sprite_random_start: Option<Field<bool>>,
    /// Fades billboards near the scene's surfaces (false).
    pub soft_particles: Option<Field<bool>>,
    /// Higher draws later (0).
    pub render_order: Option<Field<f64>>,
    /// The mesh (a box).
    pub mesh_primitive: Option<Field<MeshPrimitive>>,
    /// Whether the scene's lights shade the mesh (false).
    pub mesh_lit: Option<Field<bool>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}

/// A line behind each particle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// Whether it is drawn (false).
    pub enabled: Option<Field<bool>>,
    /// Points on it, a sixtieth of a second apart (8).
    pub segments: Option<Field<f64>>,
    /// The keys that Modoki does not have.
    pub unknown: Vec<Member>,
}
