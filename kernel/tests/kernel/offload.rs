//! The world's side of a pool that a host simulates. `emberlane-wgpu` tests a real runner against the kernel.

use std::cell::Cell;
use std::sync::{Arc, Mutex};

use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::offload::{Recipe, Refusal, Runner, Substep, attach, runner_of};
use emberlane::{Effect, Handle, Program, Spawn, World, WorldError};

use crate::support::check::for_all;
use crate::support::effects::{add_children, filled, stream};
use crate::support::rig::compile;
use crate::support::{FRAME, arbitrary, with};

/// Keeps the seconds of each sub-step.
#[derive(Default)]
struct Log(Mutex<Vec<f32>>);

impl Runner for Log {
    fn run(&self, substep: &Substep<'_>) -> u64 {
        assert!(
            substep.seconds.is_finite() && substep.births.iter().all(|births| births.count > 0),
            "{substep:?}"
        );
        let mut seconds = self.0.lock().unwrap();
        seconds.push(substep.seconds);
        seconds.len() as u64
    }
}

fn offloaded(program: &Program, capacity: u32) -> (World, Handle, Arc<Log>) {
    let (mut world, log) = (World::new(), Arc::new(Log::default()));
    let handle =
        world.spawn(program, with(Spawn::default().seeded(1), |spawn| spawn.capacities = &[0])).unwrap();
    attach(&mut world, handle, &Recipe::new(program, 0).unwrap(), capacity, log.clone()).unwrap();
    (world, handle, log)
}

#[test]
fn a_refusal_gives_its_reason() {
    let refusal =
        |change: &dyn Fn(&mut Effect)| Recipe::new(&compile(&with(filled(9, 1.0), change)), 0).err();
    assert_eq!(refusal(&|_| {}), None);
    assert_eq!(refusal(&|it| *it = stream(9.0, 1.0)), None);
    let mixed = Refusal::Has("other births besides those that keep it full");
    assert_eq!(refusal(&|it| it.emitters[0].rate = 1.0.into()), Some(mixed));
    assert_eq!(
        refusal(&|it| it.pools[0].draw.trail = Some(Trail::new(4, 0.1))),
        Some(Refusal::Has("a trail"))
    );
    let with_children = |effect: &mut Effect| {
        add_children(effect, 0, Trigger::Birth, 1, 1.0);
        effect.pools[1].capacity = Some(9);
    };
    assert_eq!(refusal(&with_children), Some(Refusal::Has("links to another pool or to the host")));
    let ground = Surface::new(Obstruction::Ground);
    assert_eq!(
        refusal(&|it| it.pools[0].surfaces.push(ground.clone())),
        Some(Refusal::Reads("world, which it collides with"))
    );
    assert_eq!(
        refusal(&|it| it.pools[0].wind = 1.0.into()).unwrap().to_string(),
        "it needs the host's wind and blasts"
    );
    assert_eq!(Recipe::new(&compile(&filled(9, 1.0)), 1).err(), Some(Refusal::NoSuchPool));
}

#[test]
fn the_world_holds_no_particles_but_lists_an_item_and_lets_go_of_the_runner() {
    let (mut world, handle, log) =
        offloaded(&compile(&with(filled(9, 1.0), |it| it.max_substep = 0.1)), 5_000_000);
    assert_eq!(world.view().items().count(), 0);
    world.step(0.2);
    let item = world.view().items().next().unwrap();
    assert_eq!((item.count(), item.runs().len(), runner_of(&item).unwrap().1), (5_000_000, 0, 2));
    assert!(*log.0.lock().unwrap() == [0.1; 2] && world.live() == 0 && world.bytes() < 10_000);

    world.emit(handle, 0, 7).unwrap();
    world.step(FRAME);
    assert_eq!(world.stats(handle).unwrap().dropped, 7);
    world.remove(handle).unwrap();
    assert_eq!(Arc::strong_count(&log), 1);
}

#[test]
fn misuse_is_an_error() {
    let [program, other] = [(); 2].map(|()| compile(&filled(9, 1.0)));
    let (mut world, taken, log) = offloaded(&program, 9);
    let [roomy, bare] = [&[9], &[0]]
        .map(|room| world.spawn(&program, with(Spawn::default(), |it| it.capacities = room)).unwrap());
    for (handle, program, capacity) in
        [(taken, &program, 9), (roomy, &program, 9), (bare, &other, 9), (bare, &program, 0)]
    {
        let refused = attach(&mut world, handle, &Recipe::new(program, 0).unwrap(), capacity, log.clone());
        match capacity {
            0 => assert_eq!(refused, Err(WorldError::OutOfRange("capacity"))),
            _ => assert!(matches!(refused, Err(WorldError::Conflict(_))), "{refused:?}"),
        }
    }
    assert_eq!(world.grow(taken, 0, 99), Err(WorldError::OutOfMemory));
}

