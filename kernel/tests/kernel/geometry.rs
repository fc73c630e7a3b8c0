//! From particles to quads, model transforms and ribbons.

use std::f32::consts::FRAC_PI_2;

use emberlane::Effect;
use emberlane::draw::{Camera, Quad};
use emberlane::effect::{Axes, Facing, Flipbook, Playback, Space, Sprite, Trail};
use emberlane::glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::support::check::assert_near;
use crate::support::effects::{add_model, aim, burst, sprite};
use crate::support::rig::{Rig, front_camera};
use crate::support::{FRAME, with};

/// One sprite of size 2 and extent 2 × 1, so 4 wide and 2 high.
fn card(angle: f32, edit: impl FnOnce(&mut Sprite)) -> Effect {
    with(burst(1, 1.0), |effect| {
        let pool = &mut effect.pools[0];
        (pool.look.size, pool.look.angle) = (2.0.into(), angle.into());
        pool.draw.geometry = sprite(|sprite| {
            sprite.extent.x = 2.0;
            edit(sprite);
        });
    })
}

fn quad_of(rig: &mut Rig, camera: &Camera) -> Quad {
    let particle = rig.step(FRAME).only();
    assert_eq!(rig.item().model_transform(&particle), None);
    rig.item().quad(&particle, camera).unwrap()
}

/// `expected` is in the XY plane: the image's top left, top right, bottom right and bottom left.
#[track_caller]
fn assert_corners(mut rig: Rig, camera: &Camera, expected: [[f32; 2]; 4]) {
    for (corner, [x, y]) in quad_of(&mut rig, camera).corners.into_iter().zip(expected) {
        assert_near(corner, Vec3::new(x, y, 0.0), 1e-5);
    }
}

const UPRIGHT: [[f32; 2]; 4] = [[-2.0, 1.0], [2.0, 1.0], [2.0, -1.0], [-2.0, -1.0]];

#[test]
fn a_quad_is_centred_and_as_large_as_size_times_extent() {
    let mut rig = Rig::new(&card(0.0, |_| ()));
    let particle = rig.step(FRAME).only();
    assert_eq!(rig.item().drawn_size(&particle), Vec2::new(4.0, 2.0));
    assert_corners(rig, &front_camera(), UPRIGHT);
}

#[test]
fn a_quad_turns_anticlockwise_about_its_pivot() {
    let standing = |angle| Rig::new(&card(angle, |sprite| sprite.pivot.y = -0.5));
    assert_corners(standing(0.0), &front_camera(), [[-2.0, 2.0], [2.0, 2.0], [2.0, 0.0], [-2.0, 0.0]]);
    assert_corners(
        standing(FRAC_PI_2),
        &front_camera(),
        [[-2.0, -2.0], [-2.0, 2.0], [0.0, 2.0], [0.0, -2.0]],
    );
}

#[test]
fn a_shift_scales_with_size_and_does_not_turn() {
    let shifted = Rig::new(&card(FRAC_PI_2, |sprite| sprite.shift.x = 5.0));
    assert_corners(shifted, &front_camera(), [[9.0, -2.0], [9.0, 2.0], [11.0, 2.0], [11.0, -2.0]]);
}

#[test]
fn a_billboard_faces_any_camera_even_from_straight_above() {
    for forward in [Vec3::X, Vec3::new(1.0, -2.0, 3.0), Vec3::NEG_Y, Vec3::ZERO] {
        let camera = Camera::orthographic(Vec3::ONE, forward, Vec3::Y, 10.0, 100);
        assert_near(camera.up.cross(camera.right), camera.forward, 1e-6);
        for (corner, [x, y]) in
            quad_of(&mut Rig::new(&card(0.0, |_| ())), &camera).corners.into_iter().zip(UPRIGHT)
        {
            assert_near(corner, camera.right * x + camera.up * y, 1e-5);
        }
    }
}

#[test]
fn a_flat_quad_lies_in_its_pools_plane_whatever_the_camera() {
    let side = Camera::perspective(Vec3::X * 9.0, Vec3::NEG_X, Vec3::Y, 1.0, 100);
    let flat = |angle| card(angle, |sprite| sprite.facing = Facing::PlaneXy);
    assert_corners(Rig::new(&flat(0.0)), &side, UPRIGHT);

    let on_screen = |angle| Rig::new(&with(flat(angle), |effect| effect.axes = Axes::SCREEN));
    assert_corners(on_screen(0.0), &side, UPRIGHT.map(|[x, y]| [x, -y]));
    assert_corners(on_screen(FRAC_PI_2), &side, UPRIGHT.map(|[x, y]| [y, x]));

    let local = with(flat(0.0), |effect| effect.pools[0].space = Space::Local);
    let stretched = Rig::placed(&local, Affine3A::from_scale(Vec3::new(-1.0, 3.0, 1.0)));
    assert_corners(stretched, &side, UPRIGHT.map(|[x, y]| [-x, 3.0 * y]));
}

