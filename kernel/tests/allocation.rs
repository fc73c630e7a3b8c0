//! What a world asks of the allocator. This is a binary of its own because it replaces that.
#![expect(unsafe_code)]

#[allow(dead_code, reason = "the other test binaries use the rest")]
mod support;

#[path = "allocation/soak.rs"]
mod soak;

#[path = "allocation/giving_back.rs"]
mod giving_back;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

use emberlane::draw::{Frame, Sorter};
use emberlane::offload::{Recipe, Runner, Substep};
use emberlane::{Checkpoint, EventKind, Handle, Program, SimdLevel, Spawn, World, WorldError};

use support::check::for_all;
use support::digest::Digest;
use support::effects::{burst, fountain, stream};
use support::executors::{Threads, Wrapped};
use support::host::{Call, Host, game};
use support::rig::{compile, front_camera, world_with};
use support::scene::plain::{firework, storm};
use support::scene::{SCRIPTS, Scene, animated, hosted, plain, whole_cast};
use support::{FRAME, with};

// For each thread, so that tests which run side by side do not see each other.
thread_local! {
    static REQUESTS: Cell<usize> = const { Cell::new(0) };
    static HELD: Cell<isize> = const { Cell::new(0) };
    /// The number of a request that is to fail.
    static DOOMED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every block comes from `System` and goes back to it unchanged, and null is a legal answer.
// The counters have no destructors and need no allocation of their own.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        REQUESTS.set(REQUESTS.get() + 1);
        if REQUESTS.get() == DOOMED.get() {
            return std::ptr::null_mut();
        }
        HELD.set(HELD.get() + layout.size() as isize);
        // SAFETY: the caller's promise about `layout` is the one that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller promises that `alloc` gave out `block` with this layout.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> usize {
    let before = REQUESTS.get();
    work();
    REQUESTS.get() - before
}

/// The bytes that `work` takes and keeps.
fn growth(work: impl FnOnce()) -> isize {
    let before = HELD.get();
    work();
    HELD.get() - before
}

fn spawn(world: &mut World, program: &Program) -> Handle {
    world.spawn(program, Spawn::default()).unwrap()
}

#[test]
fn no_step_of_a_scene_allocates() {
    let scripts = [(&plain::SCRIPT, 150), (&animated::SCRIPT, 20), (&hosted::SCRIPT, 5)];
    for (level, (script, finishing)) in
        SimdLevel::available().flat_map(|level| scripts.map(|each| (level, each)))
    {
        assert!(allocations(|| drop(Scene::new(script, level))) > 0, "the counter works");
        let mut scene = Scene::new(script, level);
        scene.play(|world, frame, dt| assert_eq!(allocations(|| world.step(dt)), 0, "frame {frame}"));

        let Scene { mut world, instances, .. } = scene;
        assert_eq!(allocations(|| world.begin_undrawn(0.2).finish()) + allocations(|| world.step(0.0)), 0);
        instances.iter().for_each(|&instance| world.stop(instance).unwrap());
        assert_eq!(allocations(|| world.step(1000.0)), 0);
        let finished = world.events().iter().filter(|event| event.kind == EventKind::Finished).count();
        assert!(finished > finishing, "{finished}");
    }
}

#[test]
fn no_job_allocates_on_a_worker_thread() {
    let jobs = AtomicUsize::new(0);
    let executor = Wrapped(Threads(3), |job: &dyn Fn()| {
        assert_eq!(allocations(job), 0);
        jobs.fetch_add(1, Ordering::Relaxed);
    });
    for script in SCRIPTS {
        Scene::new(script, SimdLevel::best()).play(|world, _, dt| world.step_on(dt, &executor));
    }
    assert!(jobs.into_inner() > 100);
}

#[test]
fn no_step_of_any_game_allocates() {
    for_all(200, game(), |(effects, calls)| {
        let mut host = Host::new(&effects, SimdLevel::best());
        for call in calls {
            let count = allocations(|| _ = host.call(call));
            assert!(count == 0 || !matches!(call, Call::Step { .. }), "{count} allocations in {call:?}");
        }
    });
}

