//! The steps of shading that need no normal, against values worked out by hand.

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Vec2, Vec3};
use emberlane_wgpu::Image;

use crate::support::effects::*;
use crate::support::{Rig, front, with};

const BACKGROUND: [f32; 3] = [0.5, 0.25, 1.0];
/// White, with an alpha of 0.2, 0.4, 0.6 and 1. On a [`square`] those lie in the columns 12, 14, 16 and 18.
const RAMP: Image<'_> =
    image(4, &[[255, 255, 255, 51], [255, 255, 255, 102], [255, 255, 255, 153], [255; 4]]);

fn detailed(mut effect: Effect, change: impl FnOnce(&mut Detail)) -> Effect {
    let detail = with(Detail::new(add_texture(&mut effect)), change);
    shaded(effect, |material| material.detail = Some(detail))
}

/// Blue, with a red edge.
fn eroding(blend: Blend) -> Effect {
    let erosion = with(Erosion::default(), |erosion| {
        (erosion.amount, erosion.softness) = (0.3.into(), 0.4.into());
        (erosion.edge_width, erosion.edge_color) = (0.2.into(), (Vec3::X * 4.0).into());
    });
    shaded(textured(square(BLUE, 1.0, blend), Filter::Nearest), |material| material.erosion = Some(erosion))
}

#[test]
fn a_premultiplied_texel_covers_by_its_alpha_and_glows_with_none() {
    let Some(mut rig) = Rig::new() else { return };
    rig.background = BACKGROUND.into();
    let mut effect = textured(square(WHITE, 0.5, Blend::Premultiplied), Filter::Nearest);
    effect.textures[0].color_space = ColorSpace::Linear;
    let texels = image(2, &[[204, 102, 0, 102], [204, 102, 0, 0]]);
    for writes_depth in [false, true] {
        effect.pools[0].draw.material.writes_depth = writes_depth;
        let picture = rig.only(&effect, &[texels]).picture(&front());
        picture.expect(13, 16, [0.8, 0.4, 0.8]);
        picture.expect(18, 16, [0.9, 0.45, 1.0]);
    }
    // A mask of 0.2 scales the glow too.
    let picture = rig.only(&detailed(effect, |_| {}), &[texels, image(1, &[[51; 4]])]).picture(&front());
    picture.expect(18, 16, [0.58, 0.29, 1.0]);
}

#[test]
fn the_additive_share_covers_less_and_adds_the_same() {
    let Some(mut rig) = Rig::new() else { return };
    rig.background = BACKGROUND.into();
    for (blend, expected) in [(Blend::Alpha, [0.77, 0.385, 0.98]), (Blend::Multiply, [0.46, 0.19, 0.68])] {
        let effect = shaded(square([0.8, 0.4, 0.2], 0.4, blend), |it| it.additive = Some(0.75.into()));
        rig.only(&effect, &[]).picture(&front()).expect_middle(expected);
    }
}

#[test]
fn a_frame_fades_into_the_next() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect =
        shaded(textured(square(WHITE, 1.0, Blend::Alpha), Filter::Linear), |it| it.blends_frames = true);
    (sprite(&mut effect).columns, sprite(&mut effect).rows) = (2, 2);
    for (played, expected) in [(0.25, [0.75, 0.25, 0.0]), (1.5, [0.0, 0.5, 0.5]), (3.5, WHITE)] {
        let flipbook =
            with(Flipbook::new(4, Playback::Once), |it| it.rate = FrameRate::Played(played.into()));
        effect.pools[0].look.flipbook = Some(flipbook);
        let picture = rig.only(&effect, &[QUARTERS]).picture(&front());
        picture.expect(12, 12, expected);
        picture.expect(19, 19, expected);
    }
}

#[test]
fn a_detail_masks_and_is_tiled_and_moved() {
    let Some(mut rig) = Rig::new() else { return };
    let mut row = |tiling: f32, offset: f32| {
        let effect = detailed(square(WHITE, 1.0, Blend::Alpha), |detail| {
            (detail.tiling, detail.offset, detail.mask) =
                (Vec2::splat(tiling), (Vec3::X * offset).into(), 0.5.into());
        });
        // Its red is neither decoded nor multiplied by its alpha.
        let picture = rig.only(&effect, &[image(2, &[[255, 0, 0, 0], [51, 0, 0, 0]])]).picture(&front());
        [12, 14, 16, 18].map(|x| (picture.at(x, 16).x * 100.0).round())
    };
    assert_eq!(row(1.0, 0.0), [100.0, 100.0, 60.0, 60.0]);
    assert_eq!(row(2.0, 0.0), [100.0, 60.0, 100.0, 60.0]);
    assert_eq!(row(1.0, 0.25), [60.0, 100.0, 100.0, 60.0]);
}

