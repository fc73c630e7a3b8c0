//! Limits on all of a world's instances together.

use emberlane::{Budget, Handle, Priority, Program, SimdLevel, Spawn, World, WorldError};

use crate::support::check::for_all;
use crate::support::effects::{burst, stream};
use crate::support::host::{Call, Host, game};
use crate::support::rig::compile;
use crate::support::{FRAME, with};

fn world_within(particles: u64, bytes: u64) -> World {
    with(World::new(), |world| world.set_budget(Budget::new(particles, bytes)).unwrap())
}

fn spawn(world: &mut World, program: &Program, priority: Priority) -> Result<Handle, WorldError> {
    world.spawn(program, Spawn::default().adjusted(|controls| controls.priority = priority))
}

#[test]
fn no_game_has_more_particles_or_bytes_than_its_budget_unless_it_had_them_before() {
    for_all(150, (game(), 0_u64..80), |((effects, calls), particles)| {
        let mut host = Host::new(&effects, SimdLevel::best());
        let tight = with(Budget::new(particles, 300_000), |budget| budget.normal_share = 1.0);
        for call in [Call::Budget(tight)].into_iter().chain(calls) {
            let (live, bytes) = (host.world.live(), host.world.particle_bytes());
            _ = host.call(call);
            assert!(host.world.live() <= live.max(host.world.budget().particles), "after {call:?}");
            assert!(host.world.particle_bytes() <= bytes.max(host.world.budget().bytes), "after {call:?}");
        }
    });
}

#[test]
fn each_priority_fills_the_budget_up_to_its_share_and_the_rest_is_counted() {
    let (program, mut world) = (compile(&burst(700, 9.0)), world_within(1000, u64::MAX));
    for (priority, born) in
        [(Priority::Low, 600), (Priority::Low, 0), (Priority::Normal, 300), (Priority::High, 100)]
    {
        let instance = spawn(&mut world, &program, priority).unwrap();
        world.step(FRAME);
        let stats = world.stats(instance).unwrap();
        assert_eq!((stats.live, stats.dropped), (born, 700 - born), "{priority:?}");
    }
}

#[test]
fn a_lower_budget_takes_nothing_away_and_a_higher_one_owes_nothing() {
    let mut world = World::new();
    spawn(&mut world, &compile(&stream(600.0, 1.0)), Priority::High).unwrap();
    let mut live_after = |particles, steps| {
        world.set_budget(Budget::new(particles, u64::MAX)).unwrap();
        (0..steps).for_each(|_| world.step(FRAME));
        world.live()
    };
    assert_eq!([live_after(1000, 30), live_after(100, 20), live_after(1000, 1)], [300, 300, 310]);
}

#[test]
fn equal_instances_share_a_tight_budget_evenly_wherever_their_slots_are() {
    let (program, mut world) = (compile(&stream(600.0, 0.25)), world_within(300, u64::MAX));
    let mut instances: Vec<_> =
        (0..60).map(|_| spawn(&mut world, &program, Priority::High).unwrap()).collect();
    instances.drain(2..56).for_each(|instance| world.remove(instance).unwrap());
    (0..1200).for_each(|_| world.step(FRAME));
    let born: Vec<_> = instances.iter().map(|&instance| world.stats(instance).unwrap().born).collect();
    // 300 places turn over a little less than 80 times.
    assert!(born.iter().all(|born| (3200..4400).contains(born)), "{born:?}");
}

#[test]
fn a_kept_count_that_does_not_fit_does_not_blink() {
    let effect = with(stream(0.0, 9.0), |effect| effect.emitters[0].keep = Some(50.0.into()));
    let mut world = world_within(30, u64::MAX);
    spawn(&mut world, &compile(&effect), Priority::High).unwrap();
    for _ in 0..5 {
        world.step(FRAME);
        assert_eq!(world.live(), 30);
    }
}

#[test]
fn bytes_are_refused_by_priority_until_an_instance_ends() {
    let (program, mut world) = (compile(&burst(64, 1.0)), World::new());
    let first = spawn(&mut world, &program, Priority::Low).unwrap();
    let each = world.particle_bytes();
    assert_eq!(each, 64 * (36 + 8), "state, size and packed colour");
    world.set_budget(Budget::new(u64::MAX, 10 * each)).unwrap();
    for (priority, more) in [(Priority::Low, 5), (Priority::Normal, 3), (Priority::High, 1)] {
        assert_eq!(std::iter::from_fn(|| spawn(&mut world, &program, priority).ok()).take(20).count(), more);
    }
    for refused in [spawn(&mut world, &program, Priority::High).map(drop), world.grow(first, 0, 128)] {
        assert!(
            matches!(refused, Err(WorldError::OverBudget { needed, available: 0, .. }) if needed == each)
        );
    }
    world.remove(first).unwrap();
    assert!(spawn(&mut world, &program, Priority::Normal).is_err());
    assert!(spawn(&mut world, &program, Priority::High).is_ok());
}

#[test]
fn a_share_outside_0_to_1_is_refused() {
    for share in [-0.1, 1.1, f32::NAN] {
        let budget = with(Budget::UNLIMITED, |budget| budget.normal_share = share);
        assert_eq!(World::new().set_budget(budget), Err(WorldError::OutOfRange("share of the budget")));
    }
}
