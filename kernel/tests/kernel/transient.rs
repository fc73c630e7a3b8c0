//! Instances that free themselves.

use emberlane::effect::{Response, Trigger};
use emberlane::glam::Vec3;
use emberlane::limits::MAX_LINGER_SECONDS;
use emberlane::{Config, Effect, SimdLevel, Spawn, World, WorldError};

use crate::support::check::for_all;
use crate::support::effects::{add_opening, burst, filled, floor, link, stream};
use crate::support::host::{Host, game};
use crate::support::rig::{Rig, compile};
use crate::support::{FRAME, with};

fn fired(effect: &Effect) -> Rig {
    Rig::start(&compile(effect), &Config::default(), Spawn::default().fire_and_forget())
}

/// The seconds until it is reported as finished. Its handle holds until the step after.
#[track_caller]
fn lifetime(rig: &mut Rig) -> f32 {
    let steps = (1..4000).find(|_| rig.step(0.05).has_finished()).expect("it has not finished");
    assert_eq!(rig.world.is_finished(rig.handle), Ok(true));
    rig.step(0.0);
    assert_eq!(rig.world.stats(rig.handle), Err(WorldError::StaleHandle));
    assert_eq!((rig.world.live(), rig.world.particle_bytes()), (0, 0));
    steps as f32 / 20.0
}

#[test]
fn a_one_shot_plays_out_and_an_endless_effect_gets_one_pass() {
    assert_eq!(lifetime(&mut fired(&burst(9, 0.32))), 0.35);
    assert_eq!(lifetime(&mut fired(&burst(9, 100.02))), 100.05);
    assert_eq!(lifetime(&mut fired(&stream(100.0, 0.52))), 1.55);
    assert_eq!(lifetime(&mut fired(&filled(500, 0.52))), 1.55);
    let looping = with(burst(10, 9.0), |effect| (effect.looping, effect.duration) = (true, 0.33));
    assert_eq!(fired(&looping).run(100, FRAME).stats().born, 10);
}

#[test]
fn a_released_trail_plays_its_closing_clip_and_fades() {
    let effect = with(stream(100.0, 0.52), |effect| {
        add_opening(effect, 0.25, Vec::new());
        effect.closing = effect.opening.pop();
    });
    assert_eq!(lifetime(Rig::new(&effect).step(5.0).call(World::release)), 0.8);
}

#[test]
fn one_that_has_finished_goes_at_once_unless_it_is_started_again() {
    let mut rig = Rig::new(&burst(9, 0.1));
    assert_eq!(rig.step(1.0).call(World::release).step(0.0).world.instances().count(), 0);
    let mut rig = fired(&burst(9, 0.32));
    assert!(rig.step(1.0).has_finished());
    assert_eq!(lifetime(rig.restart()), 0.35);
}

#[test]
fn particles_that_never_die_do_not_keep_it() {
    assert_eq!(lifetime(&mut fired(&burst(9, f32::INFINITY))), 1.05);
    let resting = with(burst(9, f32::INFINITY), |effect| {
        effect.pools[0].gravity = Vec3::NEG_Y.into();
        effect.pools[0].colliders.push(floor(-1.0, Response::Bounce(0.5.into())));
    });
    let reborn = with(burst(9, 0.3), |effect| {
        effect.pools[0].capacity = Some(20);
        effect.links.push(link(0, Trigger::Death, 0, 1, 0.0));
    });
    for effect in [resting, reborn] {
        assert_eq!(lifetime(&mut fired(&effect)), 1.0 + MAX_LINGER_SECONDS);
        let mut rig = Rig::new(&effect);
        rig.step(1.0).call(World::release).step(10.0).stop();
        assert_eq!(lifetime(&mut rig), MAX_LINGER_SECONDS - 10.0, "a second stop gives it no more time");
    }
}

#[test]
fn nor_does_going_unseen() {
    for (pauses_unseen, sleeps) in [(true, false), (false, true), (true, true)] {
        let mut rig = fired(&with(stream(100.0, 0.52), |effect| effect.pauses_unseen = pauses_unseen));
        rig.control(|controls| controls.sleeps_unseen = sleeps)
            .call(|world, handle| world.set_visible(handle, false));
        assert!((1.55..=2.55).contains(&lifetime(&mut rig)));
    }
}

#[test]
fn any_game_is_empty_some_time_after_it_has_released_everything() {
    for_all(100, game(), |(mut effects, calls)| {
        effects.iter_mut().for_each(|effect| effect.speed = 1.0);
        let mut host = Host::new(&effects, SimdLevel::best());
        calls.into_iter().for_each(|call| _ = host.call(call));
        let world = &mut host.world;
        for &instance in &host.spawned {
            _ = world
                .adjust(instance, |c| (c.playback, c.paused) = (1e3, false))
                .and_then(|()| world.release(instance));
        }
        // Lives and clips can last for decades, and a step for 48 days.
        let is_empty = |_| with(&mut *world, |world| world.step(1e4)).instances().count() == 0;
        assert!((0..400).any(is_empty), "{:?}", world.instances().collect::<Vec<_>>());
    });
}
