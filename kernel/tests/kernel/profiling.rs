//! The profiler. Its clocks here move only when a test's own module or collision query says so.

mod counts;

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use emberlane::effect::{Custom, Obstruction, Response, Surface, Trail, Trigger};
use emberlane::glam::Vec3;
use emberlane::profile::{Clock, EffectProfile, Pass, Phase, Profiler};
use emberlane::{
    Batch, Collision, CompileOptions, Effect, Executor, Module, Program, SimdLevel, Spawn, Sweeps, World,
};

use crate::support::effects::{add_children, add_gravestones, add_pool, burst, floor, fountain};
use crate::support::executors::{InOrder, Threads};
use crate::support::formulas::still_waves;
use crate::support::rig::{compile, world_with};
use crate::support::scene::{SCRIPTS, Scene};
use crate::support::{FRAME, with};

thread_local! {
    static NOW: Cell<u64> = const { Cell::new(0) };
    static THREAD: Cell<u32> = const { Cell::new(0) };
}

/// Nanoseconds for each particle.
const BIRTH_COST: u64 = 1000;
const SWEEP_COST: u64 = 7;

fn spend(nanoseconds: u64) {
    NOW.set(NOW.get() + nanoseconds);
}

/// Each reading takes this long.
struct Manual(u64);

impl Clock for Manual {
    fn now(&self) -> u64 {
        spend(self.0);
        NOW.get()
    }

    fn thread(&self) -> u32 {
        THREAD.get()
    }
}

/// A function of the number of readings so far.
struct Scripted(AtomicU64, fn(u64) -> u64);

impl Clock for Scripted {
    fn now(&self) -> u64 {
        self.1(self.0.fetch_add(1, Ordering::Relaxed))
    }
}

fn scripted(reading: fn(u64) -> u64) -> Option<Profiler> {
    Some(Profiler::new(Arc::new(Scripted(AtomicU64::new(0), reading))))
}

/// Takes this long to step each particle.
struct Slow(u64);

impl Module for Slow {
    fn born(&self, particles: Batch<'_>) {
        spend(BIRTH_COST * particles.id.len() as u64);
    }

    fn step(&self, particles: Batch<'_>) {
        spend(self.0 * particles.id.len() as u64);
    }
}

impl Collision for Slow {
    fn sweep(&self, sweeps: Sweeps<'_>) {
        spend(self.0 * sweeps.radius.len() as u64);
    }
}

/// With a [`Slow`] module in each pool.
fn slowed(mut effect: Effect, costs: &[u64]) -> Program {
    for (pool, cost) in effect.pools.iter_mut().zip(costs) {
        pool.custom.push(Custom::new("slow", cost.to_string()));
    }
    let options = with(CompileOptions::default(), |options| {
        options.modules.register("slow", |data| data.parse().ok().map(Slow));
    });
    Program::compile_with(&effect, &options).unwrap()
}

fn profiled(programs: &[&Program], edit: impl FnOnce(&mut Profiler)) -> World {
    let mut world = World::new();
    world.set_profiler(Some(with(Profiler::new(Arc::new(Manual(0))), edit))).unwrap();
    programs.iter().for_each(|program| _ = world.spawn(program, Spawn::default()).unwrap());
    world
}

fn effect_of<'a>(world: &'a World, program: &Program) -> &'a EffectProfile {
    world.profile().effects.iter().find(|effect| effect.program == *program).unwrap()
}

/// Those that took any time.
fn passes(time: impl Fn(Pass) -> u64) -> Vec<(Pass, u64)> {
    Pass::ALL.iter().map(|&pass| (pass, time(pass))).filter(|&(_, time)| time > 0).collect()
}

fn phases(world: &World) -> [u64; 3] {
    [Phase::Plan, Phase::Job, Phase::Links].map(|phase| world.profile().time(phase))
}

