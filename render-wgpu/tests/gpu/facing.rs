//! Where each kind of sprite lands, worked out by hand.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Quat, Vec2, Vec3};
use emberlane_wgpu::Viewpoint;

use crate::support::effects::*;
use crate::support::{Picture, Rig, SIDE, float_target, front, looking, with};

/// [`QUARTERS`], 16 wide and 8 high.
fn card(facing: Facing) -> Effect {
    with(textured(square(WHITE, 1.0, Blend::Alpha), Filter::Nearest), |effect| {
        (sprite(effect).facing, sprite(effect).extent) = (facing, Vec2::new(2.0, 1.0));
    })
}

fn seen(rig: &mut Rig, forward: Vec3, up: Vec3) -> Picture {
    rig.picture(&looking(forward, up, float_target()))
}

/// `corners` are those of the box on the screen, row by row.
#[track_caller]
fn expect(picture: &Picture, [xs, ys]: [Range<u32>; 2], corners: [[f32; 3]; 4]) {
    assert_eq!(picture.extent(), Some([xs.clone(), ys.clone()]));
    let places =
        [(xs.start, ys.start), (xs.end - 1, ys.start), (xs.start, ys.end - 1), (xs.end - 1, ys.end - 1)];
    assert_eq!(places.map(|(x, y)| picture.at(x, y).to_array()), corners);
}

const WIDE: [Range<u32>; 2] = [8..24, 12..20];
const TALL: [Range<u32>; 2] = [12..20, 8..24];
const AS_DRAWN: [[f32; 3]; 4] = [RED, GREEN, BLUE, WHITE];
const TURNED_LEFT: [[f32; 3]; 4] = [GREEN, WHITE, RED, BLUE];
const MIRRORED: [[f32; 3]; 4] = [GREEN, RED, WHITE, BLUE];

#[test]
fn a_billboard_is_the_same_from_any_side_and_from_straight_above() {
    let Some(mut rig) = Rig::new() else { return };
    rig.only(&card(Facing::Camera), &[QUARTERS]);
    for (forward, up) in [(Vec3::NEG_Z, Vec3::Y), (Vec3::ONE, Vec3::X), (Vec3::NEG_Y, Vec3::Y)] {
        expect(&seen(&mut rig, forward, up), WIDE, AS_DRAWN);
    }
}

#[test]
fn an_angle_turns_it_anticlockwise_about_its_pivot() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = card(Facing::Camera);
    sprite(&mut effect).pivot = Vec2::new(0.0, -0.5);
    expect(&rig.only(&effect, &[QUARTERS]).picture(&front()), [8..24, 8..16], AS_DRAWN);
    effect.pools[0].look.angle = FRAC_PI_2.into();
    expect(&rig.only(&effect, &[QUARTERS]).picture(&front()), [8..16, 8..24], TURNED_LEFT);
}

#[test]
fn a_plane_is_mirrored_from_behind_and_unseen_from_its_edge() {
    let Some(mut rig) = Rig::new() else { return };
    expect(&rig.only(&card(Facing::PlaneXy), &[QUARTERS]).picture(&front()), WIDE, AS_DRAWN);
    expect(&seen(&mut rig, Vec3::Z, Vec3::Y), WIDE, MIRRORED);
    assert_eq!(seen(&mut rig, Vec3::X, Vec3::Y).extent(), None);

    let y_down = with(card(Facing::PlaneXy), |effect| effect.axes = Axes::SCREEN);
    expect(&seen(rig.only(&y_down, &[QUARTERS]), Vec3::Z, Vec3::NEG_Y), WIDE, AS_DRAWN);
}

#[test]
fn backs_are_culled_only_if_both_the_material_and_the_host_ask() {
    let Some(mut rig) = Rig::new() else { return };
    for (one_sided, culls, shows) in [(true, true, false), (true, false, true), (false, true, true)] {
        rig.only(
            &with(card(Facing::PlaneXy), |effect| effect.pools[0].draw.material.one_sided = one_sided),
            &[QUARTERS],
        );
        let from = |forward| {
            with(looking(forward, Vec3::Y, float_target()), |viewpoint| viewpoint.culls_sprite_backs = culls)
        };
        expect(&rig.picture(&from(Vec3::NEG_Z)), WIDE, AS_DRAWN);
        assert_eq!(rig.picture(&from(Vec3::Z)).extent().is_some(), shows);
    }
}

