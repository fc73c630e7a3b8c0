use std::f32::consts::PI;

use emberlane::glam::Vec3;
use emberlane_common::{
    Code,
    testing::{Player, assert_near, range},
};

use super::text::{Text, cloud, emitter, single};

/// Adds the reference `r`, 4 m along the emitter's X.
fn aimed(model: Text) -> Text {
    model.node("reference r", "parent e;position 4 0 0;refModel fx_ref")
}

fn mirrored(model: &Text) -> Player {
    Player::new(&model.import_with(|context| context.choices.mirrored_targets = true).clean().effect)
}

#[test]
fn gravity_pulls_evenly_toward_the_reference() {
    for selection in ["p2p_sel 0", "p2p_sel 2", "p2p_sel 1;p2p_type Gravity"] {
        let model = aimed(single(&format!("position 0 0 1;p2p 1;grav 1;drag 1;{selection}")));
        let particle = model.play().at(1.0).only("e");
        assert_near(particle.velocity, [1.0, 0.0, 0.0], 1e-3);
        assert_near(particle.position, [0.5, 0.0, 1.0], 0.01);
    }
}

#[test]
fn a_load_option_mirrors_the_reference_through_the_emitter_for_gravity_alone() {
    let model = aimed(single("p2p 1;grav 2;drag 1"));
    assert_near(mirrored(&model).at(1.0).only("e").velocity, [-2.0, 0.0, 0.0], 1e-3);
    let overruled = model.import_with(|context| {
        (context.choices.mirrored_targets, context.choices.unmirrored_targets) = (true, true);
    });
    assert_eq!(overruled.clean().effect, model.effect());
    let arc = aimed(single("p2p 1;p2p_sel 1;combinetime 1"));
    assert_near(mirrored(&arc).at(1.5).only("e").position.x, 4.0, 1e-5);
}

#[test]
fn the_hosts_point_is_never_mirrored() {
    let mut player = mirrored(&aimed(single("p2p 1;grav 2;drag 1")));
    assert_eq!(
        player.effect.property("e.target"),
        player.effect.node("r").map(|row| row.to_string()).as_deref()
    );
    player.bind("r", Vec3::Y * 9.0);
    assert_near(player.at(1.0).only("e").velocity, [0.0, 2.0, 0.0], 1e-3);
}

#[test]
fn the_target_is_the_first_reference_child_as_animated() {
    let model = aimed(single("p2p 1;grav 2;drag 1").node("dummy d", "parent e;position 0 7 0"))
        .node("reference s", "parent e");
    let mut player = model.animation("impact", "length 1;node dummy r;position 0 0 -9;endnode").play();
    assert_near(player.at(1.0).only("e").velocity, [0.0, 0.0, -2.0], 1e-3);
}

#[test]
fn drag_is_the_share_of_the_velocity_that_is_kept_after_a_second() {
    let shot = |drag| aimed(single(&format!("p2p 1;velocity 1;drag {drag}")));
    let free = shot(1.0).play().at(2.0).only("e");
    assert_near([free.position.z, free.velocity.z], [2.0, 1.0], 1e-4);
    assert_near(shot(0.4).play().at(2.0).only("e").velocity.z, 0.16, 1e-4);
    assert_near(shot(0.0).play().at(2.0).only("e").position.z, 0.0, 1e-3);
    for (drag, usable) in [(3.0, 1.0), (-1.0, 0.0)] {
        assert_eq!(shot(drag).warned(&[(Code::REPAIRED, "drag")]).effect, shot(usable).effect());
    }
}

#[test]
fn keys_on_drag_are_interpolated_as_shares() {
    // The logarithm of a share that falls evenly from 1 to 0 has a mean of −1.
    let mut player = aimed(single("p2p 1;velocity 1;drag 1")).keyed("dragkey;0 1;4 0").play();
    assert_near(player.at(2.0).only("e").velocity.z, (2.0 * 2.0_f32.ln() - 2.0).exp(), 0.01);
}

#[test]
fn without_drag_a_particle_creeps_at_a_thirtieth_of_grav_at_any_frame_rate() {
    let effect = aimed(single("p2p 1;grav 60;velocity 5")).effect();
    for rate in [30, 60, 240] {
        let mut player = Player::new(&effect);
        (0..rate).for_each(|_| player.world.step(1.0 / rate as f32));
        assert_near(player.only("e").velocity, [2.0, 0.0, 0.0], 0.01);
        assert_near(player.only("e").position, [2.0, 0.0, 0.0], 0.02);
    }
    let mut keyed = aimed(single("p2p 1")).keyed("gravkey;0 60").play();
    assert_near(keyed.at(1.0).only("e").velocity, [2.0, 0.0, 0.0], 0.01);
}

#[test]
fn drag_and_mass_join_the_pull() {
    let fields = format!("p2p 1;grav 3;drag {};mass 0.5", (-2.0_f32).exp());
    let model = single(&fields).node("reference r", "parent e;position 1e6 0 0");
    assert_near(model.play().at(6.0).only("e").velocity, [1.5, 0.0, -2.45], 0.05);
}

#[test]
fn a_step_that_passes_within_the_threshold_kills() {
    let shot = |threshold| {
        let model = cloud(&format!("birthrate 1;velocity 600;p2p 1;drag 1;threshold {threshold}"));
        model.node("reference r", "parent e;position 0.3 0 15").play().at(0.1).count()
    };
    assert_eq!([0.0, 0.25, 0.35].map(shot), [1, 1, 0]);
}

