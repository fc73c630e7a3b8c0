use emberlane::glam::Vec3;
use emberlane_common::testing::{Player, assert_near};

use super::text::{cloud, single};

/// One particle that meets the ground after 1 s, with a velocity of (3, 0, -4).
fn thrown(fields: &str) -> Player {
    cloud(&format!("birthrate 1;position 0 0 4;orientation 0 1 0 2.498092;velocity 5;{fields}")).play()
}

#[test]
fn a_bounce_keeps_four_fifths_of_the_speed_times_a_clamped_bounce_co() {
    for (bounce_co, rising) in [("0.5", 1.6), ("1.2", 3.84), ("7", 3.84)] {
        let particle = thrown(&format!("bounce 1;bounce_co {bounce_co}")).at(1.5).only("e");
        assert_near(particle.velocity, [2.4, 0.0, rising], 1e-3);
    }
    assert_near(thrown("bounce_co 0.5").at(1.5).only("e").position.z, -2.0, 1e-3);
}

#[test]
fn a_keyed_bounce_co_is_clamped_after_it_is_interpolated() {
    let mut player = single("bounce 1").keyed("bounce_cokey;0 -1;4 3").play();
    assert_near(
        [0.5, 1.5, 2.0, 3.0].map(|time| player.at(time).parameter("e.bounce_co")),
        [0.0, 0.4, 0.8, 0.96],
        0.015,
    );
}

#[test]
fn the_ground_stops_particles_only_from_above() {
    let model = |velocity| single(&format!("position 0 0 -1;bounce 1;bounce_co 1;velocity {velocity}"));
    assert_near(model(1).play().at(2.0).only("e").position.z, 1.0, 1e-3);
    assert_near(model(-1).play().at(2.0).only("e").position.z, -3.0, 1e-3);
}

#[test]
fn a_particle_at_rest_lies_flat_stops_spinning_and_goes_on_ageing() {
    for bounce_co in ["0", "-1"] {
        let mut player =
            thrown(&format!("bounce 1;bounce_co {bounce_co};particleRot 1;lifeExp 4;alphaEnd 0"));
        let particle = player.at(3.0).only("e.resting");
        assert_near(particle.position, [3.0, 0.0, 0.02], 1e-3);
        assert_near([particle.age, particle.angle, particle.color.w], [3.0, 1.0, 0.25], 0.02);
        assert_near(player.normal("e.resting"), Vec3::Z, 1e-5);
        assert_eq!([3.95, 4.05].map(|time| player.at(time).count()), [1, 0]);
    }
}

#[test]
fn a_slow_bounce_ends_in_rest_for_good() {
    let dropped =
        |speed| single(&format!("position 0 0 1;bounce 1;bounce_co 0.5;affectedByWind 1;velocity -{speed}"));
    assert_near(dropped(1.8).play().at(1.0).only("e").velocity.z, 0.72, 1e-4);
    let mut player = dropped(1.7).play();
    player.at(1.0).change_environment(|environment| environment.wind = Vec3::X);
    assert_near(player.at(2.0).only("e.resting").position, [0.0, 0.0, 0.02], 1e-5);
}

#[test]
fn a_splat_sticks_at_its_first_hit_and_changes_size_there() {
    for flags in ["splat 1", "splat 1;bounce 1;bounce_co 1"] {
        let mut player = thrown(&format!("{flags};lifeExp 3;sizeStart 0.1;sizeEnd 2"));
        assert_near(player.at(0.95).size("e"), [0.1, 0.1], 1e-6);
        assert_near(player.at(1.05).size("e.resting"), [2.0, 2.0], 1e-6);
    }
    let mut player = thrown("splat 1;sizeEnd_y 3");
    assert_near(player.at(0.95).size("e"), [1.0, 0.0], 0.0);
    assert_near(player.at(1.05).size("e.resting"), [1.0, 3.0], 0.0);
}

#[test]
fn a_splats_height_follows_its_width_only_while_both_keyed_heights_are_zero() {
    let model = single("position 0 0 50;splat 1;sizeStart 2").keyed("sizeEnd_ykey;1 3;2 0");
    let mut player = model.play();
    assert_near(player.at(0.5).size("e"), [2.0, 0.0], 0.0);
    assert_near(player.at(2.5).size("e"), [2.0, 2.0], 0.0);
}

#[test]
fn a_single_at_rest_is_not_replaced_and_goes_with_its_birthrate() {
    let mut player = single("position 0 0 1;mass 1;splat 1").keyed("birthratekey;3 1;3 0").play();
    assert_eq!((player.at(2.0).pool("e.resting").len(), player.count()), (1, 1));
    assert_eq!(player.at(3.1).count(), 0);
}

#[test]
fn a_particle_that_reaches_its_target_does_not_come_to_rest_there() {
    let model = cloud("birthrate 1;position 0 0 5;splat 1;p2p 1;drag 1;grav 4;threshold 0.5");
    let mut player = model.node("reference r", "parent e;position 2 0 0").play();
    assert_eq!([0.5, 2.0].map(|time| player.at(time).count()), [1, 0]);
}

#[test]
fn a_streak_or_a_link_comes_to_rest_at_the_angle_that_it_has_reached() {
    for (render, angle) in [("Motion_Blur", 2.0), ("Linked", 2.0), ("Aligned_to_Particle_Dir", 0.0)] {
        let mut player = thrown(&format!("splat 1;particleRot 2;render {render}"));
        assert_near(player.at(2.0).only("e.resting").angle, angle, 0.04);
    }
}

#[test]
fn a_splat_on_a_bezier_path_never_lands_and_so_keeps_its_first_size() {
    let model = single("p2p 1;p2p_sel 1;splat 1;lifeExp 2;sizeEnd 5").node("reference r", "parent e");
    assert_near(model.play().at(1.0).size("e"), [1.0, 1.0], 0.0);
}
