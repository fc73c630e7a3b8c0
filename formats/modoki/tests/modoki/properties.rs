//! What must hold for every file.

use emberlane::Program;
use emberlane_common::{
    Code, Diagnostics, Limits, SourceFile,
    json::{self, Json, Member, Value},
};
use emberlane_modoki::write;
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::{
    generate::{effect_file, seeded},
    support::{FULL, import, marked_text, parse},
};

fn tree(text: &str) -> Json {
    let limits = Limits::default();
    json::parse(text, &limits, &mut Diagnostics::new(&limits).about(&SourceFile::without_text(""))).unwrap()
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

fn scalars(json: &Json) -> Vec<&Json> {
    match &json.value {
        Value::Array(items) => items.iter().flat_map(scalars).collect(),
        Value::Object(members) => members.iter().flat_map(|member| scalars(&member.value)).collect(),
        _ => vec![json],
    }
}

#[test]
fn changing_any_value_changes_the_effect_or_warns() {
    let original = import(FULL).with_warnings(&[]);
    for scalar in scalars(&tree(FULL)) {
        let changed = match &scalar.value {
            Value::Bool(flag) => (!flag).to_string(),
            Value::Number(_) => (scalar.as_f64().unwrap() + 1.0).to_string(),
            _ => r#""other""#.to_owned(),
        };
        let mut text = FULL.to_owned();
        text.replace_range(scalar.span.range(), &changed);
        let outcome = import(text);
        let line = FULL[..scalar.span.start].lines().last().unwrap();
        assert!(outcome.imported.unwrap() != original || !outcome.diagnostics.is_empty(), "{line}{changed}");
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn writing_then_parsing_gives_the_same_document(text in effect_file(5)) {
        let document = parse(&text).unwrap();
        let written = write(&document);
        let again = parse(&written).unwrap();
        prop_assert_eq!(&again, &document);
        prop_assert_eq!(&write(&again), &written);
        prop_assert_eq!(unknown_members(&tree(&written)), unknown_members(&tree(&text)));
    }

    #[test]
    fn writing_keeps_the_effect(text in effect_file(1000)) {
        prop_assert_eq!(import(write(&parse(&text).unwrap())).imported, import(text).imported);
    }

    #[test]
    fn whatever_lowers_also_compiles(text in prop_oneof![effect_file(20), effect_file(200)]) {
        let outcome = import(&text);
        match &outcome.imported {
            Some(imported) => {
                prop_assert_eq!(Program::compile(&imported.effect).err(), None, "{}", text);
                prop_assert_eq!(imported.images.len(), imported.effect.textures.len());
            }
            None => prop_assert!(matches!(outcome.error().code, Code::OUT_OF_RANGE | Code::OVER_LIMIT)),
        }
    }

    #[test]
    fn damage_gives_an_effect_or_a_located_error(edits in vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut bytes = FULL.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        let outcome = import(bytes);
        prop_assert!(outcome.imported.is_some() || outcome.error().position().is_some());
        prop_assert!(outcome.diagnostics.iter().all(|diagnostic| marked_text(diagnostic).is_some()));
    }
}
