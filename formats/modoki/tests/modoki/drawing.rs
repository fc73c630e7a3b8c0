//! Billboards, flipbooks, meshes and trails.

use std::f32::consts::PI;

use emberlane::{
    effect::{
        Axes, Blend, ColorSpace, Facing, FirstFrame, Flipbook, FrameRate, Geometry, Order, Playback, Trail,
    },
    glam::{Vec2, Vec3},
};
use emberlane_common::{Code, Image};

use crate::support::{assert_acts_as, clean, import, pool, sprite};

#[test]
fn a_3d_billboard_turns_about_its_offset_anchor() {
    let pool = pool(
        r#""render": {"aspect": 2, "anchor": "bottom", "offset": [1, 0.25], "softParticles": true, "renderOrder": -2}"#,
    );
    let quad = sprite(&pool);
    assert_eq!((quad.facing, quad.extent), (Facing::Camera, Vec2::new(2.0, 1.0)));
    assert_eq!((quad.pivot, quad.shift), (Vec2::new(-0.5, -0.75), Vec3::ZERO));
    assert_eq!(
        (pool.draw.material.soft_depth, pool.draw.material.writes_depth, pool.draw.layer),
        (0.008, false, -2)
    );
}

#[test]
fn a_2d_billboard_is_a_scaled_cell_with_a_fixed_shift() {
    let effect = clean(
        r#""space": "2d", "render": {"aspect": 0.5, "anchor": "bottom", "offset": [3, 4], "tilesX": 2}"#,
    );
    assert_eq!((effect.axes, effect.color_space), (Axes::SCREEN, ColorSpace::Srgb));
    let quad = sprite(&effect.pools[0]);
    assert_eq!((quad.facing, quad.extent), (Facing::PlaneXy, Vec2::new(32.0, 64.0)));
    assert_eq!((quad.pivot, quad.shift), (Vec2::new(0.0, -0.5), Vec3::new(3.0, 4.0, 0.0)));
}

