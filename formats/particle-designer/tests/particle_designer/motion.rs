//! The two modes, the flip, and what happens when the instance moves.

use emberlane::effect::Axes;
use emberlane::glam::{Affine3A, Quat, Vec2, Vec3};

use crate::support::*;

/// Makes one particle, at the end of the first frame.
const ONE: &str = "maxParticles=1 emissionRate=60 duration=0 particleLifespan=4";
const SWIRL: &str =
    "speed=120 angle=30 gravityx=15 gravityy=-40 radialAcceleration=-90 tangentialAcceleration=50";
const SPIRAL: &str = "emitterType=1 angle=30 maxRadius=50 minRadius=170 rotatePerSecond=100";

/// The position and the velocity of a particle of [`SWIRL`] after the engines' loop has run for some frames.
fn swirl(flip: f32, frames: u32) -> [Vec2; 2] {
    let (mut position, mut velocity) = (Vec2::ZERO, Vec2::from_angle(30_f32.to_radians()) * 120.0);
    for _ in 0..frames {
        let outward = position.normalize_or_zero();
        velocity += (Vec2::new(15.0, -40.0) - 90.0 * outward + 50.0 * outward.perp()) / 60.0;
        position += flip * velocity / 60.0;
    }
    [position, flip * velocity]
}

/// Where a particle of [`SPIRAL`] with a life of 4 s is.
fn spiral(flip: f32, age: f32) -> Vec2 {
    -(50.0 + 30.0 * age) * Vec2::from_angle((30.0 + 100.0 * age).to_radians()) * Vec2::new(1.0, flip)
}

#[test]
fn a_property_list_has_y_up_and_a_pex_has_y_down() {
    let [cocos, starling] = [plist(""), pex("")].map(|file| import(file).clean().effect.axes);
    assert_eq!((cocos.up, cocos.flat, cocos.units), (Vec3::Y, true, Axes::SCREEN.units));
    assert_eq!(starling, Axes::SCREEN);
}

#[test]
fn particles_start_in_a_box_round_the_origin_and_the_editors_position_is_a_property() {
    let words =
        "sourcePositionx=160.5 sourcePositiony=240 sourcePositionVariancex=-30 sourcePositionVariancey=5";
    for file in [plist(words), pex(words)] {
        let mut player = play(file);
        let particles = player.at(2.0).particles();
        assert_near(range(&particles, |it| it.position.x), [-30.0, 30.0], 0.5);
        assert_near(range(&particles, |it| it.position.y), [-5.0, 5.0], 0.1);
        assert_eq!(player.effect.property("source_position"), Some("160.5 240"));
    }
}

#[test]
fn the_angle_runs_from_x_toward_y_and_a_speed_may_be_negative() {
    for file in [plist, pex] {
        let particles = play(file("angle=90 angleVariance=20 speed=10")).at(2.0).particles();
        assert_near(
            range(&particles, |it| it.velocity.truncate().to_angle().to_degrees()),
            [70.0, 110.0],
            0.5,
        );
        let particles = play(file("angle=90 speed=10 speedVariance=30")).at(2.0).particles();
        assert_near(range(&particles, |it| it.velocity.y), [-20.0, 40.0], 0.5);
        assert_eq!(range(&particles, |it| it.velocity.x), [0.0; 2]);
    }
}

#[test]
fn gravity_mode_takes_the_engines_path_in_either_space_and_flipped() {
    for (more, flip) in [("", 1.0), ("positionType=2", 1.0), ("yCoordFlipped=-1", -1.0)] {
        let particle = play(plist(&format!("{ONE} {SWIRL} {more}"))).at(3.0).single();
        let [position, velocity] = swirl(flip, (particle.age * 60.0).round() as u32);
        assert_near(particle.position, position.extend(0.0), 0.05);
        assert_near(particle.velocity, velocity.extend(0.0), 0.05);
    }
}

#[test]
fn starling_takes_that_path_too_and_ignores_a_flip() {
    let file = pex(&format!("maxParticles=241 duration=0 particleLifespan=4 {SWIRL} yCoordFlipped=-1"));
    let effect = import(file).with_warnings(&[(emberlane_common::Code::NO_EFFECT, "-1")]).effect;
    let particle = Player::new(&effect).at(3.0).single();
    assert_near(particle.position, swirl(1.0, 179)[0].extend(0.0), 0.05);
}

#[test]
fn the_path_hardly_depends_on_the_frame_rate() {
    let expected = swirl(1.0, 179)[0];
    let size = (0..180).map(|frames| swirl(1.0, frames)[0].length()).fold(0.0, f32::max);
    for rate in [30.0, 50.0, 144.0, 240.0] {
        let particle = play(plist(&format!("{ONE} {SWIRL}"))).with_step(1.0 / rate).at(3.0).single();
        // The first step, at the origin, has no pull however long it is, and this orbit magnifies that.
        assert_near(particle.position, expected.extend(0.0), 0.05 * size);
    }
}

