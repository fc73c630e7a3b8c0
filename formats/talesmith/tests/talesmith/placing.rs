//! Entities that are turned and scaled.

use emberlane::{
    Effect,
    draw::Camera,
    glam::{Affine3A, Quat, Vec2, Vec3},
};
use emberlane_common::Code;

use crate::support::*;

fn scene(transform: &str, members: &str) -> String {
    format!(
        r#"{{ "entities": [{{ "components": [{{ "type": "Transform", "data": {{ {transform} }} }},
        {{ "type": "ParticleEmitter", "data": {} }}] }}] }}"#,
        preset(members)
    )
}

/// The corners of each particle's quad.
fn corners(effect: &Effect, frame: Affine3A) -> Vec<Vec3> {
    let mut player = Player::placed(effect, frame);
    let (particles, camera) =
        (player.after(0.7).particles(), Camera::orthographic(Vec3::NEG_Z, Vec3::Z, Vec3::NEG_Y, 99.0, 99));
    let item = player.item(0);
    particles.iter().flat_map(|particle| item.quad(particle, &camera).unwrap().corners).collect()
}

#[test]
fn a_child_takes_its_parents_rotation_and_scale() {
    let settings = preset(&format!(r#"{ONE}, "initial": {{ "speed": 100, "size": 10 }}"#));
    for (parent, child, position, size) in [
        (r#""rotation": 1.5707964, "scale": [2, 2]"#, "", [50.0, 20.0], 20.0),
        (r#""position": [1, 2], "scale": [-3, 1]"#, "", [-29.0, -48.0], 20.0),
        (
            r#""rotation": 1.5707964, "scale": [2, 2]"#,
            r#", "rotation": 1.5707964, "scale": [2, 3]"#,
            [0.0, 70.0],
            50.0,
        ),
    ] {
        let text = format!(
            r#"{{ "entities": [{{ "id": "a", "components": [{{ "type": "Transform", "data": {{ {parent} }} }}] }},
            {{ "parent": "a", "components": [{{ "type": "Transform", "data": {{ "position": [10, 0]{child} }} }},
            {{ "type": "ParticleEmitter", "data": {settings} }}] }}] }}"#
        );
        let particle = Player::new(&import(SCENE, text).clean().effect).after(0.5).single();
        assert_at(particle.position, position, 1e-2);
        assert_near(particle.size, size, 1e-3);
    }
}

#[test]
fn an_entitys_transform_acts_as_the_hosts_does_on_the_preset() {
    let plain = r#""initial": { "speed": 60 }, "shape": { "kind": "rectangle", "offset": [5, 9], "angle": 1 },
        "forces": { "enabled": true, "gravityScale": 0.1 }, "drag": { "enabled": true },
        "noise": { "enabled": true }, "velocityOverLifetime": { "enabled": true, "linear": [9, 4] }"#;
    let busy = r#""shape": { "kind": "circle", "direction": "shape", "spread": 1, "randomizePosition": 4 },
        "velocityOverLifetime": { "enabled": true, "radial": 9, "orbital": 1 }, "renderer": { "alignment": "stretch" },
        "forces": { "enabled": true }, "collision": { "enabled": true, "groundOffset": 20, "radiusScale": 0 }"#;
    for space in ["world", "local"] {
        for (members, scale) in [
            (plain, [2.0, 0.5]),
            (plain, [-2.0, 3.0]),
            (plain, [1.0, -1.0]),
            (plain, [-2.0, -2.0]),
            (busy, [2.5, 2.5]),
        ] {
            // In the world, the kernel mirrors directions with the host's frame, and Talesmith does not.
            if space == "world" && scale.iter().any(|&scale: &f32| scale < 0.0) {
                continue;
            }
            let members = format!(r#""simulationSpace": "{space}", {members}"#);
            let transform = format!(r#""position": [7, 8], "rotation": 0.6, "scale": {scale:?}"#);
            let own = import(SCENE, scene(&transform, &members)).clean().effect;
            let (turn, place) = (Quat::from_rotation_z(0.6), Vec3::new(7.0, 8.0, 0.0));
            let frame = Affine3A::from_scale_rotation_translation(Vec2::from(scale).extend(1.0), turn, place);
            let (own, hosts) = (corners(&own, Affine3A::IDENTITY), corners(&clean(&members), frame));
            assert!(own.len() == hosts.len() && own.len() > 20);
            for (own, hosts) in own.into_iter().zip(hosts) {
                assert!(own.distance(hosts) < 0.05, "{transform} {members}: {own} {hosts}");
            }
        }
    }
}

#[test]
fn a_mirror_in_the_world_moves_the_start_and_leaves_the_direction() {
    let members =
        format!(r#"{ONE}, "initial": {{ "speed": 100 }}, "shape": {{ "offset": [5, 0], "angle": 0 }}"#);
    let effect = import(SCENE, scene(r#""scale": [-2, 1]"#, &members)).clean().effect;
    assert_at(Player::new(&effect).after(0.5).single().position, [40.0, 0.0], 1e-2);
}

#[test]
fn a_scale_that_is_approximated_warns_and_one_past_the_limits_is_an_error() {
    let marked = r#""ParticleEmitter""#;
    let turning = r#""simulationSpace": "local", "initial": { "angularVelocity": 1 }"#;
    import(SCENE, scene(r#""scale": [1, 2]"#, turning)).with_warnings(&[(Code::new("approximated"), marked)]);
    import(SCENE, scene(r#""scale": [0, 0]"#, turning)).clean();
    assert_eq!(import(SCENE, scene(r#""scale": [1e9, 1e9]"#, "")).error().code, Code::OUT_OF_RANGE);
}
