//! The host's wind, and blasts.

use emberlane::effect::{Blast, Cue, SignalBurst, Solid, Space};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, EventKind, Spawn, World, WorldError};

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_opening, burst, shot};
use crate::support::rig::{Rig, compile};
use crate::support::with;

const STEP: f32 = 1.0 / 32.0;

fn leaf(position: Vec3, share: f32) -> Effect {
    with(shot(position, Vec3::ZERO), |effect| effect.pools[0].wind = share.into())
}

/// A cue at time 0 sets off a blast at (0, 1, 0), and makes no particles.
fn bomb(blast: Blast) -> Effect {
    with(burst(0, 1.0), |effect| {
        effect.signals.push(String::new());
        effect.emitters[0].node = Some(add_node(effect, None, Vec3::Y));
        effect.emitters[0].on_signal =
            Some(with(SignalBurst::new(vec![0], 0.0), |volley| volley.blast = Some(blast)));
        add_opening(effect, 1.0, vec![]).cues.push(Cue::new(0.0, 0));
    })
}

#[test]
fn a_share_of_the_wind_moves_a_particle_in_any_space_but_never_enters_its_velocity() {
    let turned = Affine3A::from_rotation_y(1.0) * Affine3A::from_scale(Vec3::new(2.0, 0.5, -3.0));
    for (space, share) in
        [(Space::World, 0.5), (Space::Local, -2.0), (Space::Following, 1.0), (Space::World, 0.0)]
    {
        let mut rig =
            Rig::placed(&with(leaf(Vec3::ZERO, share), |effect| effect.pools[0].space = space), turned);
        let particle =
            rig.surround(|environment| environment.wind = Vec3::new(1.0, 2.0, 3.0)).step(1.0).only();
        assert_near(particle.position, Vec3::new(1.0, 2.0, 3.0) * share, 1e-4);
        assert_eq!(particle.velocity, Vec3::ZERO);
    }
}

#[test]
fn a_blast_falls_off_with_distance_and_blows_for_its_time() {
    for (distance, speed) in [(0.0, 0.0), (1.0, 6.0), (3.0, 2.0), (5.0, 0.0)] {
        let (center, outward) = (Vec3::X * 2.0, Vec3::new(0.0, 0.6, 0.8));
        let mut rig = Rig::new(&leaf(center + outward * distance, 0.5));
        rig.call(|world, _| world.blast(center, Blast::new(4.0, 8.0, STEP / 4.0)));
        // The wind weakens by 2 for each unit that it carries the leaf.
        let moved = distance + speed / 2.0 * (1.0 - (-STEP / 4.0).exp());
        [STEP, 1.0]
            .into_iter()
            .for_each(|dt| assert_near(rig.step(dt).only().position, center + outward * moved, 1e-5));
    }
}

#[test]
fn a_cues_blast_is_reported_and_reaches_other_instances_from_the_next_step() {
    let mut rig = Rig::new(&leaf(Vec3::new(3.0, 2.0, 0.0), 1.0));
    let doubled = Spawn::with_transform(Affine3A::from_scale(Vec3::splat(2.0)));
    let source = rig.world.spawn(&compile(&bomb(Blast::new(2.0, 8.0, 1.0))), doubled).unwrap();
    assert_eq!(rig.step(STEP).only().position.x, 3.0);
    let blasts = rig.world.events().iter().filter_map(|event| match event.kind {
        EventKind::Blast(blast) => Some((event.instance, event.position, blast)),
        _ => None,
    });
    assert_eq!(blasts.collect::<Vec<_>>(), [(source, Vec3::Y * 2.0, Blast::new(4.0, 8.0, 1.0))]);
    assert_near(rig.step(STEP).only().position.x, 4.0 - (-2.0 * STEP).exp(), 1e-4);
}

#[test]
fn an_emitters_blast_replaces_its_last_and_the_hosts_add_up() {
    let (blast, program) = (Blast::new(1e6, 1.0, 8.0), compile(&bomb(Blast::new(1e6, 1.0, 8.0))));
    let mut rig = Rig::new(&leaf(Vec3::ONE.with_z(0.0), 1.0));
    let source = rig.world.spawn(&program, Spawn::default()).unwrap();
    rig.step(STEP);
    for _ in 0..3 {
        rig.world.signal(source, 0).and_then(|()| rig.world.blast(Vec3::Y, blast)).unwrap();
    }
    assert_near(rig.step(1.0).only().position.x, 1.0 + 4.0, 1e-4);
}

