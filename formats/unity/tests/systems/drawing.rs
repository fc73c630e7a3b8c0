//! Render modes, alignments, pivots, flips and order.

use std::f32::consts::FRAC_1_SQRT_2;

use emberlane::{
    effect::{Geometry, Order},
    glam::{Affine3A, EulerRot, Quat, Vec3},
};
use emberlane_common::{
    MemorySource,
    testing::{Player, assert_near, mean},
};

use crate::support::*;

fn mesh(slot: &str, id: u32) -> String {
    format!("m_RenderMode: 4; m_Mesh{slot}: {{fileID: {id}, guid: 0000000000000000e000000000000000}}")
}

#[track_caller]
fn assert_sides(player: &Player, right: Vec3, up: Vec3) {
    assert_near(
        player.sides("a").map(<[f32; 3]>::from).as_flattened(),
        [right, up].map(<[f32; 3]>::from).as_flattened(),
        5e-3,
    );
}

fn model(player: &Player) -> Affine3A {
    player.item("a").model_transform(&player.only("a")).unwrap()
}

#[test]
fn a_billboard_faces_the_view_the_worlds_axes_its_own_or_its_velocity() {
    let cases = [
        (0, Vec3::NEG_Z, Vec3::Y),
        (3, Vec3::NEG_Z, Vec3::Y),
        (1, Vec3::X, Vec3::Y),
        (2, Vec3::X, Vec3::NEG_Z),
        (4, Vec3::X, Vec3::NEG_Z),
    ];
    for (alignment, right, up) in cases {
        let system =
            system().upright().main("startSpeed: 1").renderer(&format!("m_RenderAlignment: {alignment}"));
        for system in [system.clone(), system.in_world()] {
            let mut player = system.play();
            player.camera = camera(Vec3::X, Vec3::Y);
            player.at(1.0);
            if alignment == 4 {
                assert_near(player.normal("a"), right.cross(up), 5e-3);
            } else {
                assert_sides(&player, right, up);
            }
        }
    }
}

#[test]
fn a_stretched_billboard_has_its_left_edge_at_the_particle() {
    let system = system().module("Velocity", "x: -4").main("startSize: 0.5; startRotation: 1");
    let mut player = system.renderer("m_RenderMode: 1; m_LengthScale: 3; m_VelocityScale: 0.25").play();
    assert_sides(player.at(1.0), Vec3::X * 2.5, Vec3::Y * 0.5);
    let [top_left, _, _, bottom_left] = player.quad("a").corners;
    assert_near(top_left.midpoint(bottom_left), [-4.0, 0.0, 0.0], 1e-3);
}

#[test]
fn a_stretched_billboard_follows_a_flow() {
    let system = system()
        .module("Velocity", &format!("y: {}", line(0.0, 10.0)))
        .renderer("m_RenderMode: 1; m_LengthScale: 0; m_VelocityScale: 1");
    assert_near(system.play().at(3.0).sides("a")[0], [0.0, -3.0, 0.0], 0.02);
}

#[test]
fn level_and_upright_billboards_are_smaller() {
    for (mode, up) in [(2, Vec3::Z), (3, Vec3::Y)] {
        let mut player = system().upright().renderer(&format!("m_RenderMode: {mode}")).play();
        player.camera = camera(Vec3::new(0.0, -0.6, 0.8), Vec3::Y);
        assert_sides(player.at(1.0), Vec3::X * FRAC_1_SQRT_2, up * FRAC_1_SQRT_2);
    }
}

#[test]
fn a_pivot_moves_the_quad_or_the_mesh_before_it_turns() {
    let system =
        system().main("startSize: 2; startRotation: 1.5707964").renderer("m_Pivot: {x: 0, y: 0.5, z: 0}");
    let corners = system.play().at(1.0).quad("a").corners;
    assert_near(corners[0].midpoint(corners[2]), Vec3::X, 1e-3);
    let effect = system.renderer(&mesh("", 10202)).play().effect;
    let Geometry::Model(model) = effect.pools[0].draw.geometry else { panic!("it should be a model") };
    assert_eq!(effect.meshes.len(), 1);
    assert!(effect.meshes[model.mesh].positions.iter().all(|it| it.y == 0.0 || it.y == 1.0));
}

#[test]
fn a_share_of_the_particles_is_mirrored_in_new_and_old_files() {
    for system in
        [system().renderer("m_Flip: {x: 0.3, y: 1, z: 0}"), system().module("UV", "flipU: 0.3; flipV: 1")]
    {
        let particles = system.burst(2000).after(0.1);
        assert_near([mean(&particles, |it| it.size), mean(&particles, |it| it.height)], [0.4, -1.0], 0.07);
    }
}

