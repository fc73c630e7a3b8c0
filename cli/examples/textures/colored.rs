//! Images that bring their own colours.

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};

use crate::grey::flame;
use crate::maths::{fold, in_cell, ramp};

/// A row of blobs and a row of flames, both cooling from left to right.
pub fn lava() -> RgbaImage {
    const COLUMNS: u32 = 8;
    const CELL_PIXELS: u32 = 64;
    RgbaImage::from_fn(COLUMNS * CELL_PIXELS, 2 * CELL_PIXELS, |x, y| {
        let (at, phase) = (in_cell(UVec2::new(x, y), CELL_PIXELS), (x / CELL_PIXELS) as f32 / COLUMNS as f32);
        let blob = ramp(1.0, 0.0, at.length()) / (0.8 + 3.0 * at.length_squared());
        let density = if y < CELL_PIXELS { blob.min(1.0) } else { flame(at, phase).1 };
        let heat = (1.0 - phase) * (0.35 + 0.65 * density);
        let color =
            [ramp(-0.25, 0.3, heat), 0.92 * ramp(-0.05, 0.95, heat), 0.7 * ramp(0.4, 1.15, heat), density];
        Rgba(color.map(|level| (level * 255.0).round() as u8))
    })
}

/// A gold coin with a raised rim and a star.
pub fn coin() -> RgbaImage {
    const PIXELS: u32 = 64;
    let height = |at: Vec2| {
        let in_point = fold(at.perp(), 5.0);
        let star = (0.56 - in_point.x - 2.6 * in_point.y).max(0.0);
        ramp(0.68, 0.78, at.length()) * ramp(0.98, 0.86, at.length()) + 1.2 * ramp(0.0, 0.35, star)
    };
    RgbaImage::from_fn(PIXELS, PIXELS, |x, y| {
        let at = in_cell(UVec2::new(x, y), PIXELS);
        let facing_light = height(at) - height(at + Vec2::new(-0.04, 0.05));
        let light = 0.5 + 0.2 * height(at) + 0.5 * facing_light + 0.14 * (at.y - at.x);
        let gold = [ramp(-0.7, 0.6, light), 0.97 * ramp(-0.35, 1.05, light), 0.8 * ramp(0.3, 1.25, light)];
        let color = [gold[0], gold[1], gold[2], ramp(0.97, 0.92, at.length())];
        Rgba(color.map(|level| (level * 255.0).round() as u8))
    })
}
