//! The planes that sprites lie in, chains, and the parts of the texture that they show.

use std::f32::consts::{FRAC_PI_2, TAU};

use emberlane::Effect;
use emberlane::draw::{Camera, Frame, Quad, Sorter};
use emberlane::effect::{Axes, Cell, Curve, Draw, Facing, Flipbook, Geometry, Handedness, Playback, Space};
use emberlane::glam::{Affine3A, Quat, Vec2, Vec3, Vec4};

use crate::support::check::{assert_near, assert_uniform};
use crate::support::effects::{add_model, add_node, aim, burst, shot, sprite, stream};
use crate::support::formulas::oblong;
use crate::support::rig::{Rig, front_camera};
use crate::support::{FRAME, with};

/// A sprite that is 2 wide and 4 high.
fn card(facing: Facing, velocity: Vec3) -> Effect {
    with(shot(Vec3::ZERO, velocity), |effect| {
        let pool = &mut effect.pools[0];
        (pool.look.size, pool.draw.geometry) = (oblong(2.0, 4.0), sprite(|sprite| sprite.facing = facing));
    })
}

fn turned(facing: Facing, angle: f32) -> Effect {
    with(card(facing, Vec3::ZERO), |effect| effect.pools[0].look.angle = angle.into())
}

/// Along parallel lines, with Y up.
fn looking(forward: Vec3) -> Camera {
    Camera::orthographic(forward * -100.0, forward, Vec3::Y, 10.0, 100)
}

fn quad(rig: &Rig, camera: &Camera) -> Option<Quad> {
    rig.item().quad(&rig.only(), camera)
}

/// `right` and `up` lead from the middle to the image's edges.
#[track_caller]
fn assert_spans(quad: Option<Quad>, middle: Vec3, right: Vec3, up: Vec3) {
    for (corner, offset) in
        quad.unwrap().corners.into_iter().zip([up - right, up + right, right - up, -right - up])
    {
        assert_near(corner, middle + offset, 1e-4);
    }
}

#[test]
fn a_sprite_in_a_nodes_plane_turns_with_it_while_it_lives() {
    let mut rig =
        Rig::new(&with(turned(Facing::NodePlane(0), 0.0), |effect| _ = add_node(effect, None, Vec3::ONE)));
    assert_spans(quad(rig.step(FRAME), &front_camera()), Vec3::ZERO, Vec3::X, Vec3::Y * 2.0);
    rig.call(|world, handle| world.bind_node(handle, 0, Some(Affine3A::from_rotation_y(FRAC_PI_2))));
    assert_spans(quad(rig.step(FRAME), &front_camera()), Vec3::ZERO, Vec3::NEG_Z, Vec3::Y * 2.0);
}

#[test]
fn a_sprite_s_rotation_is_about_its_own_axes_and_comes_before_its_angle() {
    let cases = [
        (Vec3::X, 0.0, Vec3::X, Vec3::Z),
        (Vec3::Y, 0.0, Vec3::NEG_Z, Vec3::Y),
        (Vec3::Z, 0.0, Vec3::Y, Vec3::NEG_X),
        (Vec3::new(1.0, 1.0, 0.0), 0.0, Vec3::Y, Vec3::Z),
        (Vec3::X, FRAC_PI_2, Vec3::Y, Vec3::Z),
    ];
    for (quarters, angle, right, up) in cases {
        let effect = with(turned(Facing::Camera, angle), |it| {
            it.pools[0].look.rotation = (quarters * FRAC_PI_2).into()
        });
        assert_spans(quad(Rig::new(&effect).step(FRAME), &front_camera()), Vec3::ZERO, right, up * 2.0);
    }
}

