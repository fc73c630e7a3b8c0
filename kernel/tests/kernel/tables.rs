//! Nothing depends on which table an instance is in, or on whether a job or the calling thread plans it.

use emberlane::effect::{Cue, Effect, Trigger};
use emberlane::{Budget, Checkpoint, EventKind, Handle, Program, Spawn, World};

use crate::support::digest::Digest;
use crate::support::effects::{add_carried, add_children, add_opening, burst, fountain};
use crate::support::executors::Threads;
use crate::support::rig::compile;
use crate::support::{FRAME, with};

/// It raises a signal in its second step, and finishes in its fourth.
fn brief() -> Effect {
    with(burst(3, 3.5 * FRAME), |effect| {
        effect.signals.push("bang".into());
        add_opening(effect, 2.0 * FRAME, Vec::new()).cues.push(Cue::new(1.5 * FRAME, 0));
    })
}

/// Several tables of each program, whose rows are not in the order of the handles.
fn shuffled(programs: &[Program]) -> (World, Vec<Handle>) {
    let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(1));
    let mut spawn =
        |world: &mut World| world.spawn(&programs[random.usize(..programs.len())], Spawn::default()).unwrap();
    let mut handles = Vec::from_iter((0..900).map(|_| spawn(&mut world)));
    handles.iter().step_by(2).for_each(|&handle| world.remove(handle).unwrap());
    handles.iter_mut().step_by(2).for_each(|handle| *handle = spawn(&mut world));
    (world, handles)
}

#[test]
fn events_come_in_the_order_of_the_instances() {
    let (mut world, _) = shuffled(&[compile(&brief()), compile(&brief())]);
    let all = Vec::from_iter(world.instances().map(|(handle, _)| handle));
    let mut kinds = Vec::new();
    for _ in 0..5 {
        world.step_on(FRAME, &Threads(3));
        if let Some(first) = world.events().first() {
            assert!(world.events().iter().map(|event| event.instance).eq(all.iter().copied()));
            kinds.push(first.kind);
        }
    }
    assert!(matches!(kinds[..], [EventKind::Signal { signal: 0, .. }, EventKind::Finished]), "{kinds:?}");
}

fn linked() -> [Program; 3] {
    let carrier = with(fountain(30.0), |effect| _ = add_carried(effect, 0, 20.0, 0.2, true));
    let parent = with(burst(9, 0.1), |effect| _ = add_children(effect, 0, Trigger::Death, 2, 0.3));
    [carrier, parent, brief()].map(|effect| compile(&effect))
}

/// A budget keeps all planning and linking on the calling thread.
#[test]
fn a_budget_that_is_never_reached_changes_no_particle() {
    let programs = linked();
    let [(mut in_jobs, _), (mut on_caller, _)] = [(); 2].map(|()| shuffled(&programs));
    on_caller.set_budget(Budget::new(1 << 40, u64::MAX)).unwrap();
    for dt in [FRAME, 0.11, 0.0, FRAME, 0.2] {
        in_jobs.step_on(dt, &Threads(2));
        on_caller.step(dt);
        assert_eq!(in_jobs.state_hash(), on_caller.state_hash(), "{dt}");
        assert_eq!(in_jobs.events().len(), on_caller.events().len(), "{dt}");
    }
    assert!(in_jobs.live() > 5000 && in_jobs.begin(FRAME).jobs() >= 4);
}

#[test]
fn a_restore_holds_after_tables_have_been_freed_and_moved() {
    let programs = linked();
    let (mut world, handles) = shuffled(&programs);
    handles.iter().step_by(7).for_each(|&handle| world.grow(handle, 0, 700).unwrap());
    world.step(0.15);
    let checkpoint = with(Checkpoint::new(), |checkpoint| world.checkpoint(checkpoint));
    world.step(0.1);
    let expected = Digest::of(&world);

    handles[..800].iter().for_each(|&handle| world.remove(handle).unwrap());
    world.unload(&programs[0]);
    (0..200).for_each(|_| _ = world.spawn(&programs[1], Spawn::default()).unwrap());
    world.step(0.1);
    world.restore(&checkpoint).unwrap();
    assert!(handles.iter().all(|&handle| world.stats(handle).is_ok()) && world.instances().count() == 900);
    world.step(0.1);
    assert_eq!(Digest::of(&world), expected);
}

#[test]
fn a_world_outlasts_a_step_that_is_leaked() {
    let (mut world, handles) = shuffled(&linked());
    let step = world.begin(0.1);
    step.run_job(0);
    core::mem::forget(step);
    let early = world.live();
    world.step(0.1);
    assert!(early > 0 && handles.iter().all(|&handle| world.stats(handle).unwrap().born > 0));
}
