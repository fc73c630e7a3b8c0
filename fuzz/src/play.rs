//! A short life for an effect from a file.

use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Program, Spawn, World, WorldError};

use crate::support::invariants::assert_sound;
use crate::support::rig::world_with;
use crate::support::{FRAME, with};

const MEMORY_LIMIT: usize = 16 << 20;
/// More than one vector, and few enough to be quick.
const MOST_PARTICLES_IN_A_POOL: u32 = 18;

/// One in which a stranger's effect or save costs little.
pub fn frugal_world() -> World {
    world_with(|config| {
        (config.memory_limit, config.prewarm_step, config.prewarm_steps_per_frame) = (MEMORY_LIMIT, 1.0, 6);
    })
}

/// Starts, directs, moves and stops an instance, and checks the world after each step.
pub fn play(program: &Program) {
    let (program, mut world) = (with_small_pools(program), frugal_world());
    let effect = program.effect();
    let instance = match world.spawn(&program, Spawn::at(Vec3::ONE)) {
        Err(WorldError::OverMemoryLimit { .. }) => return,
        outcome => outcome.unwrap(),
    };
    let step = |world: &mut World, seconds| {
        world.step(seconds);
        assert_sound(world);
        assert!(world.bytes() <= MEMORY_LIMIT);
    };
    step(&mut world, FRAME);

    let moved = Affine3A::from_translation(Vec3::X * 3.0) * Affine3A::from_scale(Vec3::new(-2.0, 0.5, 1.0));
    world.set_transform(instance, moved).unwrap();
    for node in effect.emitters.iter().filter_map(|emitter| emitter.waits_for) {
        world.bind_node(instance, node, Some(Affine3A::IDENTITY)).unwrap();
    }
    if let Some(clip) = effect.clips.len().checked_sub(1) {
        world.play(instance, clip).unwrap();
    }
    if !effect.signals.is_empty() {
        world.signal(instance, 0).unwrap();
    }
    step(&mut world, 0.12);

    world.stop(instance).unwrap();
    step(&mut world, 0.4);
}

/// Capacities that are given at the spawn would not do, since a clip or a signal grows the pools.
fn with_small_pools(program: &Program) -> Program {
    let small = with(program.effect().clone(), |effect| {
        for (pool, capacity) in effect.pools.iter_mut().zip(program.capacities()) {
            pool.capacity = Some(capacity.min(MOST_PARTICLES_IN_A_POOL));
        }
    });
    Program::compile(&small).unwrap()
}