#[test]
fn a_normal_tilts_a_level_sprite_or_a_model_by_the_shortest_turn() {
    let slope = Vec3::new(0.6, 0.8, 0.0);
    let cases = [
        (Vec3::ZERO, [Vec3::X, Vec3::Y, Vec3::Z]),
        (Vec3::Z * 5.0, [Vec3::X, Vec3::Z, Vec3::NEG_Y]),
        (Vec3::NEG_Y, [Vec3::X, Vec3::NEG_Y, Vec3::NEG_Z]),
        (slope, [Vec3::new(0.8, -0.6, 0.0), slope, Vec3::Z]),
    ];
    for (normal, [x, y, z]) in cases {
        let mut effect =
            with(turned(Facing::Camera, 0.0), |it| it.pools[0].look.normal = Some(normal.into()));
        assert_spans(quad(Rig::new(&effect).step(FRAME), &front_camera()), Vec3::ZERO, x, z * -2.0);
        let left_handed = with(effect.clone(), |it| it.axes.handedness = Handedness::Left);
        assert_spans(quad(Rig::new(&left_handed).step(FRAME), &front_camera()), Vec3::ZERO, x, z * 2.0);

        (effect.pools[0].draw.geometry, effect.pools[0].look.size) =
            (add_model(&mut effect, Vec3::Z), 1.0.into());
        let rig = with(Rig::new(&effect), |rig| _ = rig.step(FRAME));
        let expected = Affine3A::from_cols(x.into(), y.into(), z.into(), Vec3::ZERO.into());
        assert!(rig.item().model_transform(&rig.only()).unwrap().abs_diff_eq(expected, 1e-5), "{normal}");
    }
}

#[test]
fn a_flip_mirrors_a_sprite_about_its_pivot() {
    for (x, y) in [(-1.0, 1.0), (1.0, -1.0)] {
        let mut effect = turned(Facing::Camera, 0.0);
        let pool = &mut effect.pools[0];
        (pool.look.flip_x, pool.look.flip_y) = (Some((x < 0.0).into()), Some((y < 0.0).into()));
        pool.draw.geometry = sprite(|sprite| sprite.pivot = Vec2::splat(-0.5));
        let (right, up) = (Vec3::X * x, Vec3::Y * 2.0 * y);
        assert_spans(quad(Rig::new(&effect).step(FRAME), &front_camera()), right + up, right, up);
    }
}

#[test]
fn a_sprite_along_its_velocity_follows_it_as_it_falls() {
    let effect =
        with(card(Facing::Velocity, Vec3::X * 3.0), |it| it.pools[0].gravity = (Vec3::NEG_Y * 4.0).into());
    let (right, up) = (Vec3::new(-0.8, -0.6, 0.0), Vec3::new(0.6, -0.8, 0.0));
    let quad = quad(Rig::new(&effect).run(4, 0.25), &looking(Vec3::NEG_Z));
    assert_spans(quad, Vec3::new(3.0, -2.0, 0.0), right, up * 2.0);
}

#[test]
fn a_sprite_along_its_velocity_is_turned_from_there_by_its_angle() {
    let effect = with(card(Facing::Velocity, Vec3::NEG_X), |it| it.pools[0].look.angle = (-FRAC_PI_2).into());
    let quad = quad(Rig::new(&effect).run(2, 0.25), &looking(Vec3::NEG_Z));
    assert_spans(quad, Vec3::NEG_X * 0.5, Vec3::X, Vec3::Y * 2.0);
}

#[test]
fn a_level_sprite_turns_anticlockwise_seen_from_above() {
    let cases = [
        (Axes::Y_UP, 0.0, Vec3::X, Vec3::NEG_Z),
        (Axes::Y_UP, FRAC_PI_2, Vec3::NEG_Z, Vec3::NEG_X),
        (Axes::Z_UP, 0.0, Vec3::X, Vec3::Y),
    ];
    for (axes, angle, right, up) in cases {
        let effect = with(turned(Facing::Level, angle), |effect| {
            (effect.axes, effect.pools[0].space) = (axes, Space::Local)
        });
        let mut rig = Rig::placed(&effect, Affine3A::from_rotation_x(1.0));
        assert_spans(quad(rig.step(FRAME), &front_camera()), Vec3::ZERO, right, up * 2.0);
    }
}

