//! Fixed fields that an emitter's modes do not read.
//!
//! Editors write every field for every emitter, so these are no mistake. The host gets them as properties.

use emberlane::effect::{Facing, Geometry, Pool};

use crate::{
    document::{Emitter, Field, Spawn, Update},
    lower::fields::Fields,
};

pub(super) fn expose(emitter: &Emitter, pool: &Pool, fields: &mut Fields<'_, '_, '_>) {
    let update = *emitter.update;
    let facing = if let Geometry::Sprite(sprite) = pool.draw.geometry { Some(sprite.facing) } else { None };
    let (flies, has_frames) = (pool.guide.is_none(), pool.look.flipbook.is_some());
    let flag = |field: Field<bool>| field.map(f32::from);
    let numbers = [
        ("spawntype", flag(emitter.spawn.map(|spawn| spawn == Spawn::PerMetre)), update == Update::Fountain),
        ("loop", flag(emitter.looping), update == Update::Single),
        ("blastradius", emitter.blast_radius, update == Update::Explosion),
        ("blastlength", emitter.blast_length, update == Update::Explosion && *emitter.blast_radius > 0.0),
        ("deadspace", emitter.dead_space, matches!(facing, Some(Facing::AlongLaunch { .. }))),
        ("random", flag(emitter.random_frame), has_frames),
        ("bounce", flag(emitter.bounce), flies),
        ("splat", flag(emitter.splat), update != Update::Lightning),
        ("affectedbywind", flag(emitter.affected_by_wind), flies),
        ("inheritvel", flag(emitter.inherit_velocity), flies),
    ];
    for (keyword, number, is_read) in numbers {
        if !is_read && *number != 0.0 {
            fields.builder.expose(&fields.node.name, keyword, *number, fields.place(number.span));
        }
    }
    if let Some(texture) = emitter.texture.as_ref().filter(|_| emitter.chunk.is_some()) {
        fields.builder.expose(&fields.node.name, "texture", &texture.value, fields.place(texture.span));
    }
}
