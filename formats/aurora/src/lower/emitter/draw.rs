//! What stands at each particle, and how it is blended.

use emberlane::{
    effect::{self, Facing, Geometry, Look, Model, Order, Pool, Sprite},
    limits::MAX_CELLS,
};
use emberlane_common::Code;

use crate::{
    document::{Blend, Controller, Emitter, Render, Spawn, Update},
    lower::fields::{ANY_NUMBER, Fields},
    references::AssetCache,
};

/// The alpha under which `Punch-Through` discards.
const CUTOFF: f32 = 0.5;

/// The atlas's columns and rows.
pub(super) fn grid(emitter: &Emitter, fields: &mut Fields<'_, '_, '_>) -> [u32; 2] {
    let sides = [emitter.x_grid, emitter.y_grid];
    let cells: u64 = sides.iter().map(|side| side.value.max(1) as u64).product();
    let longest = if cells > u64::from(MAX_CELLS) { MAX_CELLS.isqrt() } else { MAX_CELLS };
    sides.map(|side| {
        let usable = (side.value.max(1) as u32).min(longest);
        if *side != 0 && *side != usable as i32 {
            let message =
                format_args!("an atlas has 1 to {MAX_CELLS} cells; using {usable} for `{}`", side.key);
            fields.builder.warn(Code::REPAIRED, fields.place(side.span), message);
        }
        usable
    })
}

pub(super) fn lower(
    emitter: &Emitter,
    grid: [u32; 2],
    fields: &mut Fields<'_, '_, '_>,
    cache: &mut AssetCache,
    Pool { draw, look, .. }: &mut Pool,
) {
    draw.layer = *emitter.render_order;
    // Adding gives the same picture in any order, and sorting is not free.
    (draw.material.blend, draw.order) = match *emitter.blend {
        Blend::Normal => (effect::Blend::Alpha, Order::OldestFirst),
        Blend::Lighten => (effect::Blend::Additive, Order::Unsorted),
        Blend::PunchThrough => (effect::Blend::Opaque, Order::OldestFirst),
    };
    if *emitter.blend == Blend::PunchThrough {
        (draw.material.alpha_cutoff, draw.material.writes_depth) = (CUTOFF, true);
    }

    draw.geometry = Geometry::Hidden;
    if let Some(name) = &emitter.chunk {
        if let Some(mesh) = cache.chunk(name, fields.place(name.span), fields.builder) {
            let mut model = Model::new(mesh);
            model.random_axis = true;
            draw.geometry = Geometry::Model(model);
            draw.material.lit = true;
            // Without depth, a mesh's far faces would show through its near ones.
            draw.material.writes_depth = *emitter.blend != Blend::Lighten;
        }
    } else if let Some(name) = &emitter.texture {
        let mut sprite = Sprite::default();
        sprite.facing = facing(emitter, fields, look);
        [sprite.columns, sprite.rows] = grid;
        draw.geometry = Geometry::Sprite(sprite);
        draw.material.one_sided = !*emitter.two_sided;
        draw.material.texture = cache.sheet(name, grid, fields.place(name.span), fields.builder);
    }
}

/// A streak also sets the `look`'s lag.
fn facing(emitter: &Emitter, fields: &mut Fields<'_, '_, '_>, look: &mut Look) -> Facing {
    match render(emitter, fields) {
        Render::Normal => Facing::Camera,
        Render::BillboardToLocalZ => Facing::NodePlane(fields.row()),
        Render::BillboardToWorldZ => Facing::Level,
        Render::AlignedToWorldZ => Facing::Upright,
        Render::AlignedToParticleDir => {
            Facing::along_launch(fields.builder.non_negative(emitter.dead_space, fields.model.document))
        }
        Render::MotionBlur => {
            // The engine closes the gap after each move, which at 60 Hz keeps the tail one step nearer.
            look.lag = fields.converted(Controller::BlurLength, |seconds| seconds - 1.0 / 60.0, ANY_NUMBER);
            Facing::Streak
        }
        Render::Linked => {
            // A bolt has particles at its ends already.
            let target =
                fields.model.tree.targets[fields.index].filter(|_| *emitter.update != Update::Lightning);
            Facing::chain(target.map(|target| [fields.row(), target.node]))
        }
    }
}

/// The mode that is drawn, which is not always the one that is written.
fn render(emitter: &Emitter, fields: &Fields<'_, '_, '_>) -> Render {
    match *emitter.update {
        Update::Lightning => Render::Linked,
        Update::Fountain if is_ground_mist(emitter, fields) => Render::BillboardToWorldZ,
        _ => *emitter.render,
    }
}

/// The game's mists say `Linked`, but are meant as slow, glowing cards over an area.
fn is_ground_mist(emitter: &Emitter, fields: &Fields<'_, '_, '_>) -> bool {
    let rest = |controller| *fields.rest(controller);
    let (width, depth) = (rest(Controller::XSize), rest(Controller::YSize));
    (*emitter.render, *emitter.blend, *emitter.spawn) == (Render::Linked, Blend::Lighten, Spawn::PerSecond)
        && !*emitter.p2p
        && emitter.chunk.is_none()
        && rest(Controller::LifeExp) >= 1.0
        && rest(Controller::Velocity) + rest(Controller::RandVel) <= 1.0
        && width.min(depth) >= 8.0
        && width.max(depth) >= 16.0
}
