//! An emitter node to an emitter and its pool. Particles that come to rest get a second pool.

mod births;
mod draw;
mod ground;
mod look;
mod motion;
mod ramp;
mod room;
mod unused;

use emberlane::{
    effect::{self, Pool},
    limits::MAX_ROWS,
};
use emberlane_common::sort_by_time;

use self::room::Wish;
use super::{Builder, Model, fields::Fields};
use crate::{
    document::{Emitter, Owner},
    references::AssetCache,
};

/// Adds the emitters in file order, which is then their order of drawing within a `renderorder`.
pub(super) fn add_all(
    model: &Model<'_>,
    cache: &mut AssetCache,
    builder: &mut Builder<'_, '_>,
) -> Option<()> {
    let mut wishes = Vec::new();
    for (index, node) in model.document.nodes.iter().enumerate() {
        let Some(emitter) = node.emitter() else { continue };
        let fields = &mut Fields::new(model, index, builder);
        let first_pool = fields.builder.effect.pools.len();
        add(emitter, fields, cache);
        let pools = first_pool..fields.builder.effect.pools.len();
        fields
            .builder
            .admit(pools.end, MAX_ROWS, "pools of particles", fields.place(node.span()))
            .then_some(())?;
        wishes.push(Wish::new(emitter, fields, pools));
    }
    // `detonatekey` rows have come after the events.
    for clip in &mut builder.effect.clips {
        sort_by_time(&mut clip.cues, |cue| cue.time);
    }
    if builder.context.diagnostics.has_error() {
        return None;
    }
    room::grant(&wishes, model.document, builder);
    Some(())
}

fn add(emitter: &Emitter, fields: &mut Fields<'_, '_, '_>, cache: &mut AssetCache) {
    let (mut source, mut pool) = (effect::Emitter::new(0), Pool::default());
    pool.name.clone_from(&fields.node.name);
    births::lower(emitter, fields, &mut source, &mut pool);
    motion::lower(emitter, fields, &mut source, &mut pool);
    let grid = draw::grid(emitter, fields);
    draw::lower(emitter, grid, fields, cache, &mut pool);
    let resting_size = look::lower(emitter, grid, fields, &mut pool);
    ground::add_resting_pool(emitter, resting_size, fields, &mut pool);

    unused::expose(emitter, &pool, fields);
    fields.expose_unread(Owner::Emitter);
    let effect = &mut fields.builder.effect;
    source.pool = effect.pools.len();
    effect.emitters.push(source);
    effect.pools.push(pool);
}
