//! Reports of births and deaths, and the ids of all events.

use std::collections::HashSet;

use emberlane::effect::{Action, Link, Obstruction, Space, Surface, Trigger};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, Event, EventKind, Handle, SimdLevel, World};

use crate::support::check::assert_near;
use crate::support::effects::{add_stage, burst, shot};
use crate::support::rig::{Rig, compile};
use crate::support::scene::{SCRIPTS, Scene};
use crate::support::{FRAME, with};

fn reporting(effect: Effect) -> Effect {
    with(effect, |effect| {
        effect.links.extend([Trigger::Birth, Trigger::Death].map(|when| Link::new(0, when, Action::Report)))
    })
}

/// It falls at one unit a second.
fn bomb(height: f32) -> Effect {
    with(reporting(shot(Vec3::Y * height, Vec3::NEG_Y)), |effect| {
        effect.pools[0].surfaces.push(Surface::new(Obstruction::Ground))
    })
}

fn events_of(rig: &mut Rig, steps: u32) -> Vec<Event> {
    (0..steps).flat_map(|_| rig.step(FRAME).world.events().to_vec()).collect()
}

fn ids(events: &[Event]) -> HashSet<u64> {
    events.iter().map(|event| event.id).collect()
}

#[test]
fn a_birth_and_a_death_are_reported_in_the_world_at_their_instants() {
    for space in [Space::World, Space::Local] {
        let pose = Affine3A::from_translation(Vec3::X * 5.0) * Affine3A::from_scale(Vec3::splat(2.0));
        let mut rig = Rig::placed(&with(bomb(0.51), |effect| effect.pools[0].space = space), pose);
        let [birth, death, end] = events_of(&mut rig, 60)[..] else { panic!("there should be three events") };
        let EventKind::Birth { pool: 0, particle: born, velocity: launch, .. } = birth.kind else {
            panic!("{birth:?}")
        };
        let EventKind::Death { pool: 0, particle, velocity, collided: true, .. } = death.kind else {
            panic!("{death:?}")
        };
        assert_eq!((particle, end.kind), (born, EventKind::Finished));
        assert_near(birth.position, Vec3::new(5.0, 1.02, 0.0), 1e-5);
        assert_near(death.position, Vec3::X * 5.0, 1e-5);
        [launch, velocity].into_iter().for_each(|velocity| assert_near(velocity, Vec3::NEG_Y * 2.0, 1e-5));
    }
}

#[test]
fn all_the_events_of_the_scenes_have_ids_of_their_own() {
    let mut total = 0;
    for script in SCRIPTS {
        let mut events = Vec::new();
        Scene::new(script, SimdLevel::best()).play(|world, _, dt| {
            world.step(dt);
            events.extend_from_slice(world.events());
        });
        assert_eq!(ids(&events).len(), events.len());
        total += events.len();
    }
    assert!(total > 2000, "{total}");
}

#[test]
fn so_do_those_of_a_particle_that_comes_by_twice_in_a_step() {
    let effect = with(reporting(burst(1, 0.003)), |effect| {
        let stage = add_stage(effect, 0, Trigger::Death, 0.003);
        let back = Action::move_to(0, Vec3::ONE, false);
        effect.links.push(Link::new(stage, Trigger::Death, back));
        effect.pools.iter_mut().for_each(|pool| pool.capacity = Some(16));
    });
    let events = events_of(&mut Rig::new(&effect), 3);
    assert_eq!((events.len(), ids(&events).len()), (17, 17));
}

#[test]
fn an_impact_keeps_its_id_when_another_input_moves_it_by_some_steps() {
    let [early, late] = [0.0, -0.1].map(|ground| {
        events_of(
            Rig::new(&bomb(0.5)).surround(|environment| environment.ground = Some(Vec3::Y * ground)),
            60,
        )[1]
    });
    assert!(early.id == late.id && early.position != late.position);
}

#[test]
fn playing_again_gives_new_ids_even_with_the_same_particles() {
    let effect = with(bomb(0.1), |effect| effect.seed = Some(3));
    type Again<'a> = &'a dyn Fn(&mut World, Handle);
    let again: [Again<'_>; 3] = [
        &|world, handle| world.restart(handle).unwrap(),
        &|world, handle| world.seek(handle, 0.0).unwrap(),
        &|world, handle| {
            _ = world.swap_program(&world.program(handle).unwrap().clone(), &compile(&effect)).unwrap()
        },
    ];
    for again in again {
        let mut rig = Rig::new(&effect);
        let first = events_of(&mut rig, 1);
        again(&mut rig.world, rig.handle);
        let second = events_of(&mut rig, 1);
        assert!(first[0].kind == second[0].kind && first[0].id != second[0].id);
    }
}