#[test]
fn a_reserved_crowd_of_several_tables_spawns_and_rolls_back_without_allocating() {
    let (program, mut world) = (compile(&stream(10.0, 1.0)), World::new());
    let (mut handles, mut checkpoint) = (Vec::with_capacity(700), Checkpoint::new());
    world.reserve(&program, 700).unwrap();
    world.trim();
    assert_eq!(allocations(|| handles.extend((0..700).map(|_| spawn(&mut world, &program)))), 0);
    world.grow(handles[300], 0, 100).unwrap();
    world.step(0.5);
    world.checkpoint(&mut checkpoint);
    let count = allocations(|| {
        handles.iter().step_by(3).for_each(|&handle| world.remove(handle).unwrap());
        (0..100).for_each(|_| _ = spawn(&mut world, &program));
        world.restore(&checkpoint).unwrap();
        world.step(0.5);
    });
    assert_eq!((count, world.stats(handles[300]).unwrap().capacity), (0, 100));
}

#[test]
fn a_removed_instances_memory_serves_the_next() {
    for (effect, _) in whole_cast() {
        let (program, mut world) = (compile(&effect), World::new());
        let mut cycle = || {
            let instances = [(); 3].map(|()| spawn(&mut world, &program));
            world.step(FRAME);
            instances.into_iter().for_each(|instance| world.remove(instance).unwrap());
            // Blasts hold their room until they have blown out.
            [1.0; 2].into_iter().for_each(|dt| world.step(dt));
        };
        assert!(allocations(&mut cycle) > 0);
        assert_eq!(allocations(|| (0..3).for_each(|_| cycle())), 0);
    }
}

#[test]
#[cfg(all(feature = "profiling", feature = "std"))]
fn a_profiler_allocates_in_no_step_and_gives_its_memory_back() {
    use emberlane::profile::{Profiler, SystemClock};

    for (script, most_spans) in SCRIPTS.into_iter().zip([1024, 2, 64]) {
        let mut scene = Scene::new(script, SimdLevel::best());
        let profiler = with(Profiler::new(std::sync::Arc::new(SystemClock::default())), |profiler| {
            profiler.most_spans = most_spans;
        });
        let before = scene.world.bytes();
        let taken = growth(|| scene.world.set_profiler(Some(profiler.clone())).unwrap());
        assert_eq!(scene.world.bytes() - before, taken as usize);
        assert_eq!(growth(|| scene.world.set_profiler(None).unwrap()), -taken);
        assert_eq!(scene.world.bytes(), before);

        scene.world.set_profiler(Some(profiler)).unwrap();
        scene.play(|world, frame, dt| assert_eq!(allocations(|| world.step(dt)), 0, "frame {frame}"));
        assert!(scene.world.profile().total.live > 0);
    }
}

#[test]
fn reserved_instances_start_play_and_end_without_allocating() {
    let programs: Vec<_> = whole_cast().iter().map(|(effect, _)| compile(effect)).collect();
    let mut world = World::new();
    programs.iter().for_each(|program| world.reserve(program, 2).unwrap());
    world.trim();
    let mut round = |first: usize| {
        // Each round gives the slots other programs.
        for program in programs.iter().cycle().skip(first).take(2 * programs.len()) {
            world.spawn(program, Spawn::default().fire_and_forget()).unwrap();
        }
        [FRAME, 1e3, 1e3, 0.0].into_iter().for_each(|dt| world.step(dt));
        assert_eq!(world.instances().count(), 0);
    };
    assert_eq!(allocations(|| (0..3).for_each(&mut round)), 0);
}

#[test]
fn a_smaller_reserve_lets_trim_free_the_rest() {
    let (program, mut world) = (compile(&burst(8000, 1.0)), World::new());
    let [many, few] = [20, 2].map(|instances| {
        world.reserve(&program, instances).unwrap();
        world.trim();
        world.bytes()
    });
    assert!(few < many / 8, "{few} of {many}");
    assert_eq!(allocations(|| (0..2).for_each(|_| _ = spawn(&mut world, &program))), 0);
}

