//! Paints the textures of the sample effects, with their sidecars, into a folder. A second folder
//! gets the Rocket Club effects' sheets, since that format has no colours and looks beside the file.
//!
//! ```sh
//! cargo run -p emberlane-cli --example textures effects/textures effects/rocket-club
//! ```

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

use glam::{FloatExt, UVec2, Vec2, Vec3};
use image::{GrayAlphaImage, LumaA, Rgba, RgbaImage};

/// A grey sprite sheet. The effects supply the colour.
struct Sheet {
    name: &'static str,
    /// The GUID in its sidecar, for the formats that name textures so.
    id: Option<&'static str>,
    cells: UVec2,
    cell_pixels: u32,
    /// Brightness and alpha at a point of a cell, which runs from -1 to 1 with Y up. The second
    /// argument is the cell's place in the sheet, from 0 up to 1.
    paint: fn(Vec2, f32) -> (f32, f32),
}

const SHEETS: [Sheet; 9] = [
    Sheet {
        name: "glow",
        id: Some("6d1f0b52-7c3e-4a19-9b64-0e8a5c2d7f01"),
        cells: UVec2::ONE,
        cell_pixels: 96,
        paint: glow,
    },
    Sheet {
        name: "star",
        id: Some("b83e64a7-15d9-4c02-8f7b-39c6e1a4d502"),
        cells: UVec2::ONE,
        cell_pixels: 64,
        paint: star,
    },
    Sheet {
        name: "flame",
        id: Some("2a97c5e0-d4b8-4f63-a12c-7b05f9e38603"),
        cells: UVec2::new(4, 4),
        cell_pixels: 64,
        paint: flame,
    },
    Sheet {
        name: "smoke",
        id: Some("f04c8d31-6ea2-47b5-bd98-52173ac0e904"),
        cells: UVec2::new(2, 2),
        cell_pixels: 96,
        paint: smoke,
    },
    Sheet {
        name: "petal",
        id: Some("59b2e7f6-08ac-4d74-93e1-c4d86f1b2a05"),
        cells: UVec2::new(4, 4),
        cell_pixels: 48,
        paint: petal,
    },
    Sheet { name: "billow", id: None, cells: UVec2::new(2, 2), cell_pixels: 96, paint: billow },
    Sheet { name: "ring", id: None, cells: UVec2::ONE, cell_pixels: 128, paint: ring },
    Sheet { name: "swirl", id: None, cells: UVec2::ONE, cell_pixels: 160, paint: swirl },
    Sheet { name: "rays", id: None, cells: UVec2::ONE, cell_pixels: 128, paint: rays },
];
const SNOW: Sheet = Sheet { name: "snow", id: None, cells: UVec2::new(2, 2), cell_pixels: 64, paint: snow };

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(env::args_os().nth(1).ok_or("usage: textures FOLDER [ROCKET_CLUB_FOLDER]")?);
    fs::create_dir_all(&folder)?;
    for sheet in &SHEETS {
        sheet.save(&folder)?;
    }
    coin().save(folder.join("coin.png"))?;
    if let Some(folder) = env::args_os().nth(2).map(PathBuf::from) {
        lava().save(folder.join("lava.png"))?;
        SNOW.save(&folder)?;
    }
    Ok(())
}

