//! The textures, and the sidecars by which some formats name them.

mod colored;
mod grey;
mod plume;
mod strips;
mod surfaces;

use std::path::Path;
use std::{error::Error, fs};

use glam::{UVec2, Vec2, Vec3};
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{DynamicImage, GrayAlphaImage, ImageBuffer, LumaA, Pixel, RgbImage};

use crate::maths::in_cell;
use grey::{billow, disc, flame, glow, muzzle, petal, rays, ring, smoke, snow, star, swirl};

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

const SHEETS: [Sheet; 12] = [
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
    Sheet { name: "disc", id: None, cells: UVec2::ONE, cell_pixels: 48, paint: disc },
    Sheet { name: "ring", id: None, cells: UVec2::ONE, cell_pixels: 128, paint: ring },
    Sheet { name: "swirl", id: None, cells: UVec2::ONE, cell_pixels: 160, paint: swirl },
    Sheet { name: "rays", id: None, cells: UVec2::ONE, cell_pixels: 128, paint: rays },
    Sheet { name: "muzzle", id: None, cells: UVec2::new(2, 2), cell_pixels: 128, paint: muzzle },
    Sheet {
        name: "plume",
        id: None,
        cells: UVec2::splat(plume::CELLS),
        cell_pixels: 128,
        paint: plume::puff,
    },
];
const SNOW: Sheet = Sheet { name: "snow", id: None, cells: UVec2::new(2, 2), cell_pixels: 64, paint: snow };

/// Writes those that the effects share.
pub fn save(folder: &Path) -> Result<(), Box<dyn Error>> {
    for sheet in &SHEETS {
        sheet.save(folder)?;
    }
    save_png(colored::coin(), &folder.join("coin.png"))?;
    save_png(colored::leaf(), &folder.join("leaf.png"))?;
    save_png(colored::marble(), &folder.join("marble.png"))?;
    save_png(plume::normals(), &folder.join("plume-normals.png"))?;
    save_png(strips::beam(), &folder.join("beam.png"))?;
    save_png(strips::slash(), &folder.join("slash.png"))?;
    save_png(surfaces::gradient(), &folder.join("gradient.png"))?;
    save_png(surfaces::haze_normals(), &folder.join("haze-normals.png"))?;
    save_png(surfaces::hexagons(), &folder.join("hexagons.png"))?;
    save_png(surfaces::noise(), &folder.join("noise.png"))?;
    save_png(surfaces::paving(), &folder.join("paving.png"))?;
    save_png(surfaces::paving_normals(), &folder.join("paving-normals.png"))?;
    save_png(surfaces::steel(), &folder.join("steel.png"))?;
    Ok(())
}

/// Writes the Rocket Club effects' sheets. That format has no colours, and looks beside the file.
pub fn save_rocket_club(folder: &Path) -> Result<(), Box<dyn Error>> {
    save_png(colored::lava(), &folder.join("lava.png"))?;
    SNOW.save(folder)
}

fn save_png(image: impl Into<DynamicImage>, path: &Path) -> Result<(), Box<dyn Error>> {
    let mut bytes = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut bytes, CompressionType::Best, FilterType::Adaptive);
    image.into().write_with_encoder(encoder)?;
    Ok(fs::write(path, bytes)?)
}

/// An image of each texel's levels, from 0 to 1. `levels` gets its middle, from (0, 0) at the top left to (1, 1).
fn paint<P: Pixel<Subpixel = u8>, const N: usize>(
    width: u32,
    height: u32,
    levels: impl Fn(Vec2) -> [f32; N],
) -> ImageBuffer<P, Vec<u8>> {
    ImageBuffer::from_fn(width, height, |x, y| {
        let uv = (UVec2::new(x, y).as_vec2() + 0.5) / UVec2::new(width, height).as_vec2();
        *P::from_slice(&levels(uv).map(|level| (level * 255.0).round() as u8))
    })
}

/// The normals of a relief, whose heights are in widths of the image.
fn normal_map(pixels: u32, height: impl Fn(Vec2) -> f32) -> RgbImage {
    paint(pixels, pixels, |uv| {
        let step = 0.5 / pixels as f32;
        let fall = |way: Vec2| height(uv - way * step) - height(uv + way * step);
        let normal = Vec3::new(fall(Vec2::X), fall(Vec2::NEG_Y), 2.0 * step).normalize();
        // Coarser steps do not show, and make the file far smaller.
        ((normal * 24.0).round() / 48.0 + 0.5).into()
    })
}

impl Sheet {
    fn save(&self, folder: &Path) -> Result<(), Box<dyn Error>> {
        save_png(self.image(), &folder.join(format!("{}.png", self.name)))?;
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
