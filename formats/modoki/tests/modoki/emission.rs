//! The timeline, births and shapes.

use emberlane::{
    effect::{Burst, Direction, Shape, Span},
    glam::Vec3,
};
use emberlane_common::{Code, testing::Player};

use crate::support::{assert_acts_as, clean, warned};

fn up() -> Direction {
    Direction::along(Vec3::Y)
}

#[track_caller]
fn shape(members: &str) -> (Shape, Direction) {
    let emitter = clean(&format!(r#""shape": {{{members}}}"#)).emitters.remove(0);
    (emitter.shape, emitter.direction)
}

#[test]
fn a_late_burst_waits_only_if_the_effect_does_not_loop() {
    let members = r#""duration": 2, "emission": {"bursts": [
        {"time": 0, "count": 2.00000001}, {"time": 1, "count": 0}, {"time": 3, "count": 5}]}"#;
    assert_eq!(clean(members).emitters[0].bursts, [Burst::new(0.0, 3), Burst::new(2.0, 5)]);
    let once = clean(&format!(r#""looping": false, {members}"#));
    assert_eq!(once.emitters[0].bursts, [Burst::new(0.0, 3), Burst::new(3.0, 5)]);
}

#[test]
fn a_burst_cannot_come_before_the_start() {
    let at = |time: i32| format!(r#""emission": {{"bursts": [{{"time": {time}, "count": 1}}]}}"#);
    assert_acts_as(&at(-1), Code::REPAIRED, "-1", &at(0));
}

#[test]
fn filling_replaces_the_rate_and_the_bursts() {
    let meant = r#""emission": {"fillPool": true}"#;
    let emitter = clean(meant).emitters.remove(0);
    assert!(emitter.fill && emitter.rate == 0.0);
    assert_acts_as(r#""emission": {"fillPool": true, "rateOverTime": 7}"#, Code::NO_EFFECT, "7", meant);
    let bursts = r#"[{"time": 0, "count": 1}]"#;
    assert_acts_as(
        &format!(r#""emission": {{"fillPool": true, "bursts": {bursts}}}"#),
        Code::NO_EFFECT,
        bursts,
        meant,
    );
}

#[test]
fn prewarm_covers_one_duration() {
    assert_eq!(clean(r#""prewarm": true, "duration": 1.25"#).prewarm, 1.25);
}

#[test]
fn the_gpu_is_asked_for_only_where_modoki_grants_it() {
    let request = r#""simulation": "gpu", "emission": {"fillPool": true}"#;
    let forces = |count| {
        let force = r#"{"type": "point", "x": 0, "y": 0, "z": 0, "strength": 1}"#;
        format!(r#""forces": [{}]"#, vec![force; count].join(","))
    };
    assert!(clean(&format!(r#"{request}, "trail": {{"enabled": false}}, {}"#, forces(8))).prefers_gpu);
    let refusal = [(Code::NO_EFFECT, r#""gpu""#)];
    assert!(!warned(r#""simulation": "gpu""#, &refusal).prefers_gpu);
    for obstacle in [
        r#""space": "2d""#,
        r#""trail": {"enabled": true}"#,
        r#""id": "me", "subEmitters": [{"trigger": "death", "effect": "me"}]"#,
        r#""shape": {"type": "polyline"}"#,
        &forces(9),
    ] {
        assert!(!warned(&format!("{request}, {obstacle}"), &refusal).prefers_gpu, "{obstacle}");
    }
}

#[test]
fn radii_come_from_the_most_specific_keys() {
    for (members, inner, outer) in [
        (r#""radius": 2"#, 0.0, 2.0),
        (r#""radius": 2, "fromShell": true"#, 2.0, 2.0),
        (r#""radius": 2, "radiusStart": 1"#, 1.0, 2.0),
        (r#""radiusEnd": 3, "fromShell": true"#, 3.0, 3.0),
        (r#""radiusStart": 4, "radiusEnd": 3"#, 3.0, 4.0),
    ] {
        let expected = (Shape::Sphere { radius: Span::new(inner, outer) }, Direction::Outward);
        assert_eq!(shape(&format!(r#""type": "sphere", {members}"#)), expected);
    }
}

#[test]
fn round_shapes_lie_across_their_axis() {
    let axis = Vec3::new(0.6, 0.0, -0.8);
    let cylinder = |axis: Vec3, length: f32| Shape::Cylinder {
        axis: axis.into(),
        radius: Span::new(0.0, 0.3),
        length: length.into(),
    };
    assert_eq!(
        shape(r#""type": "cone", "axis": [3, 0, -4], "angle": 180"#),
        (cylinder(axis, 0.0), Direction::cone(axis, std::f32::consts::PI))
    );
    assert_eq!(
        shape(r#""type": "cylinder", "axis": [3e-200, 0, -4e-200]"#),
        (cylinder(axis, 1.0), Direction::along(axis))
    );
    assert_eq!(shape(r#""type": "circle""#), (cylinder(Vec3::Y, 0.0), up()));
    assert_eq!(shape(r#""type": "point""#), (Shape::Point, up()));
}

#[test]
fn a_box_is_hollow_if_its_inner_size_has_a_positive_part() {
    let outer = Vec3::new(1.0, 2.0, 3.0);
    assert_eq!(shape(r#""type": "box""#), (Shape::Box { half_extents: Vec3::ONE.into() }, up()));
    assert_eq!(
        shape(r#""type": "box", "size": [1, 2, 3], "sizeStart": [0, 0, 0]"#).0,
        Shape::Box { half_extents: outer.into() }
    );
    assert_eq!(
        shape(r#""type": "box", "sizeEnd": [1, 2, 3], "sizeStart": [0, 1, 0]"#).0,
        Shape::BoxFaces { inner: Vec3::Y.into(), outer: outer.into() }
    );
}

#[test]
fn a_polyline_drops_its_bad_pairs() {
    let members =
        r#""shape": {"type": "polyline", "axis": [2, 0, 0], "points": [[1, 2], [3], [4, 5], [6, 7, 8]]}"#;
    let emitter =
        warned(members, &[(Code::REPAIRED, "[3]"), (Code::REPAIRED, "[6, 7, 8]")]).emitters.remove(0);
    assert_eq!(emitter.shape, Shape::Polyline(vec![Vec3::new(1.0, 2.0, 0.0), Vec3::new(4.0, 5.0, 0.0)]));
    assert_eq!(emitter.direction, Direction::along(Vec3::X));
    assert_eq!(shape(r#""type": "polyline""#), (Shape::Point, up()));
}

#[test]
fn a_field_that_the_shape_does_not_read_warns_unless_it_is_a_default() {
    let circle = r#""shape": {"type": "circle", "axis": [0, 1, 0], "angle": 20}"#;
    assert_acts_as(r#""shape": {"type": "circle", "axis": [1, 0, 0]}"#, Code::NO_EFFECT, "[1, 0, 0]", circle);
    assert_acts_as(
        r#""shape": {"type": "box", "fromShell": true}"#,
        Code::NO_EFFECT,
        "true",
        r#""shape": {"type": "box"}"#,
    );
    assert_acts_as(
        r#""shape": {"radius": 5, "radiusEnd": 2}"#,
        Code::NO_EFFECT,
        "5",
        r#""shape": {"radius": 2}"#,
    );
}

#[test]
fn an_effect_that_is_fired_and_forgotten_goes_after_one_pass_and_one_life() {
    for emission in [r#"{ "rateOverTime": 9 }"#, r#"{ "fillPool": true }"#] {
        let members = format!(
            r#""duration": 1, "startLifetime": {{ "min": 0.5, "max": 0.5 }}, "emission": {emission}"#
        );
        let program = emberlane::Program::compile(&crate::support::clean(&members)).unwrap();
        let mut player =
            Player::spawned(&program, emberlane::Spawn::default().fire_and_forget()).with_step(0.05);
        let steps = (1..999).find(|_| {
            player.after(0.05);
            player.world.stats(player.handle).is_err()
        });
        assert!(steps.is_some_and(|steps| (21..=32).contains(&steps)), "{emission}: {steps:?}");
    }
}
