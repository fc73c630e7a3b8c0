//! What is known of an effect without playing it.

use emberlane::effect::{Cycle, Emitter, Expiry, SignalBurst, Trigger};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_CAPACITY, MAX_INSTANCE_BYTES};
use emberlane::{Analysis, Effect, PoolAnalysis, Program, Spawn, WaitsFor, World};

use crate::support::effects::{add_children, add_node, add_parameter, add_pool, burst, filled, stream};
use crate::support::with;

fn first_pool(effect: &Effect) -> PoolAnalysis {
    Analysis::of(effect).unwrap().pools[0]
}

#[test]
fn the_bytes_are_those_that_an_instance_takes() {
    let effect = burst(1024, 1.0);
    let (program, mut world) = (Program::compile(&effect).unwrap(), World::new());
    world.spawn(&program, Spawn::default()).unwrap();
    assert_eq!(program.analysis().bytes(), world.particle_bytes());
    assert_eq!(Analysis::of(&effect).as_ref(), Ok(program.analysis()));
}

#[test]
fn an_effect_that_lacks_room_or_memory_has_an_analysis() {
    let room = |effect: &Effect| {
        let PoolAnalysis { need, is_bounded, capacity, is_capped, .. } = first_pool(effect);
        (need, is_bounded, capacity, is_capped)
    };
    let mut endless = stream(1.0, f32::INFINITY);
    assert_eq!(room(&endless), (None, false, None, false));
    endless.pools[0].capacity_limit = Some(9);
    assert_eq!(room(&endless), (None, false, Some(9), true));
    assert_eq!(room(&burst(MAX_CAPACITY + 2, 1.0)), (None, true, None, false));

    let huge = with(burst(MAX_CAPACITY, 1.0), |effect| _ = add_children(effect, 0, Trigger::Death, 1, 1.0));
    assert!(Analysis::of(&huge).unwrap().bytes() > MAX_INSTANCE_BYTES);
}

#[test]
fn a_pool_with_other_births_does_not_count_as_kept_full() {
    let mut effect = filled(10, 1.0);
    assert!(first_pool(&effect).is_kept_full);
    effect.emitters.push(with(Emitter::new(0), |emitter| emitter.rate = 5.0.into()));
    assert!(!first_pool(&effect).is_kept_full);
}

#[test]
fn a_life_is_infinite_unless_age_ends_it() {
    let shared =
        |life| with(burst(1, 9.0), |effect| effect.pools[0].step.life = Some(add_parameter(effect, life)));
    let held = with(burst(1, 2.0), |effect| effect.pools[0].expiry = Expiry::Hold);
    let lives = [burst(1, 2.0), shared(3.0), shared(-1.0), held].map(|it| first_pool(&it).longest_life);
    assert_eq!(lives, [2.0, 3.0, f32::INFINITY, f32::INFINITY]);
}

#[test]
fn the_period_is_that_of_the_longest_loop() {
    let mut effect = burst(1, 1.0);
    assert_eq!(Analysis::of(&effect).unwrap().period, None);
    for cycle in [Cycle::new(3.0, true), Cycle::new(2.0, true), Cycle::new(5.0, false)] {
        let row = add_pool(&mut effect, 1.0);
        effect.emitters[row].cycle = Some(cycle);
    }
    let Analysis { period, pass, .. } = Analysis::of(&effect).unwrap();
    assert_eq!((period, pass), (Some(3.0), 5.0));
}

#[test]
fn an_emitter_is_listed_with_each_thing_that_it_waits_for() {
    let mut effect = stream(5.0, 1.0);
    add_children(&mut effect, 0, Trigger::Death, 1, 1.0);
    let [idle, moved, aimed] = [(); 3].map(|()| add_pool(&mut effect, 1.0));
    let node = add_node(&mut effect, None, Vec3::ZERO);
    effect.signals.push("fire".into());
    effect.emitters[moved].rate_by_distance = 1.0.into();
    effect.emitters[aimed].waits_for = Some(node);
    effect.emitters[aimed].on_signal = Some(SignalBurst::new(vec![0], 3.0));
    let expected = [
        (idle, WaitsFor::Request),
        (moved, WaitsFor::Movement),
        (aimed, WaitsFor::Node(node)),
        (aimed, WaitsFor::Signal(0)),
    ];
    assert_eq!(Analysis::of(&effect).unwrap().waits, expected);
}
