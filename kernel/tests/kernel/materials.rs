//! What a material takes from each particle, and which materials share a batch.

use std::collections::BTreeSet;

use emberlane::Effect;
use emberlane::draw::{Frame, Primitive, Shading};
use emberlane::effect::{
    Axes, Blend, ColorSpace, Detail, Erosion, Expr, Flipbook, FrameRate, Geometry, Material, Playback,
    Ribbon, RibbonPath, Texture, Wrap,
};
use emberlane::glam::{Vec2, Vec3};

use crate::support::check::assert_near;
use crate::support::effects::{add_flipbook, add_model, burst};
use crate::support::rig::Rig;
use crate::support::with;

fn made_of(edit: impl FnOnce(&mut Material)) -> Effect {
    with(burst(1, 8.0), |effect| {
        effect.textures = vec![Texture::new("first"), Texture::new("second")];
        edit(&mut effect.pools[0].draw.material);
    })
}

#[test]
fn each_expression_reaches_its_own_number_within_its_range_and_only_those_that_vary_have_columns() {
    let mut effect = made_of(|material| {
        material.erosion = Some(with(Erosion::default(), |it| {
            (it.softness, it.edge_width, it.edge_color) =
                (0.0.into(), 0.125.into(), Expr::vec(Expr::age(), 0.5, -1.0));
        }));
        material.detail = Some(with(Detail::new(1), |it| {
            (it.offset, it.mask, it.distortion) =
                (Expr::vec(3.0, Expr::age() * -2.0, 9.0), 7.0.into(), 0.375.into());
        }));
        (material.additive, material.refraction) = (Some(0.75.into()), Some(0.5.into()));
        (material.custom, material.near_fade) = (vec![11.0.into(), Expr::age() + 10.0], 2.0);
    });
    effect.convert(Axes::Z_UP, 10.0);
    for (space, red) in [(ColorSpace::Linear, 2.0), (ColorSpace::Srgb, 1.0)] {
        let (mut rig, mut frame) =
            (Rig::new(&with(effect.clone(), |it| it.color_space = space)), Frame::new());
        frame.copy_drawn(rig.run(8, 0.25).world.view(), false, |_| true);
        let expected = Shading {
            erosion: 0.25,
            softness: 1.0 / 1024.0,
            edge_width: 0.125,
            additive: 0.75,
            edge_color: [red, 0.5, 0.0],
            refraction: 5.0,
            offset: [3.0, -4.0],
            mask: 1.0,
            distortion: 0.375,
            custom: [11.0, 12.0, 0.0, 0.0],
        };
        for item in [rig.item(), frame.view().items().next().unwrap()] {
            let [ours, expected] = [item.shading(&item.particles().next().unwrap()), expected]
                .map(bytemuck::cast::<_, [f32; 16]>);
            ours.into_iter().zip(expected).for_each(|(ours, expected)| assert_near(ours, expected, 1e-5));
            assert_eq!(item.program().shading(0).unwrap().varying, 1 | 1 << 4 | 1 << 9 | 1 << 13);
            assert_eq!(
                (item.runs().next().unwrap().shading().len(), item.passes()[0].material.near_fade),
                (4, 20.0)
            );
        }
    }
}

#[test]
fn a_frame_fades_into_the_one_that_plays_next() {
    let cases = [
        (Playback::Once, [0, 1, 2, 2, 2, 2]),
        (Playback::Loop, [0, 1, 2, 0, 1, 2]),
        (Playback::PingPong, [0, 1, 2, 1, 0, 1]),
    ];
    for (playback, frames) in cases {
        let mut effect = made_of(|material| material.blends_frames = true);
        add_flipbook(
            &mut effect.pools[0],
            with(Flipbook::new(3, playback), |it| it.rate = FrameRate::PerSecond(1.0.into())),
        );
        let mut rig = Rig::new(&effect);
        for pair in frames.windows(2) {
            let particle = rig.step(0.25).only();
            assert_eq!([particle.frame, particle.next_frame], pair);
            assert_near(particle.frame_share, 0.25, 1e-5);
            assert_eq!(rig.item().next_uvs(&particle)[2], Vec2::new(pair[1] as f32 + 1.0, 1.0) / 4.0);
            rig.run(3, 0.25);
        }
    }
}

#[test]
fn all_that_a_shader_depends_on_changes_the_batch_key_and_a_particle_s_inputs_do_not() {
    let key = |effect: &Effect| {
        let rig = with(Rig::new(effect), |rig| _ = rig.step(0.1));
        rig.item().batch_key(&rig.item().passes()[0], |texture| texture as u64)
    };
    let edits: [fn(&mut Material); 16] = [
        |_| {},
        |it| it.blend = Blend::Premultiplied,
        |it| it.texture = Some(0),
        |it| it.normal_map = Some(0),
        |it| it.detail = Some(Detail::new(0)),
        |it| it.detail = Some(Detail::new(1)),
        |it| it.detail = Some(with(Detail::new(1), |detail| detail.tiling.y = 2.0)),
        |it| it.near_fade = 0.5,
        |it| it.roundness = 0.5,
        |it| it.translucency = 0.5,
        |it| it.rim = 0.5,
        |it| it.blends_frames = true,
        |it| it.erosion = Some(Erosion::default()),
        |it| it.additive = Some(0.5.into()),
        |it| it.refraction = Some(0.5.into()),
        |it| it.custom = vec![0.5.into()],
    ];
    let ribbons = [None, Some(1.0)].map(|tile| {
        let ribbon = with(Ribbon::new(RibbonPath::Chain), |ribbon| ribbon.tile = tile);
        with(made_of(edits[2]), |effect| effect.pools[0].draw.geometry = Geometry::Ribbon(ribbon))
    });
    assert_eq!(Rig::new(&ribbons[1]).step(0.1).item().passes()[0].wrap, [Wrap::Repeat, Wrap::Clamp]);
    let keys = BTreeSet::from_iter(edits.map(made_of).iter().chain(&ribbons).map(key));
    assert_eq!(keys.len(), edits.len() + ribbons.len());
    assert!(keys.contains(&key(&made_of(|it| it.additive = Some(Expr::t())))));
}

#[test]
fn a_mesh_s_parts_keep_the_material_s_features() {
    let mut effect = made_of(|it| it.erosion = Some(Erosion::default()));
    let Geometry::Model(model) = add_model(&mut effect, Vec3::Z) else { unreachable!() };
    effect.pools[0].draw.geometry = Geometry::Model(with(model, |model| model.two_sided = true));
    let rig = with(Rig::new(&effect), |rig| _ = rig.run(8, 0.25));
    let [pass] = rig.item().passes() else { panic!("there is not one pass") };
    assert!(pass.is_shaded() && matches!(pass.primitive, Primitive::Models { two_sided: true, .. }));
    assert_near(rig.item().shading(&rig.only()).erosion, 0.25, 1e-5);
}
