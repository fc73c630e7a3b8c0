//! What the draw columns hold at the edges of a particle's life.

use emberlane::draw::Colors;
use emberlane::effect::{ColorSpace, Curve, Expr, Flipbook, FrameRate, Playback, Response, Trigger};
use emberlane::glam::{Vec2, Vec3, Vec4};
use emberlane::{CompileOptions, Config, Effect, Program, Spawn};

use crate::support::check::assert_near;
use crate::support::effects::{add_children, add_flipbook, add_pool, aim, burst, floor, stream};
use crate::support::formulas::changing;
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

#[test]
fn a_newborn_is_first_drawn_at_its_true_age_whatever_bore_it() {
    let mut effect = stream(500.0, 0.1);
    add_children(&mut effect, 0, Trigger::Birth, 1, 0.1);
    add_children(&mut effect, 0, Trigger::Death, 1, 0.1);
    let kept_full = add_pool(&mut effect, 0.1);
    (effect.emitters[kept_full].fill, effect.pools[kept_full].capacity) = (true, Some(40));
    for pool in &mut effect.pools {
        pool.look.size = Curve::linear([(0.0, 0.0), (1.0, 8.0)]).into();
        pool.look.color = Curve::linear([(0.0, Vec3::ZERO), (1.0, Vec3::X)]).into();
        (pool.look.alpha, pool.look.angle) =
            (Curve::linear([(0.0, 0.0), (1.0, 1.0)]).into(), changing(0.0, 10.0));
    }
    let mut rig = Rig::new(&effect);
    for _ in 0..12 {
        for particle in rig.step(FRAME).world.view().items().flat_map(|item| item.particles()) {
            let fraction = particle.age / 0.1;
            assert_near(Vec2::new(particle.size, particle.angle), Vec2::new(8.0, 1.0) * fraction, 1e-5);
            assert_near(particle.color, Vec4::new(fraction, 0.0, 0.0, fraction), 1.0 / 255.0);
        }
    }
    assert_eq!(rig.world.view().items().count(), 4);
}

fn arrow(velocity: Vec3) -> Effect {
    with(burst(1, f32::INFINITY), |effect| {
        aim(&mut effect.emitters[0], velocity);
        effect.pools[0].look.angle = Expr::heading();
    })
}

#[test]
fn an_aligned_sprite_keeps_its_heading_and_size_at_rest() {
    let slowed = with(arrow(Vec3::new(-3.0, 4.0, 0.0)), |effect| effect.pools[0].drag = 30.0.into());
    let landed = with(arrow(Vec3::NEG_Y), |effect| {
        effect.pools[0].gravity = (Vec3::NEG_Y * 9.8).into();
        effect.pools[0].colliders.push(floor(-1.0, Response::Bounce(0.0.into())));
    });
    for (effect, heading) in
        [(slowed, Vec2::new(-3.0, 4.0)), (landed, Vec2::NEG_Y), (arrow(Vec3::ZERO), Vec2::X)]
    {
        let mut rig = Rig::new(&effect);
        let rested = rig.run(120, FRAME).only();
        assert_near(rested.angle, heading.to_angle(), 1e-5);
        for _ in 0..1000 {
            let particle = rig.step(FRAME).only();
            assert_eq!((particle.velocity, particle.angle, particle.size), (Vec3::ZERO, rested.angle, 1.0));
        }
    }
}

/// The frame at each of 60 evenly spread moments of a life, as runs of (frame, moments).
fn frames_shown(flipbook: Flipbook) -> Vec<(u32, usize)> {
    let mut rig = Rig::new(&with(burst(1, 1.0), |effect| add_flipbook(&mut effect.pools[0], flipbook)));
    let frames: Vec<_> =
        (0..60).map(|n| rig.step(if n == 0 { FRAME / 2.0 } else { FRAME }).only().frame).collect();
    frames.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect()
}

#[test]
fn a_flipbook_shows_its_frames_in_order_for_equal_times() {
    for playback in [Playback::Once, Playback::Loop] {
        assert_eq!(frames_shown(Flipbook::new(6, playback)), [0, 1, 2, 3, 4, 5].map(|frame| (frame, 10)));
    }
    let there_and_back = [0, 1, 2, 3, 4, 5, 4, 3, 2, 1].map(|frame| (frame, 6));
    assert_eq!(frames_shown(Flipbook::new(6, Playback::PingPong)), there_and_back);
}

#[test]
fn a_flipbook_that_plays_once_holds_its_last_frame_to_the_very_end() {
    let fast =
        with(Flipbook::new(6, Playback::Once), |flipbook| flipbook.rate = FrameRate::PerLife(2.0.into()));
    assert_eq!(frames_shown(fast), [(0, 5), (1, 5), (2, 5), (3, 5), (4, 5), (5, 35)]);

    for playback in [Playback::Once, Playback::Loop] {
        let mut effect = with(burst(1, 0.0502), |effect| effect.max_substep = 1.0);
        add_flipbook(&mut effect.pools[0], Flipbook::new(6, playback));
        assert_eq!(Rig::new(&effect).step(0.05).only().frame, 5);
    }
}

#[test]
fn the_later_key_of_a_jump_holds_from_its_very_time() {
    let mut effect = with(burst(1, 1.0), |effect| effect.max_substep = 1.0);
    effect.pools[0].look.size = Curve::linear([(0.25, 1.0), (0.5, 2.0), (0.5, 7.0), (0.75, 9.0)]).into();
    let mut rig = Rig::new(&effect);
    assert_eq!([(); 7].map(|()| rig.step(0.125).only().size), [1.0, 1.0, 1.5, 7.0, 8.0, 9.0, 9.0]);
}

#[test]
fn a_particle_that_never_dies_stays_at_the_start_of_its_life_curves() {
    let mut effect = burst(1, f32::INFINITY);
    let ramp = Curve::linear([(0.0, 2.0), (1.0, 4.0)]);
    effect.pools[0].look.alpha = Expr::curve(ramp.clone(), Expr::age());
    effect.pools[0].look.size = ramp.into();
    let particle = Rig::new(&effect).step(3.0).only();
    assert_eq!((particle.size, particle.color.w, particle.life), (2.0, 4.0, f32::INFINITY));
}

#[test]
fn colours_are_packed_only_where_a_byte_can_hold_them() {
    let is_packed = |color: Vec4, space, float_colors| {
        let mut effect = with(burst(1, 1.0), |effect| effect.color_space = space);
        let look = &mut effect.pools[0].look;
        (look.color, look.alpha) = (color.truncate().into(), color.w.into());
        let options = with(CompileOptions::default(), |options| options.float_colors = float_colors);
        let program = Program::compile_with(&effect, &options).unwrap();
        let mut rig = Rig::start(&program, &Config::default(), Spawn::default());
        let packed = matches!(rig.step(FRAME).item().runs().next().unwrap().color(), Colors::Rgba8(_));
        assert_near(rig.only().color, color, if packed { 1.0 / 255.0 } else { 0.0 });
        packed
    };
    let (orange, dim) = (Vec4::new(1.0, 0.6, 0.0, 0.8), Vec4::new(0.02, 0.01, 0.0, 1.0));
    assert!(is_packed(orange, ColorSpace::Linear, false));
    assert!(is_packed(dim, ColorSpace::Srgb, false));
    assert!(!is_packed(orange, ColorSpace::Linear, true));
    for unfit in [dim, orange.with_x(4.0), orange.with_z(-0.5), orange.with_w(0.02)] {
        assert!(!is_packed(unfit, ColorSpace::Linear, false), "{unfit}");
    }
}