#[test]
fn an_upright_sprite_does_not_lean_toward_a_camera_above_it() {
    let mut rig = Rig::new(&turned(Facing::Upright, 0.0));
    assert_spans(
        quad(rig.step(FRAME), &looking(Vec3::new(1.0, -1.0, 0.0))),
        Vec3::ZERO,
        Vec3::Z,
        Vec3::Y * 2.0,
    );
}

#[test]
fn a_sprite_along_its_launch_keeps_that_axis_and_hides_when_seen_end_on() {
    let effect = with(card(Facing::along_launch(0.3), Vec3::Y), |effect| {
        (effect.pools[0].gravity, effect.pools[0].look.angle) = ((Vec3::Y * 50.0).into(), 1.0.into());
    });
    let mut rig = Rig::placed(&effect, Affine3A::from_rotation_z(-FRAC_PI_2));
    let middle = rig.step(0.5).only().position;
    assert_spans(quad(&rig, &looking(Vec3::NEG_Z)), middle, Vec3::NEG_Y, Vec3::X * 2.0);
    let seen = [0.29, 0.31, 2.83, 2.85]
        .map(|angle| quad(&rig, &looking(Quat::from_rotation_y(angle) * Vec3::X)).is_some());
    assert_eq!(seen, [false, true, true, false]);
}

#[test]
fn a_streak_reaches_back_to_a_tail_that_lags() {
    // The head goes 8 in a step, and 32 in the lag.
    let tail_of = |head: f32| head - 32.0 * (1.0 - (-head / 32.0).exp());
    let mut rig = Rig::new(&with(card(Facing::Streak, Vec3::Y * 256.0), |effect| {
        effect.pools[0].look.lag = 0.125.into()
    }));
    for (head, tail) in [8.0, 16.0, 24.0].map(|head| (head, tail_of(head))) {
        let (streak, length) = (quad(rig.step(1.0 / 32.0), &looking(Vec3::NEG_Z)), head - tail + 2.0);
        assert_spans(streak, Vec3::Y * (head + tail) / 2.0, Vec3::X, Vec3::Y * length / 2.0);
        let alphas = streak.unwrap().colors.map(|color| color.w);
        assert_near(Vec4::from(alphas), Vec4::new(1.0, 1.0, 2.0 / length, 2.0 / length), 1e-5);
    }
    rig.call(|world, _| world.shift_origin(Vec3::NEG_Y * 24.0));
    assert_near(quad(&rig, &looking(Vec3::NEG_Z)).unwrap().corners[2].y, tail_of(24.0) - 25.0, 1e-4);
}

/// After 0.35 seconds, particles at y = 0.5, 1.5 and 2.5, which are as wide as they are high up.
fn chain(ends: Option<[usize; 2]>) -> Rig {
    let effect = with(stream(10.0, 1.0), |effect| {
        aim(&mut effect.emitters[0], Vec3::Y * 10.0);
        [-1.0, 9.0].into_iter().for_each(|y| _ = add_node(effect, None, Vec3::Y * y));
        effect.pools[0].look.size = Curve::linear([(0.0, 0.0), (1.0, 10.0)]).into();
        effect.pools[0].draw.geometry = sprite(|sprite| sprite.facing = Facing::chain(ends));
    });
    with(Rig::new(&effect), |rig| _ = rig.step(0.35))
}

