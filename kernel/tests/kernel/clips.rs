//! Clips: the order in which they play, their cues, and what they leave behind.

use emberlane::effect::{Cue, Key, Segment, SignalBurst, Track};
use emberlane::glam::Vec3;
use emberlane::{Effect, World};

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_opening, add_parameter, burst, keys, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// Two parameters and three signals. Signal 0 makes one particle.
fn stage() -> Effect {
    with(burst(0, 8.0), |effect| {
        [-1.0, -2.0].into_iter().for_each(|initial| _ = add_parameter(effect, initial));
        effect.signals = vec![String::new(); 3];
        effect.emitters[0].on_signal = Some(SignalBurst::new(vec![0], 1.0));
    })
}

fn ramp(parameter: usize, from: f32, to: f32) -> Vec<Track> {
    vec![Track::Parameter(parameter, keys([(0.0, from), (1.0, to)]))]
}

fn cued(duration: f32, looping: bool, cues: &[(f32, usize)]) -> Effect {
    with(stage(), |effect| {
        let clip = add_opening(effect, duration, vec![]);
        (clip.looping, clip.cues) =
            (looping, cues.iter().map(|&(time, signal)| Cue::new(time, signal)).collect());
    })
}

fn playing(rig: &Rig) -> Option<(usize, f32)> {
    rig.world.clip(rig.handle).unwrap()
}

fn raised(rig: &Rig) -> Vec<usize> {
    rig.signals().into_iter().map(|(signal, _)| signal).collect()
}

#[test]
fn the_opening_plays_in_order_and_loses_no_time_between_clips() {
    let effect = with(stage(), |effect| {
        add_opening(effect, 0.5, ramp(0, 0.0, 8.0));
        add_opening(effect, 0.0, vec![]);
        add_opening(effect, 1.0, ramp(1, 0.0, 16.0));
    });
    let mut rig = Rig::new(&effect);
    let mut state = |dt| (playing(rig.step(dt)), rig.parameter(0), rig.parameter(1));
    assert_eq!(state(0.25), (Some((0, 0.25)), 2.0, -2.0));
    assert_eq!(state(0.375), (Some((2, 0.125)), 4.0, 2.0));
    assert_eq!(state(2.0), (Some((2, 1.0)), 4.0, 16.0));
    assert_eq!(playing(Rig::new(&stage()).step(1.0)), None);
}

#[test]
fn a_looping_clip_starts_again_and_never_gives_way() {
    let effect = with(stage(), |effect| {
        add_opening(effect, 1.0, ramp(0, 0.0, 8.0)).looping = true;
        add_opening(effect, 1.0, vec![]);
    });
    let mut rig = Rig::new(&effect);
    for dt in [1.25, 1.0, 1000.0] {
        assert_eq!(
            (playing(rig.step(dt)), rig.parameter(0), rig.has_finished()),
            (Some((0, 0.25)), 2.0, false)
        );
    }
}

#[test]
fn of_two_tracks_on_one_thing_the_later_wins() {
    let effect =
        with(stage(), |effect| _ = add_opening(effect, 1.0, [ramp(0, 5.0, 5.0), ramp(0, 0.0, 8.0)].concat()));
    assert_eq!(Rig::new(&effect).step(0.25).parameter(0), 2.0);
}

#[test]
fn a_switch_of_clips_holds_what_the_new_one_does_not_key() {
    let effect = with(stage(), |effect| {
        add_opening(effect, 1.0, ramp(0, 0.0, 8.0));
        add_opening(effect, 1.0, ramp(1, 0.0, 16.0));
    });
    let mut rig = Rig::new(&effect);
    rig.step(0.25).call(|world, handle| world.play(handle, 1)).step(0.5);
    assert_eq!((playing(&rig), rig.parameter(0), rig.parameter(1)), (Some((1, 0.5)), 2.0, 8.0));
    rig.call(|world, handle| world.play(handle, 0)).step(3.0);
    assert_eq!((playing(&rig), rig.parameter(1)), (Some((0, 1.0)), 8.0), "the opening does not go on");
    assert_eq!((playing(rig.restart().step(0.5)), rig.parameter(1)), (Some((0, 0.5)), -2.0));
}

