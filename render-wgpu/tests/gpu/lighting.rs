//! Normals, and the light, rims and refraction that follow from them.

use std::f32::consts::FRAC_PI_2;

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::Vec3;
use emberlane_wgpu::{Error, Image, Light, Viewpoint};

use crate::support::effects::*;
use crate::support::{Canvas, Rig, float_target, front, looking, with};

/// Normals of about (0.6, 0, 0.8) and (0, 0.6, 0.8).
const LEANS_RIGHT: Image<'_> = image(1, &[[204, 128, 230, 0]]);
const LEANS_UP: Image<'_> = image(1, &[[128, 204, 230, 0]]);

fn lit() -> Effect {
    shaded(square(WHITE, 1.0, Blend::Alpha), |material| material.lit = true)
}

fn with_normal_map(mut effect: Effect) -> Effect {
    effect.pools[0].draw.material.normal_map = Some(add_texture(&mut effect));
    effect
}

/// The view from the front, with only a white light from there.
fn lit_from(toward: Vec3) -> Viewpoint<'static> {
    with(front(), |viewpoint| viewpoint.light = Light::new(toward, Vec3::ONE, Vec3::ZERO))
}

#[test]
fn a_flat_sprite_is_lit_on_the_side_that_shows() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = lit();
    sprite(&mut effect).facing = Facing::PlaneXy;
    let light = Light::new(Vec3::new(0.6, 0.0, 0.8), Vec3::X, Vec3::Y * 0.25);
    rig.only(&effect, &[]).picture(&with(front(), |it| it.light = light)).expect_middle([0.8, 0.25, 0.0]);
    let behind = with(looking(Vec3::Z, Vec3::Y, float_target()), |it| it.light = light);
    rig.picture(&behind).expect_middle([0.0, 0.25, 0.0]);

    // The cosine there is -0.8, which wraps to 0.1.
    effect.pools[0].draw.material.translucency = 0.5;
    rig.only(&effect, &[]).picture(&behind).expect_middle([0.05, 0.25, 0.0]);
}

#[test]
fn roundness_bends_the_normals_for_light_and_for_the_rim() {
    let Some(mut rig) = Rig::new() else { return };
    // Pixel (19, 15) leans by (0.875, 0.125, 1), so its normal is (0.656, 0.094, 0.749).
    let picture =
        rig.only(&shaded(lit(), |material| material.roundness = 1.0), &[]).picture(&lit_from(Vec3::X));
    picture.expect(19, 15, [0.656; 3]);
    picture.expect(12, 15, BLACK);
    rig.picture(&lit_from(Vec3::Y)).expect(19, 15, [0.094; 3]);

    let bubble = shaded(square(WHITE, 1.0, Blend::Additive), |it| (it.roundness, it.rim) = (1.0, 2.0));
    let picture = rig.only(&bubble, &[]).picture(&front());
    picture.expect(19, 15, [0.063; 3]);
    picture.expect_middle(BLACK);
}

#[test]
fn a_normal_map_turns_and_flips_with_its_sprite_or_mesh() {
    let Some(mut rig) = Rig::new() else { return };
    let flat = with_normal_map(lit());
    let turned = with(flat.clone(), |effect| effect.pools[0].look.angle = FRAC_PI_2.into());
    let flipped = with(flat.clone(), |effect| effect.pools[0].look.flip_x = Some(true.into()));
    for (effect, right, up) in [
        (cubes(flat.clone()), Vec3::X, Vec3::Y),
        (flat, Vec3::X, Vec3::Y),
        (turned, Vec3::Y, Vec3::NEG_X),
        (flipped, Vec3::NEG_X, Vec3::Y),
    ] {
        rig.only(&effect, &[LEANS_RIGHT]).picture(&lit_from(right)).expect_middle([0.598; 3]);
        rig.only(&effect, &[LEANS_UP]).picture(&lit_from(up)).expect_middle([0.598; 3]);
    }
}

#[test]
fn a_two_sided_model_shows_its_backs_lit_from_their_own_side() {
    let Some(mut rig) = Rig::new() else { return };
    for (two_sided, faces) in [(false, 1.0), (true, 2.0)] {
        let mut effect = cubes(shaded(lit(), |material| material.blend = Blend::Additive));
        effect.pools[0].draw.geometry =
            Geometry::Model(with(Model::new(0), |model| model.two_sided = two_sided));
        rig.only(&effect, &[]).picture(&lit_from(Vec3::new(0.6, 0.0, 0.8))).expect_middle([0.8 * faces; 3]);
        effect.pools[0].draw.material.lit = false;
        rig.only(&effect, &[]).picture(&front()).expect_middle([faces; 3]);
    }
}

