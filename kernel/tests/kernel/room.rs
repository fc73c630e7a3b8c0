//! The host's calls make room for the births that they cause.

use emberlane::effect::{Action, Burst, Expr, Track, Trigger};
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::{Budget, Config, Controls, Effect, Problem, Program, Spawn};

use crate::support::effects::{
    add_carried, add_children, add_node, add_opening, add_parameter, keys, stream,
};
use crate::support::rig::{Rig, compile};
use crate::support::{FRAME, with};

#[track_caller]
fn assert_all_born(rig: &mut Rig, live: u64) {
    let stats = rig.run(240, FRAME).stats();
    assert!(stats.dropped == 0 && stats.live.abs_diff(live) <= 1 + live / 50, "{stats:?}");
}

/// A stream of 100 a second that live for a second, with one more thing that a parameter drives.
fn driven(initial: f32, edit: impl FnOnce(&mut Effect, Expr)) -> Effect {
    with(stream(100.0, 1.0), |effect| {
        let value = add_parameter(effect, initial);
        edit(effect, value);
    })
}

fn with_rate() -> Effect {
    driven(100.0, |effect, rate| effect.emitters[0].rate = rate)
}

#[test]
fn a_parameter_makes_room_for_rates_lives_and_counts() {
    assert_all_born(Rig::new(&with_rate()).set(0, 1000.0), 1000);
    assert_all_born(
        Rig::new(&driven(1.0, |effect, scale| effect.emitters[0].rate = Expr::<f32>::from(100.0) * scale))
            .set(0, 7.0),
        700,
    );
    let life = driven(1.0, |effect, life| effect.pools[0].step.life = Some(life));
    assert_all_born(Rig::new(&life).set(0, 3.0), 300);
    assert_all_born(Rig::new(&life).set(0, -1.0), 400);
    let upkeep = driven(5.0, |effect, count| {
        (effect.emitters[0].rate, effect.emitters[0].keep) = (0.0.into(), Some(count));
    });
    assert_all_born(Rig::new(&upkeep).set(0, 500.0), 500);
}

#[test]
fn so_it_does_for_the_children_of_links() {
    let children = with(with_rate(), |effect| _ = add_children(effect, 0, Trigger::Death, 3, 1.0));
    assert_all_born(Rig::new(&children).set(0, 500.0), 500 + 1500);
    let carried = driven(2.0, |effect, rate| {
        let emitter = add_carried(effect, 0, 0.0, 0.5, false);
        effect.emitters[emitter].rate = rate;
        effect.links[0].action = Action::carry(emitter, false, u32::MAX, 0.0);
    });
    assert_all_born(Rig::new(&carried).set(0, 100.0), 100 + 5000);
}

#[test]
fn a_rate_that_rises_in_every_frame_drops_nothing() {
    let mut rig = Rig::new(&with_rate());
    (0..200).for_each(|frame| _ = rig.set(0, 100.0 + 20.0 * frame as f32).step(FRAME));
    assert!(rig.stats().dropped == 0 && rig.item().runs().len() < 12, "{:?}", rig.stats());
}

#[test]
fn controls_make_room_at_the_spawn_and_later() {
    let effect = with(stream(100.0, 0.99), |effect| effect.emitters[0].bursts.push(Burst::new(0.5, 200)));
    let changes: [(fn(&mut Controls), _); 4] = [
        (|controls| controls.rate = 2.0, 398),
        (|controls| controls.bursts = 2.0, 499),
        (|controls| controls.playback = 5.0, 299),
        (|controls| controls.playback = 600.0, 299),
    ];
    for (change, live) in changes {
        assert_all_born(Rig::new(&effect).step(1.0).control(change), live);
        assert_all_born(
            &mut Rig::start(&compile(&effect), &Config::default(), Spawn::default().adjusted(change)),
            live,
        );
    }
}

#[test]
fn only_what_the_file_or_the_host_states_drops_a_birth() {
    let start = |effect: &Effect, capacities| {
        Rig::start(
            &compile(effect),
            &Config::default(),
            with(Spawn::default(), |spawn| spawn.capacities = capacities),
        )
    };
    let mut rigs = [
        start(&with(with_rate(), |effect| effect.pools[0].capacity = Some(150)), &[]),
        start(&with(with_rate(), |effect| effect.pools[0].capacity_limit = Some(150)), &[]),
        start(&with_rate(), &[150]),
        with(start(&with_rate(), &[]), |rig| rig.world.set_budget(Budget::new(u64::MAX, 1)).unwrap()),
    ];
    for rig in &mut rigs {
        let stats = rig.set(0, 1000.0).run(120, FRAME).stats();
        assert!(stats.capacity <= 150 && stats.born + stats.dropped == 2000, "{stats:?}");
    }
    rigs[3].world.set_budget(Budget::UNLIMITED).unwrap();
    assert!(rigs[3].set(0, 1000.0).stats().capacity > 1000);
}

