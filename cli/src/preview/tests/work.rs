//! The count of a picture's work, and the samples that are left out.

use emberlane::effect::{Curve, Direction, Expr, Interval};
use emberlane::{Effect, Program, Spawn, World};

use super::effects::{drawn, particles};
use super::*;
use crate::preview::Preview;

fn work(effect: &Effect, side: u32) -> f64 {
    let mut world = World::new();
    world.spawn(&Program::compile(effect).unwrap(), Spawn::at(Vec3::ZERO)).unwrap();
    world.step(0.1);
    Preview::new(effect, &[]).work(world.view(), &parallel().resized(UVec2::splat(side)), false)
}

#[test]
fn work_goes_by_the_samples_that_are_shaded() {
    let mut effect = particles(100.0, &[Vec3::ZERO]);
    effect.emitters[0].bursts[0].count = 2000.0.into();
    let hidden = work(&effect, 1000);
    effect.pools[0].draw.material.blend = Blend::Additive;
    // 2000 layers of a million samples, at 4 ns each.
    assert!((7.5..8.5).contains(&work(&effect, 1000)), "{}", work(&effect, 1000));
    assert!((1.8..2.2).contains(&work(&effect, 500)));
    assert!(hidden < 0.2, "{hidden}");
}

#[test]
fn leaving_out_what_is_painted_over_changes_no_pixel() {
    let mut effect = particles(3.0, &[Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_ONE]);
    for emitter in &mut effect.emitters {
        let Direction::Along(axis) = emitter.direction.clone() else { unreachable!() };
        emitter.direction = Direction::along(axis.rotate(Vec3::Z, Interval::new(-1.0, 1.0)));
        (emitter.rate, emitter.speed) = (20.0.into(), Interval::new(1.0, 8.0).into());
    }
    let look = &mut effect.pools[0].look;
    look.color = Expr::<Vec4>::from(Vec3::new(1.0, 0.0, 0.5)).mix(Vec3::new(0.0, 1.0, 0.5), Expr::rand());
    look.angle = Expr::rand();
    // The young hide what is under them, and the old do not.
    look.alpha = Curve::linear([(0.25, 1.0), (0.5, 0.3)]).into();
    let lens = parallel().resized(UVec2::splat(64));
    let culled = drawn(&effect, lens);
    // Any cutoff has every sample shaded.
    effect.pools[0].draw.material.alpha_cutoff = 0.01;
    assert!(total_red(&culled) > 50_000);
    assert!(culled.iter().zip(drawn(&effect, lens).iter()).all(|(a, b)| a.abs_diff(*b) <= 1));
}
