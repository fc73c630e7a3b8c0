//! Lighting and parts.

use emberlane::effect::{Blend, Filter, MeshPart, Space, Texture};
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