impl Sheet {
    fn save(&self, folder: &Path) -> Result<(), Box<dyn Error>> {
        self.image().save(folder.join(format!("{}.png", self.name)))?;
        if let Some(id) = self.id {
            let sidecar = serde_json::json!({
                "id": id,
                "texture": { "colorspace": "srgb", "mipmaps": true, "wrapS": "clamp", "wrapT": "clamp" },
            });
            fs::write(folder.join(format!("{}.png.meta.json", self.name)), format!("{sidecar:#}\n"))?;
        }
        Ok(())
    }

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

/// A gold coin with a raised rim and a star.
fn coin() -> RgbaImage {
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

/// Four thick clouds, each a heap of balls that are lit from above.
fn billow(at: Vec2, phase: f32) -> (f32, f32) {
    let warp = |seed: f32| clouds((at * 3.5).extend(phase * 40.0 + seed)) - 0.5;
    let at = at + 0.18 * Vec2::new(warp(0.0), warp(7.0));
    let height = |at: Vec2| {
        let ball = |index: u8| {
            let index = f32::from(index);
            let (out, chance) = ((index / 22.0).sqrt(), noise(Vec3::new(index, phase * 40.0, 0.0)));
            let middle = Vec2::from_angle(index * 2.4 + phase * 9.0 + chance) * out * 0.62;
            let radius = 0.33 - 0.14 * out + 0.12 * chance;
            let dome = (radius * radius - at.distance_squared(middle)).max(0.0).sqrt();
            dome * (1.0 + 0.9 * (1.0 - out * out) + 0.6 * chance)
        };
        // A soft maximum, so that the balls run into each other.
        (0..22).map(|index| ball(index).powi(8)).sum::<f32>().powf(0.125)
    };
    let facing_light = (height(at) - height(at + Vec2::new(-0.04, 0.1))).clamp(-0.2, 0.2);
    let thickness = [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|side| height(at + 0.06 * side));
    (0.72 + 0.85 * facing_light + 0.16 * at.y, ramp(0.0, 0.45, thickness.iter().sum::<f32>() / 4.0))
}

/// A wave front: sharp outside, and fading toward the middle.
fn ring(at: Vec2, _: f32) -> (f32, f32) {
    let behind = (0.9 - at.length()).max(0.0);
    let wake = 0.75 * (-behind * 30.0).exp() + 0.25 * (-behind * 7.0).exp();
    faint(wake * ramp(0.96, 0.9, at.length()) * ramp(0.2, 0.7, at.length()))
}

/// Threads of mist that wind into the middle.
fn swirl(at: Vec2, _: f32) -> (f32, f32) {
    let radius = at.length();
    let wound = Vec2::from_angle(at.to_angle() + 3.2 * radius.ln());
    let threads = ramp(0.38, 0.85, clouds((wound * 1.9).extend(radius * 2.5)));
    faint(threads * ramp(1.0, 0.7, radius) * ramp(0.0, 0.6, radius))
}

/// Shafts of light of uneven length.
fn rays(at: Vec2, _: f32) -> (f32, f32) {
    let shaft = noise((at.normalize() * 8.5).extend(3.5));
    faint(ramp(0.25, 0.9, shaft) * ramp(0.55 + 0.45 * shaft, 0.0, at.length()))
}

/// A soft clump, and three crystals with side branches.
fn snow(at: Vec2, phase: f32) -> (f32, f32) {
    if phase == 0.0 {
        return (1.0, ramp(0.95, 0.0, at.length()));
    }
    let at = fold(Vec2::from_angle(phase * 2.0).rotate(at), 6.0);
    let from_line = |start: f32, way: Vec2, length: f32| {
        let offset = at - Vec2::X * start;
        offset.distance(way * offset.dot(way).clamp(0.0, length))
    };
    let branch = |start, length| from_line(start, Vec2::from_angle(TAU / 6.0), length);
    let nearest = from_line(0.0, Vec2::X, 0.85)
        .min(branch(0.2 + 0.2 * phase, 0.36 - 0.2 * phase))
        .min(branch(0.62, 0.1 + 0.16 * phase));
    (1.0, ramp(0.075, 0.02, nearest).max(0.25 * ramp(1.0, 0.0, at.length())))
}

/// Mirrors a point into the half sector above +X, of a figure with this many equal arms.
fn fold(at: Vec2, arms: f32) -> Vec2 {
    let sector = TAU / arms;
    let from_arm = (at.to_angle() + sector / 2.0).rem_euclid(sector) - sector / 2.0;
    Vec2::from_angle(from_arm.abs()) * at.length()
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
