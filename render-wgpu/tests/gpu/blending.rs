//! Blend modes and colour spaces, against values worked out by hand.

use emberlane::effect::{Blend, ColorSpace, Filter};
use emberlane::glam::Vec3;
use emberlane_wgpu::{OVERDRAW_STEP, Target};
use wgpu::TextureFormat::{Rgba8Unorm, Rgba8UnormSrgb};

use crate::support::effects::*;
use crate::support::{Rig, front, looking, with};

const SOURCE: [f32; 3] = [0.8, 0.4, 0.2];
const BACKGROUND: [f32; 3] = [0.5, 0.25, 1.0];

#[test]
fn each_mode_follows_its_formula() {
    let Some(mut rig) = Rig::new() else { return };
    rig.background = BACKGROUND.into();
    // At an alpha of 0.4, c·a is (0.32, 0.16, 0.08).
    for (blend, expected) in [
        (Blend::Alpha, [0.62, 0.31, 0.68]),
        (Blend::Additive, [0.82, 0.41, 1.08]),
        (Blend::Multiply, [0.46, 0.19, 0.68]),
        (Blend::Screen, [0.66, 0.37, 1.0]),
        (Blend::Subtract, [0.18, 0.09, 0.92]),
        (Blend::Opaque, SOURCE),
        (Blend::Replace, [0.32, 0.16, 0.08]),
    ] {
        let picture = rig.only(&square(SOURCE, 0.4, blend), &[]).picture(&front());
        picture.expect_middle(expected);
        picture.expect(11, 16, BACKGROUND);
    }
}

#[test]
fn no_alpha_leaves_the_target_alone_unless_the_mode_replaces_it() {
    let Some(mut rig) = Rig::new() else { return };
    rig.background = BACKGROUND.into();
    let blending = [Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Screen, Blend::Subtract];
    let replacing = [(Blend::Opaque, RED), (Blend::Replace, BLACK)];
    for (blend, expected) in blending.map(|blend| (blend, BACKGROUND)).into_iter().chain(replacing) {
        rig.only(&square(RED, 0.0, blend), &[]).picture(&front()).expect_middle(expected);
        let clear_texture = textured(square(WHITE, 1.0, blend), Filter::Linear);
        rig.only(&clear_texture, &[image(1, &[[255, 0, 0, 0]])]).picture(&front()).expect_middle(expected);
    }
}

#[test]
fn the_targets_alpha_counts_what_is_covered() {
    let Some(mut rig) = Rig::new() else { return };
    for (blend, expected) in
        [(Blend::Alpha, 0.4), (Blend::Additive, 0.0), (Blend::Opaque, 1.0), (Blend::Replace, 0.4)]
    {
        let alpha = rig.only(&square(SOURCE, 0.4, blend), &[]).picture(&front()).pixels[16 * 32 + 16].w;
        assert!((alpha - expected).abs() < 0.005, "{blend:?} left {alpha}");
    }
}

#[test]
fn subtracting_stops_at_black_in_a_target_of_bytes() {
    let Some(mut rig) = Rig::new() else { return };
    rig.background = Vec3::splat(0.6);
    let effect = with(square(SOURCE, 1.0, Blend::Subtract), |effect| effect.color_space = ColorSpace::Srgb);
    let viewpoint = looking(Vec3::NEG_Z, Vec3::Y, Target::new(Rgba8Unorm));
    rig.only(&effect, &[]).picture(&viewpoint).expect_middle([0.0, 0.2, 0.4]);
}

#[test]
fn srgb_128_reads_back_as_128_from_any_effect_in_any_target() {
    let Some(mut rig) = Rig::new() else { return };
    let (encoded, linear) = (128.0 / 255.0, 0.215_86);
    for (space, level) in [(ColorSpace::Srgb, encoded), (ColorSpace::Linear, linear)] {
        let in_space = |effect| with(effect, |effect: &mut emberlane::Effect| effect.color_space = space);
        let plain = in_space(square([level; 3], 1.0, Blend::Alpha));
        let shown = in_space(textured(square(WHITE, 1.0, Blend::Alpha), Filter::Linear));
        for (effect, images) in [(plain, &[][..]), (shown, &[image(1, &[[128, 128, 128, 255]])])] {
            rig.only(&effect, images).picture(&front()).expect_middle([linear; 3]);
            for format in [Rgba8UnormSrgb, Rgba8Unorm] {
                rig.picture(&looking(Vec3::NEG_Z, Vec3::Y, Target::new(format))).expect_middle([encoded; 3]);
            }
        }
    }
}

#[test]
fn a_colour_that_is_encoded_keeps_its_alpha() {
    let Some(mut rig) = Rig::new() else { return };
    // 0.3185 in light is sRGB 0.6.
    let viewpoint = looking(Vec3::NEG_Z, Vec3::Y, Target::new(Rgba8Unorm));
    rig.only(&square([1.0, 0.3185, 0.0], 0.4, Blend::Alpha), &[])
        .picture(&viewpoint)
        .expect_middle([0.4, 0.24, 0.0]);
}

#[test]
fn values_above_1_reach_a_float_target_from_a_linear_effect_only() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = square([6.0, 1.0, 0.0], 0.5, Blend::Additive);
    rig.only(&effect, &[]).picture(&front()).expect_middle([3.0, 0.5, 0.0]);
    (effect.color_space, effect.pools[0].look.alpha) = (ColorSpace::Srgb, 1.0.into());
    rig.only(&effect, &[]).picture(&front()).expect_middle([1.0, 1.0, 0.0]);
}

#[test]
fn a_thin_sprite_is_widened_and_gives_the_same_light() {
    let Some(mut rig) = Rig::new() else { return };
    let mut speck = square(WHITE, 1.0, Blend::Additive);
    speck.pools[0].look.size = 0.5.into();
    let picture = rig.only(&speck, &[]).picture(&front());
    assert_eq!((picture.extent(), picture.sum()), (Some([15..17, 15..17]), Vec3::splat(0.25)));
    assert_eq!(rig.picture(&with(front(), |viewpoint| viewpoint.thinnest = 0.0)).extent(), None);

    speck.pools[0].look.size = 0.0.into();
    assert_eq!(rig.only(&speck, &[]).picture(&front()).extent(), None);
}

#[test]
fn four_samples_show_half_of_a_pixel() {
    let Some(mut rig) = Rig::new() else { return };
    rig.add(&square(WHITE, 1.0, Blend::Alpha), &[], Vec3::X * 0.5);
    let picture = rig.picture(&with(front(), |viewpoint| viewpoint.target.samples = 4));
    for (x, level) in [(11, 0.0), (12, 0.5), (13, 1.0), (20, 0.5), (21, 0.0)] {
        picture.expect(x, 16, [level; 3]);
    }
}

#[test]
fn the_overdraw_view_counts_fragments_even_clear_ones() {
    let Some(mut rig) = Rig::new() else { return };
    rig.add(&square(RED, 1.0, Blend::Opaque), &[], Vec3::ZERO).add(
        &square(BLUE, 0.2, Blend::Multiply),
        &[],
        Vec3::X * 2.0,
    );
    rig.add(
        &textured(square(WHITE, 1.0, Blend::Alpha), Filter::Linear),
        &[image(1, &[[0; 4]])],
        Vec3::X * 4.0,
    );
    let picture = rig.picture(&with(front(), |viewpoint| viewpoint.overdraw = true));
    for (x, count) in [(11, 0.0), (12, 1.0), (14, 2.0), (16, 3.0), (23, 1.0)] {
        assert_eq!(picture.at(x, 16), OVERDRAW_STEP * count);
    }
}
