//! Any sequence of edits, on the gallery in several layouts. `EMBERLANE_SEEDS=1000` tries more of them.

use std::{env, fs};

use emberlane_document::{Control, Document, Field, Path, Result, Segment, Value, gallery};
use emberlane_formats::{Code, load};
use fastrand::Rng;

use crate::support::{all_fields, gallery_copy, open_in, played};

const TABLES: [&str; 9] =
    ["emitters", "pools", "links", "nodes", "parameters", "signals", "clips", "textures", "meshes"];
const EDITS: usize = 25;

#[test]
fn any_edits_play_as_they_are_saved_and_can_all_be_undone() {
    let (folder, templates) = (gallery_copy(), gallery());
    let seeds = env::var("EMBERLANE_SEEDS").map_or(templates.len(), |seeds| seeds.parse().unwrap());
    let (mut made, mut kept) = (0, 0);
    for seed in 0..seeds {
        let (rng, name) = (&mut Rng::with_seed(seed as u64), templates[seed % templates.len()].name);
        let file = folder.path().join(format!("native/{name}.ember"));
        let plain = fs::read_to_string(&file).unwrap();
        let original = laid_out(&plain, &open_in(&folder, &file), rng);
        fs::write(&file, &original).unwrap();
        let mut document = open_in(&folder, &file);
        let mut texts = vec![document.text().to_owned()];

        for _ in 0..EDITS {
            let (what, result) = edit(&mut document, rng);
            let context = format!("seed {seed}, {what} of\n{}", texts.last().unwrap());
            if let Err(error) = &result {
                assert!(!error.to_string().contains("laid out"), "{context}");
                assert_eq!(document.text(), texts.last().unwrap(), "{context}");
            }
            document.finish_step();
            if document.text() == texts.last().unwrap() {
                continue;
            }
            made += 1;
            match document.loaded() {
                Ok(_) => texts.push(document.text().into()),
                Err(error) => {
                    // An edit may leave settings that conflict, but these two must leave no name dangling.
                    let dangles = what.starts_with("delete")
                        && error.first_error().unwrap().code == Code::UNKNOWN_VALUE;
                    assert!(!dangles && !what.starts_with("rename"), "{error}: {context}");
                    assert!(document.is_readable() && document.undo());
                }
            }
        }
        kept += texts.len() - 1;

        let shown = document.loaded().unwrap().clone();
        document.save().unwrap();
        let saved = load(&file, &Default::default()).unwrap();
        assert!(saved.effect == shown.effect && saved.images == shown.images, "seed {seed}");
        assert_eq!(
            played(&saved.effect, 4).state_hash(),
            played(&shown.effect, 4).state_hash(),
            "seed {seed}"
        );

        for text in texts.iter().rev().skip(1) {
            assert!(document.undo() && document.text() == text, "seed {seed}");
        }
        assert!(!document.undo());
        document.save().unwrap();
        assert!(fs::read_to_string(&file).unwrap() == original, "seed {seed}");
        for text in &texts[1..] {
            assert!(document.redo() && document.text() == text, "seed {seed}");
        }
        document.discard();
        fs::write(&file, plain).unwrap();
    }
    assert!(kept > seeds * EDITS / 2 && kept < made, "of {made} edits, {kept} gave an effect");
}

/// The same effect as the gallery has it, or as Windows would save it, or all in braces, or all under headers.
fn laid_out(text: &str, document: &Document, rng: &mut Rng) -> String {
    fn sections(prefix: &str, table: &Value) -> String {
        let is_rows = |value: &Value| {
            !value.items().is_empty() && value.items().iter().all(|it| matches!(it, Value::Table(_)))
        };
        let (inner, own): (Vec<_>, Vec<_>) =
            table.entries().iter().partition(|(_, it)| is_rows(it) || !it.entries().is_empty());
        let own = own.iter().map(|(key, value)| format!("\t'{key}'={value} # {key}\n"));
        let inner = inner.iter().flat_map(|(key, value)| {
            let (path, rows) = (format!("{prefix}{key}"), value.items().iter().map(|row| ("[[", "]]", row)));
            let tables = rows.chain((!is_rows(value)).then_some(("[", "]", value)));
            tables.map(move |(open, close, it)| {
                format!("{open}{path}{close}\n{}", sections(&format!("{path}."), it))
            })
        });
        own.chain(inner).collect()
    }
    let root = document.field(&Path::default()).unwrap().written.unwrap();
    let pairs = || String::from_iter(root.entries().iter().map(|(key, value)| format!("{key} = {value}\n")));
    match rng.u8(..6) {
        0 => format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")),
        1 => pairs(),
        2 => pairs().replace("}, {", "}, # a\n  {").replace("], [", "] # b\n, ["),
        3 => sections("", &root),
        _ => text.into(),
    }
}

