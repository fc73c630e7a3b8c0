//! Each step of `docs/shading.md`, on a sprite that fills the picture.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_3};

use emberlane::Effect;
use emberlane::effect::{
    Detail, Erosion, Expr, Filter, Flipbook, Geometry, Mesh, Model, Order, Playback, Pool, Ribbon,
    RibbonPath, Sprite, Texture,
};
use emberlane_formats::Image;

use super::effects::{add_light, drawn, drawn_with, particles, staged};
use super::*;

const BLUE: [u8; 3] = [0, 0, 200];
const OPAQUE_BLACK: [u8; 4] = [0, 0, 0, 255];
/// In a normal map, this is (0, 0.8, 0.6).
const UPWARD: [u8; 4] = [128, 230, 204, 255];

/// A sprite, with unfiltered textures of one row each.
struct Card {
    effect: Effect,
    images: Vec<Image>,
}

impl Card {
    fn new(rows: &[&[[u8; 4]]], edit: impl FnOnce(&mut Pool)) -> Self {
        let (mut effect, mut texture) = (particles(16.0, &[Vec3::ZERO]), Texture::new("a"));
        texture.filter = Filter::Nearest;
        effect.textures = vec![texture; rows.len()];
        edit(&mut effect.pools[0]);
        let image = |row: &&[[u8; 4]]| Image::from_fn(row.len() as u32, 1, |x, _| row[x as usize]);
        Self { effect, images: rows.iter().map(image).collect() }
    }

    fn over(&self, background: [u8; 3]) -> RgbImage {
        staged(&self.effect, &self.images, parallel(), background.into())
    }

    fn middle(&self) -> [u8; 3] {
        self.over(BLACK)[(8, 8)].0
    }

    fn reds(&self) -> Vec<u8> {
        reds(&self.over(BLACK), 8)
    }
}

fn columns(count: u32) -> Geometry {
    let mut sprite = Sprite::default();
    sprite.columns = count;
    Geometry::Sprite(sprite)
}

/// Runs of one red each, with their lengths.
fn runs<const N: usize>(runs: [(u8, usize); N]) -> Vec<u8> {
    runs.into_iter().flat_map(|(red, len)| vec![red; len]).collect()
}

#[test]
fn a_premultiplied_texel_can_glow_or_cover() {
    for is_plain in [true, false] {
        let picture = Card::new(&[&[[102, 0, 0, 0], [102, 0, 0, 102]]], |Pool { draw, look, .. }| {
            (draw.material.texture, draw.material.blend) = (Some(0), Blend::Premultiplied);
            (draw.material.additive, look.alpha) = ((!is_plain).then(|| 0.0.into()), 0.5.into());
        })
        .over(BLUE);
        assert_eq!([picture[(4, 8)].0, picture[(12, 8)].0], [[51, 0, 200], [51, 0, 160]]);
    }
}

#[test]
fn a_frame_fades_into_the_next() {
    // An eighth of the life is a quarter of the first of two frames.
    let card = Card::new(&[&[[200, 0, 0, 255], [0, 200, 0, 255]]], |pool| {
        (pool.life, pool.look.flipbook) = (Some(8.0.into()), Some(Flipbook::new(2, Playback::Once)));
        pool.draw.geometry = columns(2);
        (pool.draw.material.texture, pool.draw.material.blends_frames) = (Some(0), true);
    });
    assert_eq!(card.middle(), [150, 50, 0]);
}

#[test]
fn the_detail_masks_repeats_and_moves() {
    let row = |tiling: f32, offset: f32| {
        let mut detail = Detail::new(0);
        (detail.tiling.x, detail.offset, detail.mask) = (tiling, (Vec3::X * offset).into(), 0.5.into());
        // Its alpha has no say.
        Card::new(&[&[[51, 0, 0, 0], [255; 4]]], |pool| pool.draw.material.detail = Some(detail)).reds()
    };
    assert_eq!(row(1.0, 0.0), runs([(153, 8), (255, 8)]));
    assert_eq!(row(1.0, 0.125), runs([(255, 2), (153, 8), (255, 6)]));
    assert_eq!(row(2.0, 0.0), runs([(153, 4), (255, 4), (153, 4), (255, 4)]));
}

#[test]
fn distortion_moves_the_texture_by_shares_of_a_frame_and_stays_in_it() {
    let mut detail = Detail::new(1);
    (detail.mask, detail.distortion) = (0.0.into(), 0.25.into());
    let sheet = [OPAQUE_BLACK, [255; 4], [99; 4], [99; 4]];
    let card = Card::new(&[&sheet, &[[255, 128, 0, 255]]], |Pool { draw, .. }| {
        (draw.geometry, draw.material.texture, draw.material.detail) = (columns(2), Some(0), Some(detail));
    });
    assert_eq!(card.reds(), runs([(0, 4), (255, 12)]));
}

