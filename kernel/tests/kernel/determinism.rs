//! The same effect, seed and inputs give the same bits, however the work is done.

use std::collections::{BTreeSet, HashSet};
use std::io::Write;
use std::mem::discriminant;

use emberlane::glam::Vec3;
use emberlane::{Environment, Executor, Handle, Program, Serial, SimdLevel, Spawn, World, WorldError};

use crate::support::digest::{Digest, draw_hash};
use crate::support::effects::fountain;
use crate::support::executors::{InOrder, Threads};
use crate::support::rig::{SEED, compile, config_for, items_of, world_with};
use crate::support::scene::{FRAMES, SCRIPTS, Scene, animated, hosted, plain, pose, whole_cast};
use crate::support::{FRAME, with};

/// Plays each scene with `step`, which gets the world, the frame's number and its length.
#[track_caller]
fn assert_pinned(level: SimdLevel, how: &str, step: impl Fn(&mut World, u32, f32)) {
    let digests = SCRIPTS.map(|script| Scene::new(script, level).play(&step));
    assert_eq!(digests, SCRIPTS.map(|script| script.pinned), "{level}, {how}");
}

#[track_caller]
fn assert_pinned_on(level: SimdLevel, how: &str, executor: &dyn Executor) {
    assert_pinned(level, how, |world, _, dt| world.step_on(dt, executor));
}

#[test]
fn the_animated_scene_has_many_jobs_and_pages_and_every_event() {
    let (mut scene, mut most_jobs, mut events) =
        (Scene::new(&animated::SCRIPT, SimdLevel::best()), 0, Vec::new());
    let mut drawn = BTreeSet::new();
    scene.play(|world, _, dt| {
        most_jobs = most_jobs.max(world.begin(dt).jobs());
        events.extend(world.events().iter().map(|event| discriminant(&event.kind)));
        drawn.extend(world.view().items().map(|item| (item.program().effect().pools.len(), item.pool())));
    });
    assert!(most_jobs >= 4, "{most_jobs} jobs");
    assert_eq!(events.into_iter().collect::<HashSet<_>>().len(), 4);
    assert_eq!(drawn.len(), 2 + 4 + 6 + 12, "each pool has had particles");
    assert!(items_of(&scene.world, scene.instances[1]).all(|item| item.runs().len() >= 2));
}

#[test]
fn the_plain_scene_has_many_jobs_and_pages_and_overflows() {
    let (mut scene, mut most_jobs) = (Scene::new(&plain::SCRIPT, SimdLevel::best()), 0);
    scene.play(|world, _, dt| most_jobs = most_jobs.max(world.begin(dt).jobs()));
    let Scene { world, instances, .. } = scene;
    assert!(most_jobs >= 6, "{most_jobs} jobs");
    assert!(world.view().items().any(|item| item.runs().filter(|run| !run.is_empty()).count() >= 4));
    assert!(instances.iter().any(|&instance| world.stats(instance).unwrap().dropped > 0));
    assert_eq!(items_of(&world, instances[1]).count(), 16, "each pool of the gallery has survivors");
}

#[test]
fn the_hosted_scene_has_many_jobs_and_meets_its_terrain_and_its_budget() {
    let (mut scene, mut most_jobs, mut events) =
        (Scene::new(&hosted::SCRIPT, SimdLevel::best()), 0, HashSet::new());
    scene.play(|world, _, dt| {
        most_jobs = most_jobs.max(world.begin(dt).jobs());
        events.extend(world.events().iter().map(|event| discriminant(&event.kind)));
    });
    assert!(most_jobs >= 4, "{most_jobs} jobs");
    assert_eq!(events.len(), 3, "hits, deaths and ends");
    assert!(scene.instances.iter().flat_map(|&each| scene.world.stats(each)).any(|stats| stats.dropped > 0));
}

#[test]
fn every_simd_level_gives_the_pinned_bits() {
    for level in SimdLevel::available() {
        assert_pinned(level, "plain steps", |world, _, dt| world.step(dt));
    }
}

/// Other tests pass over a missing level in silence, so this one speaks for them all.
#[test]
fn no_required_simd_level_is_missing() {
    let required = std::env::var("EMBERLANE_REQUIRE_SIMD").unwrap_or_default();
    for name in required.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        assert!(
            SimdLevel::available().any(|level| level.to_string() == name),
            "{name} is required but missing"
        );
    }
    for level in [SimdLevel::Portable, SimdLevel::Avx2, SimdLevel::Avx512] {
        let missing = SimdLevel::available().all(|available| available != level);
        let refusal = World::with_config(&config_for(level)).err();
        assert_eq!(refusal, missing.then_some(WorldError::SimdUnavailable(level)));
        if missing {
            // The test harness would swallow `eprintln!`.
            let warning = format!("\n*** SKIPPED: this CPU or build has no {level}; it is NOT tested ***\n");
            std::io::stderr().write_all(warning.as_bytes()).unwrap();
        }
    }
}

#[test]
fn every_thread_count_gives_the_pinned_bits() {
    assert_pinned_on(SimdLevel::best(), "serial", &Serial);
    for level in SimdLevel::available() {
        for threads in [1, 2, 3, 8] {
            assert_pinned_on(level, &format!("{threads} threads"), &Threads(threads));
        }
    }
}

