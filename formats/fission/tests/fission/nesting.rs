//! `particleFileName`.

use emberlane::{
    Analysis, Effect, Program,
    effect::{Geometry, Space},
    limits::MAX_INSTANCE_BYTES,
};
use emberlane_common::{Code, MemorySource};

use crate::support::*;

/// One carrier that moves right at 100 pixels a second, for a second.
const ROCKET: &str = "pulse = 1; maxParticles = 1; particleLifeMs = 1000; velocityXY = 100, 0;";

fn nest(outer: &str, inner: &str) -> Outcome {
    let files = files().with("game/fx/inner.txt", format!("imageFileName = dot.png; {inner}"));
    import_among(format!("particleFileName = inner.txt; {outer}"), &files)
}

/// That of the nested pool in a new instance.
fn room(effect: &Effect) -> u32 {
    Program::compile(effect).unwrap().capacities().nth(1).unwrap()
}

fn xs(player: &Player) -> Vec<f32> {
    player.pool(1).iter().map(|particle| particle.position.x.round()).collect()
}

/// `1.txt` nests `2.txt`, and so on to the last, each with these commands.
fn chain(length: usize, commands: &str) -> MemorySource {
    let files = (1..length).fold(files(), |files, number| {
        files.with(&format!("{number}.txt"), format!("particleFileName = {}.txt; {commands}", number + 1))
    });
    files.with(&format!("{length}.txt"), format!("imageFileName = dot.png; {commands}"))
}

#[test]
fn each_particle_carries_an_emitter_from_its_birth() {
    let outer = "maxParticles = 2; emitSpeed = 2; velocityXY = 100, 0;";
    let mut player = start(nest(outer, "maxParticles = 9; emitSpeed = 5; emitterLifeMs = 700;").clean());
    assert_eq!(xs(player.at(1.25)), [20.0, 40.0, 60.0, 20.0]);
    assert_eq!(player.at(3.0).pool(1).len(), 6);
}

#[test]
fn the_emitter_follows_the_drawn_position() {
    let mut player = start(
        nest(&format!("{ROCKET} oscillationX = 0, 50, 1000;"), "maxParticles = 9; emitSpeed = 2.5;").clean(),
    );
    assert_eq!(xs(player.at(0.9)), [60.0, 120.0]);
}

#[test]
fn children_outlive_their_carrier_and_linked_ones_stay_where_it_died() {
    for (linked, moving, after) in [(false, [40.0, 80.0], [40.0, 80.0]), (true, [90.0; 2], [100.0; 2])] {
        let inner =
            format!("maxParticles = 9; emitSpeed = 2.5; particleLifeMs = 2000; linkToEmitter = {linked};");
        let mut player = start(nest(ROCKET, &inner).clean());
        assert_eq!(xs(player.at(0.9)), moving);
        assert_eq!(xs(player.at(2.0)), after);
        assert!(!player.at(2.75).has_finished() && player.at(2.85).has_finished());
    }
}

#[test]
fn a_carrier_that_freezes_stops_emitting() {
    let mut player =
        start(nest(&ROCKET.replace("1000", "-1000"), "maxParticles = 9; emitSpeed = 2.5;").clean());
    assert_eq!((xs(player.at(3.0)), player.pool(0).len()), (vec![40.0, 80.0], 1));
}

#[test]
fn max_particles_counts_for_each_carrier() {
    let mut player = start(
        nest("pulse = 1; maxParticles = 3;", "maxParticles = 4; emitSpeed = 50; particleLifeMs = 500;")
            .clean(),
    );
    assert_eq!((1..200).map(|step| player.at(step as f32 * STEP).pool(1).len()).max(), Some(12));
}