#[test]
fn erosion_sharpens_what_it_leaves_and_colours_its_edge() {
    let eroded = |amount: Expr, edge_width: f32, blend| {
        let mut erosion = Erosion::default();
        (erosion.amount, erosion.softness) = (amount, 0.5.into());
        (erosion.edge_width, erosion.edge_color) = (edge_width.into(), Vec3::X.into());
        let card = Card::new(&[&[[255, 255, 255, 153]]], |Pool { draw: it, .. }| {
            (it.material.texture, it.material.erosion, it.material.blend) = (Some(0), Some(erosion), blend);
        });
        card.middle()
    };
    // Of an alpha of 0.6, 0.2 is left. The edge's share is (1 − 0.2 ÷ 0.8) × 0.4 ÷ 0.8.
    assert_eq!(eroded(0.4.into(), 0.0, Blend::Alpha), [102; 3]);
    assert_eq!(eroded(0.4.into(), 0.8, Blend::Alpha), [102, 64, 64]);
    assert_eq!(eroded(0.4.into(), 0.8, Blend::Opaque), [255, 159, 159]);
    assert_eq!(eroded(0.7.into(), 0.8, Blend::Opaque), BLACK);
    // Half of the life is over.
    assert_eq!(eroded(Expr::t(), 0.0, Blend::Alpha), [51; 3]);
}

#[test]
fn the_additive_share_covers_less_and_adds_as_much() {
    let card = Card::new(&[], |Pool { draw, look, .. }| {
        (look.color, look.alpha) = ((Vec3::X * 0.5).into(), 0.8.into());
        draw.material.additive = Some(0.5.into());
    });
    assert_eq!(card.over(BLUE)[(8, 8)].0, [102, 0, 120]);
}

#[test]
fn a_sprite_is_lit_by_its_normal_map_and_roundness() {
    // Each is 255 × (0.15 + 0.85 × the normal · (−0.48, 0.64, 0.6)).
    let lit = |edit: fn(&mut Pool)| {
        let mut card = Card::new(&[&[UPWARD]], edit);
        card.effect.pools[0].draw.material.lit = true;
        card.over(BLACK)[(2, 2)][0]
    };
    assert_eq!(lit(|_| {}), 168);
    assert_eq!(lit(|pool| pool.draw.material.normal_map = Some(0)), 227);
    // The normal is along (−11, 11, 16).
    assert_eq!(lit(|pool| pool.draw.material.roundness = 1.0), 251);
    // Turned a quarter, the map's normal is (−0.8, 0, 0.6).
    assert_eq!(lit(|it| (it.draw.material.normal_map, it.look.angle) = (Some(0), FRAC_PI_2.into())), 200);
}

#[test]
fn light_wraps_round_to_what_is_translucent() {
    // Mirrored, the normal is (0, −0.8, 0.6), and its cosine with the light −0.155.
    for (translucency, expected) in [(0.0, 38), (1.0, 130)] {
        let card = Card::new(&[&[UPWARD]], |Pool { draw: it, look, .. }| {
            (it.material.lit, it.material.normal_map, it.material.translucency) =
                (true, Some(0), translucency);
            look.size = Vec3::new(16.0, -16.0, 1.0).into();
        });
        assert_eq!(card.middle()[0], expected);
    }
}

#[test]
fn a_point_light_falls_off_from_one_fragment_to_the_next() {
    let mut card = Card::new(&[], |pool| pool.draw.material.lit = true);
    add_light(&mut card.effect, Vec3::new(0.5, -0.5, 2.0));
    // 0.66, plus 0.4 × (1 − d² ÷ 16)² × 2 ÷ d.
    assert_eq!(card.reds()[8..13], [226, 211, 186, 170, 168]);
    assert_eq!(card.middle()[1], 168);
}

#[test]
fn the_rim_keeps_what_faces_away() {
    let picture =
        Card::new(&[], |it| (it.draw.material.roundness, it.draw.material.rim) = (1.0, 2.0)).over(BLACK);
    // (1 − 16 ÷ |(−11, 11, 16)|)²
    assert_eq!([picture[(2, 2)][0], picture[(8, 8)][0]], [20, 0]);
}

#[test]
fn what_is_near_the_camera_fades() {
    // The depth is 10, and smoothstep(1/4) is 5/32.
    let red = |depth| Card::new(&[], |pool| pool.draw.material.near_fade = depth).middle()[0];
    assert_eq!([9.0, 16.0, 21.0].map(red), [255, 40, 0]);
}

