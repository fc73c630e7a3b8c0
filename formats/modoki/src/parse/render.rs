//! `render` and `trail`.

use super::{
    object::{FromObject, Object, ReadKeys},
    whole_number,
};
use crate::document::{Blend, Field, Render, Trail};

impl FromObject for Render {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self {
            blend: object.or("blend", Blend::Additive),
            mode: object.optional("mode"),
            texture: object.optional("texture"),
            aspect: object.optional("aspect"),
            anchor: object.optional("anchor"),
            offset: object.optional("offset"),
            align_to_velocity: object.optional("alignToVelocity"),
            tiles_x: tile_count(&mut object, "tilesX"),
            tiles_y: tile_count(&mut object, "tilesY"),
            sprite_mode: object.optional("spriteMode"),
            sprite_cycles: object.optional("spriteCycles"),
            sprite_random_start: object.optional("spriteRandomStart"),
            soft_particles: object.optional("softParticles"),
            render_order: object.optional("renderOrder"),
            mesh_primitive: object.optional("meshPrimitive"),
            mesh_lit: object.optional("meshLit"),
            unknown: object.finish(),
        }
    }
}

fn tile_count(render: &mut Object<'_, '_>, key: &'static str) -> Option<Field<f64>> {
    let count = render.optional(key)?;
    Some(whole_number(count, f64::MAX, render.report))
}

impl FromObject for Trail {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self {
            enabled: object.optional("enabled"),
            segments: object.optional("segments"),
            unknown: object.finish(),
        }
    }
}
