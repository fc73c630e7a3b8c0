//! What is too large is split or refused, and mistakes are errors.

use emberlane::Program;
use emberlane::effect::{Blend, Facing, Filter, Order};
use emberlane::glam::{Affine3A, Vec3};
use emberlane_wgpu::{Error, Image};
use wgpu::{Features, Limits, TextureFormat};

use crate::support::effects::*;
use crate::support::{Rig, front, with};

/// Its storage buffers hold 300,000 bytes.
fn small_rig() -> Option<Rig> {
    let limits =
        Limits { max_storage_buffer_binding_size: 300_000, max_buffer_size: 400_000, ..Limits::default() };
    Rig::with(Limits { max_texture_dimension_2d: 64, ..limits }, Features::empty())
}

/// So many dots of 32 bytes each, which add 2 to their pixels, spread over the view.
fn field(count: usize) -> emberlane::Effect {
    let place = |at: usize| Vec3::new((at % 16) as f32 * 2.0 - 15.0, (at / 16 % 16) as f32 * 2.0 - 15.0, 0.0);
    with(dots((0..count).map(place).collect()), |effect| effect.pools[0].look.color = Vec3::splat(2.0).into())
}

#[test]
fn a_pool_larger_than_a_buffer_is_split_and_loses_nothing() {
    let Some(mut rig) = small_rig() else { return };
    let picture = rig.only(&field(30_000), &[]).picture(&front());
    assert_eq!((rig.stats.draws, picture.sum()), (4, Vec3::splat(30_000.0 * 8.0)));
}

#[test]
fn a_sorted_pool_moves_to_the_next_buffer_whole() {
    let (Some(mut rig), Some(mut roomy)) = (small_rig(), Rig::new()) else { return };
    let sorted = with(field(9000), |effect| {
        (effect.pools[0].draw.material.blend, effect.pools[0].draw.order) =
            (Blend::Alpha, Order::LowestYFirst);
        effect.pools[0].look.alpha = 0.02.into();
    });
    // There is room for its first run after the other pool, but not for its second.
    let [split, whole] = [&mut rig, &mut roomy]
        .map(|rig| rig.only(&field(1000), &[]).add(&sorted, &[], Vec3::Z).picture(&front()));
    assert!(split == whole && whole.lit().count() == 1024);
}

#[test]
fn what_cannot_be_split_is_refused_and_the_next_frame_is_drawn() {
    let Some(mut rig) = small_rig() else { return };
    let sorted = with(field(10_000), |effect| {
        (effect.pools[0].draw.material.blend, effect.pools[0].draw.order) =
            (Blend::Alpha, Order::BackToFront);
    });
    let chain = with(field(10_000), |effect| sprite(effect).facing = Facing::chain(None));
    for effect in [sorted, chain] {
        rig.only(&square(RED, 1.0, Blend::Alpha), &[]).picture(&front()).expect_middle(RED);
        let error = rig.only(&effect, &[]).prepare(&front()).unwrap_err();
        assert!(
            matches!(error, Error::TooLarge { what: "a sorted pool", bytes: 320_000, limit: 300_000, .. }),
            "{error}"
        );
        assert_eq!(rig.paint(front().target, |pass| rig.list.draw(pass)).extent(), None);
    }
}

#[test]
fn too_many_items_and_too_large_a_mesh_are_refused() {
    let Some(mut rig) = small_rig() else { return };
    let program = rig.load(&field(1), &[]);
    (0..3000).for_each(|_| _ = rig.place(&program, Affine3A::IDENTITY));
    assert!(matches!(
        rig.step(0.1).prepare(&front()),
        Err(Error::TooLarge { what: "the table of runs", .. })
    ));

    let effect = with(cubes(field(1)), |effect| effect.meshes[0].triangles = vec![[0, 1, 2]; 40_000]);
    let error = rig.renderer.add_program(&Program::compile(&effect).unwrap(), &[]).unwrap_err();
    assert!(
        matches!(error, Error::TooLarge { what: "a mesh", bytes: 480_000, limit: 400_000, .. }),
        "{error}"
    );
}

