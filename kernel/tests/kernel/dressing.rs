//! The parts of a look that go beyond one size, angle and colour over a life.

use std::f32::consts::FRAC_PI_2;

use emberlane::Effect;
use emberlane::effect::{
    Assignment, Axes, Cell, Curve, Expr, FirstFrame, Flipbook, FrameRate, Interval, Look, Playback, Space,
};
use emberlane::glam::{Affine3A, Vec2, Vec3, Vec4};

use crate::support::check::{assert_near, assert_uniform};
use crate::support::effects::{add_flipbook, add_parameter, burst, shot, stream};
use crate::support::formulas::{changing, oblong, stretch, tint};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// One particle that lives for 8 seconds.
fn dressed(velocity: Vec3, edit: impl FnOnce(&mut Look)) -> Effect {
    with(shot(Vec3::ZERO, velocity), |effect| edit(&mut effect.pools[0].look))
}

fn over_life(from: f32, to: f32) -> Curve {
    Curve::linear([(0.0, from), (1.0, to)])
}

#[test]
fn width_and_height_each_grow_and_then_take_their_curve() {
    let width = || changing(1.0, 2.0) * over_life(0.0, 8.0);
    let mut effect = dressed(Vec3::ZERO, |look| look.size = width().into());
    let sizes = |effect: &Effect| {
        Some(Rig::new(effect).step(2.0).only()).map(|each| Vec2::new(each.size, each.height)).unwrap()
    };
    assert_near(sizes(&effect), Vec2::splat(10.0), 1e-4);
    effect.pools[0].look.size = oblong(width(), changing(1.0, -1.0) * over_life(4.0, 0.0));
    assert_near(sizes(&effect), Vec2::new(10.0, -3.0), 1e-4);
}

#[test]
fn growth_height_and_tint_are_drawn_independently_and_a_tint_is_one_mix() {
    let effect = with(burst(5000, 8.0), |effect| {
        let look = &mut effect.pools[0].look;
        look.size = oblong(changing(1.0, Interval::new(-1.0, 0.0)), Interval::new(0.0, 1.0));
        look.color = tint([Vec4::new(0.0, 2.0, 1.0, 0.0), Vec4::new(1.0, 0.0, 1.0, 0.5)]);
        look.alpha = 0.5.into();
    });
    assert_uniform(Rig::new(&effect).step(1.0).particles().iter().map(|particle| {
        let mix = particle.color.x;
        assert_near(particle.color, Vec4::new(mix, 2.0 - 2.0 * mix, 1.0, 0.25 * mix), 1e-5);
        [particle.size, particle.height, mix]
    }));
}

#[test]
fn a_size_can_take_the_scale_of_its_birth_outside_a_local_pool() {
    for (space, axes, size) in [
        (Space::World, Axes::Y_UP, 4.0),
        (Space::Following, Axes::SCREEN, 2.0),
        (Space::Local, Axes::Y_UP, 1.0),
    ] {
        let effect = with(dressed(Vec3::ZERO, |look| look.size = Expr::birth_scale().into()), |effect| {
            (effect.axes, effect.pools[0].space) = (axes, space)
        });
        let mut rig = Rig::placed(&effect, Affine3A::from_scale(Vec3::new(1.0, -3.0, 8.0)));
        assert_near(rig.step(FRAME).move_to(Vec3::ZERO).step(FRAME).only().size, size, 1e-5);
    }
}

#[test]
fn a_spin_adds_up_on_top_of_the_angle() {
    let mut effect = dressed(Vec3::ZERO, |look| look.angle = over_life(1.0, 9.0).into());
    effect.pools[0].look.spin = add_parameter(&mut effect, 4.0) * 0.5;
    let mut rig = Rig::new(&effect);
    assert_near(rig.step(1.0).only().angle, 2.0 + 2.0, 1e-4);
    assert_near(rig.set(0, -1.0).step(1.0).only().angle, 1.5 + 3.0, 1e-4);

    let rising = dressed(Vec3::ZERO, |look| look.spin = over_life(0.0, 8.0).into());
    assert_near(Rig::new(&rising).run(120, FRAME).only().angle, 2.0, 0.02);
}

