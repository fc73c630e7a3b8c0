//! Order, shared draws and culling.

use emberlane::draw::SortKey;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Vec3, Vec4};

use crate::support::effects::*;
use crate::support::host::{Triangles, wall};
use crate::support::{Rig, float_target, front, looking, with};

/// The middle of one of the 256 squares of 2 pixels a side that tile the view.
fn tile(number: usize) -> Vec3 {
    Vec3::new((number % 16) as f32 * 2.0 - 15.0, (number / 16 % 16) as f32 * 2.0 - 15.0, 0.0)
}

#[test]
fn two_thousand_copies_and_all_their_particles_are_one_draw() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = dots(vec![Vec3::ZERO; 50]);
    // Half floats hold every sum of these exactly. The order is asked for in vain: it cannot show.
    effect.pools[0].look.color = Vec3::splat(2.0).into();
    effect.pools[0].draw.order = Order::BackToFront;
    let program = rig.load(&effect, &[]);
    for copy in 0..2000 {
        rig.place(&program, Affine3A::from_translation(tile(copy).with_z(copy as f32 % 7.0)));
    }
    let picture = rig.step(0.1).picture(&front());
    assert_eq!((rig.stats.draws, rig.stats.items, rig.stats.particles), (1, 2000, 100_000));
    assert_eq!(picture.sum(), Vec3::splat(100_000.0 * 4.0 * 2.0));
}

#[test]
fn copies_of_several_additive_pools_take_a_draw_for_each_pool() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = textured(dots(vec![Vec3::ZERO]), Filter::Linear);
    effect.pools.push(square(GREEN, 1.0, Blend::Additive).pools.remove(0));
    effect.pools[1].look.size = 2.0.into();
    effect.emitters.push(with(effect.emitters[0].clone(), |emitter| emitter.pool = 1));
    let program = rig.load(&effect, &[image(1, &[[255, 0, 0, 255]])]);
    (0..256).for_each(|copy| _ = rig.place(&program, Affine3A::from_translation(tile(copy))));
    let picture = rig.step(0.1).picture(&front());
    assert_eq!(rig.stats.draws, 2);
    assert!(
        picture.pixels.iter().all(|pixel| pixel.truncate().abs_diff_eq(Vec3::new(0.0625, 1.0, 0.0), 0.002))
    );
}

#[test]
fn effects_share_a_draw_only_if_they_share_a_material() {
    let Some(mut rig) = Rig::new() else { return };
    rig.background = Vec3::Z * 0.5;
    let (red, green) = (image(1, &[[255, 0, 0, 255]]), image(1, &[[0, 255, 0, 255]]));
    let shown = |alpha, blend| textured(square(WHITE, alpha, blend), Filter::Linear);
    rig.add(&shown(1.0, Blend::Alpha), &[red], Vec3::X * -12.0).add(
        &shown(0.6, Blend::Alpha),
        &[red],
        Vec3::X * -4.0,
    );
    assert_eq!(rig.prepare(&front()).unwrap().draws, 1);

    rig.add(&shown(1.0, Blend::Alpha), &[green], Vec3::X * 4.0).add(
        &shown(1.0, Blend::Additive),
        &[green],
        Vec3::X * 12.0,
    );
    let picture = rig.picture(&front());
    assert_eq!(rig.stats.draws, 3);
    for (x, color) in [(4, RED), (12, [0.6, 0.0, 0.2]), (20, GREEN), (28, [0.0, 1.0, 0.5])] {
        picture.expect(x, 16, color);
    }
}

