//! Pools that are simulated on the GPU, against their twins on the CPU.

mod arbitrary;
mod expressions;
mod gallery;
mod host;
mod limits;
mod modules;
mod pictures;
mod streams;
mod twins;

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::Vec3;

use crate::support::with;
use twins::Twins;

/// A ball of additive sparks that is kept full. Most of them are replaced within a second.
fn field(capacity: u32) -> Effect {
    let emitter = with(Emitter::new(0), |emitter| {
        (emitter.fill, emitter.speed) = (true, Interval::new(1.0, 4.0).into());
        emitter.shape = Shape::Sphere { radius: Interval::new(0.5, 1.0).into() };
        emitter.direction = Direction::Outward;
    });
    let pool = with(Pool::default(), |pool| {
        (pool.capacity, pool.life) = (Some(capacity), Some(Interval::new(0.4, 1.3).into()));
        (pool.gravity, pool.drag) = (Vec3::new(0.5, -6.0, 0.0).into(), 0.7.into());
        (pool.look.size, pool.look.alpha) =
            (Interval::new(0.1, 0.3).into(), Curve::linear([(0.0, 1.0), (1.0, 0.2)]).into());
        pool.draw.material.blend = Blend::Additive;
    });
    with(Effect::default(), |effect| (effect.emitters, effect.pools) = (vec![emitter], vec![pool]))
}

/// A field of 3000, with changes.
fn varied(change: impl FnOnce(&mut Emitter, &mut Pool)) -> Effect {
    with(field(3000), |effect| change(&mut effect.emitters[0], &mut effect.pools[0]))
}

/// The same sparks from a rate.
fn stream() -> Effect {
    varied(|emitter, pool| (emitter.fill, emitter.rate, pool.capacity) = (false, 700.0.into(), None))
}

fn expect_twins(cases: impl IntoIterator<Item = (String, Effect)>) {
    let Some(mut twins) = Twins::new() else { return };
    for (name, effect) in cases {
        twins.start(&effect).step(60).expect_alike(&name);
    }
}