#[test]
fn time_goes_to_the_effect_pool_and_pass_that_spent_it() {
    let two_pools = with(burst(1000, 9.0), |effect| {
        let second = add_pool(effect, 9.0);
        effect.emitters[second].bursts = burst(30, 9.0).emitters[0].bursts.clone();
        effect.pools[second].surfaces.push(Surface::new(Obstruction::Ground));
    });
    let (first, second) = (slowed(two_pools, &[2, 5]), slowed(burst(10, 9.0), &[11]));
    let mut world = profiled(&[&first, &second, &second], |_| ());
    world.step(FRAME);
    assert_eq!(passes(|pass| effect_of(&world, &second).time(pass)), [(Pass::Births, 20 * BIRTH_COST)]);

    world.begin(FRAME).against(&Slow(SWEEP_COST)).finish();
    let pools = &effect_of(&world, &first).pools;
    assert_eq!(passes(|pass| pools[0].time(pass)), [(Pass::Custom, 2000)]);
    assert_eq!(passes(|pass| pools[1].time(pass)), [(Pass::Custom, 150), (Pass::Surfaces, 210)]);
    assert_eq!([pools[0].job_time, pools[1].job_time], [2000, 360]);
    assert_eq!(effect_of(&world, &first).time(Pass::Custom), 2150);
    assert_eq!(passes(|pass| effect_of(&world, &second).time(pass)), [(Pass::Custom, 220)]);
    assert_eq!(phases(&world), [0, 2580, 0]);
}

#[test]
fn linked_births_are_in_the_job_or_under_a_budget_after_it_and_go_to_their_own_pool() {
    let program = slowed(with(burst(8, 1.5 * FRAME), |effect| _ = add_gravestones(effect, 0)), &[3, 0]);
    let births = 8 * BIRTH_COST;
    for (particles, expected) in [(u64::MAX, [0, 24 + births, 0]), (1000, [0, 24, births])] {
        let mut world = profiled(&[&program], |_| ());
        world.set_budget(emberlane::Budget::new(particles, u64::MAX)).unwrap();
        (0..2).for_each(|_| world.step(FRAME));
        assert_eq!(phases(&world), expected);
        assert_eq!(passes(|pass| effect_of(&world, &program).pools[1].time(pass)), [(Pass::Births, births)]);
    }
}

#[test]
fn sub_steps_add_up_even_when_their_spans_are_not_kept() {
    let program = slowed(with(burst(10, 9.0), |effect| effect.max_substep = 0.25), &[1]);
    for (most_spans, kept) in [(1024, 12), (5, 5), (0, 0)] {
        let mut world = profiled(&[&program], |profiler| profiler.most_spans = most_spans);
        world.step(FRAME);
        world.step(1.0);
        let order = Vec::from_iter(world.profile().spans.iter().map(|span| span.phase));
        assert_eq!(order, Phase::ALL.repeat(4)[..kept]);
        assert_eq!((phases(&world), effect_of(&world, &program).time(Pass::Custom)), ([0, 40, 0], 40));
    }
}

#[test]
fn the_cost_of_reading_the_clock_is_taken_off_the_passes() {
    let program = slowed(burst(5000, 9.0), &[2]);
    let run = |times_passes| {
        let mut world =
            profiled(&[&program], |it| (it.clock, it.passes) = (Arc::new(Manual(25)), times_passes));
        (0..2).for_each(|_| world.step(FRAME));
        let effect = effect_of(&world, &program);
        (passes(|pass| effect.time(pass)), effect.pools[0].job_time)
    };
    let (timed, job_time) = run(true);
    assert_eq!(timed, [(Pass::Custom, 10_000)]);
    assert!(job_time > 11_000);
    assert_eq!(run(false), (vec![], 10_025));
}

