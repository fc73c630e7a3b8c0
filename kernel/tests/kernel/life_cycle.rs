//! Starting, changing, stopping and removing instances.

use emberlane::effect::{Burst, Expr, Interval, Response, Trigger};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::limits::{MAX_LINK_HOPS, MIN_SECONDS};
use emberlane::{Config, Controls, EventKind, Spawn, WorldError};

use crate::support::check::assert_near;
use crate::support::digest::Digest;
use crate::support::effects::{
    add_children, add_gravestones, aim, burst, filled, floor, fountain, link, scatter, stream,
};
use crate::support::rig::{Rig, compile};
use crate::support::{FRAME, with};

/// The frames, counted from 1, in which the instance is reported as finished.
fn finishes(rig: &mut Rig, frames: u32) -> Vec<u32> {
    let mut reports = Vec::new();
    for frame in 1..=frames {
        rig.step(FRAME);
        for event in rig.world.events() {
            assert_eq!((event.instance, event.kind, rig.stats().live), (rig.handle, EventKind::Finished, 0));
            reports.push(frame);
        }
    }
    reports
}

#[test]
fn finished_comes_once_after_every_pause_and_every_child() {
    let effect = with(burst(0, 0.105), |effect| {
        effect.emitters[0].bursts = vec![Burst::new(0.2, 3), Burst::new(2.0, 3)];
        add_children(effect, 0, Trigger::Death, 2, 0.5);
    });
    // The last child dies at 2.605 s.
    assert_eq!(finishes(&mut Rig::new(&effect), 300), [157]);
}

#[test]
fn finished_waits_for_the_end_of_a_slow_rate() {
    let effect = with(stream(1.0, 0.1), |effect| (effect.looping, effect.duration) = (false, 2.5));
    assert_eq!(finishes(&mut Rig::new(&effect), 300), [150]);
}

#[test]
fn finished_comes_once_from_a_long_step_or_a_prewarm() {
    for (prewarm, dt) in [(0.0, 2.0), (0.0, 1e6), (2.0, FRAME)] {
        let mut rig = Rig::new(&with(burst(5, 0.1), |effect| effect.prewarm = prewarm));
        assert!(rig.step(dt).has_finished() && rig.world.events().len() == 1);
        assert_eq!(rig.step(dt).world.events(), []);
    }
}

#[test]
fn an_endless_effect_finishes_only_once_it_is_stopped() {
    for effect in [stream(0.5, 0.1), filled(10, 0.1)] {
        let mut rig = Rig::new(&effect);
        assert_eq!(finishes(&mut rig, 120), []);
        rig.world.stop(rig.handle).unwrap();
        assert!(matches!(finishes(&mut rig, 60)[..], [5..=7]));
    }
}

#[test]
fn a_restarted_effect_finishes_again() {
    let mut rig = Rig::new(&burst(5, 0.105));
    assert_eq!(finishes(&mut rig, 20), [7]);
    assert_eq!(finishes(rig.restart(), 20), [7]);
}

#[test]
fn restarting_a_one_shot_doubles_its_particles() {
    let mut rig = Rig::new(&burst(100, 9.0));
    let first = rig.run(30, FRAME).by_id();
    let both = rig.restart().step(FRAME).by_id();
    assert_eq!((both.len(), rig.stats().dropped), (200, 0));
    first.values().for_each(|old| assert_near(both[&old.id].age, old.age + FRAME, 1e-6));
}

#[test]
fn a_second_trigger_has_room_for_the_children_of_both() {
    let mut effect = burst(1, 0.5);
    let stars = add_children(&mut effect, 0, Trigger::Death, 100, 0.5);
    let embers = add_children(&mut effect, stars, Trigger::Death, 2, 9.0);
    let mut rig = Rig::new(&effect);
    rig.run(10, FRAME).restart().run(90, FRAME);
    assert_eq!((rig.pool(embers).len(), rig.stats().dropped), (400, 0));
}

