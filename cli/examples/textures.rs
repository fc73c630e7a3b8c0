//! Paints the textures of the sample effects, with their sidecars, into a folder. A second folder
//! gets the Rocket Club effect's sheet, which has to bring its own colours.
//!
//! ```sh
//! cargo run -p emberlane-cli --example textures effects/textures effects/rocket-club
//! ```

use std::f32::consts::TAU;
use std::{env, error::Error, fs, path::PathBuf};

use glam::{FloatExt, UVec2, Vec2, Vec3};
use image::{GrayAlphaImage, LumaA, Rgba, RgbaImage};

/// A grey sprite sheet. The effects supply the colour.
struct Sheet {
    name: &'static str,
    /// The GUID by which effects name it.
    id: &'static str,
    cells: UVec2,
    cell_pixels: u32,
    /// Brightness and alpha at a point of a cell, which runs from -1 to 1 with Y up. The second
    /// argument is the cell's place in the sheet, from 0 up to 1.
    paint: fn(Vec2, f32) -> (f32, f32),
}

const SHEETS: [Sheet; 5] = [
    Sheet {
        name: "glow",
        id: "6d1f0b52-7c3e-4a19-9b64-0e8a5c2d7f01",
        cells: UVec2::ONE,
        cell_pixels: 96,
        paint: glow,
    },
    Sheet {
        name: "star",
        id: "b83e64a7-15d9-4c02-8f7b-39c6e1a4d502",
        cells: UVec2::ONE,
        cell_pixels: 64,
        paint: star,
    },
    Sheet {
        name: "flame",
        id: "2a97c5e0-d4b8-4f63-a12c-7b05f9e38603",
        cells: UVec2::new(4, 4),
        cell_pixels: 64,
        paint: flame,
    },
    Sheet {
        name: "smoke",
        id: "f04c8d31-6ea2-47b5-bd98-52173ac0e904",
        cells: UVec2::new(2, 2),
        cell_pixels: 96,
        paint: smoke,
    },
    Sheet {
        name: "petal",
        id: "59b2e7f6-08ac-4d74-93e1-c4d86f1b2a05",
        cells: UVec2::new(4, 4),
        cell_pixels: 48,
        paint: petal,
    },
];

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: textures FOLDER [LAVA_FOLDER]")?);
    fs::create_dir_all(&folder)?;
    for sheet in &SHEETS {
        sheet.image().save(folder.join(format!("{}.png", sheet.name)))?;
        let sidecar = serde_json::json!({
            "id": sheet.id,
            "texture": { "colorspace": "srgb", "mipmaps": true, "wrapS": "clamp", "wrapT": "clamp" },
        });
        fs::write(folder.join(format!("{}.png.meta.json", sheet.name)), format!("{sidecar:#}\n"))?;
    }
    if let Some(folder) = env::args_os().nth(2) {
        lava().save(PathBuf::from(folder).join("lava.png"))?;
    }
    Ok(())
}

impl Sheet {
    fn image(&self) -> GrayAlphaImage {
        let size = self.cells * self.cell_pixels;
        GrayAlphaImage::from_fn(size.x, size.y, |x, y| {
            let (cell, at) =
                (UVec2::new(x, y) / self.cell_pixels, in_cell(UVec2::new(x, y), self.cell_pixels));
            let phase = (cell.y * self.cells.x + cell.x) as f32 / self.cells.element_product() as f32;
            let (brightness, alpha) = (self.paint)(at, phase);
            LumaA([brightness, alpha].map(|level| (level * 255.0).round() as u8))
        })
    }
}