#[test]
fn a_nodes_plane_turns_with_the_node() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = card(Facing::NodePlane(0));
    effect
        .nodes
        .push(with(Node::new("turned", None), |node| node.rotation = Quat::from_rotation_z(FRAC_PI_2)));
    expect(&rig.only(&effect, &[QUARTERS]).picture(&front()), TALL, TURNED_LEFT);
}

#[test]
fn a_level_sprite_is_seen_from_above_and_an_upright_one_from_the_side() {
    let Some(mut rig) = Rig::new() else { return };
    assert_eq!(rig.only(&card(Facing::Level), &[QUARTERS]).picture(&front()).extent(), None);
    expect(&seen(&mut rig, Vec3::NEG_Y, Vec3::NEG_Z), WIDE, AS_DRAWN);

    rig.only(&card(Facing::Upright), &[QUARTERS]);
    expect(&seen(&mut rig, Vec3::X, Vec3::Y), WIDE, AS_DRAWN);
    // From 60° above, it is half as high.
    expect(&seen(&mut rig, Vec3::new(0.0, -(3.0_f32.sqrt()), -1.0), Vec3::Y), [8..24, 14..18], AS_DRAWN);
    assert_eq!(seen(&mut rig, Vec3::NEG_Y, Vec3::X).extent(), None);
}

#[test]
fn a_sprite_along_its_launch_hides_when_seen_end_on() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = card(Facing::along_launch(0.6));
    (effect.emitters[0].direction, effect.emitters[0].speed) = (Direction::along(Vec3::NEG_X), 0.01.into());
    expect(&rig.only(&effect, &[QUARTERS]).picture(&front()), TALL, TURNED_LEFT);
    assert!(seen(&mut rig, Vec3::new(1.0, 0.0, 0.75), Vec3::Y).extent().is_some());
    assert_eq!(seen(&mut rig, Vec3::new(1.0, 0.0, 0.6), Vec3::Y).extent(), None);
}

/// A white particle that has flown from the origin to 12 units above it.
fn risen(rig: &mut Rig, change: impl FnOnce(&mut Effect)) -> Picture {
    let mut effect = square(WHITE, 1.0, Blend::Additive);
    (effect.emitters[0].speed, effect.pools[0].look.size) = (12.0.into(), 4.0.into());
    change(&mut effect);
    rig.only(&effect, &[]).step(63.0 / 64.0).picture(&front())
}

#[test]
fn a_streak_reaches_back_to_its_tail_and_fades() {
    let Some(mut rig) = Rig::new() else { return };
    let picture = risen(&mut rig, |effect| {
        (sprite(effect).facing, effect.pools[0].look.lag) = (Facing::Streak, 1e6.into())
    });
    // It runs from −1 to 13, and its alpha from 4/14 to 1.
    assert_eq!(picture.extent(), Some([14..18, 3..17]));
    picture.expect(16, 3, [1.0 - 10.0 / 14.0 * 0.5 / 14.0; 3]);
    picture.expect(16, 16, [1.0 - 10.0 / 14.0 * 13.5 / 14.0; 3]);
}

#[test]
fn a_trail_is_as_wide_as_its_pixels_and_fades_to_its_tail() {
    let Some(mut rig) = Rig::new() else { return };
    let picture = risen(&mut rig, |effect| {
        effect.pools[0].draw.geometry = Geometry::Hidden;
        effect.pools[0].draw.trail = Some(with(Trail::new(5, 0.5), |trail| trail.pixel_width = 4.0));
    });
    assert_eq!(picture.extent(), Some([14..18, 4..10]));
    picture.expect(16, 4, [5.5 / 6.0; 3]);
    picture.expect(16, 9, [0.5 / 6.0; 3]);
}

