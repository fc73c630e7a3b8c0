//! Gravity, forces, noise and the collider.

use emberlane::{
    effect::{Collider, Expr, Response, Solid},
    glam::Vec3,
};
use emberlane_common::Code;

use crate::support::{pool, warned};

#[track_caller]
fn solid(members: &str) -> Solid {
    pool(&format!(r#""collision": {{"mode": "kill", {members}}}"#)).colliders[0].solid
}

#[test]
fn gravity_turns_with_a_local_effect_only() {
    let down = Vec3::new(0.0, -3.0, 0.0);
    let world = pool(r#""worldSpace": true, "gravity": 3, "space": "2d""#);
    assert_eq!((world.gravity, world.step.force), (down.into(), Vec3::ZERO.into()));
    let local = pool(r#""gravity": 3"#);
    assert_eq!((local.gravity, local.step.force), (Vec3::ZERO.into(), down.into()));
    assert_eq!(pool(r#""gravity": null"#).step.force, 0.0);
}

#[test]
fn directional_forces_add_up_and_idle_ones_go() {
    let forces = pool(
        r#""gravity": [0, -1, 0], "noise": {"strength": 0}, "forces": [
        {"type": "point", "x": 1, "y": 2, "z": 3, "strength": -4},
        {"type": "point", "x": 1, "y": 2, "z": 3, "strength": 0},
        {"type": "directional", "x": 2, "y": 0, "z": 0, "strength": 3},
        {"type": "directional", "x": 0, "y": 0, "z": 4, "strength": 0.5}]"#,
    )
    .step
    .force;
    let attractor = Expr::attract(Expr::placed(Vec3::new(1.0, 2.0, 3.0)), -4.0);
    assert_eq!(forces, Expr::sum([Vec3::new(6.0, -1.0, 2.0).into(), attractor]));
}

#[test]
fn noise_is_six_waves() {
    let waves = |frequency: f32, speed: f32| {
        Expr::waves(3.0, frequency, Vec3::new(1.0, 1.3, 0.8) * speed, Vec3::new(-0.7, -1.0, -1.1) * speed)
    };
    assert_eq!(pool(r#""gravity": 0, "noise": {"strength": 3}"#).step.force, waves(1.0, 1.0));
    assert_eq!(
        pool(r#""gravity": 0, "noise": {"strength": 3, "frequency": 5, "scrollSpeed": 2}"#).step.force,
        waves(5.0, 2.0)
    );
}

#[test]
fn each_collider_has_its_defaults() {
    let center = Vec3::ZERO;
    assert_eq!(solid(r#""shape": "plane""#), Solid::Plane { point: center, normal: Vec3::Y });
    assert_eq!(solid(r#""shape": "sphere""#), Solid::Sphere { center, radius: 1.0 });
    assert_eq!(solid(r#""shape": "box""#), Solid::Box { center, half_extents: Vec3::splat(0.5) });
    assert_eq!(
        solid(r#""shape": "cylinder""#),
        Solid::Cylinder { center, axis: Vec3::Y, radius: 1.0, half_height: 0.5 }
    );
}

#[test]
fn each_collider_reads_its_fields() {
    let center = Vec3::new(1.0, 2.0, 3.0);
    assert_eq!(
        solid(r#""shape": "plane", "planeY": -1"#),
        Solid::Plane { point: Vec3::NEG_Y, normal: Vec3::Y }
    );
    assert_eq!(
        solid(r#""shape": "plane", "planePoint": [1, 2, 3], "planeNormal": [0, 0, 5]"#),
        Solid::Plane { point: center, normal: Vec3::Z }
    );
    assert_eq!(
        solid(r#""shape": "sphere", "center": [1, 2, 3], "radius": 4"#),
        Solid::Sphere { center, radius: 4.0 }
    );
    assert_eq!(
        solid(r#""shape": "box", "center": [1, 2, 3], "width": 2, "height": 4, "depth": 6"#),
        Solid::Box { center, half_extents: center }
    );
    assert_eq!(
        solid(r#""shape": "cylinder", "center": [1, 2, 3], "axis": [7, 0, 0], "radius": 4, "height": 5"#),
        Solid::Cylinder { center, axis: Vec3::X, radius: 4.0, half_height: 2.5 }
    );
}

#[test]
fn the_mode_picks_the_response() {
    assert_eq!(pool(r#""collision": {"mode": "none", "bounce": 0.5, "shape": "box"}"#).colliders, []);
    let container =
        pool(r#""collision": {"mode": "bounce", "bounce": 0.25, "shape": "box", "invert": true}"#)
            .colliders
            .remove(0);
    assert_eq!((container.response, container.inverted), (Response::Bounce(0.25.into()), true));
}

#[test]
fn a_collision_without_a_shape_is_a_floor() {
    let old = r#""collision": {"mode": "kill", "planeY": -1, "planeNormal": [1, 0, 0]}"#;
    let effect = warned(old, &[(Code::REPAIRED, "{"), (Code::REPAIRED, "[1, 0, 0]")]);
    let floor = Solid::Plane { point: Vec3::NEG_Y, normal: Vec3::Y };
    assert_eq!(effect.pools[0].colliders, [Collider::new(floor, Response::Kill)]);
}
