//! Every birth that is due is either made or counted as dropped.

use emberlane::draw::Item;
use emberlane::effect::{Burst, Interval, Trigger};
use emberlane::{Config, Effect, Spawn, World};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::check::for_all;
use crate::support::effects::{add_children, burst, filled, fountain, stream};
use crate::support::rig::{Rig, compile};
use crate::support::{FRAME, with};

#[test]
fn overflow_drops_new_births_counts_them_and_spares_the_neighbours() {
    let (program, mut world) = (compile(&stream(600.0, 9.0)), World::new());
    let [cramped, roomy] = [&[1190], &[1200]].map(|capacities| {
        world.spawn(&program, with(Spawn::default(), |spawn| spawn.capacities = capacities)).unwrap()
    });
    (0..120).for_each(|_| world.step(FRAME));
    let counts = |instance| world.stats(instance).map(|stats| (stats.live, stats.born, stats.dropped));
    assert_eq!(counts(cramped), Ok((1190, 1190, 10)));
    assert_eq!(counts(roomy), Ok((1200, 1200, 0)));
    let youngest = |item: Item<'_>| item.particles().map(|p| p.age).fold(9.0, f32::min);
    assert!(world.view().items().map(youngest).eq([FRAME, 0.0]), "the live particles stayed");
}

#[test]
fn born_and_dropped_add_up_to_what_was_due() {
    let steps = vec(prop_oneof![4 => 1_u32..60, 1 => 1000_u32..100_000], 1..30);
    for_all(100, (0_u32..3000, 0_u32..200, 0_u32..100, steps), |(rate, count, capacity, steps)| {
        let effect = with(fountain(rate as f32), |effect| {
            effect.emitters[0].bursts.push(Burst::new(0.0, count));
            effect.pools[0].capacity = Some(capacity);
        });
        let (mut rig, mut milliseconds) = (Rig::new(&effect), 0);
        for step in steps {
            milliseconds += u64::from(step);
            let due = u64::from(rate) * milliseconds / 1000 + u64::from(count) * milliseconds.div_ceil(1000);
            let stats = rig.step(step as f32 / 1000.0).stats();
            assert_eq!(stats.born + stats.dropped, due);
        }
    });
}

#[test]
fn children_that_do_not_fit_are_counted() {
    for trigger in [Trigger::Birth, Trigger::Death] {
        for capacity in [0, 1, 55, 9000] {
            let mut effect = burst(1000, 0.1);
            let children = add_children(&mut effect, 0, trigger, 10, 9.0);
            effect.pools[children].capacity = Some(capacity);
            let stats = Rig::new(&effect).run(10, FRAME).stats();
            assert_eq!((stats.live, stats.dropped), (capacity.into(), 10_000 - u64::from(capacity)));
        }
    }
}

#[test]
fn every_death_in_a_filled_pool_is_followed_or_counted() {
    let mut effect =
        with(filled(64, 1.0), |effect| effect.pools[0].life = Some(Interval::new(0.001, 0.03).into()));
    let marks = add_children(&mut effect, 0, Trigger::Death, 1, 9.0);
    effect.pools[marks].capacity = Some(10_000);
    let mut rig = Rig::new(&effect);
    let (stats, marks) = (rig.run(60, FRAME).stats(), rig.pool(marks).len() as u64);
    let deaths = stats.born - stats.live;
    assert!(deaths > 3000);
    assert_eq!(marks + stats.dropped, deaths);
}

#[test]
fn a_birth_can_take_the_lane_of_a_death_in_the_same_step() {
    let effect = with(stream(600.0, 0.5), |effect| effect.pools[0].capacity = Some(301));
    assert_eq!(Rig::new(&effect).run(180, FRAME).stats().dropped, 0);
}

#[test]
fn growing_keeps_the_particles_and_makes_exactly_that_much_room() {
    let program = compile(&with(fountain(1e6), |effect| effect.pools[0].life = Some(9.0.into())));
    let mut rig =
        Rig::start(&program, &Config::default(), with(Spawn::default(), |spawn| spawn.capacities = &[0]));
    for capacity in [3, 16, 17, 1000, 10_000] {
        let before = rig.particles();
        rig.world.grow(rig.handle, 0, capacity).unwrap();
        rig.world.grow(rig.handle, 0, 1).unwrap();
        assert_eq!(rig.particles(), before);
        let stats = rig.step(FRAME).stats();
        assert_eq!((stats.capacity, stats.live), (capacity.into(), capacity.into()));
    }
}

/// A rate and bursts that feed a tree of links, with no capacity stated.
fn family() -> impl Strategy<Value = Effect> {
    let life =
        || (0.001_f32..0.6, 0.0_f32..0.3).prop_map(|(least, spread)| Interval::new(least, least + spread));
    let bursts = vec((0.0_f32..1.0, 1_u32..20).prop_map(|(time, count)| Burst::new(time, count)), 0..3);
    let trigger = prop_oneof![Just(Trigger::Birth), Just(Trigger::Death)];
    let children = vec((0_usize..3, trigger, 1_u32..4, life()), 0..4);
    (0.0_f32..200.0, life(), bursts, (0.01_f32..1.0, any::<bool>()), children).prop_map(
        |(rate, life, bursts, timeline, children)| {
            with(stream(rate, 1.0), |effect| {
                (effect.duration, effect.looping) = timeline;
                (effect.pools[0].life, effect.emitters[0].bursts) = (Some(life.into()), bursts);
                for (parent, trigger, count, life) in children {
                    let child = add_children(effect, parent % effect.pools.len(), trigger, count, 1.0);
                    effect.pools[child].life = Some(life.into());
                }
            })
        },
    )
}

#[test]
fn default_capacities_never_drop_a_birth() {
    for_all(100, (family(), vec(prop_oneof![Just(FRAME), 0.0_f32..0.2], 60)), |(effect, steps)| {
        let mut rig = Rig::new(&effect);
        steps.into_iter().for_each(|dt| assert_eq!(rig.step(dt).stats().dropped, 0));
    });
}

#[test]
fn default_capacities_waste_little() {
    let capacities = |effect: &Effect| compile(effect).capacities().collect::<Vec<_>>();
    assert!(matches!(capacities(&stream(1000.0, 2.0))[..], [2000..=2100]));
    let mut firework = burst(10, 1.0);
    add_children(&mut firework, 0, Trigger::Death, 50, 1.0);
    assert_eq!(capacities(&firework), [10, 500]);
}