#[test]
fn an_angle_can_take_the_emitters_and_the_launchs() {
    let cases = [
        (Space::World, Expr::emitter_angle(), 0.5),
        (Space::Local, Expr::emitter_angle(), 0.0),
        (Space::World, Expr::launch_angle(), FRAC_PI_2),
        (Space::World, Expr::launch_angle() + Expr::emitter_angle(), 0.5 + FRAC_PI_2),
    ];
    for (space, turn, angle) in cases {
        let mut effect = dressed(Vec3::Y, |look| look.angle = Expr::attribute("turn"));
        effect.pools[0].birth.push(Assignment::new("turn", turn));
        (effect.pools[0].space, effect.pools[0].gravity, effect.emitters[0].speed) =
            (space, Vec3::X.into(), 0.0.into());
        let mut rig = Rig::placed(&effect, Affine3A::from_rotation_z(0.5));
        assert_near(rig.step(FRAME).move_to(Vec3::ZERO).step(FRAME).only().angle, angle, 1e-4);
    }
}

#[test]
fn a_stretch_goes_by_the_speed_in_the_plane() {
    for (velocity, expected) in
        [(Vec3::new(-3.0, 4.0, 12.0), [2.0 * 3.0, 2.0, 4.0_f32.atan2(-3.0)]), (Vec3::Z, [2.0, 2.0, 0.0])]
    {
        let effect = dressed(velocity, |look| stretch(look, 2.0, 0.5, 0.5));
        let particle = Rig::new(&effect).step(FRAME).only();
        assert_near(Vec3::new(particle.size, particle.height, particle.angle), expected.into(), 1e-4);
    }
}

#[test]
fn the_ambient_colour_lights_only_the_pools_that_ask() {
    for (light, expected) in
        [(Expr::ambient(), Vec4::new(0.25, 0.0, 0.5, 1.0)), (1.0.into(), Vec4::new(0.5, 1.0, 0.5, 1.0))]
    {
        let mut rig =
            Rig::new(&dressed(Vec3::ZERO, |look| look.color = (light * Vec3::new(0.5, 1.0, 0.5)).into()));
        rig.step(FRAME).surround(|environment| environment.ambient = Vec3::new(0.5, 0.0, 1.0));
        assert_near(rig.step(FRAME).only().color, expected, 0.005);
    }
}

#[test]
fn parameters_move_a_flipbook_and_frames_stay_within_the_cells() {
    let mut effect = shot(Vec3::ZERO, Vec3::ZERO);
    let [first, last, rate] = [0.0; 3].map(|initial| add_parameter(&mut effect, initial));
    add_flipbook(
        &mut effect.pools[0],
        with(Flipbook::new(1, Playback::Once), |book| {
            (book.first, book.last, book.rate) = (first, last, FrameRate::PerSecond(rate))
        }),
    );
    let frame = |effect: &Effect, [first, last, rate]: [f32; 3]| {
        Rig::new(effect).step(1.0).set(0, first).set(1, last).set(2, rate).step(0.1).only().frame
    };
    let settings = [
        [2.9, 9.0, 3.0],
        [2.0, 4.9, 3.0],
        [5.0, 1.0, 3.0],
        [-7.0, 9.0, 3.0],
        [2.0, 9.0, -3.0],
        [2.0, 1e9, 100.0],
        [99.0, 0.0, 0.0],
    ];
    assert_eq!(settings.map(|setting| frame(&effect, setting)), [5, 4, 5, 3, 2, 15, 15]);
    effect.pools[0].draw.cells = vec![Cell::new(Vec2::ZERO, Vec2::ONE); 20];
    assert_eq!(frame(&effect, [2.0, 1e9, 100.0]), 19);
}

#[test]
fn particles_can_start_their_flipbook_in_turn() {
    let still = with(Flipbook::new(5, Playback::Loop), |book| {
        (book.first, book.rate, book.start) = (2.0.into(), FrameRate::PerLife(0.0.into()), FirstFrame::InTurn)
    });
    let mut rig = Rig::new(&with(stream(100.0, 8.0), |effect| add_flipbook(&mut effect.pools[0], still)));
    let frames: Vec<_> = rig.run(12, FRAME).particles().iter().map(|particle| particle.frame).collect();
    assert_eq!(frames, [2, 3, 4].repeat(7)[..20]);
}
