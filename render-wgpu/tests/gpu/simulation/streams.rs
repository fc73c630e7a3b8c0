//! Pools that rates and bursts feed.

use emberlane::effect::*;

use emberlane::{Program, Spawn};

use super::stream;
use super::twins::Twins;
use crate::support::with;

#[test]
fn rates_and_bursts_of_several_emitters_follow_their_twins_as_lanes_are_reused() {
    let Some(mut twins) = Twins::new() else { return };
    let effect = with(stream(), |effect| {
        let burst = with(Burst::new(0.1, 90), |it| {
            (it.firings, it.interval, it.count) = (7, 0.004, Interval::new(90.0, 120.0).into())
        });
        effect.emitters[0].bursts.push(with(Burst::new(0.0, 200), |it| it.probability = 0.9));
        effect.emitters.push(with(Emitter::new(0), |it| {
            (it.speed, it.bursts) = (Interval::new(2.0, 5.0).into(), vec![burst])
        }));
    });
    for effect in [stream(), effect, with(stream(), |effect| effect.prewarm = 40.0)] {
        twins.start(&effect).step(30).expect_alike("early").step(400).expect_alike("late");
        twins.step_by(3, 0.7).expect_alike("long steps").step_by(1, 100.0).expect_alike("a leap");
    }
}

#[test]
fn a_stopped_stream_finishes_and_starts_again_on_the_gpu() {
    let Some(mut twins) = Twins::new() else { return };
    twins
        .start(&stream())
        .step(60)
        .both(|world, it| world.stop(it))
        .step(30)
        .expect_alike("stopping")
        .step(50);
    assert!(twins.rig.world.is_finished(twins.handle()).unwrap() && !twins.is_offloaded());
    twins.both(|world, it| world.restart(it)).step(100).expect_alike("restarted");
}

#[test]
fn a_pool_grows_on_the_gpu_for_the_births_that_the_host_causes() {
    let Some(mut twins) = Twins::new() else { return };
    let calls: [&dyn Fn(&mut emberlane::World, _) -> _; 4] = [
        &|world, it| world.grow(it, 0, 20_000).and(world.emit(it, 0, 12_000)),
        &|world, it| world.adjust(it, |controls| controls.rate = 3.0),
        &|world, it| world.emit(it, 0, 2000),
        &|world, it| world.restart(it),
    ];
    for call in calls {
        twins.start(&stream()).step(90).both(call).step(1).expect_alike("at once").step(20).both(call);
        twins.step(20).expect_alike("twice").step(80).expect_alike("later");
        assert_eq!((twins.rig.world.live(), twins.on_cpu.stats(twins.handle()).unwrap().dropped), (0, 0));
    }
}

#[test]
fn a_spawn_can_have_spare_lanes_or_a_higher_rate() {
    let Some(mut twins) = Twins::new() else { return };
    let (program, room) =
        (Program::compile(&stream()).unwrap(), |lanes| with(Spawn::default(), |it| it.capacities = lanes));
    twins.start_program(program.clone(), room(&[5000])).step(90);
    twins
        .both(|world, it| world.adjust(it, |controls| controls.rate = 3.0).and(world.emit(it, 0, 100)))
        .step(90)
        .expect_alike("faster");

    twins.start_program(program, Spawn::default().adjusted(|controls| controls.rate = 3.0)).step(90);
    twins.expect_alike("fast from the start");
}

#[test]
fn a_full_pool_drops_the_births_that_its_twin_drops() {
    let Some(mut twins) = Twins::new() else { return };
    let effect = with(stream(), |effect| {
        let pool = &mut effect.pools[0];
        (pool.capacity, effect.seed) = (Some(300), Some(3));
        pool.draw.geometry = Geometry::Sprite(with(Sprite::default(), |it| it.columns = 7));
        pool.look.flipbook = Some(with(Flipbook::new(7, Playback::Loop), |it| it.start = FirstFrame::InTurn));
    });
    let with_burst = with(effect.clone(), |effect| effect.emitters[0].bursts.push(Burst::new(0.5, 100)));
    for effect in [with(effect.clone(), |it| it.pools[0].look.flipbook = None), effect, with_burst] {
        twins.start(&effect).step(150).expect_alike("full");
        assert!(twins.on_cpu.stats(twins.handle()).unwrap().dropped > 500);
        twins.both(|world, it| world.seek(it, 1.5)).step(20).expect_alike("after a seek");
    }
}