#[test]
fn refraction_moves_the_picture_from_before_the_first_pool_that_refracts() {
    for refracting in [1, 2] {
        let mut card = Card::new(&[&[[255, 128, 128, 255]]], |pool| pool.look.size = 8.0.into());
        for layer in 1..=refracting {
            let Effect { mut pools, mut emitters, .. } = particles(16.0, &[Vec3::ZERO]);
            let Pool { draw, look, .. } = &mut pools[0];
            (draw.layer, look.color) = (layer, Vec3::splat(0.8).into());
            (draw.material.normal_map, draw.material.refraction) = (Some(0), Some(2.0.into()));
            emitters[0].pool = layer as usize;
            card.effect.pools.extend(pools);
            card.effect.emitters.extend(emitters);
        }
        // The normal points right, so each pixel shows the one that is two to its left.
        assert_eq!(card.reds(), runs([(0, 6), (204, 8), (0, 2)]));
    }
}

#[test]
fn the_back_of_a_two_sided_model_is_lit_as_a_front() {
    let mut mesh = Mesh::default();
    mesh.positions = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y];
    (mesh.normals, mesh.triangles) = (vec![Vec3::NEG_Z; 3], vec![[0, 2, 1]]);
    for (two_sided, expected) in [(false, 0), (true, 168)] {
        let mut model = Model::new(0);
        model.two_sided = two_sided;
        let mut card =
            Card::new(&[], |it| (it.draw.geometry, it.draw.material.lit) = (Geometry::Model(model), true));
        card.effect.meshes.push(mesh.clone());
        assert_eq!(card.middle()[0], expected);
    }
}

#[test]
fn a_sprite_that_is_turned_about_its_top_is_narrower_and_lit_from_its_side() {
    let card = Card::new(&[], |Pool { look, draw, .. }| {
        (look.rotation, draw.material.lit) = ((Vec3::Y * -FRAC_PI_3).into(), true);
    });
    // The normal is (−0.866, 0, 0.5).
    assert_eq!(card.reds(), runs([(0, 4), (193, 8), (0, 4)]));
}

#[test]
fn a_ribbon_has_its_texture_from_the_head_and_is_round_only_across() {
    let ribbon = |edit: fn(&mut Material)| {
        let mut card = Card::new(&[&[[255; 4], [102, 0, 0, 255]]], |Pool { draw, look, .. }| {
            (draw.geometry, look.size) =
                (Geometry::Ribbon(Ribbon::new(RibbonPath::trail(9, 0.5))), 2.0.into());
            edit(&mut draw.material);
        });
        card.effect.emitters = particles(0.0, &[Vec3::X * 8.0]).emitters;
        card.over(BLACK)
    };
    let plain = ribbon(|material| material.texture = Some(0));
    assert_eq!(reds(&plain, 7), runs([(0, 12), (102, 2), (255, 2)]));
    assert_eq!(total_red(&plain), 4 * (102 + 255));
    // The normals are along (0, ±1, 2).
    let round = ribbon(|material| (material.lit, material.roundness) = (true, 1.0));
    assert_eq!([7, 8].map(|row| reds(&round, row)[12..].to_vec()), [[217; 4], [93; 4]]);
}

#[test]
fn a_material_that_does_nothing_more_is_drawn_as_a_plain_one() {
    // The sprite leans through the near plane, and takes several mipmaps.
    let mut effect = particles(6.0, &[Vec3::Z * -2.0]);
    effect.textures.push(Texture::new("a"));
    let images = [Image::from_fn(64, 64, |x, y| [(x * y) as u8, 4 * x as u8, 255, 255 - 2 * y as u8])];
    let Pool { look, draw, .. } = &mut effect.pools[0];
    (look.rotation, look.alpha, draw.material.texture) =
        (Vec3::new(1.0, 0.3, 0.0).into(), 0.7.into(), Some(0));
    let plain = drawn_with(&effect, &images, perspective());
    effect.pools[0].draw.material.custom.push(Expr::t());
    let shaded = drawn_with(&effect, &images, perspective());
    assert!(total_red(&plain) > 2000);
    assert!(plain.iter().zip(shaded.iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}

#[test]
fn what_is_eroded_does_not_hide_what_is_under_it() {
    // The older is drawn last, and is all gone.
    let mut effect = particles(16.0, &[Vec3::Z, Vec3::ZERO]);
    effect.emitters[1].bursts[0].time = 0.9;
    let mut erosion = Erosion::default();
    erosion.amount = Expr::t() * 3.0;
    effect.pools[0].draw.material.erosion = Some(erosion);
    effect.pools[0].draw.order = Order::BackToFront;
    assert_eq!(drawn(&effect, parallel())[(8, 8)].0, WHITE);
}
