//! Places, speeds and oscillation.

use emberlane::{
    WorldError,
    effect::Axes,
    glam::{Affine3A, Vec2, Vec3},
};
use emberlane_common::Code;
use emberlane_fission::set_parent_bounds;

use crate::support::*;

const MANY: &str = "pulse = true; maxParticles = 2000;";

fn ranges(player: &Player) -> [[f32; 2]; 2] {
    [0, 1].map(|axis| range(&player.pool(0), |particle| particle.position[axis]))
}

#[test]
fn the_axes_are_the_screens() {
    assert_eq!(warned("", &[]).axes, Axes::SCREEN);
    assert_near(
        play_one("emitPosXY = 5, 7; velocityXY = 10, -20;").at(1.0).oldest(0).position.truncate(),
        [15.0, -13.0],
        0.01,
    );
}

#[test]
fn ranges_are_half_widths_for_position_velocity_and_acceleration() {
    for (command, factor) in [("emitPosXY", 1.0), ("velocityXY", 1.0), ("velocityDeltaXY", 0.5)] {
        let [x, y] = ranges(play(&format!("{MANY} {command} = 10, -20 rndRangeXY = 4, 8;")).at(1.0));
        assert_near(x, [6.0 * factor, 14.0 * factor], 0.1);
        assert_near(y, [-28.0 * factor, -12.0 * factor], 0.1);
    }
    assert_near(
        play_one("velocityDeltaXY = 10, -20;").at(1.0).oldest(0).velocity.truncate(),
        [10.0, -20.0],
        0.01,
    );
}

#[test]
fn oscillation_repeats_and_never_feeds_back() {
    let mut player =
        play_one("velocityXY = 10, 0; oscillationX = 0, 30, 100, 0, 300; oscillationY = 0, -8, 200;");
    assert_near(player.at(0.1).oldest(0).position.truncate(), [31.0, -4.0], 0.01);
    assert_near(player.at(4.25).oldest(0).position.truncate(), [42.5 + 15.0, -2.0], 0.05);
    assert_eq!(player.oldest(0).velocity, Vec3::X * 10.0);
}

#[test]
fn oscillation_starts_at_zero_whatever_its_first_value() {
    assert_acts_as("oscillationX = 7, 5, 10;", Code::NO_EFFECT, "7, 5, 10", "oscillationX = 0, 5, 10;");
}

#[test]
fn oscillation_varies_in_amplitude_and_tempo_by_particle_and_axis() {
    // At a tempo of 1, the offset is 10 pixels for each second of age.
    let swaying = |range: &str| {
        let graph = format!("0, 100, 10000, rndRangeOT = {range}");
        let mut player = play(&format!("{MANY} oscillationX = {graph}; oscillationY = {graph};"));
        let alike = player.at(1.0).pool(0).into_iter().filter(|one| one.position.x == one.position.y).count();
        assert!(alike < 200, "the axes should draw for themselves");
        ranges(&player)[0]
    };
    assert_near(swaying("0.5, 0"), [5.0, 15.0], 0.1);
    assert_near(swaying("0, 0.2"), [8.0, 12.0], 0.1);
    assert_near(swaying("0, 1.2"), [0.5, 22.0], 0.1);
}

#[test]
fn only_linked_particles_move_with_their_emitter() {
    for (linked, x) in [(true, 50.0), (false, 0.0)] {
        let mut player = play_one(&format!("linkToEmitter = {linked};"));
        player.at(0.1);
        player.world.set_transform(player.handle, Affine3A::from_translation(Vec3::X * 50.0)).unwrap();
        assert_near(player.at(0.2).oldest(0).position.truncate(), [x, 0.0], 1e-3);
    }
}

#[test]
fn the_parents_bounds_take_the_place_of_the_position_until_they_are_taken_away() {
    let mut player = play(&format!("{MANY} emitSpeed = 1; particleLifeMs = 500; emitPosXY = 7, 9;"));
    let set = |Player { world, handle, effect, .. }: &mut Player, corners| {
        set_parent_bounds(world, *handle, effect, corners)
    };
    set(&mut player, Some([Vec2::new(100.0, 10.0), Vec2::new(60.0, 30.0)])).unwrap();
    let refused = set(&mut player, Some([Vec2::ZERO, Vec2::new(0.0, f32::NAN)]));
    assert_eq!(refused, Err(WorldError::OutOfRange("rectangle")));
    let [x, y] = ranges(player.at(0.1));
    assert_near(x, [60.0, 100.0], 0.2);
    assert_near(y, [10.0, 30.0], 0.2);

    set(&mut player, None).unwrap();
    assert_eq!(ranges(player.at(1.1)), [[7.0; 2], [9.0; 2]]);
}