#[test]
fn bad_images_are_refused_and_the_old_ones_stay() {
    let Some(mut rig) = small_rig() else { return };
    let program = rig.load(
        &textured(square(WHITE, 1.0, Blend::Alpha), Filter::Linear),
        &[image(64, &[[255, 0, 0, 255]; 64])],
    );
    let mut refusal =
        |images: &[Image<'_>]| rig.renderer.add_program(&program, images).unwrap_err().to_string();
    assert_eq!(
        refusal(&[image(1, &[[0; 4]; 65])]),
        "texture `image` is 1 x 65, and the device allows 64 a side"
    );
    assert_eq!(
        refusal(&[Image::new(2, 3, QUARTERS.pixels)]),
        "texture `image`: 16 bytes are not an RGBA image of 2 x 3"
    );
    assert_eq!(refusal(&[image(1, &[])]), "texture `image`: 0 bytes are not an RGBA image of 1 x 0");
    assert_eq!(refusal(&[]), "the effect needs an image for each of its textures: 1, not 0");
    rig.place(&program, Affine3A::IDENTITY);
    rig.step(0.1).picture(&front()).expect_middle(RED);
}

#[test]
fn a_removed_program_is_unknown_and_the_others_still_draw() {
    let Some(mut rig) = Rig::new() else { return };
    let program = rig.load(&with(square(RED, 1.0, Blend::Alpha), |effect| effect.name = "gone".into()), &[]);
    let handle = rig.place(&program, Affine3A::IDENTITY);
    rig.add(&dots(vec![Vec3::ZERO]), &[], Vec3::ZERO).prepare(&front()).unwrap();
    rig.renderer.remove_program(&program);
    assert!(matches!(rig.prepare(&front()), Err(Error::UnknownProgram { name, .. }) if name == "gone"));
    rig.world.remove(handle).unwrap();
    assert_eq!(rig.picture(&front()).extent(), Some([15..17, 15..17]));
}

#[test]
fn a_target_that_the_device_cannot_draw_into_is_refused() {
    let Some(mut rig) = Rig::new() else { return };
    rig.only(&square(RED, 1.0, Blend::Alpha), &[]);
    for (color, depth, samples, message) in [
        (TextureFormat::Rgba32Float, None, 1, "Rgba32Float cannot be blended"),
        (TextureFormat::Rgba8Uint, None, 1, "Rgba8Uint cannot be blended"),
        (TextureFormat::Depth32Float, None, 1, "Depth32Float cannot be blended"),
        (TextureFormat::Rgb9e5Ufloat, None, 1, "Rgb9e5Ufloat cannot be drawn into"),
        (TextureFormat::Rgba16Unorm, None, 1, "Rgba16Unorm needs a feature that the device lacks"),
        (TextureFormat::Rgba8Unorm, None, 3, "Rgba8Unorm cannot have that many samples"),
        (TextureFormat::Rgba8Unorm, Some(TextureFormat::R8Unorm), 1, "R8Unorm is not a depth format"),
    ] {
        let mut viewpoint = front();
        (viewpoint.target.color, viewpoint.target.depth, viewpoint.target.samples) = (color, depth, samples);
        assert_eq!(rig.prepare(&viewpoint).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_list_can_move_to_another_device_and_a_shader_cannot() {
    let (Some(mut rig), Some(mut other)) = (Rig::new(), Rig::new()) else { return };
    rig.only(&square(RED, 1.0, Blend::Alpha), &[]).picture(&front()).expect_middle(RED);
    other.list = std::mem::take(&mut rig.list);
    other.only(&square(GREEN, 1.0, Blend::Alpha), &[]).picture(&front()).expect_middle(GREEN);

    let shader =
        rig.renderer.create_shader("fn shade(in: Fragment) -> vec4f { return in.color; }", None).unwrap();
    let program = other.load(&square(RED, 1.0, Blend::Alpha), &[]);
    let error = other.renderer.set_shader(&program, 0, Some(&shader)).unwrap_err();
    assert_eq!(error.to_string(), "the shader cannot be used: it was made on another device");
}