#[test]
fn controls_hold_from_the_next_step_and_leave_live_particles_alone() {
    let effect = with(stream(60.0, 9.0), |effect| aim(&mut effect.emitters[0], Vec3::X));
    let mut rig = Rig::new(&effect);
    let before = rig.run(10, FRAME).by_id();
    assert_eq!(rig.control(|controls| (controls.rate, controls.speed) = (5.0, 3.0)).by_id(), before);
    assert_eq!(rig.step(FRAME).stats().live, 15);
    for particle in rig.particles() {
        match before.get(&particle.id) {
            Some(old) => {
                assert_near(particle.age, old.age + FRAME, 1e-6);
                assert_near(particle.position, old.position + Vec3::X * FRAME, 1e-6);
            }
            None => assert_eq!(particle.velocity, Vec3::X * 3.0),
        }
    }
}

#[test]
fn controls_that_are_set_before_the_first_step_hold_in_it() {
    let mut effect = with(burst(2, 9.0), |effect| effect.emitters[0].rate = 60.0.into());
    add_children(&mut effect, 0, Trigger::Birth, 1, 9.0);
    effect.emitters.iter_mut().for_each(|emitter| aim(emitter, Vec3::X));
    let mut rig = Rig::new(&effect);
    rig.control(|controls| (controls.rate, controls.speed) = (5.0, 3.0)).step(FRAME);
    for particles in [rig.pool(0), rig.pool(1)] {
        assert_eq!(particles.len(), 2 + 5, "the burst is not multiplied");
        assert!(particles.iter().all(|particle| particle.velocity == Vec3::X * 3.0));
    }
}

/// Half a second into a stream of 30 particles whose deaths leave marks.
fn marked_stream() -> Rig {
    let mut effect = stream(60.0, 1.0);
    add_children(&mut effect, 0, Trigger::Death, 1, 9.0);
    with(Rig::new(&effect), |rig| assert_eq!(rig.run(30, FRAME).stats().live, 30))
}

#[test]
fn stopping_lets_particles_live_on_and_fire_their_links() {
    let mut rig = marked_stream();
    rig.world.stop(rig.handle).unwrap();
    assert_eq!(rig.run(20, FRAME).particles().len(), 30);
    assert_eq!((rig.run(60, FRAME).pool(0).len(), rig.pool(1).len()), (0, 30));
}

#[test]
fn clearing_fires_no_links_and_lets_emission_go_on() {
    let mut rig = marked_stream();
    rig.world.clear(rig.handle).unwrap();
    assert_eq!(rig.world.live(), 0);
    assert_eq!((rig.run(50, FRAME).pool(0).len(), rig.pool(1).len()), (50, 0));
}

#[test]
fn removing_ends_everything_at_once() {
    let Rig { mut world, handle } = marked_stream();
    world.remove(handle).unwrap();
    assert_eq!(world.view().items().count(), 0);
    world.step(1.0);
    assert_eq!((world.live(), world.events()), (0, &[][..]));
}

#[test]
fn a_stale_handle_cannot_reach_the_slots_next_instance() {
    let play = |meddle: bool| {
        let Rig { mut world, handle: stale } = Rig::new(&fountain(100.0));
        world.remove(stale).unwrap();
        assert_ne!(world.spawn(&compile(&fountain(100.0)), Spawn::default()), Ok(stale));
        world.step(0.2);
        if meddle {
            let elsewhere = Affine3A::from_translation(Vec3::ONE);
            let outcomes = [
                world.set_transform(stale, elsewhere),
                world.teleport(stale, elsewhere),
                world.set_controls(stale, with(Controls::default(), |controls| controls.rate = 0.0)),
                world.grow(stale, 0, 10_000),
                world.stop(stale),
                world.clear(stale),
                world.restart(stale),
                world.remove(stale),
                world.controls(stale).map(drop),
                world.stats(stale).map(drop),
                world.bounds(stale).map(drop),
            ];
            assert_eq!(outcomes, [Err(WorldError::StaleHandle); 11]);
        }
        world.step(0.2);
        Digest::of(&world)
    };
    assert_eq!(play(true), play(false));
}