#[test]
fn only_alpha_blending_is_ordered() {
    for (space, word, blend, order) in [
        ("3d", "normal", Blend::Alpha, Order::BackToFront),
        ("3d", "additive", Blend::Additive, Order::Unsorted),
        ("2d", "normal", Blend::Alpha, Order::OldestFirst),
        ("2d", "multiply", Blend::Multiply, Order::Unsorted),
        ("2d", "screen", Blend::Screen, Order::Unsorted),
    ] {
        let draw = pool(&format!(r#""space": "{space}", "render": {{"blend": "{word}"}}"#)).draw;
        assert_eq!((draw.material.blend, draw.order), (blend, order));
    }
}

#[test]
fn what_belongs_to_the_other_space_or_mode_warns() {
    let flat = r#""space": "2d""#;
    let mesh = r#""render": {"mode": "mesh"}"#;
    for (members, marked, meant) in [
        (r#""render": {"blend": "screen"}"#, r#""screen""#, r#""render": {"blend": "normal"}"#),
        (r#""space": "2d", "render": {"mode": "mesh"}"#, r#""mesh""#, flat),
        (r#""space": "2d", "render": {"softParticles": true}"#, "true", flat),
        (r#""render": {"mode": "mesh", "texture": "a.png"}"#, r#""a.png""#, mesh),
        (r#""render": {"meshLit": true}"#, "true", ""),
        (r#""render": {"spriteMode": "loop"}"#, r#""loop""#, ""),
        (r#""render": {"tilesX": 2, "spriteCycles": 3}"#, "3", r#""render": {"tilesX": 2}"#),
    ] {
        assert_acts_as(members, Code::NO_EFFECT, marked, meant);
    }
}

#[test]
fn a_flipbook_needs_more_than_one_cell() {
    assert_eq!(pool(r#""render": {"tilesX": 1, "tilesY": 1}"#).look.flipbook, None);
    assert_eq!(pool(r#""render": {"tilesY": 3}"#).look.flipbook, Some(Flipbook::new(3, Playback::Once)));
    for (word, playback) in [("loop", Playback::Loop), ("pingpong", Playback::PingPong)] {
        let pool = pool(&format!(
            r#""render": {{"tilesX": 4, "tilesY": 2, "spriteMode": "{word}", "spriteCycles": 2.5, "spriteRandomStart": true}}"#
        ));
        let mut expected = Flipbook::new(8, playback);
        (expected.rate, expected.start) = (FrameRate::PerLife(2.5.into()), FirstFrame::Random);
        assert_eq!(
            (pool.look.flipbook.clone(), sprite(&pool).columns, sprite(&pool).rows),
            (Some(expected), 4, 2)
        );
    }
    let cycles =
        |count: &str| format!(r#""render": {{"tilesX": 2, "spriteMode": "loop", "spriteCycles": {count}}}"#);
    assert_acts_as(&cycles("0.5"), Code::REPAIRED, "0.5", &cycles("1"));
}

#[test]
fn the_default_disc_is_solid_in_3d_and_fades_in_2d() {
    let image = |text: &str| import(text).clean().images.remove(0);
    // Along the middle row, at 0.01, 0.26, 0.45 and 0.49 from the middle.
    let alphas = |image: &Image, left: u32| {
        [32, 48, 60, 63].map(|x| image.pixels[((32 * image.width + left + x) * 4 + 3) as usize])
    };
    assert_eq!(alphas(&image("{}"), 0), [255, 255, 110, 3]);
    assert_eq!(alphas(&image(r#"{"space": "2d"}"#), 0), [249, 123, 28, 4]);
    let sheet = image(r#"{"render": {"tilesX": 3}}"#);
    assert_eq!((sheet.width, sheet.height, alphas(&sheet, 128)), (192, 64, [255, 255, 110, 3]));
}

#[test]
fn a_mesh_tumbles_and_writes_depth_unless_additive() {
    let draw = pool(r#""render": {"mode": "mesh", "blend": "normal", "meshLit": true}"#).draw;
    let Geometry::Model(model) = draw.geometry else { panic!("{draw:?}") };
    assert_eq!((model.mesh, model.tumble), (0, Vec3::new(1.0, 0.73, 0.31)));
    assert!(draw.material.lit && draw.material.writes_depth && draw.material.texture.is_none());
    assert!(!pool(r#""render": {"mode": "mesh"}"#).draw.material.writes_depth);
}

#[test]
fn each_primitive_is_closed_and_faces_outward() {
    let tetra_edge = 0.6 * (8.0_f32 / 3.0).sqrt();
    for (name, reach, true_volume) in [
        ("box", Vec3::splat(0.5), 1.0),
        ("sphere", Vec3::splat(0.5), PI / 6.0),
        ("cone", Vec3::splat(0.5), PI / 12.0),
        ("tetra", Vec3::splat(0.6 / 3_f32.sqrt()), tetra_edge.powi(3) / 72_f32.sqrt()),
        ("torus", Vec3::new(0.56, 0.56, 0.18), 2.0 * PI * PI * 0.38 * 0.18 * 0.18),
    ] {
        let mesh =
            clean(&format!(r#""render": {{"mode": "mesh", "meshPrimitive": "{name}"}}"#)).meshes.remove(0);
        assert!(mesh.positions.iter().copied().reduce(Vec3::max).unwrap().abs_diff_eq(reach, 1e-5), "{name}");
        assert!(
            mesh.positions.iter().copied().reduce(Vec3::min).unwrap().abs_diff_eq(-reach, 1e-5),
            "{name}"
        );
        assert!(
            mesh.normals.len() == mesh.positions.len()
                && mesh.normals.iter().all(|normal| normal.is_normalized())
        );

        let (mut volume, mut net_area) = (0.0, Vec3::ZERO);
        for triangle in &mesh.triangles {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            let area = (b - a).cross(c - a);
            assert!(
                triangle.iter().all(|&index| mesh.normals[index as usize].dot(area.normalize()) > 0.8),
                "{name}"
            );
            volume += a.dot(area) / 6.0;
            net_area += area;
        }
        assert!(net_area.length() < 1e-4, "{name} has a hole");
        assert!((0.85..1.001).contains(&(volume / true_volume)), "{name} has a volume of {volume}");
    }
}

#[test]
fn a_trail_has_a_point_each_sixtieth_of_a_second() {
    assert_eq!(pool(r#""trail": {"enabled": false, "segments": 5}"#).draw.trail, None);
    let blended = pool(r#""trail": {"enabled": true, "segments": 31}, "render": {"blend": "normal"}"#);
    assert_eq!(blended.draw.trail, Some(Trail::new(31, 0.5)));
    let trail = pool(r#""trail": {"enabled": true}, "space": "2d""#).draw.trail.unwrap();
    assert_eq!((trail.points, trail.blend), (8, Blend::Additive));
}
