//! The ground, and the host's solids.

use std::f32::consts::FRAC_PI_2;

use emberlane::{
    EventKind,
    effect::Solid,
    glam::{Affine3A, Quat, Vec3},
};

use crate::support::*;

/// One particle of size 20 that flies down and to the right at (60, 60), and lives for four seconds.
fn drop(collision: &str) -> String {
    format!(
        r#"{ONE}, "shape": {{ "angle": 0.7853982 }}, "initial": {{ "lifetime": 4, "speed": 84.852814, "size": 20 }},
        "sizeOverLifetime": {{ "enabled": true, "size": 0.1 }}, "collision": {{ "enabled": true, {collision} }}"#
    )
}

#[test]
fn a_particle_bounces_a_radius_of_its_start_size_above_the_ground() {
    let mut player = Player::new(&clean(&drop(
        r#""groundOffset": 39.5, "radiusScale": 0.5, "bounce": 0.5, "friction": 0.25"#,
    )));
    // It lands 1/120 s before this.
    assert_at(player.after(0.5).single().position, [29.5 + 45.0 / 120.0, 29.5 - 30.0 / 120.0], 0.05);
    assert_at(player.after(0.1).single().velocity, [45.0, -30.0], 0.01);
}

#[test]
fn the_ground_tilts_and_follows_the_emitters_position_alone() {
    let effect = clean(&drop(
        r#""groundOffset": 50, "groundAngle": 1.5707964, "radiusScale": 0, "bounce": 0, "friction": 1"#,
    ));
    let transform = Affine3A::from_scale_rotation_translation(
        Vec3::splat(3.0),
        Quat::from_rotation_z(FRAC_PI_2),
        Vec3::X * 200.0,
    );
    assert_at(Player::placed(&effect, transform).after(2.0).single().position, [150.0, 50.0], 1.5);
}

#[test]
fn a_hit_adds_to_the_age_or_kills() {
    assert_near(Player::new(&clean(&drop(r#""lifetimeLoss": 0.25"#))).after(1.5).single().age, 2.5, 1e-3);
    let mut player = Player::new(&clean(&drop(r#""killOnCollision": true"#)));
    assert_eq!((player.after(0.9).count(), player.after(0.2).count()), (1, 0));
}

#[test]
fn one_that_is_born_below_the_ground_is_put_on_it() {
    assert_near(
        Player::new(&clean(&drop(r#""groundOffset": -100, "bounce": 0"#))).after(0.1).single().position.y,
        -105.0,
        0.01,
    );
}

#[test]
fn an_emitter_reports_16_hits_in_a_frame() {
    let mut player = Player::new(&clean(
        r#""emission": { "rateOverTime": 6000 },
        "collision": { "enabled": true, "groundOffset": -100, "killOnCollision": true, "sendEvents": true }"#,
    ));
    player.after(10.0 * STEP);
    assert_eq!(
        player.world.events().iter().filter(|it| matches!(it.kind, EventKind::Hit { .. })).count(),
        16
    );
}

#[test]
fn the_host_hears_of_hits_only_with_send_events() {
    for sends in [false, true] {
        let mut player = Player::new(&clean(&drop(&format!(r#""sendEvents": {sends}"#))));
        let mut hits = Vec::new();
        for _ in 0..120 {
            player.after(STEP);
            hits.extend(player.world.events().iter().filter_map(|event| match event.kind {
                EventKind::Hit { normal, velocity, .. } => Some([event.position, normal, velocity]),
                _ => None,
            }));
        }
        assert_eq!(hits.len(), usize::from(sends));
        for [point, normal, velocity] in hits {
            assert_at(point, [59.5, 64.0], 1.0);
            assert_at(normal, [0.0, -1.0], 1e-4);
            assert_at(velocity, [60.0, 60.0], 1e-2);
        }
    }
}

#[test]
fn the_hosts_solids_count_by_layer_and_its_ground_does_not() {
    for (collision, bounces) in [
        (r#""worldColliders": true"#, true),
        (r#""worldColliders": true, "layerMask": 6"#, true),
        (r#""worldColliders": true, "layerMask": 3"#, false),
        (r#""worldColliders": false"#, false),
    ] {
        let mut player = Player::new(&saved(&drop(&format!(r#""groundPlane": false, {collision}"#))));
        player.world.set_solids(&[(Solid::Plane { point: Vec3::Y * 30.0, normal: Vec3::NEG_Y }, 4)]).unwrap();
        assert_eq!(player.after(2.0).single().velocity.y < 0.0, bounces, "{collision}");
    }
}