#[test]
fn each_death_fires_once_at_its_own_time_and_place() {
    for life in [0.001, FRAME, 0.25, 0.777] {
        let mut effect = with(burst(0, life), |effect| effect.emitters[0].rate = 20.0.into());
        aim(&mut effect.emitters[0], Vec3::X * 10.0);
        let marks = add_gravestones(&mut effect, 0);
        for (steps, dt) in [(480, 1.0 / 240.0), (120, FRAME), (1, 2.0)] {
            let marks = Rig::new(&effect).run(steps, dt).pool(marks);
            assert_eq!(marks.len(), 20, "a life of {life} s in steps of {dt} s");
            for (mark, number) in marks.iter().zip(1..) {
                assert_near(mark.age, 2.0 - number as f32 / 20.0 - life, 1e-4);
                assert_near(mark.position, Vec3::X * 10.0 * life, 1e-4);
            }
        }
    }
}

#[test]
fn a_cycle_of_deaths_goes_on_at_its_own_pace() {
    let effect = with(burst(1, 0.007), |effect| {
        effect.pools[0].capacity = Some(8);
        effect.links.push(link(0, Trigger::Death, 0, 1, 0.0));
    });
    let mut rig = Rig::new(&effect);
    assert_near(rig.run(60, FRAME).only().age, 1.0 % 0.007, 1e-5);
    assert_eq!((rig.stats().born, rig.stats().dropped), (143, 0));
}

#[test]
fn a_cycle_that_outruns_the_step_is_cut_and_counted() {
    let effect = with(burst(1, 1.0), |effect| {
        (effect.pools[0].life, effect.pools[0].capacity) = (Some(MIN_SECONDS.into()), Some(1000));
        effect.links.push(link(0, Trigger::Death, 0, 1, 0.0));
    });
    let mut rig = Rig::new(&effect);
    assert_eq!(finishes(&mut rig, 5), [1]);
    assert_eq!((rig.stats().born, rig.stats().dropped), (1 + u64::from(MAX_LINK_HOPS), 1));
}

#[test]
fn a_drawn_life_is_raised_to_the_shortest() {
    let effect = with(burst(4000, 1.0), |effect| {
        effect.pools[0].life = Some(Expr::<f32>::from(Interval::new(-1.0, 1.0)).max(0.5))
    });
    let particles = Rig::new(&effect).step(FRAME).particles();
    assert_eq!(particles.len(), 4000);
    assert!(particles.iter().all(|particle| particle.life >= 0.5));
    let raised = particles.iter().filter(|particle| particle.life == 0.5).count();
    assert!((2850..3150).contains(&raised), "{raised} of 4000, where three quarters are expected");
}

#[test]
fn a_full_pool_fires_a_birth_for_each_death_even_when_replacements_die_at_once() {
    let effect = with(filled(200, 0.2), |effect| {
        scatter(&mut effect.emitters[0], 1.0, Interval::constant(0.0));
        effect.pools[0].colliders.push(floor(0.0, Response::Kill));
        for trigger in [Trigger::Birth, Trigger::Death] {
            let children = add_children(effect, 0, trigger, 1, 9.0);
            effect.pools[children].capacity = Some(10_000);
        }
    });
    let mut rig = Rig::new(&effect);
    rig.run(60, FRAME);
    let [full, births, deaths] = [0, 1, 2].map(|pool| rig.pool(pool).len());
    assert!(deaths > 1500, "{deaths}");
    assert_eq!((full, births), (200, deaths));
}

#[test]
fn an_effects_own_seed_makes_copies_and_restarts_alike() {
    for seed in [None, Some(5)] {
        let program = compile(&with(burst(20, 0.1), |effect| effect.seed = seed));
        let mut rig = Rig::start(&program, &Config::default(), Spawn::default());
        let first = rig.step(FRAME).particles();
        assert_eq!(rig.step(1.0).restart().step(FRAME).particles() == first, seed.is_some());
        rig.handle = rig.world.spawn(&program, Spawn::default()).unwrap();
        assert_eq!(rig.step(FRAME).particles() == first, seed.is_some());
    }
}
