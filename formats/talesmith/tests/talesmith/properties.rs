//! What must hold for every file.

use emberlane::{Program, Spawn};
use emberlane_common::{
    Code,
    json::{Json, Value},
    testing::{Layout, tree, unknown_members},
};
use emberlane_talesmith::write;
use fastrand::Rng;

use crate::{generate::Generator, support::*};

/// Presets and scenes with their paths, the same on every run.
fn files(count: u64, rarity: u32) -> impl Iterator<Item = (&'static str, String)> {
    (0..count).map(move |seed| {
        let (path, kind) = if seed % 4 == 0 { (SCENE, "scene") } else { (PRESET, "preset") };
        (path, Generator::new(seed, rarity).value(kind))
    })
}

/// Respells each word, colour and GUID.
fn change_case(key: &str, json: &mut Json, layout: &mut Layout) {
    const KEYS: &str = "simulationSpace culling kind emitFrom tile direction mode builtInTexture blend sortMode \
        alignment interpolation color from to texture";
    match &mut json.value {
        Value::Array(items) => items.iter_mut().for_each(|item| change_case(key, item, layout)),
        Value::Object(members) => {
            members.iter_mut().for_each(|it| change_case(&it.key, &mut it.value, layout))
        }
        Value::String(word) if KEYS.split(' ').any(|known| known == key) => *word = layout.any_case(word),
        _ => {}
    }
}

#[test]
fn any_layout_and_letter_case_gives_the_same_document() {
    // A component of the game's own is kept as it is written.
    let is_opaque = |object: &Json| {
        let kind = object.get("type").and_then(Json::as_str);
        object.get("data").is_some() && kind.is_none() || matches!(kind, Some("a" | "b"))
    };
    let layout = &mut Layout::new(1);
    for (path, text) in files(128, 5) {
        let document = parse(path, &text).value.expect(&text);
        for mut json in [tree(&text), tree(&write(&document))] {
            change_case("", &mut json, layout);
            let scattered = layout.json(&json, is_opaque);
            assert_eq!(parse(path, &scattered).value.as_ref(), Some(&document), "{scattered}");
        }
    }
}

#[test]
fn writing_then_parsing_gives_the_same_document_with_its_unknown_keys() {
    for (path, text) in files(256, 5) {
        let document = parse(path, &text).value.expect(&text);
        let written = write(&document);
        let again = parse(path, &written).value.expect(&written);
        assert_eq!(again, document, "{text}");
        assert_eq!(write(&again), written);
        assert_eq!(unknown_members(&tree(&written)), unknown_members(&tree(&text)));
    }
}

#[test]
fn whatever_parses_plays_or_gives_a_located_error() {
    let mut played = 0;
    for (path, text) in files(500, 12).chain(files(300, 60)) {
        let outcome = import(path, &text);
        let Some(imported) = &outcome.value else {
            let code = outcome.error().code;
            assert!(
                [Code::OUT_OF_RANGE, Code::OVER_LIMIT, Code::new("parent-cycle")].contains(&code),
                "{text}"
            );
            continue;
        };
        assert_eq!(imported.images.len(), imported.effect.textures.len());
        let program = Program::compile(&imported.effect).unwrap_or_else(|error| panic!("{error}: {text}"));
        let capacities = vec![32; imported.effect.pools.len()];
        let mut spawn = Spawn::default();
        spawn.capacities = &capacities;
        let mut player = Player::spawned(&program, spawn);
        for _ in 0..4 {
            player.world.step(0.3);
            let is_sound = |it: &emberlane::draw::Particle| {
                it.position.is_finite() && it.position.z == 0.0 && it.size.is_finite()
            };
            assert!(player.particles().iter().all(is_sound), "{text}");
        }
        played += 1;
    }
    assert!(played > 300, "only {played} files were playable");
}

#[test]
fn damage_gives_an_effect_or_a_located_error() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let mut bytes = FULL.as_bytes().to_vec();
        for _ in 0..rng.usize(1..4) {
            bytes[rng.usize(..FULL.len())] = rng.u8(..);
        }
        let outcome = import(PRESET, bytes);
        assert!(outcome.value.is_some() || outcome.error().position().is_some());
        assert!(outcome.diagnostics.iter().all(|diagnostic| marked_text(diagnostic).is_some()));
    }
}
