//! The part of a sprite's quad that shows. Many textures are mostly clear margin.

use emberlane::Effect;
use emberlane::effect::{Blend, Draw, Geometry, Material, Pool, Sprite};
use emberlane_formats::Image;
use glam::{UVec2, Vec2};
use rayon::prelude::*;

use crate::statistics::trimmed_max;

/// Texels that are looked at along each side. It is prime, to fall out of step with a sheet's cells.
const GRID: u32 = 97;
/// The share of a texture's alpha that may lie beyond each point.
const FAINT_SHARE: f64 = 0.002;

/// Points around what shows, from (-1, -1) at the quad's top left to (1, 1) at its bottom right.
/// They go clockwise from the right.
pub type Silhouette = [Vec2; 8];

const SQUARE: Silhouette = {
    let (falling, rising) = (Vec2::new(1.0, 1.0), Vec2::new(1.0, -1.0));
    [Vec2::X, falling, Vec2::Y, Vec2::new(-1.0, 1.0), Vec2::NEG_X, Vec2::NEG_ONE, Vec2::NEG_Y, rising]
};

/// The silhouette of each of the effect's pools.
pub fn silhouettes(effect: &Effect, images: &[Image]) -> Vec<Silhouette> {
    let of_pool = |Pool { draw, .. }: &Pool| match (&draw.geometry, draw.material.texture) {
        (Geometry::Sprite(sprite), Some(texture)) if sprite.scroll == Vec2::ZERO => {
            of_sprite(sprite, draw, &images[texture])
        }
        (Geometry::Model(_), _) => SQUARE.map(Vec2::normalize),
        _ => SQUARE,
    };
    effect.pools.par_iter().map(of_pool).collect()
}

/// How far any of the sheet's cells reaches toward each corner and side.
fn of_sprite(sprite: &Sprite, draw: &Draw, image: &Image) -> Silhouette {
    let (size, grid) = (UVec2::new(image.width, image.height), UVec2::new(sprite.columns, sprite.rows));
    let probe = |index: u32| {
        let place = (UVec2::new(index % GRID, index / GRID).as_vec2() + 0.5) / GRID as f32;
        let (uv, in_cell) = match draw.cells.get(index as usize % draw.cells.len().max(1)) {
            Some(cell) => (cell.origin + cell.size * place, place),
            None => (place, (place * grid.as_vec2()).fract()),
        };
        let texel = (uv * size.as_vec2()).as_uvec2().min(size - 1);
        let texel = image.pixels.as_chunks().0[texel.y as usize * size.x as usize + texel.x as usize];
        (in_cell * 2.0 - 1.0, strength(texel, &draw.material))
    };
    let probes: Vec<_> = (0..GRID * GRID).map(probe).filter(|&(_, alpha)| alpha > 0.0).collect();
    SQUARE.map(|toward| {
        let along = |&(at, alpha): &(Vec2, f32)| (at.dot(toward) / toward.length_squared(), alpha);
        toward * trimmed_max(&mut probes.iter().map(along).collect::<Vec<_>>(), FAINT_SHARE).unwrap_or(1.0)
    })
}

/// How much a texel changes the picture, from 0 to 1. Where light is added, black is as good as clear.
fn strength(texel: [u8; 4], material: &Material) -> f32 {
    let [red, green, blue, alpha] = texel.map(|level| f32::from(level) / 255.0);
    match material.blend {
        _ if alpha < material.alpha_cutoff => 0.0,
        Blend::Opaque | Blend::Replace => 1.0,
        Blend::Additive | Blend::Screen | Blend::Subtract => alpha * red.max(green).max(blue),
        Blend::Premultiplied => alpha.max(red).max(green).max(blue),
        _ => alpha,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clear_margin_is_left_out_of_each_cell() {
        let mut sprite = Sprite::default();
        sprite.columns = 2;
        let middle = |pixel: u32| (2..6).contains(&(pixel % 8));
        let image = Image::from_fn(16, 8, |x, y| [255 * u8::from(middle(x) && middle(y)); 4]);
        for (point, corner) in of_sprite(&sprite, &Draw::default(), &image).into_iter().zip(SQUARE) {
            assert!(point.abs_diff_eq(corner * 0.5, 0.05), "{point}");
        }
    }
}