#[test]
fn a_refused_reserve_leaves_room_and_the_earlier_number() {
    let (program, mut world) =
        (compile(&burst(200, 1.0)), world_with(|config| config.memory_limit = 1 << 20));
    world.reserve(&program, 5).unwrap();
    let bytes = world.bytes();
    for instances in [1000, usize::MAX] {
        assert!(matches!(world.reserve(&program, instances), Err(WorldError::OverMemoryLimit { .. })));
        assert_eq!(world.bytes(), bytes);
    }
    assert_eq!(allocations(|| (0..5).for_each(|_| _ = spawn(&mut world, &program))), 0);
}

#[test]
fn restoring_any_game_allocates_nothing_and_nor_does_checkpointing_it_again() {
    let frees =
        |call: &Call| matches!(call, Call::Trim | Call::Swap(_) | Call::Unload(_) | Call::Reserve { .. });
    for_all(100, game(), |(effects, calls)| {
        let (mut host, mut checkpoint) = (Host::new(&effects, SimdLevel::best()), Checkpoint::new());
        let (before, after) = calls.split_at(calls.len() / 2);
        before.iter().for_each(|&call| _ = host.call(call));
        host.world.checkpoint(&mut checkpoint);
        after.iter().filter(|call| !frees(call)).for_each(|&call| _ = host.call(call));
        assert_eq!(allocations(|| host.world.restore(&checkpoint).unwrap()), 0);
        assert_eq!(allocations(|| host.world.checkpoint(&mut checkpoint)), 0);
        assert_eq!(allocations(|| host.world.step(0.3)), 0);
    });
}

#[test]
fn any_failure_of_the_allocator_leaves_a_swap_or_a_restore_undone() {
    let [old, new] = [firework(), fountain(100.0)].map(|effect| compile(&effect));
    let playing = |program: &Program, copies: usize| {
        with(World::new(), |world| {
            (0..copies).for_each(|_| _ = spawn(world, program));
            world.step(0.2);
        })
    };
    let other = with(Checkpoint::new(), |checkpoint| playing(&new, 5).checkpoint(checkpoint));
    let (mut refusals, untouched) = (0, with(playing(&old, 3), |world| world.step(0.2)));
    for (request, swaps) in (1..40).flat_map(|request| [(request, true), (request, false)]) {
        let mut world = playing(&old, 3);
        DOOMED.set(REQUESTS.get() + request);
        let outcome = if swaps { world.swap_program(&old, &new).map(drop) } else { world.restore(&other) };
        DOOMED.set(0);
        world.step(0.2);
        assert_eq!(Digest::of(&world) == Digest::of(&untouched), outcome.is_err());
        let held = world.bytes() as isize;
        assert_eq!(growth(|| drop(world)), -held);
        refusals += usize::from(outcome.is_err());
    }
    assert!(refusals >= 5, "{refusals}");
}

#[test]
fn a_frame_and_a_sorter_reuse_their_memory() {
    let (mut world, mut frame, mut sorter) = (World::new(), Frame::new(), Sorter::new());
    spawn(&mut world, &compile(&burst(1000, 9.0)));
    let mut draw = || {
        world.step(FRAME);
        frame.copy_from(world.view());
        frame.view().items().for_each(|item| assert_eq!(sorter.sort(&item, &front_camera()).len(), 1000));
    };
    assert!(allocations(&mut draw) > 0);
    assert_eq!(allocations(draw), 0);
}

#[test]
fn bytes_is_what_the_allocator_gave_out() {
    let programs = whole_cast().iter().map(|(effect, _)| compile(effect)).collect::<Vec<_>>();
    let (mut world, mut instances, mut held) = (World::new(), Vec::with_capacity(100), 0);
    let mut check = |change: &mut dyn FnMut(&mut World)| {
        held += growth(|| change(&mut world));
        assert_eq!(world.bytes() as isize, held);
        held
    };
    for program in programs.iter().cycle().take(40) {
        check(&mut |world| instances.push(spawn(world, program)));
    }
    let most = check(&mut |world| world.grow(instances[3], 0, 20_000).unwrap());
    assert_eq!(
        check(&mut |world| instances.drain(..).for_each(|instance| world.remove(instance).unwrap())),
        most
    );
    assert!(check(&mut World::trim) < most / 50);
    check(&mut |world| _ = spawn(world, &programs[0]));
}

