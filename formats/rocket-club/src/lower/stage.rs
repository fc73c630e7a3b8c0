//! How the particles of one emitter move and look in one stage.

use emberlane::effect::{
    Approach, Blend, Curve, Draw, Expr, FirstFrame, Flipbook, FrameRate, Geometry, Interval, Obstruction,
    Order, Playback, Pool, Sprite, Surface,
};
use emberlane::{glam::Vec3, limits::MIN_SECONDS};
use emberlane_common::Field;

use super::{emitter::interval, transitions::is_timed};
use crate::document::{Emitter, Stage, Texture};

/// What a `gravity` of 1 is, in m/s².
pub(super) const GRAVITY: f32 = 9.81;

/// What all of a system's pools share. `row` is its image's among the effect's textures.
pub(super) fn draw(texture: &Texture, row: usize) -> Draw {
    let (mut draw, mut sprite) = (Draw::default(), Sprite::default());
    (sprite.columns, sprite.rows) = (*texture.columns, *texture.rows);
    draw.geometry = Geometry::Sprite(sprite);
    draw.material.texture = Some(row);
    draw.material.blend = if *texture.additive { Blend::Additive } else { Blend::Alpha };
    draw.order = if *texture.sorted { Order::BackToFront } else { Order::Unsorted };
    draw.near_distance = *texture.near_distance;
    draw
}

/// A particle keeps its id when it changes stage, so it draws the same radius and cell in each pool.
pub(super) fn pool(stage: &Stage, emitter: &Emitter, texture: &Texture) -> Pool {
    let mut pool = Pool::default();
    pool.life = is_timed(stage).then(|| stage.life_time.max(MIN_SECONDS).into());
    pool.gravity = Vec3::new(0.0, 0.0 - GRAVITY * *stage.gravity, 0.0).into();
    pool.wrap = Vec3::new(*texture.wrap_distance, 0.0, *texture.wrap_distance);
    if stage.on_collision.is_some() {
        let mut ground = Surface::new(Obstruction::Ground);
        ground.approach = Approach::Inward;
        pool.surfaces.push(ground);
    }

    let radius = interval(&emitter.radius);
    let diameter = Interval::new(2.0 * radius.min, 2.0 * radius.max);
    pool.look.size = Expr::product([diameter.into(), over_stage(stage.radius, stage)]).into();
    pool.look.alpha = over_stage(stage.opacity, stage);
    pool.look.flipbook = flipbook(stage, emitter, *texture.rows * *texture.columns - 1);
    pool
}

fn over_stage([start, end]: [Field<f32>; 2], stage: &Stage) -> Expr {
    if is_timed(stage) { Curve::linear([(0.0, *start), (1.0, *end)]).into() } else { (*start).into() }
}

fn flipbook(stage: &Stage, emitter: &Emitter, last_cell: u32) -> Option<Flipbook> {
    let [start, end] = stage.cells.unwrap_or(emitter.cells).map(|cell| cell.min(last_cell) as f32);
    let mut flipbook = Flipbook::new(1, Playback::Once);
    (flipbook.first, flipbook.last) = (start.min(end).into(), start.max(end).into());
    if stage.cells.is_none() {
        (flipbook.playback, flipbook.rate, flipbook.start) =
            (Playback::Loop, FrameRate::PerLife(0.0.into()), FirstFrame::Random);
    } else if end < start {
        flipbook.rate = FrameRate::Played(Curve::linear([(0.0, start - end + 1.0), (1.0, 0.0)]).into());
    }
    (start.max(end) > 0.0).then_some(flipbook)
}
