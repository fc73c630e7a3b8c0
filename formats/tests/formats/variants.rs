//! A file that another editor, tool or machine has saved gives the same effect.

use std::collections::BTreeSet;

use emberlane_formats::{Code, Diagnostic, LoadOptions, MemorySource, load_from};
use encoding_rs::WINDOWS_1252;

use crate::support::*;

/// Writes a file again, given its path and its text.
type Variant = fn(&str, &str) -> Vec<u8>;

fn utf_16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Spells each number, which has no sign, in another way.
fn respelt(text: &str, spell: impl Fn(&str, bool) -> String) -> Vec<u8> {
    let mut changed = text.to_owned();
    for at in numbers(text).into_iter().rev() {
        changed.replace_range(at.clone(), &spell(&text[at.clone()], text[..at.start].ends_with('-')));
    }
    changed.into()
}

/// All that a host gets. Textures are compared by their pixels, since a native file's keep its spelling.
fn outcome(source: &MemorySource, path: &str) -> (u64, Vec<emberlane_formats::Image>, Vec<Code>) {
    let mut loaded =
        load_from(source, path, &LoadOptions::default()).unwrap_or_else(|error| panic!("{error}"));
    loaded.effect.textures.iter_mut().for_each(|texture| texture.name.clear());
    loaded.effect.meshes.iter_mut().for_each(|mesh| mesh.file.clear());
    let codes = loaded.diagnostics.iter().map(|diagnostic| diagnostic.code);
    (
        loaded.effect.fingerprint(),
        loaded.images,
        codes.filter(|code| ![Code::LOOSE_SYNTAX, Code::TOO_MANY_DIAGNOSTICS].contains(code)).collect(),
    )
}

