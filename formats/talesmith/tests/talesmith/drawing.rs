//! Curves, colours, alignment, sheets and order.

use emberlane::{
    effect::{Blend, Facing, Geometry, Order},
    glam::Vec4,
};
use emberlane_common::Code;

use crate::support::*;

/// One particle of size 10 that flies at 100 pixels a second and an angle of 1, and lives for a second.
fn shot(initial: &str, members: &str) -> Player {
    Player::new(&saved(&format!(
        r#"{ONE}, "shape": {{ "angle": 1 }}, "initial": {{ "lifetime": 1, "size": 10, {initial} }}, {members}"#
    )))
}

const FAST: &str = r#""speed": 100, "rotation": 0.25"#;

fn size_curve(keys: &str) -> String {
    format!(r#""sizeOverLifetime": {{ "enabled": true, "size": [{keys}] }}"#)
}

#[test]
fn a_segment_has_the_shape_that_its_left_key_gives() {
    for (left, right, at_a_quarter) in [
        (r#""interpolation": "constant""#, 0, 1.0),
        (r#""interpolation": "linear", "outTangent": 9"#, 9, 1.25),
        (r#""inTangent": 9"#, 0, 1.15625),
        (r#""outTangent": 5"#, -5, 1.15625 + 5.0 * 0.4 * (0.140625 + 0.046875)),
    ] {
        let keys = format!(
            r#"{{ "time": 0.6, "value": 2, "inTangent": {right} }}, {{ "time": 0.2, "value": 1, {left} }}"#
        );
        let mut player = shot(FAST, &size_curve(&keys));
        for (wait, value) in [(0.1, 1.0), (0.2, at_a_quarter), (0.5, 2.0)] {
            assert_near(player.after(wait).single().size, 10.0 * value, 0.01);
        }
    }
    assert_eq!(shot(FAST, &size_curve("")).after(0.5).single().size, 0.0);
}

#[test]
fn an_unknown_interpolation_is_smooth_and_warns() {
    let keys = |word: &str| {
        size_curve(&format!(
            r#"{{ "time": 0, "value": 0, "interpolation": {word} }}, {{ "time": 1, "value": 1 }}"#
        ))
    };
    assert_acts_as(&keys(r#""bezier""#), Code::UNKNOWN_VALUE, r#""bezier""#, &keys(r#""smooth""#));
}

#[test]
fn the_gradient_is_sorted_stably_and_multiplies_the_start_colour() {
    let gradient = |stops: &str| format!(r#""colorOverLifetime": {{ "enabled": true, "color": [{stops}] }}"#);
    let stops = r#"{ "position": 1, "color": "00FFFFFF" }, { "position": 0.5, "color": "F00" }, { "position": 0.5, "color": "00F" }"#;
    let mut player = shot(r#""color": "FFFF80""#, &gradient(stops));
    assert!(player.after(0.25).single().color.abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 0.01));
    assert!(player.after(0.5).single().color.abs_diff_eq(Vec4::splat(0.5), 0.01));
    assert_eq!(clean(&gradient("")), clean(""));
}

#[test]
fn one_draw_mixes_all_four_channels() {
    let particles = Player::new(&clean(r#""initial": { "color": { "from": "00000000", "to": "FFF" } }"#))
        .after(1.0)
        .particles();
    assert!(particles.iter().all(|it| it.color == Vec4::splat(it.color.x)));
    assert!(particles.iter().any(|it| it.color != particles[0].color));
}

#[test]
fn the_angle_sums_start_direction_spin_and_rotation_over_lifetime() {
    let initial = r#""speed": -5, "rotation": 0.25, "angularVelocity": 1, "alignToDirection": true"#;
    let module = r#""rotationOverLifetime": { "enabled": true, "angularVelocity": 4,
        "overLifetime": [{ "time": 0, "value": 0, "interpolation": "linear" }, { "time": 1, "value": 1 }] }"#;
    assert_near(shot(initial, module).after(0.5).single().angle, 0.25 + 1.0 + 0.5 + 0.5, 0.03);
}

#[test]
fn velocity_and_stretch_point_along_the_motion_unless_there_is_none() {
    for (alignment, initial, angle, width) in [
        ("rotation", FAST, 0.25, 10.0),
        ("velocity", FAST, 1.0, 10.0),
        ("stretch", FAST, 1.0, 70.0),
        ("stretch", r#""speed": 0, "rotation": 0.25"#, 0.0, 10.0),
    ] {
        let mut player = shot(
            initial,
            &format!(r#""renderer": {{ "alignment": "{alignment}", "stretchLengthScale": 2 }}"#),
        );
        let particle = player.after(0.5).single();
        assert_near(particle.angle, angle, 1e-3);
        assert_at(player.item(0).drawn_size(&particle).extend(0.0), [width, 10.0], 1e-2);
    }
}

#[test]
fn a_sheet_loops_over_its_frames_by_life_or_by_age() {
    for (sheet, frames) in [
        (r#""frameCount": 99"#, [0, 1, 3, 4, 5]),
        (r#""frameCount": 4, "cycles": 2"#, [0, 2, 0, 1, 3]),
        (r#""mode": "framesPerSecond", "framesPerSecond": 10"#, [1, 3, 5, 1, 3]),
    ] {
        let mut player = shot(
            FAST,
            &format!(r#""textureSheet": {{ "enabled": true, "columns": 3, "rows": 2, {sheet} }}"#),
        );
        assert_eq!(
            [0.117, 0.2, 0.2, 0.2, 0.2].map(|wait| player.after(wait).single().frame),
            frames,
            "{sheet}"
        );
    }
    let random = r#""textureSheet": { "enabled": true, "cycles": 0.01, "randomStartFrame": true }"#;
    assert!(Player::new(&clean(random)).after(1.0).particles().iter().any(|it| it.frame > 4));
}

#[test]
fn blend_and_order_reach_the_renderer() {
    let draw = |members: &str| clean(&format!(r#""renderer": {{ {members} }}"#)).pools.remove(0).draw;
    let blends = ["alpha", "additive", "multiply", "opaque"]
        .map(|word| draw(&format!(r#""blend": "{word}""#)).material.blend);
    assert_eq!(blends, [Blend::Alpha, Blend::Additive, Blend::Multiply, Blend::Replace]);
    let orders = ["none", "oldestInFront", "youngestInFront", "byY"]
        .map(|word| draw(&format!(r#""sortMode": "{word}""#)).order);
    assert_eq!(orders, [Order::Unsorted, Order::LeastSpentFirst, Order::MostSpentFirst, Order::LowestYFirst]);
    let ranked = draw(r#""layer": -3, "sortOrder": 2.5, "sortByEmitterY": true"#);
    assert_eq!((ranked.layer, ranked.rank, ranked.ranks_by_y), (-3, 2.5, true));
    assert!(matches!(ranked.geometry, Geometry::Sprite(sprite) if sprite.facing == Facing::PlaneXy));
}

#[test]
fn with_the_renderer_off_particles_are_in_the_view_but_hidden() {
    let members = r#""renderer": { "enabled": false }"#;
    assert_eq!(clean(members).pools[0].draw.geometry, Geometry::Hidden);
    assert_eq!(Player::new(&clean(members)).after(0.55).count(), 5);
}