/// A row of blobs and a row of flames, both cooling from left to right.
fn lava() -> RgbaImage {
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

/// A pixel's middle within its cell, from -1 to 1 with Y up.
fn in_cell(pixel: UVec2, cell_pixels: u32) -> Vec2 {
    (((pixel % cell_pixels).as_vec2() + 0.5) / cell_pixels as f32 * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
}

/// A hot middle in a wide halo. Fading the sRGB brightness too gives the faint rim finer steps
/// than eight bits of alpha have.
fn glow(at: Vec2, _: f32) -> (f32, f32) {
    faint(ramp(1.0, 0.0, at.length()) / (1.0 + 24.0 * at.length_squared()))
}

/// A point of light with four rays.
fn star(at: Vec2, _: f32) -> (f32, f32) {
    let ray = |along: f32, across: f32| (1.0 - along.abs()).powi(3) * (-across.abs() * 26.0).exp();
    let core = (-at.length() * 8.0).exp() * 1.6;
    faint((core + ray(at.x, at.y) + ray(at.y, at.x)) * ramp(1.0, 0.6, at.length()))
}

/// A tongue of fire that licks upward and tears apart as the frames go by.
fn flame(at: Vec2, phase: f32) -> (f32, f32) {
    let height = at.y * 0.5 + 0.5;
    let rising = Vec3::new(at.x * 2.2, at.y * 1.3 - phase * 2.6, phase * 1.5);
    let sway = (clouds(rising * 0.8 + 17.0) - 0.5) * 1.7 * height;
    let width = 0.62 * (1.0 - 0.8 * height);
    let body = 1.0 - Vec2::new((at.x + sway) / width, (at.y + 0.1) / 0.85).length();
    let torn = body - (clouds(rising * 1.5) - 0.3) * (0.5 + 1.3 * phase) * (0.3 + height);
    faint(ramp(0.0, 0.7, torn) * ramp(0.0, 0.2, body) * ramp(1.0, 0.8, at.abs().max_element()))
}

/// Four different puffs, lit from above.
fn smoke(at: Vec2, phase: f32) -> (f32, f32) {
    let density = |at: Vec2| clouds((at * 2.1).extend(phase * 40.0));
    let brightness = 0.82 + 0.9 * (density(at) - density(at + Vec2::Y * 0.12));
    (brightness, ramp(0.2, 0.85, density(at)) * ramp(0.97, 0.15, at.length()))
}

/// A notched petal that turns once about its length.
fn petal(at: Vec2, phase: f32) -> (f32, f32) {
    let (edge_on, face_on) = (phase * TAU).sin_cos();
    let curl = 0.3 * edge_on * (at.y * at.y - 0.4);
    let across = (at.x - curl).abs() / face_on.abs().max(0.22);
    let body = 1.0 - Vec2::new(across / (0.54 + 0.24 * at.y), at.y / 0.9).length();
    let notch = 0.66 + 1.1 * across - at.y;
    let brightness = 0.86 + 0.08 * face_on + 0.09 * at.y - 0.06 * (-across * 9.0).exp();
    (brightness, ramp(0.0, 0.1, body) * ramp(0.0, 0.08, notch))
}

/// Splits an amount of light between sRGB brightness and alpha.
fn faint(light: f32) -> (f32, f32) {
    let half = light.clamp(0.0, 1.0).sqrt();
    (half.powf(1.0 / 2.2), half)
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let share = f32::inverse_lerp(from, to, value).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Four octaves of value noise, from 0 to 1.
fn clouds(at: Vec3) -> f32 {
    [1.0, 2.0, 4.0, 8.0].map(|scale| noise(at * scale + scale * 5.3) / scale).iter().sum::<f32>() / 1.875
}

fn noise(at: Vec3) -> f32 {
    let (cell, share) = (at.floor().as_ivec3(), (at - at.floor()).map(|part| ramp(0.0, 1.0, part)));
    let corner = |x: i32, y: i32, z: i32| {
        let mix =
            |hash: u32, part: i32| (hash ^ (hash >> 15) ^ part.cast_unsigned()).wrapping_mul(0x9e37_79b1);
        [cell.x + x, cell.y + y, cell.z + z, 0].into_iter().fold(1, mix) as f32 / u32::MAX as f32
    };
    let edge = |y, z| corner(0, y, z).lerp(corner(1, y, z), share.x);
    let face = |z| edge(0, z).lerp(edge(1, z), share.y);
    face(0).lerp(face(1), share.z)
}
