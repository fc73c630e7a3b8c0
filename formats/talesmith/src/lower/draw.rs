//! The renderer and the texture sheet.

use emberlane::{
    effect::{Blend, Cell, Facing, FirstFrame, Flipbook, FrameRate, Geometry, Order, Playback, Pool, Sprite},
    glam::Vec2,
    limits::MAX_CELLS,
};

use super::check::Check;
use crate::{
    document::{self, Settings, SheetMode, SortMode, TextureSheet},
    references::Picture,
};

/// The fewest passes through a sheet in one life.
const LEAST_CYCLES: f32 = 0.01;

/// There is no `picture` if the renderer is off.
pub(super) fn lower(settings: &Settings, picture: Option<Picture>, pool: &mut Pool, check: &mut Check<'_>) {
    let (renderer, sheet, draw) = (&settings.renderer, &settings.texture_sheet, &mut pool.draw);
    let grid @ [columns, rows] = grid(sheet, check);
    let cells = columns * rows;
    let frames = if *sheet.frame_count > 0 { sheet.frame_count.cast_unsigned().min(cells) } else { cells };
    pool.look.flipbook = (frames > 1).then(|| flipbook(sheet, frames, check));

    let Some(picture) = picture else { return draw.geometry = Geometry::Hidden };
    let mut sprite = Sprite::default();
    sprite.facing = Facing::PlaneXy;
    match picture.sprite {
        Some(part) => draw.cells = (0..frames).map(|frame| cell(part, grid, frame)).collect(),
        None => (sprite.columns, sprite.rows) = (columns, rows),
    }
    draw.geometry = Geometry::Sprite(sprite);
    draw.material.texture = Some(picture.texture);
    draw.material.blend = match *renderer.blend {
        document::Blend::Alpha => Blend::Alpha,
        document::Blend::Additive => Blend::Additive,
        document::Blend::Multiply => Blend::Multiply,
        document::Blend::Opaque => Blend::Replace,
    };
    // What is in front is drawn last.
    draw.order = match *renderer.sort_mode {
        SortMode::None => Order::Unsorted,
        SortMode::OldestInFront => Order::LeastSpentFirst,
        SortMode::YoungestInFront => Order::MostSpentFirst,
        SortMode::ByY => Order::LowestYFirst,
    };
    draw.layer = *renderer.layer;
    draw.rank = check.number(&renderer.sort_order);
    draw.ranks_by_y = *renderer.sort_by_emitter_y;
}

/// Cells across and down.
fn grid(sheet: &TextureSheet, check: &mut Check<'_>) -> [u32; 2] {
    if !*sheet.enabled {
        return [1, 1];
    }
    let [columns, rows] = [&sheet.columns, &sheet.rows].map(|count| check.at_least(count, 1).cast_unsigned());
    let cells = (columns as usize).saturating_mul(rows as usize);
    let larger = if columns >= rows { &sheet.columns } else { &sheet.rows };
    if check.report.fits(larger, cells, MAX_CELLS as usize, "cells") { [columns, rows] } else { [1, 1] }
}

fn flipbook(sheet: &TextureSheet, frames: u32, check: &mut Check<'_>) -> Flipbook {
    let mut flipbook = Flipbook::new(frames, Playback::Loop);
    flipbook.rate = match *sheet.mode {
        SheetMode::OverLifetime => {
            let cycles = check.at_least(&sheet.cycles, LEAST_CYCLES);
            FrameRate::PerLife(check.number(&cycles).into())
        }
        SheetMode::FramesPerSecond => {
            FrameRate::PerSecond(check.unsigned(&sheet.frames_per_second, Check::per_second).into())
        }
    };
    if *sheet.random_start_frame {
        flipbook.start = FirstFrame::Random;
    }
    flipbook
}

fn cell(part: Cell, [columns, rows]: [u32; 2], frame: u32) -> Cell {
    let size = part.size / Vec2::new(columns as f32, rows as f32);
    Cell::new(part.origin + size * Vec2::new((frame % columns) as f32, (frame / columns) as f32), size)
}
