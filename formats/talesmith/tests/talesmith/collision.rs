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
    let mut play =
        Play::new(&drop(r#""groundOffset": 39.5, "radiusScale": 0.5, "bounce": 0.5, "friction": 0.25"#));
    // It lands 1/120 s before this.
    assert_at(play.one(0.5).position, [29.5 + 45.0 / 120.0, 29.5 - 30.0 / 120.0], 0.05);
    assert_at(play.one(0.1).velocity, [45.0, -30.0], 0.01);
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
    assert_at(Play::at(&effect, transform).one(2.0).position, [150.0, 50.0], 1.5);
}

#[test]
fn a_hit_adds_to_the_age_or_kills() {
    assert_near(Play::new(&drop(r#""lifetimeLoss": 0.25"#)).one(1.5).age, 2.5, 1e-3);
    let mut play = Play::new(&drop(r#""killOnCollision": true"#));
    assert_eq!((play.run(0.9).len(), play.run(0.2).len()), (1, 0));
}

#[test]
fn one_that_is_born_below_the_ground_is_put_on_it() {
    assert_near(Play::new(&drop(r#""groundOffset": -100, "bounce": 0"#)).one(0.1).position.y, -105.0, 0.01);
}

#[test]
fn an_emitter_reports_16_hits_in_a_frame() {
    let mut play = Play::new(
        r#""emission": { "rateOverTime": 6000 },
        "collision": { "enabled": true, "groundOffset": -100, "killOnCollision": true, "sendEvents": true }"#,
    );
    play.run(10.0 * STEP);
    assert_eq!(play.world.events().iter().filter(|it| matches!(it.kind, EventKind::Hit { .. })).count(), 16);
}

#[test]
fn the_host_hears_of_hits_only_with_send_events() {
    for sends in [false, true] {
        let mut play = Play::new(&drop(&format!(r#""sendEvents": {sends}"#)));
        let mut hits = Vec::new();
        for _ in 0..120 {
            play.run(STEP);
            hits.extend(play.world.events().iter().filter_map(|event| match event.kind {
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
        let mut play = Play::saved(&drop(&format!(r#""groundPlane": false, {collision}"#)));
        play.world.set_solids(&[(Solid::Plane { point: Vec3::Y * 30.0, normal: Vec3::NEG_Y }, 4)]).unwrap();
        assert_eq!(play.one(2.0).velocity.y < 0.0, bounces, "{collision}");
    }
}