#[test]
fn a_sheet_of_three_by_two_is_read_row_by_row_from_the_top_left() {
    let mut effect = card(0.0, |sprite| (sprite.columns, sprite.rows) = (3, 2));
    effect.pools[0].look.flipbook = Some(Flipbook::new(6, Playback::Once));
    let mut rig = Rig::new(&effect);
    for (column, row) in [(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (0.0, 1.0), (1.0, 1.0), (2.0, 1.0)] {
        let (left, right, top, bottom) = (column / 3.0, (column + 1.0) / 3.0, row / 2.0, (row + 1.0) / 2.0);
        let expected = [[left, top], [right, top], [right, bottom], [left, bottom]].map(Vec2::from);
        assert_eq!(quad_of(&mut rig, &front_camera()).uvs, expected);
        rig.run(9, FRAME);
    }
}

#[test]
fn a_model_is_scaled_then_tumbled_then_placed() {
    let instance = Affine3A::from_translation(Vec3::X * 7.0) * Affine3A::from_rotation_y(0.4);
    let tumbled =
        Affine3A::from_rotation_x(0.8) * Affine3A::from_rotation_y(0.4) * Affine3A::from_rotation_z(-1.6);
    let moved = Affine3A::from_translation(instance.translation.into());
    for (space, placed) in [(Space::World, moved), (Space::Local, instance)] {
        let mut effect = with(card(0.8, |_| ()), |effect| effect.pools[0].space = space);
        effect.pools[0].draw.geometry = add_model(&mut effect, Vec3::new(1.0, 0.5, -2.0));
        let mut rig = Rig::placed(&effect, instance);
        let particle = rig.step(FRAME).only();
        let expected = placed * tumbled * Affine3A::from_scale(Vec3::splat(2.0));
        assert!(rig.item().model_transform(&particle).unwrap().abs_diff_eq(expected, 1e-5), "{space:?}");
        assert_eq!(rig.item().quad(&particle, &front_camera()), None);
    }
}

/// A particle half a second after it was launched, with a trail of 5 points that is 4 pixels wide.
fn comet(velocity: Vec3) -> Rig {
    let effect = with(burst(1, 9.0), |effect| {
        aim(&mut effect.emitters[0], velocity);
        let pool = &mut effect.pools[0];
        (pool.look.color, pool.look.alpha) = ((Vec3::X * 2.0).into(), 0.8.into());
        pool.draw.trail = Some(with(Trail::new(5, 0.4), |trail| trail.pixel_width = 4.0));
    });
    with(Rig::new(&effect), |rig| assert_eq!(rig.run(30, FRAME).stats().live, 1))
}

#[test]
fn a_ribbon_faces_the_camera_at_its_width_in_pixels_and_fades_to_its_tail() {
    let rig = comet(Vec3::X * 10.0);
    let orthographic = Camera::orthographic(Vec3::Z * 10.0, Vec3::NEG_Z, Vec3::Y, 20.0, 1000);
    for (camera, pixel) in [(orthographic, 0.02), (front_camera(), 10.0 * 2.0 * 0.5_f32.tan() / 1000.0)] {
        let edges: Vec<_> = rig.item().ribbon(&rig.only(), &camera).collect();
        assert_eq!(edges.len(), 5);
        for (edge, back) in edges.iter().zip([0.0, 1.0, 2.0, 3.0, 4.0]) {
            let [left, right] = edge.ends;
            assert_near(left.midpoint(right), Vec3::X * (5.0 - back), 1e-4);
            assert_near((right - left).abs(), Vec3::Y * 4.0 * pixel, 1e-5);
            assert_near(right - left, edges[0].ends[1] - edges[0].ends[0], 1e-5);
            assert_near(edge.color, Vec4::new(2.0, 0.0, 0.0, 0.8 - 0.2 * back), 1e-6);
        }
    }
}

#[test]
fn a_ribbon_keeps_its_width_when_it_stands_still_or_points_at_the_camera() {
    let camera = Camera::orthographic(Vec3::Z * 10.0, Vec3::NEG_Z, Vec3::Y, 20.0, 1000);
    for rig in [Vec3::ZERO, Vec3::Z].map(comet) {
        let widths = rig.item().ribbon(&rig.only(), &camera).map(|edge| edge.ends[0].distance(edge.ends[1]));
        assert_near(widths.sum::<f32>(), 5.0 * 0.08, 1e-6);
    }
}

#[test]
fn a_pool_without_trails_has_no_ribbons() {
    let mut rig = Rig::new(&burst(1, 9.0));
    let particle = rig.step(FRAME).only();
    assert_eq!(
        rig.item().trail(&particle).count() + rig.item().ribbon(&particle, &front_camera()).count(),
        0
    );
}
