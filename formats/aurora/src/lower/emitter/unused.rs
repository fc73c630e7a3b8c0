//! Fixed fields that an emitter's modes do not read.
//!
//! Editors write every field for every emitter, so these are no mistake. The host gets them as properties.

use emberlane::effect::{Facing, Geometry, Pool};

use super::look::shows_opacity;
use crate::{
    document::{Emitter, Field, PointToPoint, Render, Spawn, Update},
    lower::fields::Fields,
};

pub(super) fn expose(emitter: &Emitter, pool: &Pool, fields: &mut Fields<'_, '_, '_>) {
    let update = *emitter.update;
    let facing = if let Geometry::Sprite(sprite) = pool.draw.geometry { Some(sprite.facing) } else { None };
    let (flies, has_frames) = (pool.guide.is_none(), pool.look.flipbook.is_some());
    let is_bolt = update == Update::Lightning;
    let flag = |field: Field<bool>| field.map_value(f32::from);
    // 0 and 1 both mean that there is no atlas.
    let side = |field: Field<i32>| field.map_value(|cells| if cells > 1 { cells as f32 } else { 0.0 });
    let numbers = [
        (flag(emitter.spawn.map_value(|spawn| spawn == Spawn::PerMetre)), update == Update::Fountain),
        (flag(emitter.looping), update == Update::Single),
        (emitter.blast_radius, update == Update::Explosion),
        (emitter.blast_length, update == Update::Explosion && *emitter.blast_radius > 0.0),
        (emitter.dead_space, matches!(facing, Some(Facing::AlongLaunch { .. }))),
        (emitter.opacity, shows_opacity(emitter)),
        (flag(emitter.two_sided), facing.is_some()),
        (side(emitter.x_grid), facing.is_some()),
        (side(emitter.y_grid), facing.is_some()),
        (flag(emitter.random_frame), has_frames),
        (flag(emitter.bounce), flies && !*emitter.splat),
        (flag(emitter.splat), !is_bolt),
        (flag(emitter.affected_by_wind), flies),
        (flag(emitter.inherit_velocity), flies),
        (flag(emitter.inherit), !is_bolt),
        (flag(emitter.inherit_part), !(is_bolt || *emitter.inherit)),
        (flag(emitter.inherit_local), !(is_bolt || *emitter.inherit || *emitter.inherit_part)),
        (flag(emitter.p2p), !is_bolt),
    ];
    for (number, is_read) in numbers {
        if !is_read && *number != 0.0 {
            fields.expose(number);
        }
    }

    if *emitter.render != Render::default() && (facing.is_none() || is_bolt) {
        fields.expose(emitter.render.with(emitter.render.name().to_lowercase()));
    }
    if *emitter.p2p_kind != PointToPoint::default() && (!*emitter.p2p || is_bolt) {
        fields.expose(emitter.p2p_kind.with(emitter.p2p_kind.name().to_lowercase()));
    }
    if let Some(texture) = emitter.texture.as_ref().filter(|_| emitter.chunk.is_some()) {
        fields.expose(texture.with(&texture.value));
    }
}