#[test]
fn the_accelerations_measure_from_the_emitter_and_each_particle_draws_its_own() {
    let words = "sourcePositionVariancex=50 radialAcceleration=10 radialAccelVariance=4";
    let place = Affine3A::from_translation(Vec3::new(500.0, -300.0, 0.0));
    let mut particles = start(&import(plist(words)).clean().effect, place).at(2.0).particles();
    particles.retain(|it| it.age > 0.5);
    let outward = |it: &emberlane::draw::Particle| it.velocity.x * (it.position.x - 500.0).signum() / it.age;
    assert_near(range(&particles, outward), [6.0, 14.0], 0.2);

    let mut particles = play(plist("speed=100 tangentialAccelVariance=1")).at(2.0).particles();
    particles.retain(|it| it.age > 1.0);
    assert_near(range(&particles, |it| it.velocity.y / it.age), [-1.0, 1.0], 0.05);
}

#[test]
fn radius_mode_starts_opposite_its_angle_and_spirals_at_any_frame_rate() {
    for (more, flip) in [("", 1.0), ("positionType=2", 1.0), ("yCoordFlipped=-1", -1.0)] {
        for rate in [20.0, 60.0, 240.0] {
            let file = plist(&format!("particleLifespan=4 sourcePositionVariancex=90 {SPIRAL} {more}"));
            let mut player = play(file).with_step(1.0 / rate);
            for particle in player.at(1.0).particles() {
                assert_near(particle.position, spiral(flip, particle.age).extend(0.0), 0.01);
            }
            let oldest = player.oldest(0);
            let change = (spiral(flip, oldest.age) - spiral(flip, oldest.age - 0.01)) / 0.01;
            assert_near(oldest.velocity, change.extend(0.0), 3.0);
        }
    }
    let particle = play(pex(&format!("particleLifespan=4 {SPIRAL}"))).at(1.0).oldest(0);
    assert_near(particle.position, spiral(1.0, particle.age).extend(0.0), 0.01);
}

#[test]
fn a_finish_radius_of_minus_one_keeps_the_start_only_in_cocos() {
    let words = "emitterType=1 maxRadius=50 maxRadiusVariance=10 minRadius=-1 minRadiusVariance=30";
    let mut player = play(plist(words));
    let (before, after) = (player.at(0.1).oldest(0), player.at(1.9).oldest(0));
    assert_near(after.position, before.position, 1e-3);
    assert_near(range(&player.particles(), |it| -it.position.x), [40.0, 60.0], 0.3);
    // The radius is not clamped either.
    let oldest = play(pex("emitterType=1 maxRadius=1 minRadius=-1")).at(1.5).oldest(0);
    assert_near(oldest.position.x, oldest.age - 1.0, 1e-4);
}

#[test]
fn live_particles_stay_behind_unless_they_are_grouped_or_circle_in_starling() {
    let velocity = Vec3::new(60.0, 30.0, 0.0);
    for mode in [SWIRL, SPIRAL] {
        let files = ["positionType=0", "positionType=1", "positionType=2"]
            .map(|kind| (plist(&format!("{ONE} {mode} {kind}")), kind.ends_with('2')));
        let starling =
            (pex(&format!("maxParticles=241 duration=0 particleLifespan=4 {mode}")), mode == SPIRAL);
        for (file, comes_along) in files.into_iter().chain([starling]) {
            let [still, moved] = [Vec3::ZERO, velocity].map(|it| play(&file).moving(it).at(2.0).single());
            let seconds = if comes_along { 2.0 } else { 2.0 - moved.age };
            assert_near(moved.position - still.position, velocity * seconds, 0.02);
        }
    }
}

#[test]
fn the_instances_rotation_scale_and_mirroring_act_on_paths_and_sprites() {
    let place = Vec3::new(40.0, 7.0, 0.0);
    let turned =
        Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), Quat::from_rotation_z(1.0), place);
    for transform in [turned, Affine3A::from_scale(Vec3::new(-1.0, 1.0, 1.0))] {
        for words in
            [SWIRL, SPIRAL].map(|mode| ["0", "2"].map(|kind| format!("{mode} positionType={kind}"))).concat()
        {
            let file = plist(&format!("{ONE} {words} startParticleSize=20 rotationEnd=90"));
            let effect = import(file).clean().effect;
            let [plain, placed] =
                [Affine3A::IDENTITY, transform].map(|it| start(&effect, it).at(2.0).quad(0));
            for (plain, placed) in plain.corners.into_iter().zip(placed.corners) {
                assert_near(placed, transform.transform_point3(plain), 0.05);
            }
        }
    }
}

#[test]
fn a_shift_of_the_origin_changes_no_path() {
    let shift = Vec3::new(1000.0, -500.0, 0.0);
    for mode in [SWIRL, SPIRAL] {
        let [mut plain, mut shifted] = [(); 2].map(|()| play(plist(&format!("{ONE} {mode}"))));
        let before = shifted.at(1.0).single().position;
        shifted.world.shift_origin(shift).unwrap();
        let jump = shifted.single().position - before;
        assert_near(jump.abs(), shift.abs(), 0.01);
        assert_near(shifted.at(2.0).single().position - jump, plain.at(2.0).single().position, 0.05);
    }
}
