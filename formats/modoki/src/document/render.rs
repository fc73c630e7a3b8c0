//! How particles are drawn.

use emberlane_common::json::{Object, object};

use super::{Anchor, Blend, Field, MeshPrimitive, RenderMode, SpriteMode};
use crate::read;

object! {
    /// How particles are drawn.
    Render {
        /// How particles are blended.
        "blend" blend: Field<Blend> = read::or(Blend::Additive),
        /// Whether each particle is a billboard or a mesh (a billboard).
        "mode" mode: Option<Field<RenderMode>> = Object::optional(),
        /// The image's GUID or path.
        "texture" texture: Option<Field<String>> = Object::optional(),
        /// Multiplies a billboard's width (1).
        "aspect" aspect: Option<Field<f64>> = Object::optional(),
        /// The point of a billboard that sits on the particle (its centre).
        "anchor" anchor: Option<Field<Anchor>> = Object::optional(),
        /// Shifts a billboard, in sizes (0, 0).
        "offset" offset: Option<Field<[f64; 2]>> = Object::optional(),
        /// Adds the heading in XY to the angle (false).
        "alignToVelocity" align_to_velocity: Option<Field<bool>> = Object::optional(),
        /// Cells across the texture, a whole number of at least 1 (1).
        "tilesX" tiles_x: Option<Field<f64>> = read::tile_count(),
        /// Cells down the texture, a whole number of at least 1 (1).
        "tilesY" tiles_y: Option<Field<f64>> = read::tile_count(),
        /// The order in which cells play (once).
        "spriteMode" sprite_mode: Option<Field<SpriteMode>> = Object::optional(),
        /// Passes through the cells in one life, if they repeat (1).
        "spriteCycles" sprite_cycles: Option<Field<f64>> = Object::optional(),
        /// Starts each particle on a random cell (false).
        "spriteRandomStart" sprite_random_start: Option<Field<bool>> = Object::optional(),
        /// Fades billboards near the scene's surfaces (false).
        "softParticles" soft_particles: Option<Field<bool>> = Object::optional(),
        /// Higher draws later (0).
        "renderOrder" render_order: Option<Field<f64>> = Object::optional(),
        /// The mesh (a box).
        "meshPrimitive" mesh_primitive: Option<Field<MeshPrimitive>> = Object::optional(),
        /// Whether the scene's lights shade the mesh (false).
        "meshLit" mesh_lit: Option<Field<bool>> = Object::optional(),
    }
}

object! {
    /// A line behind each particle.
    #[derive(Default)]
    Trail {
        /// Whether the trail is drawn (false).
        "enabled" enabled: Option<Field<bool>> = Object::optional(),
        /// Points on the trail, a sixtieth of a second apart (8).
        "segments" segments: Option<Field<f64>> = Object::optional(),
    }
}