#[cfg(feature = "rayon")]
#[test]
fn rayon_gives_the_pinned_bits() {
    assert_pinned_on(SimdLevel::best(), "the global pool", &emberlane::Rayon);
    for threads in [1, 2, 3, 8] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_pinned_on(SimdLevel::best(), &format!("{threads} threads"), &pool);
    }
}

#[test]
fn a_careless_job_system_gives_the_pinned_bits() {
    let executors = [
        ("reversed", InOrder(|count| (0..count).rev().collect())),
        ("run twice", InOrder(|count| (0..count).chain(0..count).collect())),
        ("half forgotten", InOrder(|count| (1..count).step_by(2).collect())),
        ("made up", InOrder(|count| vec![count, usize::MAX])),
    ];
    for (name, executor) in executors {
        assert_pinned_on(SimdLevel::best(), name, &executor);
    }
}

#[test]
fn threads_that_race_for_the_same_jobs_give_the_pinned_bits() {
    assert_pinned(SimdLevel::best(), "racing", |world, _, dt| {
        let step = world.begin(dt);
        Threads(3).run(3, &|_| (0..step.jobs()).for_each(|job| step.run_job(job)));
        step.finish();
    });
}

#[test]
fn undrawn_steps_give_the_pinned_bits() {
    assert_pinned(SimdLevel::best(), "undrawn", |world, frame, dt| {
        if frame + 1 == FRAMES { world.step(dt) } else { world.begin_undrawn(dt).finish() }
    });
}

/// Plays one instance among `before` and `after` copies, which run at other speeds and come and go.
fn play_among(program: &Program, before: usize, after: usize) -> Vec<u64> {
    let mut world = World::new();
    let mut spawn = |seed| world.spawn(program, Spawn::with_transform(pose(0, 0)).seeded(seed)).unwrap();
    let mut crowd: Vec<Handle> = (0..=before + after).map(|n| spawn(SEED ^ (n ^ before) as u64)).collect();
    let subject = crowd.remove(before);
    for (n, &neighbour) in crowd.iter().enumerate() {
        let playback = [1.0, 0.0, 0.6, 1.0, 7.0][n % 5];
        let controls = with(world.controls(neighbour).unwrap(), |controls| controls.playback = playback);
        world.set_controls(neighbour, controls).unwrap();
    }
    let frames = (0..30).map(|frame| {
        if frame % 10 == 9 && !crowd.is_empty() {
            world.remove(crowd.swap_remove(crowd.len() / 2)).unwrap();
        }
        world.set_transform(subject, pose(0, frame)).unwrap();
        world.step(FRAME);
        draw_hash(items_of(&world, subject))
    });
    frames.collect()
}

#[test]
fn an_instance_does_not_depend_on_its_neighbours_or_its_place() {
    for (number, (effect, copies)) in whole_cast().into_iter().enumerate() {
        let program = compile(&effect);
        let alone = play_among(&program, 0, 0);
        let crowds: &[_] = if copies == 1 { &[(1, 0)] } else { &[(0, 5), (4, 0), (5, 2), (11, 6)] };
        for &(before, after) in crowds {
            assert!(play_among(&program, before, after) == alone, "effect {number} after {before} copies");
        }
    }
}

#[test]
fn an_instance_inherits_nothing_from_the_one_whose_memory_it_takes() {
    for (effect, _) in whole_cast() {
        let (program, mut world) = (compile(&effect), World::new());
        let mut play = |seed| {
            let instance = world.spawn(&program, Spawn::default().seeded(seed)).unwrap();
            (0..20).for_each(|_| world.step(FRAME));
            let outcome = (Digest::of(&world), world.stats(instance));
            world.shift_origin(Vec3::ONE).unwrap();
            world.stop(instance).and_then(|()| world.remove(instance)).unwrap();
            // The surroundings are the world's, so put them back, and let the blasts blow out.
            world.set_environment(Environment::default()).unwrap();
            world.step(1.0);
            outcome
        };
        let (fresh, other, reused) = (play(1), play(2), play(1));
        assert_eq!(fresh, reused);
        assert_ne!(fresh, other);
    }
}

#[test]
fn copies_differ_unless_they_are_given_one_seed() {
    let program = compile(&fountain(100.0));
    let hashes = |world_seed, seeds: [Option<u64>; 2]| {
        let mut world = world_with(|config| config.seed = world_seed);
        let copies =
            seeds.map(|seed| world.spawn(&program, with(Spawn::default(), |s| s.seed = seed)).unwrap());
        world.step(0.25);
        copies.map(|copy| draw_hash(items_of(&world, copy)))
    };
    let [first, second] = hashes(0, [None, None]);
    assert_ne!(first, second);
    assert_eq!(hashes(0, [None, None]), [first, second], "a replay picks the same seeds");
    assert_ne!(hashes(1, [None, None]), [first, second]);

    let [first, second] = hashes(0, [Some(5), Some(5)]);
    assert_eq!(first, second);
    assert_ne!(hashes(0, [Some(5), Some(5 + (1 << 32))])[1], first, "all 64 bits of a seed count");
}
