use std::f32::consts::FRAC_PI_2;

use emberlane::glam::{Affine3A, Vec3};
use emberlane_common::testing::{Player, assert_near};

use super::text::{Text, emitter, single};

#[test]
fn mass_pulls_down_the_world_in_every_space() {
    for flags in ["", "inherit 1", "inherit_part 1", "inherit_local 1"] {
        let model = single(&format!("orientation 1 0 0 2;mass -0.5;grav 9;drag 9;threshold 9;{flags}"));
        assert_near(model.play().at(1.0).only("e").velocity, [0.0, 0.0, 4.905], 1e-3);
    }
}

#[test]
fn mass_life_and_spin_act_on_live_particles() {
    let keys = "masskey;1 0;1 1;particleRotkey;1 0;1 2;lifeExpkey;3 -1;3 1";
    let mut player = emitter("").keyed(&format!("birthratekey;0 15;0.1 15;0.1 0;{keys}")).play();
    assert_near(player.at(0.95).only("e").velocity, Vec3::ZERO, 0.0);
    assert_near(player.at(2.0).only("e").velocity.z, -9.81, 0.17);
    assert_near(player.only("e").angle, 2.0, 0.04);
    assert_eq!([2.95, 3.05].map(|time| player.at(time).count()), [1, 0]);
}

/// One particle that leaves at 1 m/s along Z. After 1 s the emitter moves 2 m along X and turns its Z
/// to -Y. All the while the instance moves along Y at 1 m/s.
fn carried(flags: &str) -> Vec3 {
    let keys = "positionkey;1 0 0 0;2 2 0 0;orientationkey;1 1 0 0 0;2 1 0 0 1.570796";
    single(&format!("velocity 1;{flags}")).keyed(keys).play().moving(Vec3::Y).at(3.0).only("e").position
}

#[test]
fn each_inherit_flag_gives_its_share_of_the_emitters_motion() {
    assert_near(carried(""), [0.0, 0.0, 3.0], 0.02);
    assert_near(carried("inherit_local 1"), [0.0, 3.0, 3.0], 0.02);
    assert_near(carried("inherit_part 1"), [2.0, 3.0, 3.0], 0.02);
    assert_near(carried("inherit 1"), [2.0, 0.0, 0.0], 0.02);
}

#[test]
fn inherit_overrides_inherit_part_which_overrides_inherit_local() {
    assert_eq!(carried("inherit_local 1;inherit_part 1"), carried("inherit_part 1"));
    assert_eq!(carried("inherit_local 1;inherit_part 1;inherit 1"), carried("inherit 1"));
}

#[test]
fn inheritvel_adds_the_motion_of_both_node_and_instance() {
    let model = |flag| {
        emitter(&format!("birthrate 1;velocity 1;inheritvel {flag}")).keyed("positionkey;0 0 0 0;2 4 0 0")
    };
    assert_near(model(1).play().moving(Vec3::Y * 3.0).at(1.5).only("e").velocity, [2.0, 3.0, 1.0], 0.01);
    assert_near(model(0).play().moving(Vec3::Y * 3.0).at(1.5).only("e").velocity, Vec3::Z, 1e-6);
}

#[test]
fn inheritvel_adds_to_the_motion_of_particles_that_are_carried() {
    for flag in ["inherit", "inherit_part", "inherit_local"] {
        let model = emitter(&format!("birthrate 1;orientation 0 0 1 1;inheritvel 1;{flag} 1"));
        let particle = model.play().moving(Vec3::X * 2.0).at(1.5).only("e");
        assert_near(particle.velocity, [2.0, 0.0, 0.0], 0.01);
        assert_near(particle.position, [4.0, 0.0, 0.0], 0.01);
    }
}

#[test]
fn a_nodes_scale_moves_its_children_and_nothing_else() {
    for flags in ["", "inherit 1"] {
        let model = single(&format!("parent arm;position 1 0 0;scale 5;velocity 1;{flags}"));
        let mut player =
            model.node("dummy arm", &format!("scale -3;orientation 0 0 1 {FRAC_PI_2};position 0 0 1")).play();
        assert_near(player.at(1.0).only("e").position, [0.0, -3.0, 2.0], 1e-3);
        assert_near(player.size("e"), [1.0, 1.0], 1e-5);
    }
}

#[test]
fn the_instances_scale_acts_on_every_length() {
    for flags in ["", "inherit 1", "inherit_part 1"] {
        let effect = single(&format!("position 1 0 0;xsize 100;velocity 1;mass 0.1;{flags}")).effect();
        let mut doubled = Player::placed(&effect, Affine3A::from_scale(Vec3::splat(2.0)));
        assert_near(
            doubled.at(1.0).only("e").position,
            2.0 * Player::new(&effect).at(1.0).only("e").position,
            1e-3,
        );
        assert_near(doubled.size("e"), [2.0, 2.0], 1e-5);
    }
}

#[test]
fn wind_moves_only_those_that_ask_and_never_enters_their_velocity() {
    for (flag, drift) in [(1, 3.0), (0, 0.0)] {
        let mut player = single(&format!("affectedByWind {flag}")).play();
        player.change_environment(|environment| environment.wind = Vec3::X * 1.5);
        let particle = player.at(2.0).only("e");
        assert_near(particle.position, [drift, 0.0, 0.0], 1e-3);
        assert_eq!(particle.velocity, Vec3::ZERO);
    }
}

/// A mote at x = 5, and a blast of radius 10 and 1 s at the origin.
fn blown(events: &str) -> Text {
    let blast = "update Explosion;birthrate 0;blastRadius 10;blastLength 1";
    single("position 5 0 0;affectedByWind 1")
        .node("emitter blast", blast)
        .animation("impact", &format!("length 5;{events}"))
}

/// Where x′ = 2 (1 − x / 10) takes that mote.
fn blown_for(seconds: f32) -> f32 {
    10.0 - 5.0 * (-0.2 * seconds).exp()
}

#[test]
fn a_blast_blows_outward_for_its_length_and_tells_the_host() {
    let mut player = blown("event 0.5 detonate").play();
    assert_near(player.at(0.45).only("e").position.x, 5.0, 0.0);
    assert_near(player.at(3.0).only("e").position, [blown_for(1.0), 0.0, 0.0], 0.02);
    assert_eq!(player.blasts(), 1);
}

#[test]
fn a_new_blast_replaces_its_emitters_last() {
    let mut player = blown("event 0.5 detonate;event 1 detonate").play();
    assert_near(player.at(3.0).only("e").position.x, blown_for(1.5), 0.03);
    assert_eq!(player.blasts(), 2);
}
