//! Instances that sleep while nobody sees them.

use emberlane::effect::{Action, Link, Obstruction, Rebound, SignalBurst, Surface, Track, Trigger};
use emberlane::glam::Vec3;
use emberlane::{Effect, Handle, World, WorldError};

use crate::support::check::assert_near;
use crate::support::effects::{add_opening, add_parameter, aim, burst, keys, stream};
use crate::support::physics::Floor;
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

fn jet() -> Effect {
    with(stream(97.0, 1.0), |effect| {
        aim(&mut effect.emitters[0], Vec3::X);
        effect.links.push(Link::new(0, Trigger::Birth, Action::Report));
    })
}

fn show(rig: &mut Rig, visible: bool) -> &mut Rig {
    rig.control(|controls| controls.sleeps_unseen = true)
        .call(|world, handle| world.set_visible(handle, visible))
}

#[test]
fn a_sleeper_does_no_work_and_keeps_its_bounds_out_of_the_view() {
    let mut rig = Rig::new(&jet());
    let before = (rig.step(0.5).stats(), rig.world.bounds(rig.handle));
    show(&mut rig, false).run(600, FRAME);
    assert_eq!((rig.stats(), rig.world.bounds(rig.handle)), before);
    assert_eq!((rig.world.view().items().count(), rig.world.events().len()), (0, 0));
}

#[test]
fn it_wakes_with_the_ages_and_places_of_one_that_never_slept_and_no_old_events() {
    for (steps, dt, playback) in [(20, FRAME, 1.0), (600, FRAME, 0.5), (30, 3600.0, 1.0)] {
        let [mut rig, mut awake] = [(); 2].map(|()| Rig::new(&jet()));
        show(rig.control(|controls| controls.playback = playback).step(0.305), false).run(steps, dt);
        show(&mut rig, true).step(FRAME);
        awake.control(|controls| controls.playback = playback).step(0.305).run(steps, dt).step(FRAME);
        assert_eq!(rig.particles().len(), awake.particles().len());
        for (ours, theirs) in rig.particles().into_iter().zip(awake.particles()) {
            assert_near(ours.position.extend(ours.age), theirs.position.extend(theirs.age), 1e-4);
        }
        assert_eq!(rig.world.events().len(), awake.world.events().len());
    }
}

#[test]
fn it_wakes_where_it_has_been_moved_to_with_no_trail_from_where_it_was() {
    let mut rig = Rig::new(&jet());
    show(rig.step(0.5), false).run(120, FRAME).move_to(Vec3::Y * 50.0).step(FRAME);
    assert!(show(&mut rig, true).step(FRAME).particles().iter().all(|particle| particle.position.y == 50.0));
    assert_eq!(rig.stats().live, 97);
}

#[test]
fn what_the_host_does_to_a_sleeper_happens_in_the_present() {
    let mut rig = Rig::new(&jet());
    show(&mut rig, false).run(300, FRAME).stop().run(30, FRAME);
    assert!(show(&mut rig, true).step(0.0).stats().live.abs_diff(48) <= 1);

    show(&mut rig, false).run(300, FRAME).call(|world, handle| world.emit(handle, 0, 7)).run(15, FRAME);
    assert_eq!(show(&mut rig, true).step(0.0).particles().len(), 7);
    assert_near(rig.particles()[0].age, 0.25, 1e-5);
}

#[test]
fn a_sleeper_finishes_at_most_a_second_late() {
    for (effect, stops, due) in [(burst(5, 2.5), false, 150), (jet(), true, 60)] {
        let mut rig = Rig::new(&effect);
        show(&mut rig, false);
        if stops {
            rig.run(100, FRAME).call(World::stop);
        }
        let ends: Vec<_> = (1..600).filter(|_| rig.step(FRAME).has_finished()).collect();
        assert!(ends.len() == 1 && (due..=due + 60).contains(&ends[0]), "{ends:?}");
    }
}

#[test]
fn no_call_on_a_sleeper_takes_its_particles_through_the_hosts_floor() {
    let effect = with(stream(100.0, 3.0), |effect| {
        effect.pools[0].gravity = (Vec3::Y * -9.8).into();
        let ground =
            with(Surface::new(Obstruction::Ground), |ground| ground.rebound = Some(Rebound::new(0.3)));
        effect.pools[0].surfaces.push(ground);
        effect.signals.push(String::new());
        effect.emitters[0].on_signal = Some(SignalBurst::new(vec![0], add_parameter(effect, 0.0)));
        add_opening(effect, 4.0, vec![Track::Parameter(0, keys([(0.0, 0.0), (4.0, 40.0)]))]);
    });
    type Call = fn(&mut World, Handle) -> Result<(), WorldError>;
    let calls: [Call; 8] = [
        World::stop,
        World::release,
        World::restart,
        World::clear,
        |world, handle| world.emit(handle, 0, 9),
        |world, handle| world.signal(handle, 0),
        |world, handle| world.play(handle, 0),
        |world, handle| world.stop(handle).and(world.signal(handle, 0)).and(world.play(handle, 0)),
    ];
    for (number, call) in calls.into_iter().enumerate() {
        let [slept, awake] = [false, true].map(|is_seen| {
            let mut rig = Rig::new(&effect);
            let run = |rig: &mut Rig, steps| {
                (0..steps).for_each(|_| rig.world.begin(FRAME).against(&Floor(-1.0)).finish())
            };
            run(show(rig.surround(|environment| environment.ground = None), is_seen), 300);
            run(rig.call(call), 30);
            run(show(&mut rig, true), 1);
            assert!(rig.particles().iter().all(|particle| particle.position.y > -1.001), "call {number}");
            assert_eq!(rig.stats().dropped, 0, "call {number}");
            rig.stats().live
        });
        assert!(slept.abs_diff(awake) <= 1 && slept > 40, "call {number}: {slept} and {awake}");
    }
}