#[test]
fn repeating_a_default_capacity_states_nothing() {
    let program = compile(&with_rate());
    let defaults: Vec<_> = program.capacities().collect();
    let spawn = with(Spawn::default(), |spawn| spawn.capacities = &defaults);
    assert_all_born(Rig::start(&program, &Config::default(), spawn).set(0, 1000.0), 1000);
}

#[test]
fn room_outlasts_a_swap() {
    let [old, new] = [0.0, 1.0].map(|gravity| {
        compile(&with(with_rate(), |effect| {
            (effect.pools[0].gravity, effect.parameters[0].name) = ((Vec3::Y * gravity).into(), "r".into())
        }))
    });
    let start = |spawn| Rig::start(&old, &Config::default(), spawn);
    let mut rigs =
        [Spawn::default(), with(Spawn::default(), |spawn| spawn.capacities = &[5000]), Spawn::default()]
            .map(start);
    rigs[0].call(|world, handle| world.grow(handle, 0, 5000));
    rigs[2].set(0, 500.0).control(|controls| controls.rate = 2.0);
    rigs.iter_mut().for_each(|rig| _ = rig.world.swap_program(&old, &new).unwrap());
    assert_eq!([&rigs[0], &rigs[1]].map(|rig| rig.stats().capacity), [5000; 2]);
    assert_all_born(&mut rigs[2], 1000);
}

fn by_distance(edit: impl FnOnce(&mut Effect)) -> Rig {
    let mut effect = stream(0.0, 1.0);
    effect.emitters[0].rate_by_distance = 2.0.into();
    add_children(&mut effect, 0, Trigger::Death, 1, 0.5);
    with(Rig::new(&with(effect, edit)), |rig| _ = rig.step(FRAME))
}

#[test]
fn an_emitter_by_distance_has_room_however_fast_it_is_moved() {
    let on_an_arm =
        |effect: &mut Effect| effect.emitters[0].node = Some(add_node(effect, None, Vec3::X * 200.0));
    type Go = fn(&mut Rig, f32);
    let at_the_camera = |effect: &mut Effect| {
        on_an_arm(effect);
        effect.nodes[0].at_camera = true;
    };
    let moves: [(Rig, Go); 4] = [
        (by_distance(at_the_camera), |rig, frame| _ = rig.surround(|it| it.camera = Vec3::X * 20.0 * frame)),
        (by_distance(|_| {}), |rig, frame| _ = rig.move_to(Vec3::X * 20.0 * frame)),
        (by_distance(on_an_arm), |rig, frame| _ = rig.bind(0, Vec3::X * 20.0 * frame)),
        (by_distance(on_an_arm), |rig, frame| {
            rig.call(|world, handle| {
                world.set_transform(handle, Affine3A::from_quat(Quat::from_rotation_z(0.1 * frame)))
            });
        }),
    ];
    for (mut rig, go) in moves {
        for frame in 1..=120 {
            go(&mut rig, frame as f32);
            rig.step(FRAME);
        }
        assert!(rig.stats().dropped == 0 && rig.stats().live.abs_diff(3600) < 100, "{:?}", rig.stats());
    }
}

#[test]
fn and_however_fast_a_clip_moves_it() {
    let mut rig = by_distance(|effect| {
        effect.emitters[0].node = Some(add_node(effect, None, Vec3::ZERO));
        add_opening(
            effect,
            10.0,
            vec![Track::Position(0, keys([(0.0, Vec3::ZERO), (10.0, Vec3::X * 12_000.0)]))],
        );
    });
    assert_all_born(&mut rig, 3600);
}

#[test]
fn a_steady_stream_of_immortals_is_refused_unless_it_states_its_capacity() {
    let error = Program::compile(&stream(10.0, f32::INFINITY)).unwrap_err();
    assert_eq!((error.field, error.problem), ("capacity", Problem::NeedsCapacity));
}

#[test]
fn the_children_of_a_kept_count_have_room_however_often_its_keys_renew_it() {
    let effect = with(stream(0.0, 1.0), |effect| {
        effect.emitters[0].keep = Some(add_parameter(effect, 10.0));
        add_opening(effect, 1.0, vec![Track::Parameter(0, keys([(0.0, 10.0), (1.0, 100.0)]))]);
        add_children(effect, 0, Trigger::Birth, 3, 1.0);
    });
    let stats = Rig::new(&effect).run(240, 1.0 / 240.0).stats();
    assert!(stats.dropped == 0 && stats.live > 10_000, "{stats:?}");
}