#[test]
fn a_particle_of_a_plain_fountain_takes_at_most_80_bytes() {
    let mut world = World::new();
    let instance = spawn(&mut world, &compile(&fountain(100_000.0)));
    assert!(world.bytes() as u64 <= 80 * world.stats(instance).unwrap().capacity);
}

/// Checks that a refused `change` leaves a playing firework, and the seed of the next one, alone.
fn refusal(
    budget: usize,
    change: impl FnOnce(&mut World) -> Result<Handle, WorldError>,
) -> Option<WorldError> {
    let program = compile(&firework());
    let [mut world, mut untouched] = [budget, usize::MAX].map(|budget| {
        with(world_with(|config| config.memory_limit = budget), |world| _ = spawn(world, &program))
    });
    let error = change(&mut world).err()?;
    assert!(world.bytes() <= budget);
    for world in [&mut world, &mut untouched] {
        world.trim();
        spawn(world, &program);
        world.step(0.4);
    }
    assert_eq!(Digest::of(&world), Digest::of(&untouched));
    Some(error)
}

#[test]
fn the_budget_refuses_cleanly() {
    let storm = compile(&storm());
    for budget in (200_000..3_000_000).step_by(190_000) {
        let error = refusal(budget, |world| world.spawn(&storm, Spawn::default()));
        assert!(
            matches!(error, Some(WorldError::OverMemoryLimit { needed, available, .. }) if needed > available)
        );
    }
    let mut nothing = world_with(|config| config.memory_limit = 0);
    assert_eq!(allocations(|| assert!(nothing.spawn(&storm, Spawn::default()).is_err())), 0);
}

#[test]
fn any_failure_of_the_allocator_is_refused_cleanly() {
    let program = compile(&firework());
    let errors = (1..60).filter_map(|request| {
        refusal(usize::MAX, |world| {
            DOOMED.set(REQUESTS.get() + request);
            with(world.spawn(&program, Spawn::default()), |_| DOOMED.set(0))
        })
    });
    assert!(errors.inspect(|error| assert_eq!(*error, WorldError::OutOfMemory)).count() >= 2);
}

#[test]
fn a_refused_spawn_leaves_room_for_a_smaller_one() {
    let [large, small] = [1_000_000, 8000].map(|count| compile(&burst(count, 1.0)));
    let mut world = world_with(|config| config.memory_limit = 1 << 20);
    assert!(world.spawn(&large, Spawn::default()).is_err());
    assert_eq!(world.spawn(&small, Spawn::default()).err(), None);
}

#[test]
fn small_instances_can_use_nearly_all_of_the_budget() {
    let program = compile(&burst(200, 1.0));
    for budget in (100_000..1_000_000).step_by(50_000) {
        let mut world = world_with(|config| config.memory_limit = budget);
        while world.spawn(&program, Spawn::default()).is_ok() {}
        assert!((budget * 85 / 100..=budget).contains(&world.bytes()), "{} of {budget}", world.bytes());
    }
}

#[test]
fn no_step_of_an_offloaded_pool_allocates() {
    struct Counter(AtomicUsize);
    impl Runner for Counter {
        fn run(&self, _: &Substep<'_>) -> u64 {
            self.0.fetch_add(1, Ordering::Relaxed) as u64
        }
    }
    let (program, mut world) = (compile(&support::effects::filled(1000, 1.0)), World::new());
    let handle = world.spawn(&program, with(Spawn::default(), |spawn| spawn.capacities = &[0])).unwrap();
    let counter = std::sync::Arc::new(Counter(AtomicUsize::new(0)));
    emberlane::offload::attach(&mut world, handle, &Recipe::new(&program, 0).unwrap(), 1000, counter.clone())
        .unwrap();
    assert_eq!(allocations(|| (0..10).for_each(|_| world.step(FRAME))), 0);
    assert_eq!(counter.0.load(Ordering::Relaxed), 10);
}
