//! Ribbons, which go up as vertices.

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::Vec3;
use emberlane_wgpu::{Error, Light};

use crate::support::effects::*;
use crate::support::{Rig, front, with};

#[test]
fn a_ribbon_has_its_texture_from_head_to_tail_and_two_sides() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = textured(band(WHITE), Filter::Nearest);
    let picture = rig.only(&effect, &[QUARTERS]).picture(&front());
    assert_eq!(picture.extent(), Some([8..24, 14..18]));
    [(9, 14, RED), (22, 14, GREEN), (9, 17, BLUE)]
        .into_iter()
        .for_each(|(x, y, color)| picture.expect(x, y, color));

    effect.pools[0].draw.material.one_sided = true;
    for normal in [Vec3::Z, Vec3::NEG_Z] {
        effect.pools[0].look.normal = Some(normal.into());
        let picture =
            rig.only(&effect, &[QUARTERS]).picture(&with(front(), |it| it.culls_sprite_backs = true));
        assert_eq!(picture.extent(), Some([8..24, 14..18]));
    }
}

#[test]
fn a_tiled_texture_repeats_though_it_asks_to_be_clamped() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = textured(band(WHITE), Filter::Nearest);
    let Geometry::Ribbon(ribbon) = &mut effect.pools[0].draw.geometry else { unreachable!() };
    ribbon.tile = Some(4.0);
    let picture = rig.only(&effect, &[QUARTERS]).picture(&front());
    assert_eq!((8..24).filter(|&x| picture.at(x, 14) == Vec3::X).count(), 8);
    assert!((8..22).all(|x| picture.at(x, 14) != picture.at(x + 2, 14)));
}

#[test]
fn a_round_ribbon_is_lit_as_a_tube() {
    let Some(mut rig) = Rig::new() else { return };
    let viewpoint = with(front(), |it| it.light = Light::new(Vec3::new(0.6, 0.8, 0.0), Vec3::ONE, Vec3::Z));
    let flat = shaded(band(WHITE), |material| material.lit = true);
    rig.only(&flat, &[]).picture(&viewpoint).expect(22, 14, BLUE);
    // The top row leans by 0.75, so its normal is (0, 0.6, 0.8).
    let picture = rig.only(&shaded(flat, |material| material.roundness = 1.0), &[]).picture(&viewpoint);
    picture.expect(22, 14, [0.48, 0.48, 1.48]);
    picture.expect(22, 17, BLUE);
}

#[test]
fn plain_and_shaded_ribbons_share_a_view_and_like_ones_a_draw() {
    let Some(mut rig) = Rig::new() else { return };
    let eroded = |amount: Expr| {
        shaded(band(GREEN), |it| {
            it.erosion = Some(with(Erosion::default(), |it| (it.amount, it.softness) = (amount, 1.0.into())))
        })
    };
    let cut = |cutoff: f32| {
        with(shaded(band(BLUE), |it| it.alpha_cutoff = cutoff), |it| it.pools[0].look.alpha = 0.5.into())
    };
    let effects: [Effect; 6] = [
        band(RED),
        eroded(0.25.into()),
        band(WHITE),
        eroded(Expr::position().x() / 16.0 + 0.5),
        cut(0.4),
        cut(0.6),
    ];
    for (effect, y) in effects.iter().zip([12.0, 8.0, 4.0, 0.0, -4.0, -8.0]) {
        rig.add(effect, &[], Vec3::Y * y);
    }
    let picture = rig.picture(&front());
    // Along the fourth, the erosion goes from 0 to 1.
    let expected = [RED, [0.0, 0.75, 0.0], WHITE, [0.0, 0.781, 0.0], [0.0, 0.0, 0.5], BLACK];
    (4..).step_by(4).zip(expected).for_each(|(y, color)| picture.expect(11, y, color));
    assert_eq!(rig.prepare(&front()).unwrap().objects_created, 0);

    rig.only(&eroded(0.25.into()), &[]).add(&eroded(0.5.into()), &[], Vec3::Y * 8.0);
    let picture = rig.picture(&front());
    assert_eq!((picture.at(11, 16).y, picture.at(11, 8).y, rig.stats.draws), (0.75, 0.5, 1));
}

#[test]
fn too_many_vertices_are_refused() {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 300_000, ..Default::default() };
    let Some(mut rig) = Rig::with(limits, wgpu::Features::empty()) else { return };
    let long = with(band(RED), |effect| effect.emitters[0].bursts[0].count = 8000.0.into());
    let error = rig.only(&long, &[]).prepare(&front()).unwrap_err();
    assert!(matches!(error, Error::TooLarge { what: "the vertices of a view", .. }), "{error}");
    rig.only(&band(RED), &[]).picture(&front()).expect_middle(RED);
}
