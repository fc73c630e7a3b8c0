//! Lighting and parts.

use std::f32::consts::FRAC_PI_2;

use emberlane::draw::{Buffers, DrawList, ModelRecord, ViewOptions, Writer};
use emberlane::effect::{Blend, Filter, Geometry, MeshPart, Model, Space, Texture};
use emberlane::glam::{Affine3A, Vec3, Vec4};
use emberlane_wgpu::Light;

use crate::support::effects::*;
use crate::support::{Rig, float_target, front, looking, with};

#[test]
fn a_lit_face_follows_lamberts_law_even_when_mirrored() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = cubes(square(WHITE, 1.0, Blend::Additive));
    let picture = rig.only(&effect, &[]).picture(&front());
    assert_eq!((picture.extent(), picture.middle()), (Some([12..20, 12..20]), Vec3::ONE));

    (effect.pools[0].draw.material.lit, effect.pools[0].space) = (true, Space::Local);
    rig.only(&effect, &[]).picture(&front()).expect_middle([0.15 + 0.85 * 0.6; 3]);

    let (program, light) = (rig.load(&effect, &[]), Light::new(Vec3::new(0.6, 0.0, 0.8), Vec3::X, Vec3::Y));
    rig.place(
        &program,
        Affine3A::from_translation(Vec3::X * 10.0) * Affine3A::from_scale(Vec3::new(1.0, 2.0, -1.0)),
    );
    let picture = rig.step(0.1).picture(&with(front(), |viewpoint| viewpoint.light = light));
    picture.expect_middle([0.8, 1.0, 0.0]);
    picture.expect(26, 16, [0.8, 1.0, 0.0]);
    assert_eq!(rig.stats.draws, 2);
}

#[test]
fn a_model_is_scaled_then_turned_by_its_rotation_and_then_by_its_angle() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = cubes(square(WHITE, 1.0, Blend::Additive));
    let pool = &mut effect.pools[0];
    pool.draw.geometry = Geometry::Model(with(Model::new(0), |model| model.tumble = Vec3::Z));
    (pool.look.size, pool.look.angle) = (Vec3::new(4.0, -8.0, 12.0).into(), FRAC_PI_2.into());
    pool.look.rotation = Vec3::new(FRAC_PI_2, FRAC_PI_2, 0.0).into();
    // Rx · Ry takes X to Y, Y to Z and Z to X. The angle then takes X to Y, and Y to −X.
    let expected =
        Affine3A::from_cols_array_2d(&[[-4.0, 0.0, 0.0], [0.0, 0.0, -8.0], [0.0, 12.0, 0.0], [0.0; 3]]);
    let picture = rig.only(&effect, &[]).picture(&front());
    assert_eq!((picture.extent(), picture.middle()), (Some([14..18, 10..22]), Vec3::ONE));

    let (items, mut list) = (Vec::from_iter(rig.world.view().items()), DrawList::new());
    let mut models = [ModelRecord::default()];
    list.fill(&items, &ViewOptions::new(front().camera, None), |_, _| 0);
    Writer::new().write(
        &list,
        &items,
        &list.job(&items, 0, 1),
        Buffers { models: &mut models, ..Buffers::default() },
    );
    let defined = items[0].model_transform(&items[0].particles().next().unwrap()).unwrap();
    for transform in [defined, Affine3A::from_cols_array_2d(&models[0].transform)] {
        assert!(transform.abs_diff_eq(expected, 1e-4), "{transform}");
    }
}

#[test]
fn normals_follow_a_scale_that_is_uneven_mirrors_or_flattens() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = cubes(square(WHITE, 1.0, Blend::Additive));
    effect.pools[0].draw.material.lit = true;
    effect.meshes[0].normals[..4].fill(Vec3::new(0.0, 0.6, 0.8));
    effect.meshes[0].normals[4..8].fill(Vec3::new(0.0, 0.6, -0.8));
    let viewpoint = with(front(), |viewpoint| viewpoint.light = Light::new(Vec3::Z, Vec3::ONE, Vec3::ZERO));
    // Divided by 9 and 16, the Y and Z of the normal are as 0.8 is to 0.6.
    for (width, depth, lit) in [(8.0, 16.0, 0.6), (-8.0, 16.0, 0.6), (8.0, -16.0, 0.6), (8.0, 0.0, 1.0)] {
        effect.pools[0].look.size = Vec3::new(width, 9.0, depth).into();
        rig.only(&effect, &[]).picture(&viewpoint).expect_middle([lit; 3]);
    }
}

#[test]
fn each_part_has_its_own_colour_and_texture() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = cubes(textured(square(WHITE, 1.0, Blend::Opaque), Filter::Nearest));
    effect.textures.push(Texture::new("other"));
    effect.meshes[0].parts = vec![
        MeshPart::new(2),
        MeshPart::new(0),
        with(MeshPart::new(10), |part| {
            (part.texture, part.color) = (Some(1), Vec4::new(0.5, 0.25, 1.0, 1.0))
        }),
    ];
    let picture = rig.only(&effect, &[QUARTERS, image(1, &[[255, 255, 0, 255]])]).picture(&front());
    picture.expect(13, 13, RED);
    picture.expect(18, 13, GREEN);
    rig.picture(&looking(Vec3::X, Vec3::Y, float_target())).expect_middle([0.5, 0.25, 0.0]);
}