#[test]
fn an_emitter_without_a_reference_waits_for_the_hosts_target() {
    for fields in ["p2p 1", "p2p 1;p2p_sel 1", "update Lightning"] {
        let model = emitter(&format!("birthrate 5;{fields}"));
        let mut player = Player::new(&model.warned(&[(Code::MISSING_KEY, "e")]).effect);
        assert_eq!(player.at(1.0).count(), 0);
        player.bind("e.target", Vec3::X);
        assert_eq!(player.at(2.1).count(), 5, "{fields}");
    }
}

#[test]
fn a_bezier_path_has_handles_along_both_nodes_and_ignores_speed_mass_and_ground() {
    let fields = "p2p 1;p2p_sel 1;combinetime 2;p2p_bezier2 -8;p2p_bezier3 4;velocity 9;mass 1;splat 1";
    let mut player =
        single(fields).node("reference r", "parent e;position 4 0 0;orientation 1 0 0 -1.570796").play();
    assert_near(player.at(1.0).only("e").position, [2.0, 1.5, -3.0], 0.01);
    assert_near(player.at(3.0).only("e").position, [4.0, 0.0, 0.0], 1e-5);
    player.bind("r", Vec3::ONE);
    assert_near(player.at(3.1).only("e").position, Vec3::ONE, 1e-5);
}

#[test]
fn without_a_combinetime_the_path_takes_a_life() {
    assert_near(
        aimed(single("p2p 1;p2p_type Bezier;lifeExp 4")).play().at(2.0).only("e").position.x,
        2.0,
        0.02,
    );
}

#[test]
fn a_bolt_has_its_subdivisions_or_else_a_point_for_each_birth() {
    let points = |fields: &str| {
        aimed(emitter(&format!("update Lightning;lifeExp 0.1;{fields}"))).play().at(0.5).count()
    };
    let cases = [
        "birthrate 9",
        "birthrate 9;subdivision 3",
        "birthrate 1.9;subdivision 3",
        "birthrate 2;subdivision 256",
    ];
    assert_eq!(cases.map(points), [9, 4, 0, 257]);
    for (fields, marked) in [("birthrate 900", "birthrate"), ("birthrate 2;subdivision 900", "subdivision")] {
        let model = aimed(emitter(&format!("update Lightning;{fields}")));
        assert_eq!(Player::new(&model.warned(&[(Code::REPAIRED, marked)]).effect).at(0.1).count(), 257);
    }
}

#[test]
fn a_bolt_follows_keys_on_its_count() {
    let keys = "lightningSubDivkey;1 0;1 2;birthratekey;2 6;2 0";
    let mut player = aimed(emitter("update Lightning")).keyed(keys).play();
    assert_eq!([0.5, 1.5, 2.5].map(|time| player.at(time).count()), [6, 3, 0]);
}

#[test]
fn a_bolt_strays_within_a_spindle_and_has_its_look_along_its_length() {
    let fields =
        "update Lightning;birthrate 201;lightningRadius 0.3;lightningScale 10;sizeEnd 3;alphaEnd 0;p2p 1";
    let mut player = aimed(emitter(fields)).play();
    let points = player.at(0.1).pool("e");
    for point in &points {
        let fraction = point.position.x / 4.0;
        assert_near(
            [player.item("e").drawn_size(point).x, point.color.w],
            [1.0 + 2.0 * fraction, 1.0 - fraction],
            0.005,
        );
    }
    let stray = |point: &emberlane::draw::Particle| {
        point.position.with_x(0.0).length() / (PI * point.position.x / 4.0).sin().max(0.01)
    };
    assert_near(range(&points, stray), [0.0, 0.5], 0.01);
    let ribbon = player.ribbon("e");
    assert_eq!(ribbon.len(), 201);
    assert_near(ribbon[0], Vec3::ZERO, 1e-4);
    assert_near(ribbon[200], [4.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_bolt_with_no_delay_has_a_new_shape_in_each_step() {
    let mut player = aimed(emitter("update Lightning;birthrate 3;lightningRadius 1")).play();
    assert_ne!(player.at(0.1).ribbon("e"), player.at(0.1 + 1.0 / 60.0).ribbon("e"));
}

#[test]
fn a_segment_of_over_a_metre_strays_as_one_of_a_metre() {
    let bolt = || emitter("update Lightning;birthrate 3;lightningScale 0.5;lightningRadius 0.25");
    let reaching = |metres| bolt().node("reference r", &format!("parent e;position {metres} 0 0"));
    let widest = |mut player: Player| {
        let stray = |step| player.at(step as f32 / 60.0).ribbon("e")[1].with_x(0.0).length();
        (1..200).map(stray).fold(0.0, f32::max)
    };
    assert_near(widest(reaching(1).play()), 0.5, 0.02);
    assert_near(widest(reaching(16).play()), 0.75, 0.02);
    assert_near(widest(reaching(16).keyed("lightningScalekey;0 1").play()), 1.25, 0.03);
    assert_near(widest(reaching(1).keyed("scalekey;0 16").play()), 0.75, 0.02);
    let mut unaimed = Player::new(&bolt().warned(&[(Code::MISSING_KEY, "e")]).effect);
    unaimed.bind("e.target", Vec3::X * 40.0);
    assert_near(widest(unaimed), 0.75, 0.02);
    let mut stretched = reaching(1).play();
    stretched.bind("r", Vec3::X * 40.0);
    assert_near(widest(stretched), 0.75, 0.02);
}
