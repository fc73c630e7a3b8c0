//! Pools that rates and bursts feed.

use emberlane::effect::*;
use emberlane::offload::Refusal;
use emberlane::{Effect, Program, Spawn};
use emberlane_wgpu::Ineligible;

use super::twins::Twins;
use super::varied;
use crate::support::with;

fn stream() -> Effect {
    varied(|emitter, pool| (emitter.fill, emitter.rate, pool.capacity) = (false, 700.0.into(), None))
}

#[test]
fn rates_and_bursts_of_several_emitters_follow_their_twins_as_the_lanes_come_round() {
    let Some(mut twins) = Twins::new() else { return };
    let effect = with(stream(), |effect| {
        let burst = with(Burst::new(0.1, 90), |it| {
            (it.firings, it.interval, it.extra) = (7, 0.004, Interval::new(0.0, 30.0))
        });
        effect.emitters[0].bursts.push(with(Burst::new(0.0, 200), |it| it.probability = 0.9));
        effect
            .emitters
            .push(with(Emitter::new(0), |it| (it.speed, it.bursts) = (Interval::new(2.0, 5.0), vec![burst])));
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
fn births_that_outgrow_the_lanes_go_on_on_the_cpu_and_none_is_lost() {
    let Some(mut twins) = Twins::new() else { return };
    let roomy = with(stream(), |effect| effect.pools[0].capacity = Some(1000));
    let calls: [(_, &dyn Fn(&mut emberlane::World, _) -> _); 4] = [
        (stream(), &|world, it| world.adjust(it, |controls| controls.rate = 3.0)),
        (stream(), &|world, it| world.emit(it, 0, 2000)),
        (stream(), &|world, it| world.restart(it)),
        (roomy, &|world, it| world.adjust(it, |controls| controls.rate = 1.2)),
    ];
    for (effect, call) in calls {
        twins.start(&effect).step(90).both(call).step(20);
        assert!(twins.is_offloaded() && twins.rig.world.live() > 200);
        for steps in [0, 80] {
            let (close, count) = twins.step(steps).compare("outgrown");
            assert!(close == count && count > 500);
        }
        assert!(!twins.is_offloaded() && twins.rig.world.stats(twins.handle()).unwrap().dropped == 0);
    }
}

#[test]
fn spare_lanes_keep_a_higher_rate_on_the_gpu_and_too_few_are_refused() {
    let Some(mut twins) = Twins::new() else { return };
    let (program, room) =
        (Program::compile(&stream()).unwrap(), |lanes| with(Spawn::default(), |it| it.capacities = lanes));
    assert_eq!(
        twins.simulator.check(&program, &room(&[900])),
        [Err(Ineligible::Pool(Refusal::TooLittleRoom))]
    );
    twins.start_program(program.clone(), room(&[5000])).step(90);
    twins
        .both(|world, it| world.adjust(it, |controls| controls.rate = 3.0).and(world.emit(it, 0, 100)))
        .step(90)
        .expect_alike("faster");

    twins.start_program(program, Spawn::default().adjusted(|controls| controls.rate = 3.0)).step(90);
    assert!(!twins.is_offloaded() && twins.rig.world.live() == twins.on_cpu.live());
}
