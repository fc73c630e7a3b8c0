//! The expression language, against plain scalar code and worked-out values.

mod births;
mod fields;
mod functions;
mod links;
mod steps;

use emberlane::draw::Particle;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Vec3, Vec4};
use emberlane::{Config, Handle, Program, SimdLevel, Spawn, World};

const FRAME: f32 = 1.0 / 60.0;

/// One pool, and a burst of so many particles at rest that live for ten seconds.
fn burst(count: u32, edit: impl FnOnce(&mut Pool, &mut Emitter)) -> Effect {
    let (mut effect, mut pool, mut emitter) = (Effect::default(), Pool::default(), Emitter::new(0));
    (effect.looping, pool.life) = (false, Some(10.0.into()));
    emitter.bursts.push(Burst::new(0.0, count));
    edit(&mut pool, &mut emitter);
    (effect.pools, effect.emitters) = (vec![pool], vec![emitter]);
    effect
}

struct Played {
    world: World,
    handle: Handle,
}

impl Played {
    fn new(effect: &Effect) -> Self {
        Self::at(effect, Affine3A::IDENTITY, SimdLevel::best())
    }

    fn at(effect: &Effect, transform: Affine3A, level: SimdLevel) -> Self {
        let mut config = Config::default();
        config.simd = Some(level);
        let mut world = World::with_config(&config).unwrap();
        let spawn = Spawn::with_transform(transform).seeded(7);
        let handle = world.spawn(&Program::compile(effect).unwrap(), spawn).unwrap();
        Self { world, handle }
    }

    fn run(mut self, frames: u32) -> Self {
        (0..frames).for_each(|_| self.world.step(FRAME));
        self
    }

    fn particles(&self, pool: usize) -> Vec<Particle> {
        self.world
            .view()
            .items()
            .filter(|item| item.pool() == pool)
            .flat_map(|item| item.particles())
            .collect()
    }

    /// Each particle's attribute, widened to four parts.
    fn attribute(&self, pool: usize, name: &str) -> Vec<Vec4> {
        let mut values = Vec::new();
        for item in self.world.view().items().filter(|item| item.pool() == pool) {
            let (index, (_, kind)) =
                item.program().attributes(pool).enumerate().find(|it| it.1.0 == name).unwrap();
            for columns in item.runs() {
                let part = |part: usize, lane: usize| match (part, kind.width()) {
                    (3, ..4) => 1.0,
                    (_, width) => columns.attribute(index, part % width)[lane],
                };
                values
                    .extend((0..columns.len()).map(|lane| Vec4::from([0, 1, 2, 3].map(|it| part(it, lane)))));
            }
        }
        values
    }
}

#[track_caller]
fn assert_near(found: Vec3, expected: Vec3, tolerance: f32) {
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected}");
}
