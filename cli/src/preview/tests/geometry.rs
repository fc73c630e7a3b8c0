//! Each way of drawing a pool.

use emberlane::Effect;
use emberlane::effect::{
    Cell, Curve, Facing, Filter, Flipbook, Geometry, Mesh, MeshPart, Model, Order, Playback, Sprite, Texture,
};
use emberlane_formats::Image;

use super::effects::{drawn, drawn_with, particles};
use super::*;

fn facing(facing: Facing) -> Geometry {
    let mut sprite = Sprite::default();
    sprite.facing = facing;
    Geometry::Sprite(sprite)
}

/// Gives the effect an unfiltered texture whose reds are 50 and 100 above, and 150 and 200 below.
fn add_quarters(effect: &mut Effect) -> [Image; 1] {
    let mut texture = Texture::new("");
    (texture.filter, texture.mipmaps) = (Filter::Nearest, false);
    effect.textures.push(texture);
    [Image::from_fn(2, 2, |x, y| [(50 + 50 * x + 100 * y) as u8, 0, 0, 255])]
}

#[test]
fn hidden_and_too_near_particles_are_not_drawn() {
    let mut effect = particles(2.0, &[Vec3::new(-4.0, 0.0, 0.0), Vec3::new(0.0, 0.0, 8.0)]);
    assert_eq!(total_red(&drawn(&effect, parallel())), 8 * 255);
    effect.pools[0].draw.near_distance = 3.0;
    assert_eq!(reds(&drawn(&effect, parallel()), 8)[2..10], [0, 255, 255, 0, 0, 0, 0, 0]);
    effect.pools[0].draw.geometry = Geometry::Hidden;
    assert_eq!(total_red(&drawn(&effect, parallel())), 0);
}

#[test]
fn a_streak_fades_from_its_head_to_its_tail() {
    // From the origin to (4, 0), and half a unit more at each end.
    let mut effect = particles(2.0, &[Vec3::X * 4.0]);
    (effect.pools[0].draw.geometry, effect.pools[0].look.lag) = (facing(Facing::Streak), 1e9.into());
    // The tail's alpha is 2 ÷ 5, and rises to 1 over the five units. Pixel 8 is one unit along.
    assert_eq!(reds(&drawn(&effect, parallel()), 8)[8..12], [133, 163, 194, 224]);
}

#[test]
fn a_chain_joins_its_particles_without_gaps_or_overlaps() {
    let mut effect = particles(2.0, &[Vec3::X * -6.0, Vec3::X * 0.4, Vec3::X * 4.0, Vec3::X * 24.0]);
    for (emitter, time) in effect.emitters.iter_mut().zip([0.0, 0.25, 0.75, 0.8]) {
        emitter.bursts[0].time = time;
    }
    let pool = &mut effect.pools[0];
    (pool.draw.geometry, pool.draw.material.blend) = (facing(Facing::chain(None)), Blend::Additive);
    pool.look.alpha = 0.2.into();
    // They stand at -6, 0.3, 1 and 4.8, so one segment is shorter than a pixel.
    let picture = drawn(&effect, parallel());
    assert_eq!(reds(&picture, 7), [[0; 2].as_slice(), &[51; 11], &[0; 3]].concat());
    assert_eq!(total_red(&picture), 2 * 11 * 51);
}

#[test]
fn a_cell_shows_its_part_of_the_texture_at_its_own_extent() {
    let mut effect = particles(4.0, &[Vec3::ZERO]);
    let images = add_quarters(&mut effect);
    let mut bottom_row = Cell::new(Vec2::new(0.0, 0.5), Vec2::new(1.0, 0.5));
    bottom_row.extent = Vec2::new(1.5, 0.5);
    let pool = &mut effect.pools[0];
    (pool.draw.cells, pool.draw.material.texture) =
        (vec![Cell::new(Vec2::ZERO, Vec2::ONE), bottom_row], Some(0));
    let mut second = Flipbook::new(2, Playback::Once);
    second.first = 1.0.into();
    pool.look.flipbook = Some(second);
    let picture = drawn_with(&effect, &images, parallel());
    assert_eq!(reds(&picture, 7)[4..12], [0, 150, 150, 150, 200, 200, 200, 0]);
    assert_eq!(total_red(&picture), 2 * 3 * (150 + 200));
}

#[test]
fn each_part_of_a_mesh_has_its_own_texture_and_colour() {
    let mut mesh = Mesh::default();
    for left in [-1.0, 0.0] {
        let first = mesh.positions.len() as u32;
        mesh.uvs.extend([Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X]);
        mesh.positions.extend(mesh.uvs[..4].iter().map(|uv| Vec3::new(left + uv.x, 0.5 - uv.y, 0.0)));
        mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
    }
    (mesh.normals, mesh.parts) = (vec![Vec3::Z; 8], vec![MeshPart::new(2); 2]);
    (mesh.parts[0].color, mesh.parts[1].texture) = (Vec4::new(0.4, 1.0, 1.0, 0.5), Some(0));
    let mut effect = particles(2.0, &[Vec3::ZERO]);
    let images = add_quarters(&mut effect);
    effect.meshes.push(mesh);
    effect.pools[0].draw.geometry = Geometry::Model(Model::new(0));
    let picture = drawn_with(&effect, &images, parallel());
    assert_eq!(
        [&reds(&picture, 7)[6..10], &reds(&picture, 8)[6..10]],
        [[51, 51, 50, 100], [51, 51, 150, 200]]
    );
}

#[test]
fn each_order_puts_its_last_particle_on_top() {
    // The older is half spent and has a red of 102. The younger, at 51, is the lower of the two.
    for (order, expected) in [
        (Order::OldestFirst, 51),
        (Order::MostSpentFirst, 51),
        (Order::LeastSpentFirst, 102),
        (Order::LowestYFirst, 102),
    ] {
        let mut effect = particles(4.0, &[Vec3::Y, Vec3::ZERO]);
        effect.emitters[1].bursts[0].time = 0.5;
        effect.pools[0].look.color = Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::splat(0.8))]).into();
        effect.pools[0].draw.order = order;
        assert_eq!(drawn(&effect, parallel())[(8, 8)][0], expected, "{order:?}");
    }
}

#[test]
fn what_replaces_the_picture_is_drawn_without_alpha_and_is_never_widened() {
    let mut effect = particles(1.0, &[Vec3::new(0.5, 0.5, 0.0)]);
    (effect.pools[0].draw.material.blend, effect.pools[0].look.alpha) = (Blend::Opaque, 0.0.into());
    assert_eq!(total_red(&drawn(&effect, parallel())), 255);
    effect.pools[0].look.size = 0.0.into();
    assert_eq!(total_red(&drawn(&effect, parallel())), 0);
}

#[test]
fn an_opaque_sprite_shows_the_colour_of_clear_texels() {
    let mut effect = particles(4.0, &[Vec3::ZERO]);
    effect.textures.push(Texture::new(""));
    let material = &mut effect.pools[0].draw.material;
    (material.blend, material.texture) = (Blend::Opaque, Some(0));
    let images = [Image::from_fn(1, 1, |_, _| [10, 20, 30, 0])];
    assert_eq!(drawn_with(&effect, &images, parallel())[(8, 8)].0, [10, 20, 30]);
}
