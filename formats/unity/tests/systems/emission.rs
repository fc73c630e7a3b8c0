//! Rates and bursts.

use emberlane::glam::Vec3;
use emberlane_common::testing::assert_near;

use crate::support::*;

fn emitting(keys: &str) -> System {
    system().main("startLifetime: 1000").module("Emission", keys)
}

#[test]
fn the_first_birth_is_at_one_over_the_rate_and_the_fraction_carries_across_loops() {
    let system = emitting("rateOverTime: 0.8").fields("lengthInSec: 1; looping: 1");
    assert_eq!([1.2, 1.3, 5.1].map(|seconds| system.after(seconds).len()), [0, 1, 4]);
    assert_eq!(system.fields("lengthInSec: 3; looping: 0").after(9.0).len(), 2);
}

#[test]
fn a_rate_follows_its_curve_in_each_cycle_and_a_random_one_comes_to_its_mean() {
    let rising =
        emitting(&format!("rateOverTime: {}", line(0.0, 100.0))).fields("lengthInSec: 2; looping: 1");
    assert_near([1.0, 2.0, 3.0].map(|seconds| rising.after(seconds).len() as f32), [25.0, 100.0, 125.0], 1.0);
    assert_near(emitting(&format!("rateOverTime: {}", between(10.0, 30.0))).after(4.0).len(), 80.0, 1.0);
}

#[test]
fn a_rate_by_distance_counts_metres_in_new_and_old_files() {
    for keys in ["rateOverDistance: 3", "m_Type: 1; rate: 3"] {
        assert_near(emitting(keys).in_world().play().moving(Vec3::X * 5.0).at(2.0).count(), 30.0, 1.0);
        assert!(emitting(keys).after(2.0).is_empty());
    }
    assert_near(emitting("m_Type: 0; rate: 3").after(2.1).len(), 6.0, 0.0);
}

#[test]
fn a_burst_repeats_until_its_count_or_the_cycles_end() {
    let repeating = |cycles: u8| {
        let burst = format!("{{time: 0.5, countCurve: 2.9, cycleCount: {cycles}, repeatInterval: 0.5}}");
        emitting(&format!("m_Bursts: [{burst}, {{time: 2, countCurve: 100}}]"))
            .fields("lengthInSec: 2; looping: 1")
    };
    assert_eq!([1, 2, 9, 0].map(|cycles| repeating(cycles).after(3.9).len()), [4, 8, 12, 12]);
}

#[test]
fn a_burst_between_two_counts_gives_either_end_in_every_form() {
    let forms = [
        format!("m_BurstCount: 1; m_Bursts: [{{time: 0, countCurve: {}}}]", between(2.0, 4.0)),
        "m_BurstCount: 1; m_Bursts: [{time: 0, minCount: 2, maxCount: 4}]".into(),
        "m_BurstCount: 1; time0: 0; cnt0: 2; cntmax0: 4; time1: 0; cnt1: 30; cntmax1: 30".into(),
    ];
    for keys in forms {
        let mut player =
            emitting(&keys).main("startLifetime: 0.08").fields("lengthInSec: 0.1; looping: 1").play();
        let mut counts =
            Vec::from_iter((0..60_u8).map(|cycle| player.at(0.05 + 0.1 * f32::from(cycle)).count()));
        counts.sort_unstable();
        counts.dedup();
        assert_eq!(counts, [2, 3, 4]);
    }
}

#[test]
fn each_firing_rolls_its_probability_and_reads_its_curve() {
    let often = "m_Bursts: [{time: 0, countCurve: 1, cycleCount: 0, repeatInterval: 0.01, probability: 0.3}]";
    assert_near(emitting(often).after(5.0).len(), 150.0, 35.0);
    let late = format!("m_Bursts: [{{time: 2.5, countCurve: {}}}]", line(0.0, 21.0));
    assert_eq!(emitting(&late).after(3.0).len(), 10);
}

#[test]
fn a_glow_that_each_burst_renews_is_there_in_every_frame() {
    for (seconds, prewarm) in [(0.1, 0), (0.3, 1), (1.0, 0), (2.0, 1)] {
        for cap in [1, 100] {
            let glow = system()
                .fields(&format!("looping: 1; lengthInSec: {seconds}; prewarm: {prewarm}"))
                .main(&format!("startLifetime: {seconds}; maxNumParticles: {cap}"));
            let mut player = glow.play();
            for frame in 1..=250 {
                assert_eq!(player.at(frame as f32 / 60.0).pool("a").len(), 1, "{seconds} s, frame {frame}");
            }
        }
    }
}

#[test]
fn a_prewarm_of_endless_lives_fills_the_cap() {
    let dust =
        system().fields("looping: 1; prewarm: 1").main("startLifetime: Infinity; maxNumParticles: 500");
    assert_eq!(dust.rate(0.1).after(0.1).len(), 500);
}

#[test]
fn endless_lives_with_no_cap_get_room_for_an_hour_of_births() {
    let dust = system().fields("looping: 1").main("startLifetime: Infinity; maxNumParticles: 1000000");
    assert_eq!(dust.rate(10.0).warned("lowered to 36000").at(1.05).pool("a").len(), 10);
}
