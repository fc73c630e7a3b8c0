//! Images that bring their own colours.

use glam::{UVec2, Vec2, Vec3};
use image::{Rgba, RgbaImage};

use super::grey::flame;
use super::paint;
use crate::maths::{bumps, clouds, fold, in_cell, ramp};
use crate::meshes::queen;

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

/// A maple leaf with its stalk at the bottom. It is pale, for an effect to tint, and redder toward its edge.
pub fn leaf() -> RgbaImage {
    // The angle from upright and the length of each lobe on one side.
    const LOBES: [(f32, f32); 4] = [(0.0, 1.36), (0.74, 1.18), (1.5, 0.88), (2.2, 0.46)];
    paint(160, 160, |uv| {
        let at = Vec2::new(2.0 * uv.x - 1.0, 1.42 - 2.0 * uv.y);
        let (mut inside, mut vein) = (f32::MIN, 0.0_f32);
        for (angle, length) in LOBES {
            let lobe = Vec2::from_angle(angle).rotate(Vec2::new(at.x.abs(), at.y));
            let (along, across) = (lobe.y / length, lobe.x.abs());
            let teeth = 0.075 * (along * 6.0).fract() * ramp(1.0, 0.7, along);
            let width = length * ((0.5 * along).min(0.52 * (1.0 - along)) + teeth);
            inside = inside.max(width - across);
            if along > 0.0 && across < width {
                let side = ((along * 6.0 - across * 6.5).rem_euclid(1.0) - 0.5).abs();
                vein = vein.max(ramp(0.024 - 0.012 * along, 0.0, across)).max(0.45 * ramp(0.4, 0.5, side));
            }
        }
        let stalk = (0.02 - (at.x - 0.3 * at.y * at.y).abs()).min(0.1 - at.y).min(at.y + 0.55);
        let turned = ramp(0.2, 1.5, 0.7 * at.length() + 2.0 * (clouds((at * 3.0).extend(0.0)) - 0.35));
        let blade = Vec3::new(0.95, 0.95, 0.8).lerp(Vec3::new(0.85, 0.58, 0.5), turned);
        let color = blade * (1.0 - 0.16 * bumps((at * 14.0).extend(0.0))) * (1.0 - 0.36 * vein);
        color.extend(ramp(-0.012, 0.012, inside.max(stalk))).into()
    })
}

/// Marble and gilt for the queen. The alpha is the order in which she erodes: raggedly, from her top right.
pub fn marble() -> RgbaImage {
    let profile = queen::profile();
    paint(384, 384, |uv| {
        let at = queen::point(&profile, uv);
        let vein = (clouds(at * 2.2 + 1.5 * clouds(at * 3.0) + at.y) - 0.5).abs();
        let stone = Vec3::new(0.2, 0.25, 0.32).lerp(Vec3::splat(0.62), 0.7 * (-vein * 60.0).exp());
        let is_gilt = queen::GILT.iter().any(|heights| heights.contains(&at.y));
        let color = if is_gilt { Vec3::new(0.72, 0.55, 0.26) } else { stone };
        // What lies deeper than its neighbours gets less light.
        let radius = |by: f32| queen::point(&profile, uv + Vec2::Y * by).with_y(0.0).length();
        let depth = [-0.03, -0.015, 0.015, 0.03].map(radius).iter().sum::<f32>() / 4.0 - radius(0.0);
        // Lit materials are matte, so her polish is painted on: the highlights of two lamps, as seen from the front.
        let along =
            |way: Vec2| queen::point(&profile, uv + 0.006 * way) - queen::point(&profile, uv - 0.006 * way);
        let normal = along(Vec2::Y).cross(along(Vec2::X)).normalize_or_zero();
        let highlight = |halfway: Vec3| normal.dot(halfway.normalize()).max(0.0).powi(50);
        let polish =
            0.75 * highlight(Vec3::new(-0.45, 0.3, 1.0)) + 0.4 * highlight(Vec3::new(0.9, 0.15, 1.0));
        let color = color.lerp(Vec3::ONE, polish);
        let order = 0.63 - 0.62 * at.x - 0.12 * at.y + 0.42 * (clouds(at * 5.0) - 0.5);
        (color * (1.0 - 0.45 * ramp(0.0, 0.04, depth))).extend(order).into()
    })
}