#[test]
fn a_clip_overrides_the_host_only_while_it_runs() {
    let mut rig = Rig::new(&with(stage(), |effect| _ = add_opening(effect, 1.0, ramp(0, 0.0, 8.0))));
    rig.set(0, 100.0).set(1, 100.0).step(0.5);
    assert_eq!((rig.parameter(0), rig.parameter(1)), (4.0, 100.0));
    assert_eq!(rig.step(1.0).set(0, 100.0).step(0.5).parameter(0), 100.0);
    assert_eq!(rig.restart().step(0.5).parameter(1), 100.0);
}

#[test]
fn cues_at_both_ends_and_equal_cues_each_fire_once_in_order() {
    let effect = cued(0.5, false, &[(0.0, 2), (0.25, 1), (0.25, 1), (0.25, 0), (0.5, 2)]);
    for dt in [FRAME, 0.25, 0.3, 1.0, 100.0] {
        let mut rig = Rig::new(&effect);
        let all: Vec<_> = (0..40).flat_map(|_| raised(rig.step(dt))).collect();
        assert_eq!(all, [2, 1, 1, 0, 2], "in steps of {dt}");
    }
}

#[test]
fn a_cue_fires_in_the_step_that_begins_at_or_passes_it_where_the_instance_is() {
    let mut rig = Rig::new(&cued(1.0, false, &[(0.25, 1)]));
    assert_eq!(rig.move_to(Vec3::ONE).step(0.25).signals(), []);
    assert_eq!(rig.step(FRAME).signals(), [(1, Vec3::ONE)]);
    assert_eq!(rig.step(FRAME).signals(), []);
}

#[test]
fn a_looping_clip_of_no_duration_fires_once() {
    let mut rig = Rig::new(&cued(0.0, true, &[(0.0, 0)]));
    assert_eq!((raised(rig.step(FRAME)), rig.run(5, FRAME).stats().born), (vec![0], 1));
}

#[test]
fn each_pass_fires_its_triggered_bursts_however_many_a_step_holds() {
    // 128 passes begin within 0.999 seconds, and 127 end.
    let effect = cued(1.0 / 128.0, true, &[(0.0, 0), (1.0 / 512.0, 0), (1.0 / 128.0, 0)]);
    for steps in [1, 27, 999] {
        let stats = Rig::new(&effect).run(steps, 0.999 / steps as f32).stats();
        assert_eq!((stats.born, stats.dropped), (128 + 128 + 127, 0), "in {steps} steps");
    }
}

#[test]
fn every_cue_of_a_step_is_told() {
    for (effect, dt) in
        [(cued(1.0, false, &[(0.0, 1); 1000]), FRAME), (cued(0.001, true, &[(0.0005, 1)]), 1.0)]
    {
        let mut rig = Rig::new(&effect);
        assert_eq!((raised(rig.step(dt)).len(), rig.stats().missed_events), (1000, 0));
    }
}

#[test]
fn a_keyed_rate_gives_the_area_under_its_positive_part_at_any_step() {
    let rates = [
        (keys([(0.0, 0.0), (1.0, 201.0)]), 100),
        (keys([(0.0, -402.0), (0.5, 402.0), (0.75, 0.0)]), 100),
        (keys([(0.3, 0.0), (0.3, 10_050.0), (0.31, 10_050.0), (0.31, 0.0)]), 100),
        (vec![Key::with_segment(0.0, 0.0, Segment::Cubic(300.0, 102.0)), Key::new(1.0, 0.0)], 100),
    ];
    for (keys, births) in rates {
        let effect = with(stream(0.0, 8.0), |effect| {
            effect.emitters[0].rate = add_parameter(effect, 0.0);
            add_opening(effect, 1.0, vec![Track::Parameter(0, keys.clone())]);
        });
        for steps in [1, 7, 60, 500] {
            let stats = Rig::new(&effect).run(steps, 1.0 / steps as f32).stats();
            assert_eq!((stats.born, stats.dropped), (births, 0), "{keys:?} in {steps} steps");
        }
    }
}

#[test]
fn stopping_plays_the_closing_clip_once_before_emission_ends() {
    let effect = with(cued(0.5, true, &[(0.5, 1)]), |effect| {
        (effect.looping, effect.emitters[0].rate) = (true, 64.0.into());
        (effect.closing, effect.max_substep) = (effect.opening.pop(), 1.0 / 64.0);
    });
    let mut rig = Rig::new(&effect);
    assert_eq!(playing(rig.step(1.0).stop().step(0.25).stop().step(0.125)), Some((0, 0.375)));
    assert_eq!(raised(rig.step(1.0)), [1]);
    assert_near(rig.stats().born as f32, 96.0, 1.0);
    let finishes = (0..20).filter(|_| rig.step(0.5).has_finished()).count();
    assert_eq!((finishes, rig.stats().live), (1, 0));
}

