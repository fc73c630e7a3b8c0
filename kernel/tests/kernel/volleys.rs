//! Births that a signal or the host asks for.

use std::collections::BTreeSet;

use emberlane::Effect;
use emberlane::effect::{Cue, SignalBurst, Track, Trigger};
use emberlane::glam::Vec3;

use crate::support::check::assert_near;
use crate::support::effects::{
    add_carried, add_children, add_gravestones, add_node, add_opening, add_parameter, add_pool, burst, keys,
    stream,
};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// It listens for the first two of three signals.
fn cannon(count: f32) -> Effect {
    with(burst(0, 8.0), |effect| {
        effect.signals = vec![String::new(); 3];
        effect.emitters[0].on_signal = Some(SignalBurst::new(vec![0, 1], count));
    })
}

fn signal(rig: &mut Rig, signal: usize) -> &mut Rig {
    rig.call(|world, handle| world.signal(handle, signal))
}

fn emit(rig: &mut Rig, count: u32) -> &mut Rig {
    rig.call(|world, handle| world.emit(handle, 0, count))
}

#[test]
fn a_signal_fires_all_its_listeners_at_the_start_of_the_next_step() {
    let effect = with(cannon(3.9), |effect| {
        let second = add_pool(effect, 8.0);
        effect.emitters[second].on_signal = Some(SignalBurst::new(vec![1], 1.0));
    });
    let mut rig = Rig::new(&effect);
    for (raised, counts) in [(2, [0, 0]), (0, [3, 0]), (1, [6, 1])] {
        signal(&mut rig, raised).step(0.25);
        assert_eq!(([0, 1].map(|pool| rig.pool(pool).len()), rig.signals()), (counts, vec![]));
    }
    assert_near(rig.only_in(1).age, 0.25, 1e-6);
}

#[test]
fn a_cue_fires_at_its_own_instant_with_the_count_of_that_instant() {
    let effect = with(cannon(0.0), |effect| {
        effect.emitters[0].on_signal = Some(SignalBurst::new(vec![0], add_parameter(effect, 0.0)));
        let rising = Track::Parameter(0, keys([(0.0, 0.0), (1.0, 1000.0)]));
        add_opening(effect, 1.0, vec![rising]).cues = vec![Cue::new(0.0625, 0)];
    });
    let particles = Rig::new(&effect).step(0.1).particles();
    assert_eq!(particles.len(), 62);
    particles.iter().for_each(|particle| assert_near(particle.age, 0.0375, 1e-6));
}

#[test]
fn a_stopped_instance_ignores_signals_but_obeys_emit() {
    let mut rig = Rig::new(&cannon(3.0));
    assert_eq!(signal(rig.stop(), 0).step(FRAME).stats().born, 0);
    assert_eq!(emit(&mut rig, 5).step(FRAME).stats().born, 5);
}

#[test]
fn a_triggered_burst_that_waits_for_a_node_owes_nothing() {
    let mut rig = Rig::new(&with(cannon(3.0), |effect| {
        effect.emitters[0].waits_for = Some(add_node(effect, None, Vec3::X))
    }));
    assert_eq!(signal(&mut rig, 0).bind(0, Vec3::X).step(FRAME).stats().born, 0);
    assert_eq!(signal(&mut rig, 0).step(FRAME).stats().born, 3);
}

#[test]
fn requests_add_up_and_wait_for_a_step_that_takes_time() {
    let mut rig = Rig::new(&cannon(3.0));
    assert_eq!(signal(emit(emit(&mut rig, 5), 7), 1).step(0.0).stats().born, 0);
    assert_eq!(rig.run(2, FRAME).stats().born, 15);
}

#[test]
fn a_finished_instance_finishes_again_after_an_emit() {
    let mut rig = Rig::new(&cannon(3.0));
    assert!(rig.step(2.0).has_finished());
    emit(&mut rig, 1);
    assert_eq!([(); 4].map(|()| rig.step(3.0).has_finished()), [false, false, true, false]);
}

#[test]
fn pools_grow_for_what_the_host_asks_and_for_all_its_descendants() {
    let mut effect = cannon(100.0);
    effect.pools[0].life = Some(0.5.into());
    let children = add_children(&mut effect, 0, Trigger::Death, 3, 8.0);
    add_children(&mut effect, children, Trigger::Birth, 2, 8.0);
    let mut rig = Rig::new(&effect);
    for _ in 0..10 {
        emit(signal(&mut rig, 0), 900).step(0.2);
    }
    let stats = rig.step(1.0).stats();
    assert_eq!((stats.born, stats.dropped), (10_000 * (1 + 3 + 6), 0));
}

#[test]
fn a_stated_capacity_or_limit_holds_and_the_rest_is_counted() {
    for (capacity, limit) in [(Some(10), None), (None, Some(10))] {
        let effect = with(cannon(3.0), |effect| {
            (effect.pools[0].capacity, effect.pools[0].capacity_limit) = (capacity, limit)
        });
        let stats = emit(&mut Rig::new(&effect), 25).step(FRAME).stats();
        assert_eq!((stats.live, stats.dropped), (10, 15));
    }
}

#[test]
fn the_host_can_remove_one_particle_without_firing_its_links() {
    let mut rig = Rig::new(&with(burst(20, 8.0), |effect| _ = add_gravestones(effect, 0)));
    let mut ids: Vec<_> = rig.step(FRAME).by_id().into_keys().collect();
    let doomed = ids.remove(7);
    assert_eq!([(); 2].map(|()| rig.world.remove_particle(rig.handle, 0, doomed)), [Ok(true), Ok(false)]);
    assert!(rig.step(FRAME).by_id().into_keys().eq(ids) && rig.pool(1).is_empty());
}

#[test]
fn an_instance_does_not_finish_in_the_step_of_an_emit() {
    let mut rig = Rig::new(&with(cannon(0.0), |effect| effect.prewarm = 2.0));
    assert!(!emit(&mut rig, 1).step(0.0).has_finished());
    assert!(!rig.step(FRAME).has_finished() && rig.stats().live == 1);
}

#[test]
fn an_emit_leaves_room_for_the_pools_own_rate_and_for_what_its_particles_carry() {
    let mut effect = stream(100.0, 1.0);
    add_carried(&mut effect, 0, 10.0, 0.5, false);
    let mut rig = Rig::new(&effect);
    let stats = emit(rig.step(0.1), 2000).run(120, FRAME).stats();
    assert!(stats.dropped == 0 && stats.born > 18_000, "{stats:?}");
}

#[test]
fn many_small_emits_grow_a_pool_only_a_few_times() {
    let mut rig = Rig::new(&cannon(0.0));
    let capacities = (0..2000).map(|_| emit(&mut rig, 1).step(0.001).stats().capacity);
    assert!(capacities.collect::<BTreeSet<_>>().len() < 30);
    assert_eq!(rig.stats().live, 2000);
}