#[test]
fn blended_items_go_from_far_to_near_in_each_view_and_layers_come_first() {
    let Some(mut rig) = Rig::new() else { return };
    let sorted = |color| {
        with(square(color, 0.6, Blend::Alpha), |effect| effect.pools[0].draw.order = Order::BackToFront)
    };
    rig.add(&sorted(RED), &[], Vec3::Z).add(&sorted(GREEN), &[], Vec3::NEG_Z);
    rig.picture(&front()).expect_middle([0.6, 0.24, 0.0]);
    assert_eq!(rig.stats.draws, 1);
    rig.picture(&looking(Vec3::Z, Vec3::Y, float_target())).expect_middle([0.24, 0.6, 0.0]);

    // One that is not sorted comes between them, and must neither take their entries nor lose its own.
    rig.add(&square(BLUE, 1.0, Blend::Additive), &[], Vec3::ZERO)
        .picture(&front())
        .expect_middle([0.6, 0.24, 0.4]);
    let on_top = with(square(BLACK, 0.6, Blend::Alpha), |effect| effect.pools[0].draw.layer = 1);
    rig.add(&on_top, &[], Vec3::Z * -9.0).picture(&front()).expect_middle([0.24, 0.096, 0.16]);
}

#[test]
fn additive_items_do_not_jump_over_a_blended_one() {
    let Some(mut rig) = Rig::new() else { return };
    rig.add(&square(RED, 1.0, Blend::Additive), &[], Vec3::Z).add(
        &square(GREEN, 1.0, Blend::Additive),
        &[],
        Vec3::NEG_Z,
    );
    rig.add(&square(BLACK, 0.6, Blend::Alpha), &[], Vec3::ZERO)
        .picture(&front())
        .expect_middle([1.0, 0.4, 0.0]);
    assert_eq!(rig.stats.draws, 3);
}

#[test]
fn the_host_draws_between_copies() {
    let Some(mut rig) = Rig::new() else { return };
    rig.add(&square(RED, 1.0, Blend::Additive), &[], Vec3::Z).add(
        &square(GREEN, 1.0, Blend::Additive),
        &[],
        Vec3::NEG_Z,
    );
    let breaks = [SortKey::new(-1, 0.0, 0.0), SortKey::new(0, 0.0, 50.0)];
    let viewpoint = with(front(), |viewpoint| viewpoint.breaks = &breaks);
    assert_eq!(rig.prepare(&viewpoint).unwrap().draws, 2);
    let glass = Triangles::new(&rig, &viewpoint, &wall(0.0, Vec4::new(0.0, 0.0, 1.0, 0.5)), false);
    let picture = rig.paint(viewpoint.target, |pass| {
        for section in 0..breaks.len() {
            rig.list.draw_section(pass, section);
            glass.draw(pass);
        }
        rig.list.draw_section(pass, breaks.len());
    });
    picture.expect_middle([1.0, 0.5, 0.75]);
}

#[test]
fn what_is_outside_the_view_is_not_uploaded_but_what_reaches_in_is_drawn() {
    let Some(mut rig) = Rig::new() else { return };
    let white = square(WHITE, 1.0, Blend::Alpha);
    for direction in [Vec3::X, Vec3::Y, Vec3::Z] {
        rig.add(&white, &[], direction * 60.0).add(&white, &[], direction * -60.0);
    }
    let stats = rig.prepare(&front()).unwrap();
    assert_eq!((stats.culled, stats.items, stats.particles, stats.draws), (6, 0, 0, 0));
    assert_eq!(rig.add(&white, &[], Vec3::X * 19.0).picture(&front()).extent(), Some([31..32, 12..20]));
}

#[test]
fn a_wide_trail_shows_when_its_middle_line_is_out_of_view() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = square(WHITE, 1.0, Blend::Alpha);
    (effect.emitters[0].speed, effect.pools[0].draw.geometry) = (10.0.into(), Geometry::Hidden);
    effect.pools[0].draw.trail = Some(with(Trail::new(4, 0.5), |trail| trail.pixel_width = 12.0));
    let [columns, _] = rig.add(&effect, &[], Vec3::X * 20.0).step(1.0).picture(&front()).extent().unwrap();
    assert_eq!(columns, 30..32);
}
