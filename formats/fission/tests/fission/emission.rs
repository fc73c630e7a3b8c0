//! Births, lives, the prerun and sounds.

use emberlane::{EventKind, Program, Spawn, World};
use emberlane_common::Code;

use crate::support::*;

#[test]
fn the_rate_accumulates_while_the_emitter_lives() {
    let mut player = play("maxParticles = 99; emitSpeed = 2.5; emitterLifeMs = 2100; particleLifeMs = 3000;");
    let counts = [0.39, 0.41, 1.0, 2.05, 3.3].map(|time| player.at(time).count());
    assert_eq!(counts, [0, 1, 2, 5, 5]);
    assert!(!player.at(4.95).has_finished() && player.at(5.05).has_finished());
}

#[test]
fn emissions_without_a_slot_are_not_saved_up() {
    let mut player = play("maxParticles = 2; emitSpeed = 4; particleLifeMs = 1100;");
    // Those of 0.25 and 0.5 s die at 1.35 and 1.6 s, and the next come at 1.5 and 1.75 s.
    assert_eq!([1.3, 1.4, 1.55, 1.7, 1.8].map(|time| player.at(time).count()), [2, 1, 2, 1, 2]);
}

#[test]
fn one_particle_at_a_speed_of_one_is_there_from_the_start_and_is_refilled_at_once() {
    let mut player = play("maxParticles = 1; emitSpeed = 1; particleLifeMs = 300; emitterLifeMs = 1000;");
    assert!((1..119).all(|step| player.at(step as f32 * STEP).count() == 1));
    assert_near(player.oldest(0).age, 0.28, 1e-3);
    assert_eq!((player.at(1.25).count(), player.has_finished()), (0, true));
    assert_eq!(play("maxParticles = 1; emitSpeed = 2;").at(0.4).count(), 0);
}

#[test]
fn a_file_that_emits_nothing_says_why() {
    for (commands, marked) in [
        ("maxParticles = 0; emitSpeed = 9;", "0"),
        ("pulse = true;", ""),
        ("maxParticles = 9; emitSpeed = 0.0;", "0.0"),
        ("maxParticles = 9; pulse = true; emitterLifeMs = -1;", "-1"),
    ] {
        let outcome = import(format!("imageFileName = dot.png; {commands}"));
        assert_eq!(start(outcome.with_warnings(&[(Code::NO_EFFECT, marked)])).at(1.0).count(), 0);
    }
}

#[test]
fn a_pulse_fills_the_free_slots_at_the_start_and_at_its_rate() {
    let mut player =
        play("pulse = true; maxParticles = 40; emitSpeed = 2; particleLifeMs = 700; emitterLifeMs = 1900;");
    let counts = [0.01, 0.6, 0.8, 1.05, 1.8, 2.1].map(|time| player.at(time).count());
    assert_eq!(counts, [40, 40, 0, 40, 0, 0]);

    let mut once = play("pulse = true; maxParticles = 7; particleLifeMs = 100;");
    assert_eq!((once.at(0.05).count(), once.at(0.2).has_finished()), (7, true));
}

#[test]
fn a_life_of_zero_never_ends() {
    let mut player = play_one("particleLifeMs = 0; velocityXY = 1, 0;");
    assert_near(player.at(50.0).oldest(0).position.truncate(), [50.0, 0.0], 0.05);
    assert!(!player.has_finished());
}

#[test]
fn a_negative_life_ends_in_a_freeze() {
    let mut player = play_one(
        "particleLifeMs = -500; velocityXY = 100, 0; scaleDelta = 2; angleDelta = 90;
         colourGraph = ffffff00, ffffffff, 1000; oscillationY = 0, 40, 1000;",
    );
    let frozen = player.at(0.6).oldest(0);
    assert_near(player.oldest(0).position.truncate(), [50.0, 20.0], 0.01);
    assert_near([frozen.size, frozen.color.w], [2.0, 0.5], 0.01);
    let later = player.at(3.0).oldest(0);
    assert_eq!((later.position, later.size), (frozen.position, frozen.size));
    assert_eq!((later.angle, later.color), (frozen.angle, frozen.color));
}

#[test]
fn an_emitter_of_one_particle_finishes_when_that_freezes() {
    for (emission, freezes_at) in
        [("emitSpeed = 1", 0.5), ("emitSpeed = 4", 0.75), ("emitSpeed = 9; pulse = 1", 0.5)]
    {
        let mut player = play(&format!("maxParticles = 1; particleLifeMs = -500; {emission};"));
        assert!(!player.at(freezes_at - 0.02).has_finished(), "{emission}");
        assert!(player.at(freezes_at + 0.02).has_finished(), "{emission}");
        assert_eq!(player.at(2.0).count(), 1, "{emission}");
    }
}

#[test]
fn the_prerun_is_whole_steps_of_32_ms() {
    for (prerun, age) in [(1, 0.032), (96, 0.096), (97, 0.128)] {
        let mut player = play_one(&format!("prerun = {prerun};"));
        player.world.step(0.0);
        assert_near(player.oldest(0).age, age, 1e-5);
    }
    let mut falling = play_one("prerun = 320; velocityDeltaXY = 0, 1000;");
    falling.world.step(0.0);
    assert_near(falling.oldest(0).position.truncate(), [0.0, 500.0 * 0.32 * 0.32], 0.01);
}

#[test]
fn the_prerun_counts_toward_the_emitters_life() {
    let mut player = play("maxParticles = 99; emitSpeed = 10; emitterLifeMs = 1050; prerun = 640;");
    assert_eq!([0.01, 2.0].map(|time| player.at(time).count()), [6, 10]);
}

#[test]
fn each_emission_after_the_prerun_sounds_once() {
    let mut player = play(r"maxParticles = 9; emitSpeed = 10; prerun = 640; sfxFileName = sfx\a pop.wav;");
    assert_eq!(player.effect.signals, ["sfx/a pop.wav"]);
    let sounds = player
        .at(1.0)
        .events
        .iter()
        .filter(|event| matches!(event.kind, EventKind::Signal { signal: 0, .. }));
    assert_eq!(sounds.count(), 3, "six are muted, and the rest find no slot");
}

#[test]
fn a_forgotten_emitter_without_an_end_is_freed_after_one_pass() {
    let emissions = [
        "maxParticles = 30; emitSpeed = 17;",
        "maxParticles = 1; emitSpeed = 1;",
        "maxParticles = 3; pulse = 1; emitSpeed = 2;",
    ];
    for (emission, nested) in
        emissions.iter().flat_map(|own| [(own, ""), (own, "particleFileName = inner.txt;")])
    {
        let inner = format!("imageFileName = dot.png; {emission} particleLifeMs = 600;");
        let text = format!("{inner} {nested}");
        let effect = import_among(text, &files().with("inner.txt", inner)).clean().effect;
        assert!(effect.looping && effect.duration <= 1.0);
        let (mut world, program) = (World::new(), Program::compile(&effect).unwrap());
        let handle = world.spawn(&program, Spawn::default().fire_and_forget()).unwrap();
        world.step(0.25);
        assert!(world.live() > 0);
        (0..25).for_each(|_| world.step(0.1));
        assert!(world.stats(handle).is_err(), "{emission} {nested}");
    }
}