#[test]
fn the_world_takes_over_after_a_swap() {
    let [program, next] = [9, 20].map(|capacity| compile(&filled(capacity, 1.0)));
    let (mut world, _, log) = offloaded(&program, 9);
    world.step(FRAME);
    world.swap_program(&program, &next).unwrap();
    world.step(FRAME);
    assert_eq!((world.live(), Arc::strong_count(&log)), (20, 1));
}

#[test]
#[cfg(feature = "serde")]
fn a_world_that_loads_a_save_takes_over() {
    let program = compile(&with(filled(9, 1.0), |effect| _ = crate::support::effects::add_pool(effect, 1.0)));
    let ((mut world, handle, _), mut loaded) = (offloaded(&program, 10_000), World::new());
    world.spawn(&program, Spawn::default()).unwrap();
    world.step(FRAME);
    loaded.load(&world.save(), &[program]).unwrap();
    assert_eq!(loaded.live(), 9);
    loaded.step(FRAME);
    assert_eq!(loaded.stats(handle).unwrap().live, 10_000);
}

/// The first pool, kept full by its first emitter, and with little that would be refused.
fn simplified(mut effect: Effect) -> Effect {
    effect.emitters.truncate(1);
    effect.pools.truncate(1);
    effect.links.clear();
    let (emitter, pool) = (&mut effect.emitters[0], &mut effect.pools[0]);
    (emitter.pool, emitter.fill, emitter.keep, emitter.on_signal) = (0, true, None, None);
    (emitter.rate, emitter.rate_by_distance, emitter.bursts) = (0.0.into(), 0.0.into(), Vec::new());
    (pool.capacity, pool.family, pool.expiry, pool.draw.trail) = (Some(50), None, Expiry::Die, None);
    pool.wind = 0.0.into();
    (pool.surfaces, pool.custom, pool.wrap, pool.guide, pool.drift, pool.step.life) = Default::default();
    effect
}

/// Moves an instance along `way`, and returns whether its effect could be offloaded.
fn check_bounds(effect: Effect, way: Vec3) -> bool {
    let Ok(program) = Program::compile(&simplified(effect)) else { return false };
    if Recipe::new(&program, 0).is_err() {
        return false;
    }
    let ((mut ours, handle, _), mut twin) = (offloaded(&program, 50), World::new());
    twin.spawn(&program, Spawn::default().seeded(1)).unwrap();
    for step in 0..40 {
        let (share, dt) = ((step % 20) as f32 / 20.0, if step % 7 == 6 { 0.3 } else { FRAME });
        let place = Affine3A::from_scale_rotation_translation(
            Vec3::splat(2.0 - share),
            Quat::from_rotation_x(share),
            way * share,
        );
        for world in [&mut ours, &mut twin] {
            world.set_transform(handle, place).unwrap();
            world.step(dt);
        }
        let [ours, twin] = [&ours, &twin].map(|world| world.view().advanced(0.1).items().next());
        for particle in twin.iter().flat_map(|item| item.particles()) {
            let (bounds, largest) = (ours.unwrap().bounds(), particle.position.abs().max_element());
            assert!(
                bounds.contains(particle.position) || largest > 1e14,
                "{particle:?} is outside {bounds:?}"
            );
        }
    }
    true
}

#[test]
fn the_bounds_allow_for_an_engines_step_that_is_longer_than_a_life() {
    let mut effect = filled(50, 0.3);
    (effect.engine_step, effect.pools[0].gravity) = (Some(1.0), (Vec3::NEG_Y * 1e3).into());
    assert!(check_bounds(effect, Vec3::ZERO));
}

#[test]
fn the_bounds_take_in_the_particles_that_the_world_would_have_made() {
    let checked = Cell::new(0);
    for_all(400, (arbitrary::effect(), arbitrary::vector()), |(effect, way)| {
        checked.set(checked.get() + u32::from(check_bounds(effect, way)))
    });
    assert!(checked.get() > 100, "only {} were eligible", checked.get());
}

#[test]
fn a_checkpoint_that_is_written_again_lets_go_of_a_removed_instances_runner() {
    let program = compile(&filled(9, 1.0));
    let ((mut world, handle, log), mut checkpoint) = (offloaded(&program, 100), emberlane::Checkpoint::new());
    world.spawn(&program, Spawn::default()).unwrap();
    world.checkpoint(&mut checkpoint);
    world.remove(handle).unwrap();
    assert_eq!(Arc::strong_count(&log), 2);
    world.checkpoint(&mut checkpoint);
    assert_eq!(Arc::strong_count(&log), 1);
}