/// Rewrites every text among the samples, sub-effects and sidecars too, and loads each effect.
fn assert_samples_survive(variants: &[(&str, Variant)]) {
    let files = samples();
    // A prefab is YAML, in which tabs and the spelling of an id do matter.
    let is_text = |path: &str| ![".png", ".tga", ".glb", ".prefab"].iter().any(|end| path.ends_with(end));
    let is_effect = |path: &&str| is_text(path) && !path.contains(".meta") && !path.contains("parts/");
    let effects = Vec::from_iter(files.iter().map(|(path, _)| path.as_str()).filter(is_effect));
    let extensions = BTreeSet::from_iter(effects.iter().filter_map(|path| path.rsplit('.').next()));
    assert!(
        extensions.is_superset(
            &["ember", "ini", "json", "mdl", "pex", "plist", "tparticles", "tscene", "txt"].into()
        )
    );

    let clean = source(&files);
    let expected = Vec::from_iter(effects.iter().map(|path| outcome(&clean, path)));
    for (name, variant) in variants {
        let mut changed = files.clone();
        for (path, bytes) in changed.iter_mut().filter(|(path, _)| is_text(path)) {
            *bytes = variant(path, str::from_utf8(bytes).unwrap());
        }
        assert!(changed != files, "{name} changes nothing");
        let changed = source(&changed);
        for (path, expected) in effects.iter().zip(&expected) {
            assert_eq!(&outcome(&changed, path), expected, "{path} with {name}");
        }
    }
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    assert_samples_survive(&[
        ("a byte-order mark and CRLF", |_, text| format!("\u{feff}{text}").replace('\n', "\r\n").into()),
        ("Notepad's UTF-16", |_, text| {
            utf_16(&format!("\u{feff}{text}").replace('\n', "\r\n"), u16::to_le_bytes)
        }),
        ("big-endian UTF-16", |_, text| utf_16(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("CR and a trailing NUL", |_, text| (text.replace('\n', "\r") + "\0").into()),
        ("tabs and no final newline", |_, text| {
            text.trim_end().replace(" = ", "\t=\t").replace("  ", "\t").replace('\n', "\t\n").into()
        }),
    ]);
}

#[test]
fn the_spelling_of_numbers_changes_nothing() {
    assert_samples_survive(&[
        ("+1", |_, text| {
            respelt(text, |digits, negative| format!("{}{digits}", if negative { "" } else { "+" }))
        }),
        ("1e3", |_, text| respelt(text, |digits, _| format!("{:E}", digits.parse::<f64>().unwrap()))),
        ("1.0", |_, text| respelt(text, |digits, _| format!("{:?}", digits.parse::<f64>().unwrap()))),
        // TOML forbids it.
        (".5", |path, text| match path.ends_with(".ember") {
            true => text.into(),
            false => respelt(text, |digits, _| {
                digits.strip_prefix("0.").map_or(digits.into(), |rest| format!(".{rest}"))
            }),
        }),
    ]);
}

#[test]
fn backslashes_and_letter_case_in_paths_change_nothing() {
    assert_samples_survive(&[("paths from Windows", |path, text| {
        let backslash = if path.ends_with(".txt") || path.ends_with(".ini") { "\\" } else { "\\\\" };
        let respell = |word: &str| match [".png", ".glb", ".json", ".txt", "fx_"]
            .iter()
            .any(|sign| word.contains(sign))
        {
            true => word.to_uppercase().replace('/', backslash),
            false => word.to_owned(),
        };
        text.split_inclusive([' ', '"', '\n']).map(respell).collect::<String>().into()
    })]);
}

#[test]
fn a_name_with_spaces_and_accents_is_found_in_any_encoding() {
    for example in EXAMPLES {
        // To Aurora, a space ends a name.
        let gap = if example.file == AURORA.file { "_" } else { " " };
        let text = example.naming(&format!("lueur{gap}d'ÉTÉ"));
        // The second is how macOS may store it.
        for stored in ["Lueur d'été", "Lueur d'e\u{301}te\u{301}"] {
            let wide = utf_16(&format!("\u{feff}{text}"), u16::to_le_bytes);
            for bytes in [text.clone().into(), WINDOWS_1252.encode(&text).0.into(), wide] {
                let source = source(&image_files(&stored.replace(' ', gap))).with(example.file, bytes);
                let (_, images, codes) = outcome(&source, example.file);
                assert_eq!((&images[0].pixels[..4], codes), (&PIXEL[..], vec![]), "{}", example.file);
            }
        }
    }
}

#[test]
fn utf_16_without_a_mark_is_named() {
    for example in EXAMPLES {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let source = MemorySource::default().with(example.file, utf_16(example.text, to_bytes));
            let error = load_from(&source, example.file, &LoadOptions::default()).unwrap_err().to_string();
            assert!(error.contains("UTF-16"), "{}: {error}", example.file);
        }
    }
}

#[test]
fn a_path_may_be_in_quotes_as_windows_copies_it() {
    for example in [FISSION, ROCKET_CLUB] {
        let loaded = example.load(example.text.replace("IMAGE", "\"glow.png\""), &LoadOptions::default());
        assert_eq!(loaded.unwrap().images[0].pixels[..4], PIXEL, "{}", example.file);
    }
}

#[test]
fn a_flag_may_be_a_number_or_a_word() {
    let options = LoadOptions::default();
    for (example, on, spellings) in [
        (AURORA, "inherit 1", [["inherit 1", "inherit true"], ["inherit 0", "inherit false"]]),
        (MODOKI, "true", [["true", "1"], ["false", "0"]]),
        (NATIVE, "true", [["true", "1"], ["false", "0"]]),
        (TALESMITH, "true", [["true", "1"], ["false", "0"]]),
    ] {
        let effect = |flag| example.load(example.naming("glow").replace(on, flag), &options).unwrap().effect;
        for [usual, other] in spellings {
            assert_eq!(effect(usual), effect(other), "{}: {other}", example.file);
        }
    }
}

fn mentions(diagnostics: &[Diagnostic], word: &str) -> bool {
    diagnostics.iter().any(|said| said.span.is_some() && format!("{said} {:?}", said.help).contains(word))
}

#[test]
fn a_decimal_comma_is_named_and_never_read_as_another_number() {
    let options = LoadOptions::default();
    for example in EXAMPLES {
        let text = example.naming("glow");
        let clean = example.load(&text, &options).unwrap().effect;
        let points =
            Vec::from_iter(numbers(&text).into_iter().filter_map(|at| Some(at.start + text[at].find('.')?)));
        assert!(!points.is_empty());
        for point in points {
            let changed = format!("{},{}", &text[..point], &text[point + 1..]);
            let result = example.load(&changed, &options);
            assert!(mentions(diagnostics(&result), "comma"), "{changed}\n{:?}", diagnostics(&result));
            assert!(result.ok().is_none_or(|loaded| loaded.effect == clean), "{changed}");
        }
    }
}

#[test]
fn what_a_format_forbids_in_a_path_is_named() {
    for (example, stem, cause) in [
        (MODOKI, r"fx\glow", "backslash"),
        (MODOKI, r"fx\flame", "backslash"),
        (NATIVE, r"fx\glow", "backslash"),
        (NATIVE, r"fx\trail", "backslash"),
        (AURORA, "glow two", "space"),
    ] {
        let result = example.load(example.naming(stem), &LoadOptions::default());
        assert!(mentions(diagnostics(&result), cause), "{stem}: {:?}", diagnostics(&result));
    }
}