#[test]
fn point_lights_reach_each_fragment_and_the_host() {
    let Some(mut rig) = Rig::new() else { return };
    let mut lamp = square([2.0, 1.0, 0.0], 0.5, Blend::Alpha);
    (lamp.pools[0].draw.geometry, lamp.pools[0].look.size) = (Geometry::Light, 6.0.into());
    let (place, dark) = (Vec3::new(0.5, -0.5, 3.0), lit_from(Vec3::NEG_Z));
    for effect in [lit(), with(cubes(lit()), |it| it.pools[0].look.size = Vec3::new(8.0, 8.0, 0.0).into())] {
        let picture = rig.only(&effect, &[]).add(&lamp, &[], place).picture(&dark);
        // At a distance of 3, (1 - 1/4)² is left. At 5 it is (11/36)², and the cosine is 0.6.
        picture.expect_middle([0.5625, 0.281, 0.0]);
        picture.expect(12, 16, [0.056, 0.028, 0.0]);
    }
    let expected = emberlane::draw::Light { position: place.into(), radius: 6.0, color: [1.0, 0.5, 0.0] };
    assert_eq!((rig.list.lights(), rig.stats.draws), (&[expected][..], 1));

    lamp.emitters[0].bursts[0].count = 20.0.into();
    rig.only(&lit(), &[]).add(&lamp, &[], place).picture(&dark).expect_middle([9.0, 4.5, 0.0]);
    assert_eq!(rig.list.lights().len(), 20);

    let encoded = with(lit(), |effect| effect.color_space = ColorSpace::Srgb);
    rig.only(&encoded, &[]).add(&lamp, &[], place).picture(&dark).expect_middle([1.0, 1.0, 0.0]);
}

#[test]
fn refraction_shows_the_scene_as_it_was_at_the_break() {
    let Some(mut rig) = Rig::new() else { return };
    let mut haze =
        with_normal_map(shaded(square(WHITE, 1.0, Blend::Alpha), |it| it.refraction = Some(5.0.into())));
    (haze.pools[0].look.size, haze.pools[0].look.color) = (20.0.into(), Vec3::new(0.0, 1.0, 1.0).into());
    rig.add(&square([1.0, 0.5, 0.0], 1.0, Blend::Alpha), &[], Vec3::ZERO);
    assert_eq!(front().refraction_break(rig.world.view().items()), None);
    rig.add(&haze, &[LEANS_RIGHT], Vec3::X * 100.0);
    assert_eq!(front().refraction_break(rig.world.view().items()), None);

    // The scene is read 0.6 × 5 to the left, and is tinted. Half of the alpha moves it half as far, and covers half.
    for (space, alpha, expected) in [
        (ColorSpace::Linear, 1.0, [(13, BLACK), (16, [0.0, 0.5, 0.0]), (21, [0.0, 0.5, 0.0]), (24, BLACK)]),
        (
            ColorSpace::Srgb,
            0.5,
            [(12, [0.5, 0.25, 0.0]), (13, [0.5, 0.377, 0.0]), (20, [0.0, 0.25, 0.0]), (22, BLACK)],
        ),
    ] {
        (haze.color_space, haze.pools[0].look.alpha) = (space, alpha.into());
        rig.only(&square([1.0, 0.5, 0.0], 1.0, Blend::Alpha), &[]).add(&haze, &[LEANS_RIGHT], Vec3::Z);
        rig.add(&square(BLUE, 1.0, Blend::Alpha), &[], Vec3::new(0.0, 6.0, 2.0));

        let canvas = Canvas::new(&rig, float_target());
        let (copy, split) = (canvas.spare(), front().refraction_break(rig.world.view().items()));
        let mut viewpoint = front();
        (viewpoint.scene_color, viewpoint.breaks) = (Some(&copy), split.as_slice());
        rig.prepare(&viewpoint).unwrap();
        canvas.pass(true, |pass| rig.list.draw_section(pass, 0));
        canvas.copy_to(&copy);
        canvas.pass(false, |pass| rig.list.draw_section(pass, 1));
        let picture = canvas.read();
        expected.into_iter().for_each(|(x, color)| picture.expect(x, 16, color));
        picture.expect(19, 8, BLUE);
        picture.expect(20, 8, BLACK);
    }

    rig.picture(&front()).expect_middle([1.0, 0.5, 0.0]);
    // From the columns, the squares on either side of it then share a draw.
    assert_eq!(rig.stats.draws, if rig.reads_columns() { 1 } else { 2 }, "with no scene it is left out");
    let depth = Canvas::new(&rig, float_target()).depth;
    let mut viewpoint = front();
    viewpoint.scene_color = depth.as_ref();
    assert!(matches!(rig.prepare(&viewpoint), Err(Error::UnsupportedTarget { .. })));
}
