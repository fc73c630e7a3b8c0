//! Paints the textures of the sample effects, with their sidecars, into a folder. A second folder
//! gets the Rocket Club effects' sheets, since that format has no colours and looks beside the file.
//!
//! ```sh
//! cargo run -p emberlane-cli --example textures effects/textures effects/rocket-club
//! ```

mod colored;
mod grey;
mod maths;

use std::path::{Path, PathBuf};
use std::{env, error::Error, fs};

use glam::{UVec2, Vec2};
use image::{GrayAlphaImage, LumaA};

use colored::{coin, lava};
use grey::{billow, disc, flame, glow, petal, rays, ring, smoke, snow, star, swirl};
use maths::in_cell;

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

const SHEETS: [Sheet; 10] = [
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