#[test]
fn a_mesh_turns_about_z_then_x_then_y_from_the_axes_of_its_alignment() {
    let own = Quat::from_euler(EulerRot::YXZ, 0.7, 0.3, 1.1);
    let stand = Quat::from_euler(EulerRot::YXZ, 2.0, -0.8, 0.4);
    let turned = system().main("rotation3D: 1; startRotationX: 0.3; startRotationY: 0.7; startRotation: 1.1");
    let turned = turned.main("size3D: 1; startSize: 1; startSizeY: 2; startSizeZ: 3");
    let turned = turned.transform(&format!(
        "m_LocalRotation: {{x: {}, y: {}, z: {}, w: {}}}",
        stand.x, stand.y, stand.z, stand.w
    ));
    for (alignment, base) in [(1, Quat::IDENTITY), (2, stand)] {
        let system = turned.clone().renderer(&format!("m_RenderAlignment: {alignment}"));
        for system in [system.clone(), system.in_world()] {
            let expected =
                Affine3A::from_scale_rotation_translation(Vec3::new(1.0, 2.0, 3.0), base * own, Vec3::ZERO);
            assert_near(
                model(system.clone().renderer(&mesh("", 10202)).play().at(1.0)).to_cols_array(),
                expected.to_cols_array(),
                5e-3,
            );
            // Unity's own quad is drawn as a sprite.
            assert_sides(
                system.renderer(&mesh("", 10210)).play().at(1.0),
                base * own * Vec3::X,
                base * own * Vec3::Y * 2.0,
            );
        }
    }
}

#[test]
fn a_mesh_can_point_along_its_velocity_or_the_view() {
    let cube =
        system().upright().module("Velocity", "x: 3; y: 4; inWorldSpace: 1").renderer(&mesh("", 10202));
    assert_near(
        Vec3::from(model(cube.clone().renderer("m_RenderAlignment: 4").play().at(1.0)).z_axis),
        [0.6, 0.8, 0.0],
        5e-3,
    );
    let mut player = cube.play();
    player.change_environment(|environment| environment.camera = Vec3::X * -9.0);
    assert_near(
        model(player.at(1.0)).matrix3.to_cols_array(),
        [0.0, 0.0, -1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 0.0],
        5e-3,
    );
}

#[test]
fn each_particle_shows_one_of_several_meshes() {
    let system = system().burst(2000).renderer(&mesh("", 10202)).renderer(&mesh("2", 10207));
    let mut player = system.renderer("m_MeshDistribution: 1; m_MeshWeighting: 1; m_MeshWeighting2: 3").play();
    let cubes = player.at(0.1).pool("a").iter().filter(|it| it.size > 0.0).count();
    assert_near(cubes, 500.0, 70.0);
    assert_eq!(cubes + player.pool("a mesh 2").len(), 2000);
}

#[test]
fn some_renderers_draw_nothing() {
    for keys in ["m_Enabled: 0", "m_RenderMode: 5", "m_RenderMode: 4", "m_MaxParticleSize: 0"] {
        assert_eq!(system().renderer(keys).play().effect.pools[0].draw.geometry, Geometry::Hidden, "{keys}");
    }
}

#[test]
fn particles_are_sorted_as_the_renderer_says() {
    let order = |mode: u8| system().renderer(&format!("m_SortMode: {mode}"));
    let expected =
        [Order::Unsorted, Order::BackToFront, Order::LeastSpentFirst, Order::OldestFirst, Order::BackToFront];
    assert_eq!([0, 1, 2, 3, 4].map(|mode| order(mode).play().effect.pools[0].draw.order), expected);
    assert_eq!(order(5).warned("not sorted").effect.pools[0].draw.order, Order::Unsorted);
}

#[test]
fn systems_are_drawn_by_layer_then_order_and_then_the_highest_fudge_first() {
    let systems = [
        system().named("fourth").renderer("m_SortingLayer: 1; m_SortingOrder: -5"),
        system().named("third").renderer("m_SortingOrder: 1; m_SortingFudge: 99"),
        system().named("second").renderer("m_SortingFudge: -1"),
        system().named("first").renderer("m_SortingFudge: 1"),
    ];
    let mut player = play(&systems, "");
    player.at(0.1);
    let mut items = Vec::from_iter(player.world.view().items());
    items.sort_by_key(|item| item.sort_key(&player.camera));
    assert_eq!(
        Vec::from_iter(items.iter().map(|it| &player.effect.pools[it.pool()].name)),
        ["first", "second", "third", "fourth"]
    );
}

#[test]
fn a_tint_multiplies_the_colour_and_an_alpha_above_one_strengthens_the_texture() {
    const GUID: &str = "0123456789abcdef0123456789abcdef";
    let stock = |id: u32| format!("{{fileID: {id}, guid: 0000000000000000f000000000000000}}");
    let material = format!(
        "%YAML 1.1\n--- !u!21 &1\nMaterial:\n  m_Shader: {}\n  m_SavedProperties:\n    m_TexEnvs:\n    - _MainTex: {{m_Texture: {}}}\n    m_Colors:\n    - _TintColor: {}\n",
        stock(200),
        stock(10300),
        rgba([0.25, 0.5, 0.5, 1.0])
    );
    let files = MemorySource::default()
        .with("Assets/m.mat", material)
        .with("Assets/m.mat.meta", format!("guid: {GUID}\n"));
    for (alpha, softness) in [(0.4, None), (0.8, Some(0.625))] {
        let system = system().main(&format!("startColor: {}", plain([1.0, 1.0, 1.0, alpha])));
        let system = system.renderer(&format!("m_Materials: [{{fileID: 1, guid: {GUID}}}]"));
        let pool = &load_among(&[system], "", &files).value.unwrap().effect.pools[0];
        assert_eq!(
            (pool.look.color.as_vector(), pool.look.alpha.as_constant()),
            (Some(Vec3::new(0.5, 1.0, 1.0)), Some(2.0 * alpha))
        );
        assert_eq!(pool.draw.material.erosion.as_ref().and_then(|it| it.softness.as_constant()), softness);
    }
}
