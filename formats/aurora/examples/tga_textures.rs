//! Paints the textures of the sample models into a folder:
//!
//! ```sh
//! cargo run -p emberlane-aurora --example tga_textures effects/aurora/textures
//! ```

use std::{env, error::Error, f32::consts::TAU, fs, path::PathBuf};

use emberlane::glam::Vec2;
use fastrand::Rng;
use image::{DynamicImage, Rgba, RgbaImage};

/// A square atlas of grey pictures. The models supply the colour.
struct Atlas {
    name: &'static str,
    cells_across: u32,
    cell_pixels: u32,
    /// Brightness and alpha at a point of a frame, which runs from -1 to 1 with Y up.
    paint: fn(Vec2, u32) -> (f32, f32),
}

const ATLASES: [Atlas; 6] = [
    Atlas { name: "fx_flare", cells_across: 1, cell_pixels: 64, paint: flare },
    Atlas { name: "fx_flame", cells_across: 4, cell_pixels: 40, paint: flame },
    Atlas { name: "fx_cloud", cells_across: 2, cell_pixels: 48, paint: cloud },
    Atlas { name: "fx_rings", cells_across: 2, cell_pixels: 80, paint: rings },
    Atlas { name: "fx_arc", cells_across: 2, cell_pixels: 64, paint: arc },
    Atlas { name: "fx_stone", cells_across: 1, cell_pixels: 32, paint: stone },
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: tga_textures FOLDER")?);
    fs::create_dir_all(&folder)?;
    for atlas in &ATLASES {
        atlas.image().save(folder.join(atlas.name).with_extension("tga"))?;
    }
    Ok(())
}

impl Atlas {
    /// Eight bits a pixel, unless it needs alpha.
    fn image(&self) -> DynamicImage {
        let side = self.cells_across * self.cell_pixels;
        let image = RgbaImage::from_fn(side, side, |x, y| {
            let [across, down] = [x, y]
                .map(|pixel| (2 * (pixel % self.cell_pixels) + 1) as f32 / self.cell_pixels as f32 - 1.0);
            let frame = y / self.cell_pixels * self.cells_across + x / self.cell_pixels;
            let (grey, alpha) = (self.paint)(Vec2::new(across, -down), frame);
            Rgba([grey, grey, grey, alpha].map(|level| (level * 255.0).round() as u8))
        });
        let is_opaque = image.pixels().all(|pixel| pixel[3] == u8::MAX);
        let image = DynamicImage::from(image);
        if is_opaque { image.into_luma8().into() } else { image }
    }
}

/// A glow with four faint rays.
fn flare(at: Vec2, _: u32) -> (f32, f32) {
    let rays = 0.35 * bell(at.x * at.y, 0.03) * fade(at.length(), 0.0, 1.0);
    ((bell(at.length(), 0.2) + 0.45 * bell(at.length(), 0.55) + rays) * fade(at.length(), 0.6, 1.0), 1.0)
}

/// A ball of fire that rises and burns away over sixteen frames.
fn flame(at: Vec2, frame: u32) -> (f32, f32) {
    let time = frame as f32 / 15.0;
    let turbulence = noise(at * Vec2::new(1.6, 1.0) - Vec2::Y * 1.5 * time, 1);
    let body = fade((at * Vec2::new(1.35 + 0.5 * at.y, 1.0)).length(), 0.0, 0.97);
    (body * (1.15 - 0.6 * time + (0.6 + 0.9 * time) * turbulence), 1.0)
}

/// A different puff in each frame, brighter on top.
fn cloud(at: Vec2, frame: u32) -> (f32, f32) {
    let lumps = noise(at, 10 + u64::from(frame));
    (0.85 + 0.15 * at.y + 0.15 * lumps, fade(at.length(), 0.0, 0.97) * (0.75 + 0.6 * lumps))
}

/// A ring, a swirl, a ring of dashes and a shaft of light.
fn rings(at: Vec2, frame: u32) -> (f32, f32) {
    let (radius, angle) = (at.length(), at.to_angle());
    let light = match frame {
        0 => bell(radius - 0.82, 0.04) + 0.35 * bell(radius - 0.72, 0.16),
        1 => (0.5 + 0.5 * (3.0 * angle + 9.0 * radius).sin()).powi(4) * bell(radius - 0.5, 0.32),
        2 => {
            let dashes = fade((12.0 * angle).sin(), -0.4, 0.2) * bell(radius - 0.76, 0.045);
            dashes + bell(radius - 0.9, 0.02) + bell(radius - 0.62, 0.02)
        }
        _ => bell(at.x, 0.3) * fade(at.y, -0.8, 1.0) * fade(-at.y, 0.7, 1.0),
    };
    (light * fade(at.abs().max_element(), 0.92, 0.99), 1.0)
}

/// A thread of lightning that is in the middle at the top and the bottom, so that frames join.
fn arc(at: Vec2, frame: u32) -> (f32, f32) {
    let off_line = at.x - 0.7 * (1.0 - at.y * at.y) * noise(Vec2::Y * at.y, 20 + u64::from(frame));
    ((bell(off_line, 0.09) + 0.4 * bell(off_line, 0.45)) * fade(at.x.abs(), 0.6, 0.97), 1.0)
}

fn stone(at: Vec2, _: u32) -> (f32, f32) {
    (0.75 + 0.35 * noise(2.0 * at, 30), 1.0)
}

/// Random waves, each finer and fainter than the last. It stays within about ±1.
fn noise(at: Vec2, seed: u64) -> f32 {
    let mut rng = Rng::with_seed(seed);
    let wave = |index: u8| {
        let frequency = 2.5 + 0.6 * f32::from(index);
        0.9 * (Vec2::from_angle(TAU * rng.f32()).dot(at) * frequency + TAU * rng.f32()).sin() / frequency
    };
    (0..16).map(wave).sum()
}

fn bell(offset: f32, width: f32) -> f32 {
    (-(offset / width).powi(2)).exp()
}

/// Falls smoothly from 1 at `full` to 0 at `none`.
fn fade(value: f32, full: f32, none: f32) -> f32 {
    0.5 + 0.5 * (((value - full) / (none - full)).clamp(0.0, 1.0) * TAU / 2.0).cos()
}