#[test]
fn a_chain_runs_from_the_newest_particle_to_the_oldest_and_on_to_its_nodes() {
    let through = [(0.5, 0.5), (1.5, 1.5), (2.5, 2.5)];
    for (ends, edges) in
        [(None, through.to_vec()), (Some([0, 1]), [&[(-1.0, 0.5)], &through[..], &[(9.0, 2.5)]].concat())]
    {
        let (rig, camera, mut frame) = (chain(ends), front_camera(), Frame::new());
        let quads: Vec<_> = rig.item().chain(&camera, &mut Sorter::new()).collect();
        assert_eq!(quads.len(), edges.len() - 1);
        for (quad, pair) in quads.iter().zip(edges.windows(2)) {
            let [(top, top_width), (bottom, width)] = pair.try_into().unwrap();
            let corners = [(top_width, top), (-top_width, top), (-width, bottom), (width, bottom)];
            quad.corners
                .into_iter()
                .zip(corners)
                .for_each(|(corner, (x, y))| assert_near(corner, Vec3::new(x / 2.0, y, 0.0), 1e-4));
            assert_eq!(quad.uvs, [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
        }
        assert_eq!(rig.item().quad(&rig.particles()[0], &camera), None);
        frame.copy_from(rig.world.view());
        assert!(frame.view().items().next().unwrap().chain(&camera, &mut Sorter::new()).eq(quads));
    }
    assert_eq!(
        Rig::new(&burst(9, 1.0)).step(FRAME).item().chain(&front_camera(), &mut Sorter::new()).count(),
        0
    );
}

#[test]
fn a_cell_gives_the_uvs_and_scales_the_quad_about_its_middle() {
    let mut effect = card(Facing::Camera, Vec3::ZERO);
    let (pool, cell) = (&mut effect.pools[0], Cell::new(Vec2::new(0.25, 0.5), Vec2::new(0.5, 0.125)));
    pool.draw.cells =
        vec![Cell::new(Vec2::ZERO, Vec2::ONE), with(cell, |cell| cell.extent = Vec2::new(3.0, 0.5))];
    (pool.look.flipbook, pool.draw.geometry) =
        (Some(Flipbook::new(2, Playback::Once)), sprite(|sprite| sprite.pivot.y = -0.5));
    let shown = quad(Rig::new(&effect).step(5.0), &front_camera());
    assert_spans(shown, Vec3::Y * 2.0, Vec3::X * 3.0, Vec3::Y);
    assert_eq!(shown.unwrap().uvs, [[0.25, 0.5], [0.75, 0.5], [0.75, 0.625], [0.25, 0.625]].map(Vec2::from));
}

#[test]
fn only_the_fraction_of_a_scroll_counts() {
    let mut effect = burst(1, 8.0);
    effect.pools[0].draw.geometry =
        sprite(|sprite| (sprite.columns, sprite.scroll) = (2, Vec2::new(1.25, -0.25)));
    let uvs = quad(Rig::new(&effect).step(1.0), &front_camera()).unwrap().uvs;
    assert_near(uvs[0], Vec2::new(0.125, 0.75), 1e-5);
    assert_near(uvs[2], Vec2::new(0.625, 1.75), 1e-5);
}

#[test]
fn a_sprite_that_is_too_near_or_hidden_has_no_quad() {
    let seen = |edit: fn(&mut Draw)| {
        quad(
            Rig::new(&with(burst(1, 8.0), |effect| edit(&mut effect.pools[0].draw))).step(FRAME),
            &front_camera(),
        )
        .is_some()
    };
    assert!(seen(|draw| draw.near_distance = 9.9));
    assert!(!seen(|draw| draw.near_distance = 10.1) && !seen(|draw| draw.geometry = Geometry::Hidden));
}

#[test]
fn a_model_can_turn_about_an_axis_of_its_own() {
    let mut effect = burst(3000, 8.0);
    let Geometry::Model(model) = add_model(&mut effect, Vec3::Z) else { unreachable!() };
    effect.pools[0].draw.geometry = Geometry::Model(with(model, |model| model.random_axis = true));
    effect.pools[0].look.spin = 1.0.into();
    let mut rig = Rig::new(&effect);
    let item = rig.step(1.0).item();
    assert_uniform(item.particles().map(|particle| {
        let (axis, angle) =
            Quat::from_mat3a(&item.model_transform(&particle).unwrap().matrix3).to_axis_angle();
        assert_near(angle, 1.0, 1e-3);
        [axis.x / 2.0 + 0.5, axis.y.atan2(axis.z) / TAU + 0.5]
    }));
}