#[test]
fn a_shift_of_the_origin_moves_blasts_the_camera_and_the_ground() {
    let mut rig = Rig::new(&leaf(Vec3::X, 1.0));
    rig.step(STEP).call(|world, _| world.blast(Vec3::ZERO, Blast::new(2.0, 1.0, 1.0)));
    let offset = Vec3::new(16.0, 4.0, 0.0);
    assert_near(
        rig.call(|world, _| world.shift_origin(offset)).step(STEP).only().position,
        offset + Vec3::X * (2.0 - (-STEP / 2.0).exp()),
        1e-5,
    );
    assert_eq!((rig.world.environment().camera, rig.world.environment().ground), (offset, Some(offset)));
}

#[test]
fn bad_surroundings_are_refused_by_name() {
    let (mut world, refused) = (World::new(), |name| Err(WorldError::OutOfRange(name)));
    let calm = world.environment();
    assert_eq!(world.set_environment(with(calm, |bad| bad.wind = Vec3::NAN)), refused("wind"));
    assert_eq!(world.set_environment(with(calm, |bad| bad.camera = Vec3::MAX)), refused("camera"));
    assert_eq!(world.set_environment(with(calm, |bad| bad.ground = Some(Vec3::INFINITY))), refused("ground"));
    assert_eq!(world.set_environment(with(calm, |bad| bad.ambient.y = 1.1)), refused("ambient colour"));
    assert_eq!(world.blast(Vec3::NAN, Blast::new(1.0, 1.0, 1.0)), refused("center"));
    assert_eq!(world.blast(Vec3::ZERO, Blast::new(-1.0, 1.0, 1.0)), refused("blast"));
    assert_eq!(
        world.set_solids(&[(Solid::Sphere { center: Vec3::ZERO, radius: -1.0 }, 1)]),
        refused("solid")
    );
    assert_eq!(world.environment(), calm);
}

#[test]
fn a_prewarm_neither_sets_off_nor_feels_blasts() {
    let (blast, warmed) =
        (Blast::new(9.0, 8.0, 8.0), |effect| with(effect, |effect: &mut Effect| effect.prewarm = 0.5));
    let mut rig = Rig::new(&warmed(leaf(Vec3::X, 1.0)));
    rig.world.spawn(&compile(&warmed(bomb(blast))), Spawn::default()).unwrap();
    assert_eq!(
        rig.call(|world, _| world.blast(Vec3::ZERO, Blast::new(9.0, 8.0, 0.001)))
            .step(STEP)
            .only()
            .position
            .y,
        0.0
    );
    assert_near(rig.only().position.x, 1.0 + 8.0 * (8.0 / 9.0) * 0.001, 1e-5);
    assert_eq!(rig.only().position, rig.step(1.0).only().position);
}

#[test]
fn the_hosts_signal_sets_off_a_blast_in_the_next_step_and_reports_it() {
    let mut rig = Rig::new(&bomb(Blast::new(2.0, 8.0, 1.0)));

    assert_eq!(blasts(rig.run(2, STEP).call(|world, handle| world.signal(handle, 0))), 0);
    assert_eq!([(); 2].map(|()| blasts(rig.step(STEP))), [1, 0]);
}

/// A bomb that only the host sets off.
fn mine() -> Effect {
    with(bomb(Blast::new(2.0, 8.0, 1.0)), |effect| {
        (effect.clips, effect.opening, effect.nodes, effect.emitters[0].node) = Default::default();
    })
}

fn blasts(rig: &Rig) -> usize {
    rig.world.events().iter().filter(|event| matches!(event.kind, EventKind::Blast(_))).count()
}

#[test]
fn the_blast_of_the_hosts_signal_waits_for_the_prewarm() {
    let mut rig = Rig::new(&with(mine(), |effect| effect.prewarm = 0.5));
    rig.call(|world, handle| world.signal(handle, 0));
    assert_eq!([(); 2].map(|()| blasts(rig.step(STEP))), [1, 0]);
}

#[test]
fn a_signal_that_a_stop_has_overtaken_sets_off_nothing_after_a_restart() {
    let mut rig = Rig::new(&mine());
    assert_eq!(blasts(rig.call(|world, handle| world.signal(handle, 0)).stop().step(STEP)), 0);
    assert_eq!(blasts(rig.restart().step(STEP)), 0);
}