/// One thing that a user might do, and words for it.
fn edit(document: &mut Document, rng: &mut Rng) -> (String, Result<()>) {
    let rows = Vec::from_iter(TABLES.iter().flat_map(|table| document.rows(table)).map(|row| row.path));
    let (row, name) = (rng.choice(rows).unwrap_or_default(), format!("name {}", rng.u8(..)));
    let (verb, result) = match rng.u8(..16) {
        0 => ("add", document.add(rng.choice(TABLES).unwrap()).map(drop)),
        1 => ("duplicate", document.duplicate(&row).map(drop)),
        2 => ("delete", document.delete(&row)),
        3 => ("rename", document.rename(&row, &name)),
        4 => {
            document.set_text(&format!("# {name}\n{}", document.text()));
            ("comment", Ok(()))
        }
        choice => {
            let top = if choice == 5 { Path::default() } else { row };
            let mut fields = all_fields(document.field(&top).unwrap());
            fields
                .retain(|it| it.path != top && it.name != "version" && (choice < 11 || it.written.is_some()));
            let Some(field) = rng.choice(fields) else { return ("nothing".into(), Ok(())) };
            return (format!("change {}", field.path), change(document, &field, &name, rng));
        }
    };
    (format!("{verb} {row}"), result)
}

fn change(document: &mut Document, field: &Field, name: &str, rng: &mut Rng) -> Result<()> {
    let path = &field.path;
    match (rng.u8(..8), field.control()) {
        (0, _) => document.reset(path),
        (1, _) if field.is_named() => document.rename(path, name),
        (1, _) if field.is_optional() => document.switch(path, rng.bool()),
        (2 | 3, _) if !field.modes().is_empty() => {
            document.set_mode(path, rng.choice(field.modes()).unwrap())
        }
        (_, Control::Flag(flag)) => document.set(path, !flag),
        (_, Control::Whole(_)) => document.set(path, rng.u32(1..9)),
        (_, Control::Text(_)) => document.set(path, name),
        // A drag.
        (_, Control::Number(_)) => (0..3).try_for_each(|_| document.set(path, rng.f32())),
        (_, Control::Vector(parts)) => document.set(path, &*Vec::from_iter(parts.iter().map(|_| rng.f32()))),
        (_, Control::Expression(text)) => document.set(path, format!("0.5 * ({text}\n)")),
        (_, Control::Curve(mut curve)) => {
            let index = rng.usize(..curve.points.len());
            match rng.u8(..5) {
                0 if curve.points.len() > 1 => _ = curve.points.remove(index),
                1 => curve.points.insert(index, curve.points[index].clone()),
                2 => curve.points[index].segment = Segment::Hold,
                3 => curve.loops = !curve.loops,
                _ => curve.points[index].value[0] = rng.f32(),
            }
            document.set(path, curve)
        }
        (_, Control::Row { table, .. }) => {
            document.set(path, document.reference(table, rng.usize(..document.rows(table).len().max(1))))
        }
        (_, Control::Kinds { kinds, .. }) => document.choose(path, rng.choice(kinds).unwrap().name),
        (_, Control::List) => document.push(path).map(drop),
        (_, Control::Off) => document.switch(path, true),
        _ if field.takes_names() => document.add_named(path, name).map(drop),
        _ => document.reset(path),
    }
}