#[test]
fn a_very_long_step_holds_the_closing_clip_and_the_last_death() {
    let effect = with(stream(64.0, 0.5), |effect| {
        add_opening(effect, 0.25, vec![]);
        effect.closing = effect.opening.pop();
    });
    let mut rig = Rig::new(&effect);
    assert!(rig.step(1.0).stop().step(1000.0).has_finished(), "{:?}", rig.stats());
}

#[test]
fn an_instance_finishes_after_its_clip_and_again_after_each_play() {
    let mut rig = Rig::new(&cued(1.0, false, &[(0.0, 1)]));
    for _ in 0..2 {
        assert_eq!([(); 5].map(|()| rig.step(0.3).has_finished()), [false, false, false, true, false]);
        rig.call(|world, handle| world.play(handle, 0));
    }
}

#[test]
fn playing_a_clip_has_a_stopped_instance_emit_again() {
    let mut rig = Rig::new(&cued(1.0, false, &[(0.25, 0)]));
    assert_eq!(rig.call(World::stop).step(0.5).stats().born, 0);
    assert_eq!(rig.call(|world, handle| world.play(handle, 0)).step(0.5).only().age, 0.25);
}

#[test]
fn the_effects_speed_and_the_hosts_multiply_a_clips_time_but_not_the_prewarm() {
    let effect = with(stage(), |effect| {
        (effect.speed, effect.prewarm) = (0.5, 0.25);
        add_opening(effect, 1.0, ramp(0, 0.0, 8.0));
    });
    assert_near(
        Rig::new(&effect).control(|controls| controls.playback = 0.5).step(1.0).parameter(0),
        4.0,
        1e-5,
    );
}

#[test]
fn an_unseen_instance_stands_still_only_if_its_effect_asks() {
    for (pauses, born) in [(true, 16), (false, 48)] {
        let mut rig = Rig::new(&with(stream(32.0, 8.0), |effect| effect.pauses_unseen = pauses));
        rig.call(|world, handle| world.set_visible(handle, false)).step(1.0);
        assert_eq!(rig.call(|world, handle| world.set_visible(handle, true)).step(0.5).stats().born, born);
    }
}

#[test]
fn a_cue_at_the_end_fires_in_the_step_that_reaches_it_and_at_the_nodes_last_pose() {
    for (dt, steps) in [(0.125, 4), (0.07, 8)] {
        let mut effect = cued(0.5, true, &[(0.5, 0)]);
        effect.emitters[0].node = Some(add_node(&mut effect, None, Vec3::ZERO));
        effect.clips[0].tracks.push(Track::Position(0, keys([(0.0, Vec3::ZERO), (0.5, Vec3::X)])));
        let mut rig = Rig::new(&effect);
        assert_eq!((1..20).find(|_| raised(rig.step(dt)) == [0]), Some(steps));
        assert_near(rig.only().position, Vec3::X, 1e-5);
    }
}

#[test]
fn births_on_either_side_of_a_loops_end_lie_on_their_own_pass() {
    let effect = with(stream(1000.0, 8.0), |effect| {
        effect.emitters[0].node = Some(add_node(effect, None, Vec3::ZERO));
        let sweep = Track::Position(0, keys([(0.0, Vec3::ZERO), (0.1234, Vec3::X * 1.234)]));
        add_opening(effect, 0.1234, vec![sweep]).looping = true;
    });
    let particles = Rig::new(&effect).run(10, 0.04).particles();
    assert_near(particles.len() as f32, 400.0, 1.0);
    particles
        .iter()
        .for_each(|particle| assert_near(particle.position.x, (0.4 - particle.age) % 0.1234 * 10.0, 1e-3));
}

#[test]
fn the_cues_of_many_passes_in_one_step_are_all_sent_or_counted() {
    for passes in [10, 10_000] {
        let mut rig = Rig::new(&cued(1.0 / 1024.0, true, &[(1.0 / 2048.0, 1)]));
        let told = raised(rig.step(passes as f32 / 1024.0)).len() as u64;
        assert_eq!(told + rig.stats().missed_events, passes);
    }
}