#[test]
fn a_nested_file_emits_as_it_would_alone() {
    for commands in [
        "pulse = 1; maxParticles = 5; emitSpeed = 4; particleLifeMs = 600;",
        "pulse = 1; maxParticles = 5; emitSpeed = 2; particleLifeMs = 200; emitterLifeMs = 1200;",
        "pulse = 1; maxParticles = 5; emitSpeed = 5; particleLifeMs = 600;",
        "pulse = 1; maxParticles = 5; emitSpeed = 4;",
        "pulse = 1; maxParticles = 5; emitSpeed = 2; particleLifeMs = 300; prerun = 640;",
        "maxParticles = 1; emitSpeed = 1; particleLifeMs = 300;",
        "maxParticles = 1; emitSpeed = 1; particleLifeMs = -300;",
        "maxParticles = 3; emitSpeed = 10; particleLifeMs = 750;",
        "maxParticles = 50; emitSpeed = 10; particleLifeMs = 750; prerun = 640; emitterLifeMs = 1550;",
    ] {
        let (mut alone, mut nested) =
            (play(commands), start(nest("pulse = 1; maxParticles = 1;", commands).clean()));
        for time in [0.03, 0.43, 0.67, 0.83, 1.13, 1.43, 1.93] {
            let [alone, nested] = [alone.at(time).pool(0), nested.at(time).pool(1)]
                .map(|pool| pool.iter().map(|particle| (particle.age / STEP).round()).collect::<Vec<_>>());
            assert_eq!(nested, alone, "ages at {time} s of {commands}");
        }
    }
}

#[test]
fn nested_pools_have_room_for_every_birth() {
    for outer in ["emitSpeed = 7; particleLifeMs = 300;", "pulse = 1; emitSpeed = 3; particleLifeMs = 100;"] {
        for inner in [
            "emitSpeed = 40; particleLifeMs = 900;",
            "emitSpeed = 9; particleLifeMs = 900; prerun = 2000;",
            "pulse = 1; emitSpeed = 20; particleLifeMs = 50;",
            "pulse = 1; particleLifeMs = 1500;",
        ] {
            let mut player = start(
                nest(&format!("maxParticles = 4; {outer}"), &format!("maxParticles = 50; {inner}")).clean(),
            );
            let most = (1..400).map(|step| player.at(step as f32 * STEP).pool(1).len()).max().unwrap();
            let room = room(&player.effect) as usize;
            assert!(
                player.world.stats(player.handle).unwrap().dropped == 0 && room <= 5 * most,
                "{most} in {room}: {outer} {inner}"
            );
        }
    }
}

#[test]
fn particles_that_pile_up_for_ever_get_a_minutes_room_and_a_warning() {
    let (outer, inner) =
        ("maxParticles = 5; emitSpeed = 2; particleLifeMs = 1000;", "pulse = 1; maxParticles = 3;");
    let endless = nest(outer, inner).with_warnings(&[(Code::OVER_LIMIT, "3")]);
    assert!((3 * 2 * 61..3 * 2 * 63).contains(&room(&endless.effect)));
    let ending = nest(&format!("{outer} emitterLifeMs = 100000;"), inner).clean();
    assert!((3 * 2 * 100..3 * 2 * 110).contains(&room(&ending.effect)));
}

#[test]
fn a_nested_pool_may_grow_until_the_stated_slots_are_full() {
    let outer = "maxParticles = 40; emitSpeed = 2; particleLifeMs = 1000;";
    let effect = nest(outer, "maxParticles = 10; emitSpeed = 5; particleLifeMs = 500;").clean().effect;
    assert_eq!([effect.pools[0].capacity, effect.pools[1].capacity], [Some(40), None]);
    assert!(room(&effect) < 40 && effect.pools[1].capacity_limit >= Some(40 * 10));
}

#[test]
fn a_carrier_is_drawn_only_if_it_has_an_image() {
    let inner = "pulse = 1; maxParticles = 1;";
    let hidden = nest(&format!("{ROCKET} scale = 3;"), inner).with_warnings(&[(Code::NO_EFFECT, "3")]);
    assert_eq!(hidden.effect.pools[0].draw.geometry, Geometry::Hidden);
    let mut shown = start(nest(&format!("{ROCKET} imageFileName = bar.png;"), inner).clean());
    assert_near(shown.at(0.5).quad(0).corners[0].truncate(), [40.0, -5.0], 0.01);
}

#[test]
fn a_nested_file_has_the_outer_ones_space_its_own_sound_and_no_collectables() {
    let inner = "pulse = 1; maxParticles = 3; sfxFileName = b.wav; collectable = 7;";
    let outcome = nest(&format!("{ROCKET} linkToEmitter = 1; sfxFileName = a.wav;"), inner);
    let mut player = start(outcome.with_warnings(&[(Code::NO_EFFECT, "7")]));
    assert_eq!(player.at(0.5).signals(), ["a.wav", "b.wav", "b.wav", "b.wav"]);
    assert_eq!((player.effect.pools[1].space, player.effect.parameter("collectable")), (Space::Local, None));
}

