//! Filtering, wrapping, mipmaps and sheets.

use emberlane::effect::*;
use emberlane::glam::{Affine3A, Vec2, Vec3};

use crate::support::effects::*;
use crate::support::{Rig, front, with};

fn white(filter: Filter) -> emberlane::Effect {
    textured(square(WHITE, 1.0, Blend::Alpha), filter)
}

#[test]
fn a_white_sprite_with_clear_black_edges_stays_white_over_white() {
    let Some(mut rig) = Rig::new() else { return };
    let pixels = with([[0; 4]; 9], |pixels| pixels[4] = [255; 4]);
    let mut effect = with(white(Filter::Linear), |effect| effect.textures[0].mipmaps = true);
    for size in [20.0, 2.0] {
        (effect.pools[0].look.size, rig.background) = (size.into(), Vec3::ZERO);
        assert!(rig.only(&effect, &[image(3, &pixels)]).picture(&front()).middle().x > 0.1);
        rig.background = Vec3::ONE;
        assert!(
            rig.picture(&front()).pixels.iter().all(|pixel| pixel.truncate().abs_diff_eq(Vec3::ONE, 0.002))
        );
    }
}

#[test]
fn mipmaps_average_light_and_only_if_asked_for() {
    let Some(mut rig) = Rig::new() else { return };
    let stripes: Vec<_> = (0..64 * 64).map(|at| if at % 8 < 2 { [255; 4] } else { [0, 0, 0, 255] }).collect();
    let mut effect = white(Filter::Linear);
    rig.only(&effect, &[image(64, &stripes)]).picture(&front()).expect_middle(BLACK);
    effect.textures[0].mipmaps = true;
    rig.only(&effect, &[image(64, &stripes)]).picture(&front()).expect_middle([0.25; 3]);
}

#[test]
fn a_linear_texture_is_not_decoded() {
    let Some(mut rig) = Rig::new() else { return };
    let effect = with(white(Filter::Linear), |effect| effect.textures[0].color_space = ColorSpace::Linear);
    rig.only(&effect, &[image(1, &[[51, 102, 153, 255]])]).picture(&front()).expect_middle([0.2, 0.4, 0.6]);
}

#[test]
fn each_wrap_mode_decides_what_lies_past_the_edge() {
    let Some(mut rig) = Rig::new() else { return };
    for (wrap, beyond) in
        [(Wrap::Clamp, [GREEN, GREEN]), (Wrap::Repeat, [RED, GREEN]), (Wrap::Mirror, [GREEN, RED])]
    {
        let mut effect = white(Filter::Nearest);
        effect.textures[0].wrap[0] = wrap;
        effect.pools[0].draw.cells.push(Cell::new(Vec2::ZERO, Vec2::splat(2.0)));
        let picture = rig.only(&effect, &[QUARTERS]).picture(&front());
        assert_eq!([16, 18].map(|x| picture.at(x, 12).to_array()), beyond, "{wrap:?}");
        picture.expect(12, 16, BLUE);
    }
}

#[test]
fn a_sheet_of_3_by_2_plays_in_order_and_holds_its_last_cell() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = white(Filter::Nearest);
    (sprite(&mut effect).columns, sprite(&mut effect).rows) = (3, 2);
    (effect.pools[0].life, effect.textures[0].color_space) = (Some(6.0.into()), ColorSpace::Linear);
    effect.pools[0].look.flipbook = Some(Flipbook::new(6, Playback::Once));
    rig.only(&effect, &[image(3, &[0, 1, 2, 3, 4, 5].map(|cell| [cell * 51, 255, 0, 255]))]);
    for cell in 0..6 {
        // Just after each second starts, and just before it ends.
        rig.picture(&front()).expect(12, 12, [cell as f32 * 0.2, 1.0, 0.0]);
        rig.step(62.0 / 64.0).picture(&front()).expect(19, 19, [cell as f32 * 0.2, 1.0, 0.0]);
        rig.step(2.0 / 64.0);
    }
    assert_eq!(rig.picture(&front()).extent(), None);
}

#[test]
fn adding_a_program_again_replaces_its_images_and_no_others() {
    let Some(mut rig) = Rig::new() else { return };
    let (red, green) = (image(1, &[[255, 0, 0, 255]]), image(1, &[[0, 255, 0, 255]]));
    let program = rig.load(&white(Filter::Linear), &[red]);
    rig.place(&program, Affine3A::IDENTITY);
    rig.add(&white(Filter::Linear), &[red], Vec3::X * 10.0).picture(&front()).expect_middle(RED);

    rig.renderer.add_program(&program.clone(), &[green]).unwrap();
    let picture = rig.picture(&front());
    picture.expect_middle(GREEN);
    picture.expect(26, 16, RED);
}