#[test]
fn a_detail_moves_the_texture_but_not_out_of_its_cell() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = detailed(textured(square(WHITE, 1.0, Blend::Alpha), Filter::Nearest), |detail| {
        (detail.mask, detail.distortion) = (0.0.into(), 0.5.into());
    });
    for (toward, expected) in [([255, 128], GREEN), ([128, 255], BLUE), ([128, 128], RED)] {
        let pixels = [[toward[0], toward[1], 0, 255]];
        rig.only(&effect, &[QUARTERS, image(1, &pixels)]).picture(&front()).expect(13, 13, expected);
    }
    sprite(&mut effect).columns = 2;
    rig.only(&effect, &[QUARTERS, image(1, &[[255, 128, 0, 255]])]).picture(&front()).expect(19, 13, RED);
}

#[test]
fn erosion_eats_the_faintest_and_leaves_an_edge() {
    let Some(mut rig) = Rig::new() else { return };
    rig.background = GREEN.into();
    // What is left of the alphas is -0.1, 0.1, 0.3 and 0.7, so they cover 0, 0.25, 0.75 and 1. The second is half edge.
    let cut = shaded(eroding(Blend::Alpha), |material| material.alpha_cutoff = 0.7);
    for (effect, expected) in [
        (eroding(Blend::Alpha), [GREEN, [0.5, 0.75, 0.125], [0.0, 0.25, 0.75], BLUE]),
        (eroding(Blend::Opaque), [GREEN, [2.0, 0.0, 0.5], BLUE, BLUE]),
        (eroding(Blend::Premultiplied), [GREEN, [0.5, 0.75, 0.3125], [0.0, 0.25, 1.25], BLUE]),
        (cut, [GREEN, GREEN, [0.0, 0.25, 0.75], BLUE]),
    ] {
        let picture = rig.only(&effect, &[RAMP]).picture(&front());
        [12, 14, 16, 18].into_iter().zip(expected).for_each(|(x, color)| picture.expect(x, 16, color));
    }
    // It eats what the mask has left, which of the last is 0.4.
    let masked = detailed(eroding(Blend::Alpha), |_| {});
    rig.only(&masked, &[RAMP, image(1, &[[102; 4]])]).picture(&front()).expect(18, 16, [0.5, 0.75, 0.125]);
}

#[test]
fn each_particle_has_its_own_inputs_and_only_those_that_vary_go_up() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = shaded(dots(vec![Vec3::X * 2.0, Vec3::X * 6.0]), |material| {
        let erosion = with(Erosion::default(), |it| (it.amount, it.softness) = (0.5.into(), 1.0.into()));
        material.erosion =
            Some(with(erosion, |it| (it.edge_width, it.edge_color) = (1.0.into(), Vec3::ZERO.into())));
    });
    effect.pools[0].look.color = Vec3::ONE.into();
    // The edge's share is 0.5 × 0.5, and the coverage is 0.5.
    rig.only(&effect, &[]).picture(&front()).expect(18, 16, [0.375; 3]);
    let constant = rig.prepare(&front()).unwrap().bytes_uploaded;

    let erosion = effect.pools[0].draw.material.erosion.as_mut().unwrap();
    erosion.edge_color = Expr::vec(0.0, Expr::position().x(), Expr::position().x() * 2.0);
    let picture = rig.only(&effect, &[]).picture(&front());
    picture.expect(18, 16, [0.375, 0.625, 0.875]);
    picture.expect(22, 16, [0.375, 1.125, 1.875]);
    let columns = if rig.reads_columns() { 2 * 2 * 4 } else { 0 };
    assert_eq!(rig.prepare(&front()).unwrap().bytes_uploaded, constant + columns);
}

#[test]
fn what_is_near_the_camera_fades() {
    let Some(mut rig) = Rig::new() else { return };
    // It is at a depth of 50, which is a quarter of the way from 40 to 80.
    for (near_fade, level) in [(50.0, 1.0), (80.0, 0.156_25), (100.0, 0.0)] {
        let effect = shaded(square(WHITE, 1.0, Blend::Alpha), |material| material.near_fade = near_fade);
        rig.only(&effect, &[]).picture(&front()).expect_middle([level; 3]);
    }
}