#[test]
fn a_nested_files_paths_start_from_its_own_folder() {
    let files = files()
        .with("parts/smoke.txt", "imageFileName = puff.png; pulse = 1; maxParticles = 1;")
        .with("parts/puff.png", png(1, 1, |_, _| RED));
    let imported = import_among(format!(r"{ROCKET} particleFileName = parts\smoke.txt;"), &files).clean();
    assert_eq!(imported.effect.textures[0].name, "parts/puff.png");
}

#[test]
fn a_missing_file_warns_and_a_broken_one_fails_at_its_own_line() {
    let missing = import(format!("{ONE} particleFileName = gone.txt;"));
    assert_eq!(missing.with_warnings(&[(Code::MISSING_ASSET, "gone.txt")]).effect, warned("", &[]));
    assert!(nest(ROCKET, "\ncolour = 1;").error().to_string().starts_with("game/fx/inner.txt:2:10: "));
}

#[test]
fn an_image_in_place_of_a_particle_file_warns_where_it_is_named() {
    assert_acts_as("particleFileName = bar.png;", Code::DAMAGED_ASSET, "bar.png", "");
}

#[test]
fn a_cycle_names_the_chain() {
    let main = "particleFileName = a.txt;";
    let files = files()
        .with(LOCATION, main)
        .with("a.txt", "particleFileName = b.txt;")
        .with("b.txt", "\nparticleFileName = GAME\\fx\\..\\fx\\Main.txt;");
    let outcome = import_among(main, &files);
    assert_eq!(outcome.error().code, Code::new("nesting-cycle"));
    assert_eq!(
        outcome.error().to_string(),
        "b.txt:2:20: particle files form a cycle: `game/fx/main.txt` -> `a.txt` -> `b.txt` -> `game/fx/main.txt`"
    );
}

#[test]
fn files_nest_eight_deep_and_no_deeper() {
    let commands = "pulse = 1; maxParticles = 2; particleLifeMs = 500;";
    let main = format!("particleFileName = 1.txt; {commands}");
    assert_eq!(start(import_among(&main, &chain(8, commands)).clean()).at(0.1).pool(8).len(), 512);
    let too_deep = import_among(&main, &chain(9, commands));
    assert_eq!(too_deep.found(), [(Code::OVER_LIMIT, "9.txt")]);
}

#[test]
fn nested_files_cannot_multiply_past_the_memory_limit() {
    let commands = "pulse = 1;\nmaxParticles = 300;";
    let main = format!("particleFileName = 1.txt; {commands}");
    let fitting = start(import_among(&main, &chain(1, commands)).clean());
    assert!((fitting.world.bytes() as u64) < MAX_INSTANCE_BYTES / 50);
    let error = import_among(&main, &chain(8, commands)).error().to_string();
    assert!(error.starts_with("2.txt:2:16: a pool would need room for more than the limit"), "{error}");

    let single = "pulse = 1; maxParticles = 1;";
    let outcome = nest("pulse = 1; maxParticles = 16000000;", single);
    let (error, mut effect) = (outcome.error(), nest(single, single).clean().effect);
    effect.pools.iter_mut().for_each(|pool| pool.capacity = Some(16_000_000));
    let needed = Analysis::of(&effect).unwrap().bytes().div_ceil(1 << 20);
    assert_eq!(error.message, format!("one instance would need {needed} MiB, and the limit is 1024"));
    assert!(error.help.as_ref().unwrap().starts_with("lower `maxParticles`"));
}

#[test]
fn a_nested_rate_gets_no_more_room_than_the_slots_can_use() {
    let outer = "pulse = 1; maxParticles = 500; emitSpeed = 100000; particleLifeMs = 3000;";
    let inner = "maxParticles = 100000; emitSpeed = 3; particleLifeMs = 800;";
    assert!(room(&nest(outer, inner).clean().effect) <= 1 << 20);
    for life in [0, 500] {
        let inner = format!("maxParticles = 4; emitSpeed = 100000000; particleLifeMs = {life};");
        assert!((12..=25).contains(&room(&nest("pulse = 1; maxParticles = 3;", &inner).clean().effect)));
    }
}