#[test]
fn a_beam_runs_from_node_to_node_through_its_particle() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = card(Facing::chain(Some([0, 1])));
    effect.nodes.extend([10.0, -6.0].map(|y| with(Node::new("end", None), |node| node.position.y = y)));
    let picture = rig.only(&effect, &[QUARTERS]).picture(&front());
    expect(&picture, [8..24, 6..22], AS_DRAWN);
    // Each of the two segments shows the whole image.
    picture.expect(8, 15, BLUE);
    picture.expect(8, 16, RED);
}

#[test]
fn a_bent_chain_has_no_cracks_and_does_not_join_its_neighbour() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = dots(vec![
        Vec3::new(0.0, -12.0, 0.0),
        Vec3::new(4.3, -3.1, 0.0),
        Vec3::new(-1.2, 5.0, 0.0),
        Vec3::Y * 12.0,
    ]);
    (sprite(&mut effect).facing, effect.pools[0].look.size) = (Facing::chain(None), 4.0.into());
    let picture = rig.add(&effect, &[], Vec3::X * -9.0).add(&effect, &[], Vec3::X * 8.0).picture(&front());
    assert_eq!(rig.stats.draws, 1);
    assert!(picture.lit().all(|(x, y)| picture.at(x, y) == picture.at(11, 19)), "something is covered twice");
    for y in 6..26 {
        let starts =
            (1..32).filter(|&x| picture.at(x - 1, y) == Vec3::ZERO && picture.at(x, y) != Vec3::ZERO);
        assert_eq!(starts.count(), 2, "in row {y}");
    }
}

#[test]
fn a_sprite_nearer_than_its_near_distance_is_left_out() {
    let Some(mut rig) = Rig::new() else { return };
    for (distance, color) in [(49.0, WHITE), (51.0, BLACK)] {
        let effect =
            with(square(WHITE, 1.0, Blend::Alpha), |effect| effect.pools[0].draw.near_distance = distance);
        rig.only(&effect, &[]).picture(&front()).expect_middle(color);
    }
}

#[test]
fn a_converted_effect_looks_the_same_to_the_converted_camera() {
    let Some(mut rig) = Rig::new() else { return };
    let left_handed = with(Axes::Z_UP, |axes| axes.handedness = Handedness::Left);
    let launch = Facing::along_launch(0.0);
    let chain = Facing::chain(Some([0, 1]));
    let facings = [
        Facing::PlaneXy,
        Facing::NodePlane(0),
        Facing::Level,
        Facing::Upright,
        launch,
        Facing::Streak,
        chain,
    ];
    for (facing, axes) in facings.into_iter().flat_map(|it| [(it, Axes::Y_UP), (it, Axes::SCREEN)]) {
        let mut effect = card(facing);
        (effect.axes, effect.pools[0].draw.near_distance) = (axes, 40.0);
        (effect.emitters[0].speed, effect.pools[0].look.lag) = (1.0.into(), 1e6.into());
        effect.nodes = [-7.0, 7.0].map(|y| with(Node::new("", None), |node| node.position.y = y)).into();
        let seen = looking(Vec3::new(0.2, -1.0, -1.1), axes.up, float_target());
        let original = rig.only(&effect, &[QUARTERS]).picture(&seen);

        effect.convert(left_handed, 0.5);
        let (basis, mut camera) = (effect.basis(), seen.camera);
        (camera.position, camera.pixel_size) = (basis * camera.position, 0.5);
        [camera.right, camera.up, camera.forward] =
            [camera.right, camera.up, camera.forward].map(|it| basis * it * 2.0);
        let seen = Viewpoint::from_camera(camera, [SIDE; 2], 0.0..50.0, float_target());
        let converted = rig.only(&effect, &[QUARTERS]).picture(&seen);
        let differs = |at: &u32| {
            !original.at(at % SIDE, at / SIDE).abs_diff_eq(converted.at(at % SIDE, at / SIDE), 0.01)
        };
        assert!(original.extent().is_some(), "{facing:?}");
        // A pixel's middle may lie on an edge.
        assert!((0..SIDE * SIDE).filter(differs).count() <= 2, "{facing:?} in {axes:?}");
    }
}
