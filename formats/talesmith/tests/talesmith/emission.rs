//! Playback, rates, bursts and the host's calls.

use emberlane::{
    Controls, Program, Spawn,
    glam::{Affine3A, Vec3},
};

use crate::support::*;

const LONG_LIVED: &str = r#""initial": { "lifetime": 100, "speed": 0 }"#;

/// A cycle of one second with this burst, and no rate.
fn with_burst(burst: &str) -> Player {
    Player::new(&saved(&format!(
        r#""duration": 1, {LONG_LIVED}, "emission": {{ "rateOverTime": 0, "bursts": [{burst}] }}"#
    )))
}

fn births(mut player: Player, seconds: f32) -> usize {
    player.after(seconds).count()
}

#[test]
fn the_delay_comes_once_and_the_rate_carries_across_loops() {
    let mut player = Player::new(&clean(&format!(
        r#""duration": 0.3, "startDelay": 0.5, {LONG_LIVED}, "emission": {{ "rateOverTime": 2 }}"#
    )));
    assert_eq!(player.after(0.95).count(), 0);
    assert_near(player.after(0.15).single().age, 0.1, 1e-4);
    assert_eq!(player.after(2.0).count(), 5);
}

#[test]
fn speed_scales_every_time_but_the_prewarm() {
    let members =
        format!(r#""duration": 1, "prewarm": true, "simulationSpeed": 2, "startDelay": 0.25, {LONG_LIVED}"#);
    let particles = Player::new(&clean(&members)).after(0.5).particles();
    assert_eq!(particles.len(), 17);
    assert_near(particles.iter().map(|it| it.age).fold(0.0, f32::max), 1.65, 1e-3);
    assert_eq!(saved(r#""prewarm": true, "looping": false"#).prewarm, 0.0);
}

#[test]
fn a_burst_fires_for_its_cycles_within_each_loop() {
    assert_eq!(births(with_burst(r#"{ "count": 2, "cycles": 3, "interval": 0.2 }"#), 1.9), 12);
    assert_eq!(births(with_burst(r#"{ "count": 1, "cycles": 0, "interval": 0.25, "time": 0.3 }"#), 2.0), 6);
    assert_eq!(births(with_burst(r#"{ "count": 1, "cycles": 0, "interval": 0.01 }"#), 1.0 + STEP), 102);
    assert_eq!(births(with_burst(r#"{ "time": 1 }"#), 3.0), 0);
}

#[test]
fn firings_before_the_cycle_happen_at_its_start() {
    let mut player = with_burst(r#"{ "count": 1, "time": -0.5, "cycles": 4, "interval": 0.2 }"#);
    assert_eq!(player.after(STEP).count(), 3);
    assert_eq!(player.after(0.9).count(), 4);
}

#[test]
fn each_firing_rolls_its_chance_and_rounds_its_count_to_even() {
    assert_eq!(
        [r#"{ "count": 2.5 }"#, r#"{ "count": 3.5 }"#].map(|burst| births(with_burst(burst), 0.5)),
        [2, 4]
    );
    let by_chance = r#"{ "count": 1, "cycles": 0, "interval": 0.01, "probability": 0.25 }"#;
    assert_near(births(with_burst(by_chance), 10.0) as f32, 250.0, 55.0);
    assert_near(
        births(with_burst(r#"{ "count": [0, 4], "cycles": 0, "interval": 0.01 }"#), 3.0) as f32,
        600.0,
        85.0,
    );
}

#[test]
fn births_that_do_not_fit_are_not_saved_up() {
    let members = r#""maxParticles": 5, "duration": 0.5, "looping": false, "initial": { "lifetime": 1 },
        "emission": { "rateOverTime": 100 }"#;
    let mut player = Player::new(&clean(members));
    assert_eq!(player.after(0.9).count(), 5);
    assert_eq!((player.after(1.0).count(), player.world.stats(player.handle).unwrap().born), (0, 5));
}

#[test]
fn distance_gives_births_in_either_space_and_during_the_delay() {
    for space in ["world", "local"] {
        let mut player = Player::new(&clean(&format!(
            r#""simulationSpace": "{space}", "startDelay": 9, "emission": {{ "rateOverDistance": 0.1 }}"#
        )));
        player.after(STEP);
        player.world.set_transform(player.handle, Affine3A::from_translation(Vec3::X * 75.0)).unwrap();
        assert_eq!(player.after(STEP).count(), 7);
    }
}

#[test]
fn the_seed_is_a_default_that_the_host_overrides() {
    let program = Program::compile(&clean(r#""seed": -7"#)).unwrap();
    let sizes = |spawns: [Spawn<'_>; 2]| {
        let mut player = Player::spawned(&program, spawns[0]);
        player.world.spawn(&program, spawns[1]).unwrap();
        let particles = player.after(0.15).particles();
        [particles[0].size, particles[1].size]
    };
    let [first, second] = sizes([Spawn::default(); 2]);
    assert_eq!(first, second);
    assert_ne!(sizes([Spawn::default(), Spawn::default().seeded(1)])[1], first);
    assert_eq!(clean(r#""seed": 0"#).seed, None);
}

#[test]
fn play_on_start_is_left_to_the_host() {
    assert_eq!(clean("").property("play_on_start"), Some("true"));
    assert_eq!(clean(r#""playOnStart": false"#).property("play_on_start"), Some("false"));
    assert_eq!(births(Player::new(&clean(r#""playOnStart": false"#)), 0.55), 5);
}

#[test]
fn an_effect_with_no_births_of_its_own_emits_on_request_even_when_stopped() {
    assert_eq!(clean("").property("preview_emit"), None);
    assert_eq!(clean(ONE).property("preview_emit"), None);
    for emission in
        [r#""emission": { "rateOverTime": 0 }"#, r#""emission": { "enabled": false, "bursts": [{}] }"#]
    {
        assert_eq!(clean(emission).property("preview_emit"), Some("48"));
        let mut player = Player::new(&clean(emission));
        assert_eq!(player.after(1.0).count(), 0);
        player.stop();
        player.world.emit(player.handle, 0, 48).unwrap();
        assert_eq!(player.after(STEP).count(), 48);
    }
}

#[test]
fn quality_is_the_hosts_factor() {
    let mut player = Player::new(&clean(LONG_LIVED));
    let mut controls = Controls::default();
    controls.rate = 0.5;
    player.world.set_controls(player.handle, controls).unwrap();
    assert_eq!(births(player, 2.1), 10);
}

#[test]
fn culling_freezes_an_emitter_that_the_host_reports_unseen() {
    for (members, pauses) in [
        (r#""looping": true"#, true),
        (r#""looping": false"#, false),
        (r#""culling": "alwaysSimulate""#, false),
        (r#""looping": false, "culling": "pauseWhenOffscreen""#, true),
    ] {
        let mut player = Player::new(&clean(members));
        player.world.set_visible(player.handle, false).unwrap();
        player.after(0.5);
        player.world.set_visible(player.handle, true).unwrap();
        assert_eq!(births(player, 0.25), if pauses { 2 } else { 7 }, "{members}");
    }
}
