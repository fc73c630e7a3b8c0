//! The part of a sprite's quad that shows. Many textures are mostly clear margin.

use emberlane::Effect;
use emberlane::effect::{Geometry, Pool, Sprite};
use emberlane_formats::Image;
use glam::{UVec2, Vec2};

use crate::statistics::trimmed_max;

/// Texels that are looked at along each side. It is prime, to fall out of step with a sheet's cells.
const GRID: u32 = 97;
/// The share of a texture's alpha that may lie beyond each point.
const FAINT_SHARE: f64 = 0.002;

/// Points around what shows, from (-1, -1) at the quad's top left to (1, 1) at its bottom right.
pub type Silhouette = [Vec2; 8];

const SQUARE: Silhouette = {
    let (falling, rising) = (Vec2::new(1.0, 1.0), Vec2::new(1.0, -1.0));
    [Vec2::X, falling, Vec2::Y, Vec2::new(-1.0, 1.0), Vec2::NEG_X, Vec2::NEG_ONE, Vec2::NEG_Y, rising]
};

/// One for each of the effect's pools.
pub fn silhouettes(effect: &Effect, images: &[Image]) -> Vec<Silhouette> {
    let of_pool = |pool: &Pool| match (pool.draw.geometry, pool.draw.material.texture) {
        (Geometry::Sprite(sprite), Some(texture)) => of_sprite(&sprite, &images[texture]),
        (Geometry::Model(_), _) => SQUARE.map(Vec2::normalize),
        _ => SQUARE,
    };
    effect.pools.iter().map(of_pool).collect()
}

/// How far any of the sheet's cells reaches toward each corner and side.
fn of_sprite(sprite: &Sprite, image: &Image) -> Silhouette {
    let (size, cells) = (UVec2::new(image.width, image.height), UVec2::new(sprite.columns, sprite.rows));
    let probe = |index: u32| {
        let uv = (UVec2::new(index % GRID, index / GRID).as_vec2() + 0.5) / GRID as f32;
        let texel = (uv * size.as_vec2()).as_uvec2().min(size - 1);
        let alpha = image.pixels[(texel.y as usize * size.x as usize + texel.x as usize) * 4 + 3];
        ((uv * cells.as_vec2()).fract() * 2.0 - 1.0, f32::from(alpha))
    };
    let probes: Vec<_> = (0..GRID * GRID).map(probe).filter(|&(_, alpha)| alpha > 0.0).collect();
    SQUARE.map(|toward| {
        let along = |&(at, alpha): &(Vec2, f32)| (at.dot(toward) / toward.length_squared(), alpha);
        toward * trimmed_max(&mut probes.iter().map(along).collect::<Vec<_>>(), FAINT_SHARE).unwrap_or(1.0)
    })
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
        for (point, corner) in of_sprite(&sprite, &image).into_iter().zip(SQUARE) {
            assert!(point.abs_diff_eq(corner * 0.5, 0.05), "{point}");
        }
    }
}