#[test]
fn a_pass_is_timed_only_in_pools_that_have_it() {
    let timed = |edit: fn(&mut Effect)| {
        let (program, mut world) = (compile(&with(fountain(600.0), edit)), World::new());
        // It stands still while its cost is measured, and then ticks at each reading.
        world.set_profiler(scripted(|reading| reading.saturating_sub(100))).unwrap();
        world.spawn(&program, Spawn::default()).unwrap();
        (0..60).for_each(|_| world.step(FRAME));
        Vec::from_iter(
            passes(|pass| effect_of(&world, &program).time(pass)).into_iter().map(|(pass, _)| pass),
        )
    };
    let plain = timed(|_| ());
    let names = Vec::from_iter(plain.iter().map(|pass| pass.name()));
    assert_eq!(names, ["plan", "inputs", "births", "integrate", "deaths", "look", "bounds"]);
    let added = |edit| Vec::from_iter(timed(edit).into_iter().filter(|pass| !plain.contains(pass)));
    assert_eq!(added(|it| it.pools[0].colliders.push(floor(0.0, Response::Kill))), [Pass::Colliders]);
    assert_eq!(added(|it| it.pools[0].step.force = still_waves(1.0, 1.0)), [Pass::Forces]);
    assert_eq!(added(|it| it.pools[0].wrap = Vec3::ONE), [Pass::Steering]);
    assert_eq!(added(|it| it.pools[0].draw.trail = Some(Trail::new(2, 0.1))), [Pass::Trails]);
    assert_eq!(added(|it| _ = add_children(it, 0, Trigger::Death, 1, 1.0)), [Pass::Links]);
}

#[test]
fn each_job_has_a_span_on_its_own_thread() {
    /// Job `n` runs on a thread that the clock knows as `n + 1`.
    struct ThreadEach;
    impl Executor for ThreadEach {
        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            let run = |index| (THREAD.set(index as u32 + 1), job(index));
            std::thread::scope(|scope| (0..count).for_each(|index| _ = scope.spawn(move || run(index))));
        }
    }
    let mut world = profiled(&[&slowed(burst(50_000, 9.0), &[3])], |_| ());
    world.step(FRAME);
    let jobs = |world: &World| {
        let spans = world.profile().spans.iter().filter(|span| span.phase == Phase::Job);
        let spans = spans.inspect(|span| assert_eq!(span.end - span.start, 3 * u64::from(span.particles)));
        let threads = BTreeSet::from_iter(spans.map(|span| span.thread));
        assert_eq!(phases(world), [0, 150_000, 0]);
        Vec::from_iter(threads)
    };
    let step = world.begin(FRAME);
    let count = step.jobs() as u32;
    step.finish_on(&ThreadEach);
    assert!(count >= 4);
    assert_eq!(jobs(&world), Vec::from_iter(1..=count));
    assert!(world.profile().spans.iter().all(|span| (span.phase == Phase::Job) == (span.thread > 0)));

    // A job that is run twice counts once, and those that are forgotten still count.
    world.step_on(FRAME, &InOrder(|_| vec![2, 0, 2]));
    assert_eq!(jobs(&world), [0]);
}

#[test]
fn no_clock_changes_a_bit_or_causes_a_panic() {
    let clocks: [fn(u64) -> u64; 4] = [
        |reading| reading,
        |reading| u64::MAX - reading,
        |reading| if reading > 100 && reading % 2 == 0 { u64::MAX } else { 0 },
        |reading| reading.wrapping_mul(0x9E37_79B9_7F4A_7C15),
    ];
    for (clock, script) in clocks.into_iter().flat_map(|clock| SCRIPTS.map(|script| (clock, script))) {
        let mut scene = Scene::new(script, SimdLevel::best());
        scene.world.set_profiler(scripted(clock)).unwrap();
        let digest = scene.play(|world, _, dt| {
            world.step_on(dt, &Threads(2));
            let profile = world.profile();
            assert!(!profile.spans.is_empty() && profile.spans.iter().all(|span| span.start <= span.end));
            profile.effects.iter().for_each(|effect| _ = passes(|pass| effect.time(pass)));
        });
        assert_eq!(digest, script.pinned);
    }
}

#[test]
fn a_profiler_that_does_not_fit_is_refused_and_takes_nothing() {
    let mut world = world_with(|config| config.memory_limit = 1 << 20);
    world.spawn(&compile(&burst(5, 9.0)), Spawn::default()).unwrap();
    let before = world.bytes();
    let greedy = with(Profiler::new(Arc::new(Manual(0))), |profiler| profiler.most_spans = usize::MAX);
    assert!(world.set_profiler(Some(greedy)).is_err());
    world.step(FRAME);
    assert_eq!((world.bytes(), world.live(), world.profile().effects.len()), (before, 5, 0));
}
