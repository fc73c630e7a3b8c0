//! An effect made in code. A game would load one with `emberlane-formats`, which finds its images too.

use emberlane::Effect;
use emberlane::effect::{
    Blend, Curve, Direction, Emitter, Expr, Geometry, Interval, Order, Pool, Shape, Texture, Trail,
};
use emberlane::glam::{Vec2, Vec3};

pub const PUFF_SIDE: u32 = 64;

/// A white disc with a soft edge.
pub fn puff() -> Vec<u8> {
    let pixel = |at: u32| {
        let from_middle =
            (Vec2::new((at % PUFF_SIDE) as f32, (at / PUFF_SIDE) as f32) + 0.5) / PUFF_SIDE as f32 * 2.0
                - 1.0;
        [255, 255, 255, (255.0 * (1.0 - from_middle.length_squared()).max(0.0).powi(2)) as u8]
    };
    (0..PUFF_SIDE * PUFF_SIDE).flat_map(pixel).collect()
}

pub fn campfire() -> Effect {
    let mut effect = Effect::default();
    effect.prewarm = 4.0;
    effect.textures.push(Texture::new("puff"));

    let smoke = add_plume(&mut effect, 14.0, Interval::new(0.5, 0.8), Interval::new(3.0, 4.0));
    smoke.look.size = (Expr::<f32>::rand_between(0.6, 0.9) + Expr::age() * Interval::new(0.3, 0.5)).into();
    smoke.look.color = Vec3::splat(0.09).into();
    smoke.look.alpha = Curve::linear([(0.0, 0.0), (0.3, 0.3), (1.0, 0.0)]).into();
    (smoke.gravity, smoke.draw.order) = ((Vec3::X * 0.2).into(), Order::BackToFront);

    let flames = add_plume(&mut effect, 90.0, Interval::new(0.3, 0.8), Interval::new(0.7, 1.1));
    flames.gravity = (Vec3::Y * 1.6).into();
    flames.look.size = (Expr::<f32>::rand_between(0.6, 0.9) * Curve::linear([(0.0, 1.0), (1.0, 0.3)])).into();
    flames.look.color =
        Curve::linear([(0.0, Vec3::new(1.0, 0.4, 0.06)), (1.0, Vec3::new(0.8, 0.05, 0.0))]).into();
    flames.look.alpha = Curve::linear([(0.0, 0.0), (0.15, 0.3), (1.0, 0.0)]).into();
    flames.draw.material.blend = Blend::Additive;

    let sparks = add_plume(&mut effect, 20.0, Interval::new(2.0, 4.5), Interval::new(0.6, 1.4));
    (sparks.gravity, sparks.look.color) = (Vec3::new(0.6, -2.5, 0.0).into(), Vec3::new(2.0, 0.7, 0.1).into());
    sparks.look.alpha = Curve::linear([(0.6, 1.0), (1.0, 0.0)]).into();
    (sparks.draw.geometry, sparks.draw.trail) = (Geometry::Hidden, Some(Trail::new(6, 0.12)));
    effect
}

/// Adds soft puffs that rise from the hearth.
fn add_plume(effect: &mut Effect, rate: f32, speed: Interval, life: Interval) -> &mut Pool {
    let index = effect.pools.len();
    let mut emitter = Emitter::new(index);
    (emitter.rate, emitter.speed) = (rate.into(), speed.into());
    emitter.shape =
        Shape::Cylinder { axis: Vec3::Y.into(), radius: Interval::new(0.0, 0.35).into(), length: 0.1.into() };
    emitter.direction = Direction::cone(Vec3::Y, 0.35);
    effect.emitters.push(emitter);

    let mut pool = Pool::default();
    pool.life = Some(life.into());
    (pool.draw.material.texture, pool.draw.material.soft_depth) = (Some(0), 0.004);
    effect.pools.push(pool);
    &mut effect.pools[index]
}
