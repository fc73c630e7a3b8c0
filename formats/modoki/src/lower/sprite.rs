//! Billboards and their flipbooks.

use emberlane::{
    effect::{Draw, Facing, FirstFrame, Flipbook, FrameRate, Geometry, Playback, Sprite},
    glam::Vec2,
    limits::MAX_CELLS,
};

use super::check::{Check, is_set};
use crate::{
    document::{Anchor, Field, Render, SpriteMode},
    references::{Grid, Sheet},
};

/// The depth over which a soft particle fades, as a fraction of the way from near to far.
const SOFT_DEPTH: f32 = 0.008;

pub(super) fn grid(render: &Field<Render>, check: &mut Check<'_>) -> Grid {
    let [columns, rows] = [render.tiles_x, render.tiles_y].map(|tiles| check.number_or(&tiles, 1.0) as u32);
    let place = if columns > rows { render.tiles_x } else { render.tiles_y }.unwrap_or(render.with(1.0));
    let cells = (columns as usize).saturating_mul(rows as usize);
    if cells == 0 || !check.report.fits(&place, cells, MAX_CELLS as usize, "cells") {
        return Grid { columns: 1, rows: 1 };
    }
    Grid { columns, rows }
}

/// Makes `draw` show a cell of `sheet`.
pub(super) fn set_sprite(
    render: &Field<Render>,
    sheet: Sheet,
    flat: bool,
    draw: &mut Draw,
    check: &mut Check<'_>,
) {
    let mut aspect = render.aspect.unwrap_or(render.with(1.0));
    if *aspect <= 0.0 {
        check.report.repaired(&aspect, "is not positive; using 1");
        aspect.value = 1.0;
    }
    let offset = render.offset.unwrap_or(render.with([0.0; 2]));
    let mut sprite = Sprite::default();
    (sprite.columns, sprite.rows) = (sheet.grid.columns, sheet.grid.rows);
    if flat {
        let [width, height] = sheet.cell_pixels;
        sprite.facing = Facing::PlaneXy;
        sprite.extent = Vec2::new(check.number(&aspect.with(width * *aspect)), height as f32);
        sprite.shift = check.vector(&offset.with([offset[0], offset[1], 0.0]));
        check.unread(&render.soft_particles, false, "in 2D");
    } else {
        sprite.extent.x = check.number(&aspect);
        // Moving the quad one way moves its pivot the other, and a pivot's x is in widths.
        let pivot = [0.0 - offset[0] / *aspect, 0.0 - offset[1]];
        sprite.pivot = Vec2::from_array(pivot.map(|part| check.number(&offset.with(part))));
        draw.material.soft_depth = if is_set(&render.soft_particles) { SOFT_DEPTH } else { 0.0 };
    }
    if render.anchor.as_deref() == Some(&Anchor::Bottom) {
        sprite.pivot.y -= 0.5;
    }
    draw.geometry = Geometry::Sprite(sprite);
    draw.material.texture = Some(sheet.texture);
}

pub(super) fn flipbook(render: &Render, grid: Grid, check: &mut Check<'_>) -> Option<Flipbook> {
    let frames = grid.columns * grid.rows;
    if frames == 1 {
        let reason = "on a sheet of one cell";
        check.unread(&render.sprite_mode, SpriteMode::Once, reason);
        check.unread(&render.sprite_cycles, 1.0, reason);
        check.unread(&render.sprite_random_start, false, reason);
        return None;
    }
    let playback = match render.sprite_mode.as_deref() {
        Some(SpriteMode::Loop) => Playback::Loop,
        Some(SpriteMode::PingPong) => Playback::PingPong,
        _ => Playback::Once,
    };
    let mut flipbook = Flipbook::new(frames, playback);
    if is_set(&render.sprite_random_start) {
        flipbook.start = FirstFrame::Random;
    }
    if playback == Playback::Once {
        check.unread(&render.sprite_cycles, 1.0, "when the cells play once");
    } else if let Some(cycles) = &render.sprite_cycles {
        flipbook.rate = FrameRate::PerLife(check.at_least(cycles, 1.0).into());
    }
    Some(flipbook)
}
