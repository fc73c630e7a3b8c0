//! What must hold for every file.

use emberlane::{Program, Spawn};
use emberlane_common::{
    Code, Limits,
    json::{self, Json, Member, Value},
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

fn tree(text: &str) -> Json {
    json::parse_quietly(text.as_bytes(), &Limits::default()).unwrap()
}

/// The generator's unknown members at any depth, printed and sorted.
fn unknown_members(json: &Json) -> Vec<String> {
    let of_member = |Member { key, value, .. }: &Member| match key.starts_with('_') {
        true => vec![format!("{key}: {}", json::print(value))],
        false => unknown_members(value),
    };
    let mut found: Vec<_> = match &json.value {
        Value::Array(items) => items.iter().flat_map(unknown_members).collect(),
        Value::Object(members) => members.iter().flat_map(of_member).collect(),
        _ => Vec::new(),
    };
    found.sort();
    found
}

#[test]
fn writing_then_parsing_gives_the_same_document_with_its_unknown_keys() {
    for (path, text) in files(256, 5) {
        let document = parse(path, &text).expect(&text);
        let written = write(&document);
        let again = parse(path, &written).expect(&written);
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
        let Some(imported) = &outcome.imported else {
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
        let mut play = Play::of(&program, spawn);
        for _ in 0..4 {
            play.world.step(0.3);
            let is_sound = |it: &emberlane::draw::Particle| {
                it.position.is_finite() && it.position.z == 0.0 && it.size.is_finite()
            };
            assert!(play.run(0.0).iter().all(is_sound), "{text}");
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
        assert!(outcome.imported.is_some() || outcome.error().position().is_some());
        assert!(outcome.diagnostics.iter().all(|diagnostic| marked_text(diagnostic).is_some()));
    }
}

/// Each number and flag, with the key that it is under.
fn scalars<'a>(key: &'a str, json: &'a Json) -> Vec<(&'a str, &'a Json)> {
    match &json.value {
        Value::Array(items) => items.iter().flat_map(|item| scalars(key, item)).collect(),
        Value::Object(members) => {
            members.iter().flat_map(|member| scalars(&member.key, &member.value)).collect()
        }
        Value::Number(_) | Value::Bool(_) => vec![(key, json)],
        _ => Vec::new(),
    }
}

#[test]
fn every_number_and_flag_changes_the_effect_in_some_mode() {
    let modes = [
        ("\"circle\"", "\"circle\""),
        ("\"circle\"", "\"rectangle\""),
        ("\"circle\"", "\"tile\""),
        ("\"circle\"", "\"polygon\""),
        ("\"local\"", "\"world\""),
        ("\"fixed\"", "\"shape\", \"kind\": \"cone\""),
        ("\"mode\": \"overLifetime\"", "\"mode\": \"framesPerSecond\""),
        ("\"alignment\": \"rotation\"", "\"alignment\": \"stretch\""),
    ];
    let originals = modes.map(|(from, to)| import(PRESET, FULL.replace(from, to)).imported);
    for (key, scalar) in scalars("", &tree(FULL)) {
        let changed = scalar
            .as_f64()
            .map_or((scalar.value == Value::Bool(false)).to_string(), |it| (it + 1.0).to_string());
        let mut text = FULL.to_owned();
        text.replace_range(scalar.span.range(), &changed);
        let mut modes = modes.iter().zip(&originals);
        assert!(
            modes.any(|((from, to), original)| import(PRESET, text.replace(from, to)).imported != *original),
            "{key}"
        );
    }
}
