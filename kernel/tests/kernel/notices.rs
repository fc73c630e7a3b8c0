//! Links that tell the host.

use emberlane::Effect;
use emberlane::effect::{Action, Link, SignalBurst, Space, Trigger};
use emberlane::glam::{Affine3A, Vec3};

use crate::support::check::assert_near;
use crate::support::effects::{burst, shot, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// Signal 0 tells of a birth, and signal 1 of a death.
fn telling(mut effect: Effect) -> Effect {
    for (signal, trigger) in [Trigger::Birth, Trigger::Death].into_iter().enumerate() {
        effect.signals.push(String::new());
        effect.links.push(Link::new(0, trigger, Action::notify(signal)));
    }
    effect
}

#[test]
fn a_notice_has_the_particles_place_in_the_world_and_fires_no_triggered_burst() {
    for space in [Space::World, Space::Local, Space::Following] {
        let effect = with(telling(shot(Vec3::Y, Vec3::X)), |effect| {
            (effect.pools[0].space, effect.pools[0].life) = (space, Some(0.52.into()));
            effect.emitters[0].on_signal = Some(SignalBurst::new(vec![0, 1], 1.0));
        });
        let mut rig = Rig::placed(
            &effect,
            Affine3A::from_translation(Vec3::Z) * Affine3A::from_scale(Vec3::splat(2.0)),
        );
        let [(0, born), (1, died)] = rig.step(1.0).signals()[..] else { panic!("{:?}", rig.signals()) };
        assert_near(born, Vec3::new(0.0, 2.0, 1.0), 1e-5);
        assert_near(died, Vec3::new(1.04, 2.0, 1.0), 1e-4);
        assert_eq!(rig.step(1.0).stats().born, 1);
    }
}

#[test]
fn each_birth_and_death_is_told_once_but_none_of_a_prewarm() {
    let mut rig = Rig::new(&with(telling(stream(100.0, 0.5)), |effect| effect.prewarm = 1.003));
    assert_eq!(rig.step(0.0).signals(), []);
    let told: Vec<_> = [FRAME; 30].into_iter().chain([0.5]).flat_map(|dt| rig.step(dt).signals()).collect();
    assert_eq!([0, 1].map(|wanted| told.iter().filter(|(signal, _)| *signal == wanted).count()), [100; 2]);
}

#[test]
fn a_thousand_births_and_deaths_in_one_step_are_all_told() {
    let reporting = |effect| {
        with(telling(effect), |effect| effect.links.iter_mut().for_each(|link| link.action = Action::Report))
    };
    for tell in [telling, reporting] {
        let mut rig = Rig::new(&tell(burst(1000, 0.02)));
        assert_eq!([FRAME; 2].map(|dt| rig.step(dt).world.events().len()), [1000, 1000 + 1], "and the end");

        let mut rig = Rig::new(&tell(stream(1000.0, 0.1)));
        assert!(rig.step(0.5).step(1.0).world.events().len().abs_diff(2000) <= 1);
        assert!(
            rig.control(|controls| controls.rate = 5.0)
                .step(0.5)
                .step(1.0)
                .world
                .events()
                .len()
                .abs_diff(10_000)
                <= 2
        );

        let mut rig = Rig::new(&tell(stream(0.0, 0.01)));
        rig.call(|world, handle| world.emit(handle, 0, 1000)).step(FRAME);
        assert_eq!((rig.world.events().len(), rig.stats().missed_events), (2000 + 1, 0));
    }
}

#[test]
fn the_notices_of_a_very_long_step_that_find_no_room_are_counted() {
    let mut rig = Rig::new(&with(telling(stream(1000.0, 0.1)), |effect| effect.links.truncate(1)));
    let told = rig.step(3.0).signals().len() as u64;
    assert!(told > 2000 && told + rig.stats().missed_events == 3000, "{told}");
}
