//! Sprites, which are named parts of textures.

use std::collections::HashMap;

use emberlane::effect::Cell;
use emberlane::glam::{UVec2, Vec2};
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
    origin: UVec2,
    size: UVec2,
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
        let (texture, width) = (parts[0].row, first.size.x as f32);
        let image = &self.textures.rows[texture].1;
        let pixels = UVec2::new(image.width, image.height).as_vec2();
        let cell = |part: &Part| {
            let mut cell = Cell::new(part.origin.as_vec2() / pixels, part.size.as_vec2() / pixels);
            cell.extent = part.size.as_vec2() / width;
            cell
        };
        Some(Sprites {
            texture,
            cells: parts.iter().map(cell).collect(),
            size: first.size.as_vec2() / units[0],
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
        let pixels = UVec2::new(image.width, image.height);
        let mut part = Part { row: picture.row, origin: UVec2::ZERO, size: pixels };
        if settings.get("spriteMode").integer() == Some(2) {
            if let Some(rect) = rect_of(settings, key.id) {
                let [x, y, width, height] = rect.numbers(["x", "y", "width", "height"], [0.0; 4]);
                part.origin = Vec2::new(x, pixels.y as f32 - y - height).as_uvec2().min(pixels - 1);
                part.size = Vec2::new(width, height).as_uvec2().clamp(UVec2::ONE, pixels - part.origin);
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
        let (cell, count) = (parts.iter().fold(UVec2::ONE, |most, it| most.max(it.size)), slots.len() as u32);
        let columns = (count - 1).isqrt() + 1;
        let size = cell.saturating_mul(UVec2::new(columns, count.div_ceil(columns)));
        if let Err(cause) = self.context.assets.reserve_image(size.x, size.y) {
            self.warn(
                at,
                Code::OVER_LIMIT,
                format_args!("leaving out the sprites, which do not fit one sheet: {cause}"),
            );
            return None;
        }
        let origin = |slot: u32| UVec2::new(slot % columns, slot / columns) * cell;
        let byte = |at: UVec2, width: u32| 4 * (at.y as usize * width as usize + at.x as usize);
        let mut pixels = vec![0; byte(UVec2::new(0, size.y), size.x)];
        for (part, &slot) in &slots {
            let (image, length) = (&self.textures.rows[part.row].1, 4 * part.size.x as usize);
            for down in (0..part.size.y).map(|y| UVec2::new(0, y)) {
                let from = &image.pixels[byte(part.origin + down, image.width)..][..length];
                pixels[byte(origin(slot) + down, size.x)..][..length].copy_from_slice(from);
            }
        }
        let mut texture = self.textures.rows[parts[0].row].0.clone();
        texture.name = format!("{}#sheet-{}", texture.name, self.textures.rows.len());
        let row = self.textures.add(texture, Image::from_pixels(size.x, size.y, pixels));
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
