//! Where particles start, and which way they leave.

use std::f32::consts::{FRAC_PI_2, PI};

use emberlane::glam::Vec2;
use emberlane_common::Code;

use crate::support::*;

const COUNT: usize = 4000;
const NEAR: f32 = 2e-3;

/// The start and the unit direction of many particles from a shape with these members.
fn births(shape: &str) -> Vec<(Vec2, Vec2)> {
    let particles = Player::new(&saved(&format!(
        r#""maxParticles": {COUNT}, "emission": {{ "rateOverTime": 0, "bursts": [{{ "count": {COUNT} }}] }},
        "initial": {{ "speed": 1 }}, "shape": {{ {shape} }}"#
    )))
    .after(STEP)
    .particles();
    assert_eq!(particles.len(), COUNT);
    assert!(particles.iter().all(|it| it.position.z == 0.0 && it.velocity.z == 0.0), "{shape}");
    particles
        .iter()
        .map(|it| ((it.position - it.velocity * it.age).truncate(), it.velocity.truncate()))
        .collect()
}

/// The [`births`] of particles that leave in the shape's natural direction.
fn natural(shape: &str) -> Vec<(Vec2, Vec2)> {
    births(&format!(r#""direction": "shape", {shape}"#))
}

#[track_caller]
fn assert_all(births: &[(Vec2, Vec2)], holds: impl Fn(Vec2, Vec2) -> bool) {
    assert_eq!(births.iter().find(|(start, way)| !holds(*start, *way)), None);
}

#[track_caller]
fn assert_share(births: &[(Vec2, Vec2)], share: f32, holds: impl Fn(Vec2, Vec2) -> bool) {
    assert_near(
        births.iter().filter(|(start, way)| holds(*start, *way)).count() as f32 / COUNT as f32,
        share,
        0.03,
    );
}

fn near(a: Vec2, b: Vec2) -> bool {
    a.distance(b) < NEAR
}

#[test]
fn rotation_turns_the_natural_direction_but_not_the_fixed_one_or_the_offset() {
    let shape = r#""angle": 0.5, "rotation": 1, "offset": [3, 4]"#;
    assert_all(&natural(shape), |start, way| {
        near(start, Vec2::new(3.0, 4.0)) && near(way, Vec2::from_angle(1.5))
    });
    assert_all(&births(shape), |_, way| near(way, Vec2::from_angle(0.5)));
}

#[test]
fn a_line_sends_up_whatever_the_angle() {
    let line = natural(r#""kind": "line", "size": [40, 9], "angle": 0, "rotation": 1.5707964"#);
    assert_all(&line, |start, way| {
        start.x.abs() < NEAR && start.y.abs() <= 20.0 + NEAR && near(way, Vec2::X)
    });
    assert_share(&line, 0.25, |start, _| start.y > 10.0);
}

#[test]
fn a_rectangle_is_uniform_in_area_or_along_its_sides() {
    let area = natural(r#""kind": "rectangle", "size": [60, -20]"#);
    assert_all(&area, |start, way| near(way, start.normalize()));
    assert_share(&area, 0.25, |start, _| start.x.abs() < 15.0 && start.y.abs() < 5.0);
    let edge = natural(r#""kind": "rectangle", "size": [60, 20], "emitFrom": "edge""#);
    assert_all(&edge, |start, way| (start.dot(way) - Vec2::new(30.0, 10.0).dot(way.abs())).abs() < NEAR);
    assert_share(&edge, 0.125, |_, way| near(way, Vec2::X));
    assert_share(&natural(r#""kind": "rectangle", "size": [60, 0]"#), 0.25, |start, _| start.x > 15.0);
}

#[test]
fn a_circle_is_uniform_in_its_part_of_a_ring() {
    let shape = r#""kind": "circle", "radius": -20, "innerRadius": 10, "arc": 1, "rotation": 0.5"#;
    let ring = natural(shape);
    assert_all(&ring, |start, way| {
        near(way, start.normalize()) && (start.to_angle() - 1.0).abs() < 0.5 + NEAR
    });
    assert_share(&ring, 125.0 / 300.0, |start, _| start.length() < 15.0);
    assert_all(&natural(&format!(r#"{shape}, "emitFrom": "edge""#)), |start, _| {
        (start.length() - 20.0).abs() < NEAR
    });
}

#[test]
fn outward_from_the_very_centre_is_up() {
    for shape in [r#""kind": "circle", "radius": 0"#, r#""kind": "rectangle", "size": [0, 0]"#] {
        assert_all(&natural(&format!(r#"{shape}, "angle": 0"#)), |_, way| near(way, Vec2::NEG_Y));
    }
}

#[test]
fn a_cone_fans_out_along_its_base() {
    let shape = r#""kind": "cone", "radius": 10, "coneAngle": 1, "angle": 0"#;
    assert_all(&natural(shape), |start, way| {
        start.x.abs() < NEAR && near(way, Vec2::from_angle(start.y / 20.0))
    });
    assert_all(&births(shape), |_, way| near(way, Vec2::X));
    let from_a_point = natural(r#""kind": "cone", "radius": 0, "coneAngle": 1, "angle": 0"#);
    assert_share(&from_a_point, 0.25, |_, way| way.to_angle() > 0.25);
}

#[test]
fn tiles_are_their_polygons() {
    for (tile, points) in [
        ("hexPointyTop", "[0, -20], [40, -10], [40, 10], [0, 20], [-40, 10], [-40, -10]"),
        ("hexFlatTop", "[-40, 0], [-20, 20], [20, 20], [40, 0], [20, -20], [-20, -20]"),
        ("square", "[-40, -20], [40, -20], [40, 20], [-40, 20]"),
    ] {
        assert_eq!(
            clean(&format!(r#""shape": {{ "kind": "tile", "tile": "{tile}", "cellSize": [80, 40] }}"#)),
            clean(&format!(r#""shape": {{ "kind": "polygon", "points": [{points}] }}"#)),
        );
    }
}

#[test]
fn a_concave_polygon_works_in_either_winding() {
    let mut corners = ["[0, 0]", "[30, 0]", "[30, 10]", "[10, 10]", "[10, 30]", "[0, 30]"];
    let is_inside = |point: Vec2| {
        point.min_element() > -NEAR && point.min_element() < 10.0 + NEAR && point.max_element() < 30.0 + NEAR
    };
    for _ in 0..2 {
        let shape = format!(r#""kind": "polygon", "points": [{}]"#, corners.join(","));
        let area = natural(&shape);
        assert_all(&area, |start, way| is_inside(start) && near(way, (start - 11.0).normalize()));
        assert_share(&area, 0.4, |start, _| start.x > 10.0);
        let edge = natural(&format!(r#"{shape}, "emitFrom": "edge""#));
        assert_all(&edge, |start, way| is_inside(start) && is_inside(start - way));
        assert_share(&edge, 1.0, |start, way| !is_inside(start + way));
        assert_share(&edge, 0.25, |_, way| near(way, Vec2::NEG_Y));
        corners.reverse();
    }
}

#[test]
fn a_polygon_or_a_tile_with_no_area_is_a_point_and_warns() {
    let shape = |members: &str| {
        format!(r#""shape": {{ "direction": "shape", "angle": 1, "rotation": 1, {members} }}"#)
    };
    let point = clean(&shape(r#""kind": "point""#)).emitters;
    let emitters = |members: &str, marked| warned(&shape(members), &[(Code::REPAIRED, marked)]).emitters;
    for points in ["[]", "[[1, 2], [3, 4]]", "[[0, 0], [1, 1], [5, 5]]"] {
        assert_eq!(emitters(&format!(r#""kind": "polygon", "points": {points}"#), points), point);
    }
    assert_eq!(emitters(r#""kind": "tile", "cellSize": [-9, -9]"#, "[-9, -9]"), point);
}

#[test]
fn random_spread_and_scatter_are_uniform() {
    let random = births(r#""kind": "line", "direction": "random""#);
    assert_share(&random, 0.125, |start, way| start.x > 0.0 && way.to_angle() > FRAC_PI_2);
    let spread = births(r#""angle": 0, "spread": 2, "randomizePosition": 10"#);
    assert_all(&spread, |start, way| start.length() < 10.0 + NEAR && way.to_angle().abs() < 1.0 + NEAR);
    assert_share(&spread, 0.25, |start, _| start.length() < 5.0);
    assert_share(&spread, 0.25, |_, way| way.to_angle() > 0.5);
}

#[test]
fn with_the_module_off_only_the_angle_and_spread_are_left() {
    let direction = format!(r#""angle": {PI}, "spread": 1"#);
    let off = r#""enabled": false, "kind": "circle", "direction": "shape", "offset": [9, 9], "rotation": 1, "randomizePosition": 5"#;
    assert_eq!(
        clean(&format!(r#""shape": {{ {off}, {direction} }}"#)),
        clean(&format!(r#""shape": {{ {direction} }}"#))
    );
}
