//! Particles, bytes and peaks, against what the world's other calls say.

use emberlane::effect::Trigger;
use emberlane::profile::Counts;
use emberlane::{Checkpoint, Handle, Program, SimdLevel, Spawn, Stats, World};

use super::{effect_of, profiled, scripted};
use crate::support::check::for_all;
use crate::support::effects::{add_stage, burst};
use crate::support::host::{Call, Host, game};
use crate::support::rig::compile;
use crate::support::scene::{SCRIPTS, Scene};
use crate::support::{FRAME, with};

fn flow(counts: Counts) -> [u64; 4] {
    [counts.live, counts.born, counts.died, counts.dropped]
}

fn census(world: &World) -> Vec<(Handle, Stats)> {
    world.instances().map(|(handle, _)| (handle, world.stats(handle).unwrap())).collect()
}

/// Those of a program's instances that are still there, and their live, born and dropped particles and their room.
fn sums(census: &[(Handle, Stats)], world: &World, program: &Program) -> [u64; 5] {
    let instances = census.iter().filter(|&&(handle, _)| world.program(handle) == Ok(program));
    instances.fold([0; 5], |sum, (_, stats)| {
        let parts = [1, stats.live, stats.born, stats.dropped, stats.capacity];
        std::array::from_fn(|index| sum[index].wrapping_add(parts[index]))
    })
}

fn check_step(world: &mut World, step: impl FnOnce(&mut World)) {
    let before = world.profile().clone();
    let census_before = census(world);
    step(world);
    for earlier in &before.effects {
        let [_, was_live, were_born, were_dropped, _] = sums(&census_before, world, &earlier.program);
        let effect = effect_of(world, &earlier.program);
        let [instances, live, born, dropped, capacity] = sums(&census(world), world, &effect.program);
        let (born, counts) = (born - were_born, effect.counts);
        assert_eq!(flow(counts), [live, born, was_live + born - live, dropped.wrapping_sub(were_dropped)]);
        assert_eq!(
            (counts.instances, effect.pools.iter().map(|pool| pool.capacity).sum()),
            (instances, capacity)
        );
        assert_eq!(counts.peak_live, earlier.counts.peak_live.max(live));
    }
    let (total, effects) = (world.profile().total, &world.profile().effects);
    assert_eq!((total.live, total.instances), (world.live(), world.instances().count() as u64));
    assert_eq!(total.born, effects.iter().map(|effect| effect.counts.born).sum());
    assert_eq!(total.died, effects.iter().map(|effect| effect.counts.died).sum());
    assert!(
        [total.bytes_used, world.particle_bytes(), total.bytes_reserved, world.bytes() as u64].is_sorted()
    );
    assert_eq!(total.peak_bytes_used, before.total.peak_bytes_used.max(total.bytes_used));
    assert_eq!(total.peak_bytes_reserved, before.total.peak_bytes_reserved.max(total.bytes_reserved));
}

#[test]
fn the_counts_of_the_scenes_are_the_sums_of_their_instances() {
    for script in SCRIPTS {
        let mut scene = Scene::new(script, SimdLevel::best());
        scene.world.set_profiler(scripted(|_| 0)).unwrap();
        scene.play(|world, _, dt| check_step(world, |world| world.step(dt)));
    }
}

#[test]
fn so_are_those_of_any_game() {
    for_all(100, game(), |(effects, calls)| {
        let mut host = Host::new(&effects, SimdLevel::best());
        host.world.set_profiler(scripted(|reading| reading)).unwrap();
        for call in calls {
            match call {
                Call::Step { dt, .. } => {
                    host.expect_step();
                    check_step(&mut host.world, |world| world.step(dt));
                }
                _ => _ = host.call(call),
            }
        }
    });
}

#[test]
fn a_burst_is_counted_in_its_own_steps_and_leaves_peaks() {
    let program = compile(&with(burst(100, 1.5 * FRAME), |effect| effect.pools[0].capacity = Some(64)));
    let mut world = profiled(&[&program], |_| ());
    let mut small = Spawn::default().fire_and_forget();
    small.capacities = &[16];
    world.spawn(&program, small).unwrap();
    let flows = [(); 3].map(|()| {
        world.step(FRAME);
        flow(world.profile().total)
    });
    assert_eq!(flows, [[80, 80, 0, 120], [0, 0, 80, 0], [0; 4]]);

    let (total, pool) = (world.profile().total, effect_of(&world, &program).pools[0]);
    assert_eq!([total.instances, total.peak_instances, total.peak_live], [1, 2, 80]);
    assert_eq!([pool.live, pool.capacity, pool.peak_live, pool.fullest], [0, 64, 80, 64]);
    assert_eq!([total.bytes_used, total.peak_bytes_used], [0, world.particle_bytes() / 64 * 80]);

    world.set_profiler(scripted(|_| 0)).unwrap();
    world.step(FRAME);
    assert_eq!(world.profile().total.peak_live, 0);
}

#[test]
fn a_move_between_pools_is_neither_a_birth_nor_a_death() {
    let program =
        compile(&with(burst(9, 1.5 * FRAME), |effect| _ = add_stage(effect, 0, Trigger::Death, 9.0)));
    let mut world = profiled(&[&program], |_| ());
    (0..2).for_each(|_| world.step(FRAME));
    assert_eq!(flow(world.profile().total), [9, 0, 0, 0]);
    assert_eq!(Vec::from_iter(effect_of(&world, &program).pools.iter().map(|pool| pool.live)), [0, 9]);
}

#[test]
fn reserved_storage_and_sleepers_are_told_apart() {
    let program = compile(&with(burst(64, 9.0), |effect| effect.pools[0].capacity = Some(64)));
    let mut world = profiled(&[], |_| ());
    world.reserve(&program, 50).unwrap();
    let sleeper = world.spawn(&program, Spawn::default().adjusted(|it| it.sleeps_unseen = true)).unwrap();
    world.step(FRAME);
    world.set_visible(sleeper, false).unwrap();
    (0..2).for_each(|_| world.step(FRAME));
    let total = world.profile().total;
    assert_eq!([total.instances, total.asleep, total.bytes_used], [1, 1, world.particle_bytes()]);
    assert!(total.bytes_reserved >= 50 * total.bytes_used);
}

#[test]
fn the_profile_follows_swaps_restores_seeks_and_unloads() {
    let [old, new] = [10, 20].map(|count| compile(&burst(count, 9.0)));
    let (mut world, mut checkpoint) = (profiled(&[], |_| ()), Checkpoint::new());
    let handle = world.spawn(&old, Spawn::default()).unwrap();
    world.checkpoint(&mut checkpoint);
    world.swap_program(&old, &new).unwrap();
    world.trim();
    world.step(FRAME);
    assert_eq!((world.profile().effects.len(), effect_of(&world, &new).counts.live), (1, world.live()));

    world.restore(&checkpoint).unwrap();
    world.step(FRAME);
    assert_eq!(flow(effect_of(&world, &old).counts), [10, 10, 0, 0]);
    world.seek(handle, 1.0).unwrap();
    check_step(&mut world, |world| world.step(FRAME));

    [old, new].iter().for_each(|program| world.unload(program));
    world.step(FRAME);
    assert_eq!((world.profile().effects.len(), world.profile().total.bytes_reserved), (0, 0));
}
