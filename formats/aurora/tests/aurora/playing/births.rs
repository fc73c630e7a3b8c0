use std::f32::consts::PI;

use emberlane::glam::Vec3;
use emberlane_common::{
    Code,
    testing::{assert_near, mean, range},
};

use super::text::{cloud, emitter, nodes, single};

#[test]
fn missing_fields_are_zero_or_white() {
    let mut player = nodes("node emitter e;birthrate 1;lifeExp 5;texture dot;endnode").play();
    let particle = player.at(1.5).only("e");
    assert_eq!((particle.position, particle.color.to_array()), (Vec3::ZERO, [1.0; 4]));
    assert_near(player.size("e"), [0.0, 0.0], 0.0);
}

#[test]
fn a_fountain_carries_its_fraction_over_from_zero() {
    let mut player = emitter("birthrate 2.5").play();
    assert_eq!([0.35, 0.45, 1.0, 2.1].map(|time| player.at(time).count()), [0, 1, 2, 5]);
    assert_eq!(emitter("birthrate -30").play().at(1.0).count(), 0);
}

#[test]
fn births_by_the_metre_are_spaced_along_the_path() {
    let model = emitter("spawntype 1;birthrate 4");
    assert_eq!(model.play().at(1.0).count(), 0);
    let particles = model.play().moving(Vec3::X * 40.1).at(0.5).pool("e");
    // The first step starts where the instance has been put, so 29 of the 30 have a path.
    assert_eq!(particles.len(), 77);
    particles
        .windows(2)
        .for_each(|pair| assert_near(pair[1].position - pair[0].position, [0.25, 0.0, 0.0], 1e-3));

    assert_eq!(model.keyed("positionkey;0 0 0 0;1 0 0 2.1").play().at(2.0).count(), 8);
}

#[test]
fn an_explosion_rounds_its_birthrate_down() {
    assert_eq!(cloud("birthrate 7.9").play().at(1.0).count(), 7);
    assert_eq!(cloud("birthrate -3").play().at(1.0).count(), 0);
}

#[test]
fn a_single_lives_while_its_birthrate_is_at_least_one() {
    let mut player = single("").keyed("birthratekey;0 0;2 2;4 0;6 50").play();
    assert_eq!([0.9, 1.1, 2.9, 3.1, 6.0].map(|time| player.at(time).count()), [0, 1, 1, 0, 1]);
}

#[test]
fn a_single_holds_its_end_values_or_loops() {
    let fields = "lifeExp 1;sizeStart 1;sizeEnd 3";
    assert_near(single(fields).play().at(2.25).size("e").x, 3.0, 1e-4);
    assert_near(single(&format!("{fields};loop 1")).play().at(2.25).size("e").x, 1.5, 0.04);
}

#[test]
fn a_life_of_zero_makes_only_a_single() {
    assert_eq!(emitter("birthrate 100;lifeExp 0").play().at(1.0).count(), 0);
    assert_eq!(cloud("lifeExp 0").play().at(0.02).count(), 0);
    assert_eq!(single("lifeExp 0").play().at(1.0).count(), 1);
}

#[test]
fn an_immortal_particle_keeps_its_start_values_but_spins_and_plays() {
    let mut player =
        cloud("birthrate 1;sizeEnd 9;alphaEnd 0;particleRot 0.25;xgrid 16;frameEnd 15;fps 1").play();
    let particle = player.at(10.5).only("e");
    assert_eq!((particle.color.w, particle.frame, player.size("e").x), (1.0, 10, 1.0));
    assert_near(particle.angle, 2.625, 0.01);
}

#[test]
fn the_rectangle_is_in_centimetres_and_uniform() {
    let particles = cloud("xsize 200;ysize 50;position 0 0 1").play().at(0.1).pool("e");
    assert_near(range(&particles, |particle| particle.position.x), [-1.0, 1.0], 0.01);
    assert_near(range(&particles, |particle| particle.position.y), [-0.25, 0.25], 0.01);
    assert_near(range(&particles, |particle| particle.position.z), [1.0, 1.0], 0.0);
    assert_near(mean(&particles, |particle| particle.position.x.abs()), 0.5, 0.03);
}

#[test]
fn the_tilt_is_uniform_up_to_half_the_spread() {
    for (spread, widest) in [("1", 0.5), ("6.2832", PI), ("90", PI / 4.0), ("360", PI)] {
        let particles = cloud(&format!("velocity 1;spread {spread}")).play().at(0.1).pool("e");
        let tilt = |particle: &emberlane::draw::Particle| particle.velocity.angle_between(Vec3::Z);
        assert_near(range(&particles, tilt), [0.0, widest], 0.02);
        assert_near(mean(&particles, tilt), widest / 2.0, 0.03 * widest);
    }
}

#[test]
fn the_speed_is_uniform_about_the_velocity() {
    let particles = cloud("velocity -1;randvel 3").play().at(0.1).pool("e");
    assert_near(range(&particles, |particle| particle.velocity.z), [-4.0, 2.0], 0.03);
    assert_near(mean(&particles, |particle| particle.velocity.z), -1.0, 0.15);
}

#[test]
fn rectangle_spread_and_speed_are_read_at_birth() {
    let keys = "velocitykey;0 0;2 2;xsizekey;1 0;1 100;spreadkey;1 0;1 180";
    let particles = emitter("birthrate 100").keyed(keys).play().at(2.0).pool("e");
    particles.iter().for_each(|particle| assert_near(particle.velocity.length(), 2.0 - particle.age, 0.02));
    assert!(particles[..95].iter().all(|particle| particle.position.truncate().length() == 0.0));
    let [_, widest] = range(&particles[105..], |particle| particle.velocity.angle_between(Vec3::Z));
    assert_near(widest, PI / 2.0, 0.1);
    assert_near(
        range(&particles[105..], |particle| particle.position.x - particle.velocity.x * particle.age),
        [-0.5, 0.5],
        0.06,
    );
}

#[test]
fn a_negative_length_or_rate_warns_and_counts_as_zero() {
    let model = cloud("birthrate 1;blastRadius -2;xgrid 2;frameEnd 1;fps -5");
    let effect = model.warned(&[(Code::REPAIRED, "-2"), (Code::REPAIRED, "fps")]).effect;
    assert_eq!(effect, cloud("birthrate 1;xgrid 2;frameEnd 1").effect());
}
