//! Sprites, which are named parts of textures.

use std::collections::HashMap;

use emberlane::effect::Cell;
use emberlane::glam::Vec2;
use emberlane_common::{Code, Image, Quoted};

use super::Project;
use crate::{LOST, yaml::Value};

/// The id of the sprite that a whole image is.
const WHOLE: i64 = 21300000;

/// Some sprites on one texture.
pub(crate) struct Sprites {
    pub texture: usize,
    /// Their extents are in widths of the first.
    pub cells: Vec<Cell>,
    /// The first's width and height, in metres.
    pub size: Vec2,
}

/// A sprite, in pixels from its texture's top left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Part {
    row: usize,
    origin: [u32; 2],
    size: [u32; 2],
}

fn vector([x, y]: [u32; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

impl Project<'_, '_> {
    /// The sprites that `references` name, less those that cannot be read. `None` if that is all of them.
    pub fn sprites(&mut self, references: &[Value<'_>]) -> Option<Sprites> {
        let (mut parts, units): (Vec<_>, Vec<_>) =
            references.iter().filter_map(|&it| self.sprite(it)).unzip();
        let first = *parts.first()?;
        if parts.iter().any(|part| part.row != first.row) {
            self.pack(&mut parts, references[0])?;
        }
        let (texture, width) = (parts[0].row, first.size[0] as f32);
        let image = &self.textures.rows[texture].1;
        let pixels = vector([image.width, image.height]);
        let cell = |part: &Part| {
            let mut cell = Cell::new(vector(part.origin) / pixels, vector(part.size) / pixels);
            cell.extent = vector(part.size) / width;
            cell
        };
        Some(Sprites {
            texture,
            cells: parts.iter().map(cell).collect(),
            size: vector(first.size) / units[0],
        })
    }

    /// A sprite, and its pixels in a metre.
    fn sprite(&mut self, reference: Value<'_>) -> Option<(Part, f32)> {
        let key = reference.reference()?;
        let Some(guid) = key.guid.filter(|guid| !guid.is_built_in()) else {
            self.warn(
                reference,
                LOST,
                format_args!("leaving out the built-in or embedded sprite {}", key.id),
            );
            return None;
        };
        let picture = self.picture(guid).map_err(|error| {
            let name = self.name_of(guid);
            self.warn(
                reference,
                error.code,
                format_args!("leaving out the sprite {}: {error}", Quoted(&name)),
            );
        });
        let picture = picture.ok()?;
        let (settings, image) = (picture.settings.value(), &self.textures.rows[picture.row].1);
        let pixels = [image.width, image.height];
        let mut part = Part { row: picture.row, origin: [0; 2], size: pixels };
        if settings.get("spriteMode").integer() == Some(2) {
            if let Some(rect) = rect_of(settings, key.id) {
                let [x, y, width, height] = rect.numbers(["x", "y", "width", "height"], [0.0; 4]);
                let (origin, size) = ([x, pixels[1] as f32 - y - height], [width, height]);
                part.origin = [0, 1].map(|axis| (origin[axis] as u32).min(pixels[axis] - 1));
                part.size = [0, 1].map(|axis| (size[axis] as u32).clamp(1, pixels[axis] - part.origin[axis]));
            } else if key.id != WHOLE {
                let name = self.name_of(guid);
                let message =
                    format_args!("leaving out the sprite {}, which {} does not have", key.id, Quoted(&name));
                self.warn(reference, Code::MISSING_ASSET, message);
                return None;
            }
        }
        Some((part, settings.get("spritePixelsToUnits").number().filter(|&it| it > 1e-3).unwrap_or(100.0)))
    }

    /// Copies sprites of several textures into one, as Unity's sprite atlas would.
    fn pack(&mut self, parts: &mut [Part], at: Value<'_>) -> Option<()> {
        let mut slots = HashMap::new();
        for part in &*parts {
            let next = slots.len() as u32;
            slots.entry(*part).or_insert(next);
        }
        let cell = [0, 1].map(|axis| parts.iter().fold(1, |most, it| it.size[axis].max(most)));
        let count = slots.len() as u32;
        let columns = (count - 1).isqrt() + 1;
        let (width, height) =
            (cell[0].saturating_mul(columns), cell[1].saturating_mul(count.div_ceil(columns)));
        if let Err(cause) = self.context.assets.reserve_image(width, height) {
            self.warn(
                at,
                Code::OVER_LIMIT,
                format_args!("leaving out the sprites, which do not fit one sheet: {cause}"),
            );
            return None;
        }
        let origin = |slot: u32| [slot % columns * cell[0], slot / columns * cell[1]];
        let byte =
            |[x, y]: [u32; 2], down: u32, width: u32| 4 * ((y + down) as usize * width as usize + x as usize);
        let mut pixels = vec![0; byte([0; 2], height, width)];
        for (part, &slot) in &slots {
            let (image, length) = (&self.textures.rows[part.row].1, 4 * part.size[0] as usize);
            for down in 0..part.size[1] {
                let from = &image.pixels[byte(part.origin, down, image.width)..][..length];
                pixels[byte(origin(slot), down, width)..][..length].copy_from_slice(from);
            }
        }
        let mut texture = self.textures.rows[parts[0].row].0.clone();
        texture.name = format!("{}#sheet-{}", texture.name, self.textures.rows.len());
        let row = self.textures.add(texture, Image::from_pixels(width, height, pixels));
        for part in parts {
            *part = Part { row, origin: origin(slots[part]), size: part.size };
        }
        Some(())
    }
}

/// The rectangle of one sprite of a sheet. Before Unity 2019, a table gave its name.
fn rect_of(settings: Value<'_>, id: i64) -> Option<Value<'_>> {
    let mut sprites = settings.get("spriteSheet").get("sprites").items();
    let by_id = sprites.clone().find(|sprite| sprite.get("internalID").integer() == Some(id));
    let sprite = by_id.or_else(|| {
        let listed = settings
            .get("internalIDToNameTable")
            .items()
            .find(|it| it.get("first").get("213").integer() == Some(id));
        let name = listed
            .map_or_else(|| settings.get("fileIDToRecycleName").get(&id.to_string()), |it| it.get("second"));
        sprites.find(|sprite| name.exists() && sprite.get("name").text() == name.text())
    });
    Some(sprite?.get("rect"))
}
