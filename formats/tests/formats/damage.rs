//! Damage gives an effect that compiles, or an error that says where it is.

use emberlane::Program;
use emberlane_formats::{LoadOptions, Severity, native};

use crate::support::*;

/// Returns whether the text has loaded.
#[track_caller]
fn loads_or_is_located(example: Example, text: &str) -> bool {
    match example.load(text, &LoadOptions::default()) {
        Ok(loaded) => {
            Program::compile(&loaded.effect).map(|_| true).unwrap_or_else(|error| panic!("{error}: {text}"))
        }
        Err(error) => {
            let first = error.diagnostics.iter().find(|said| said.severity == Severity::Error).unwrap();
            assert!(first.position().is_some() || first.message.contains("no `version`"), "{first}: {text}");
            false
        }
    }
}

#[test]
fn every_truncation_is_survived() {
    for example in EXAMPLES {
        let text = example.naming("glow");
        let loads =
            Vec::from_iter((0..=text.len()).map(|length| loads_or_is_located(example, &text[..length])));
        assert!(loads.contains(&false) && loads[text.len()], "{}", example.file);
    }
}

#[test]
fn no_count_is_believed() {
    for example in EXAMPLES {
        let text = example.naming("glow");
        for at in numbers(&text) {
            for count in ["0", "2147483647", "4294967295", "18446744073709551616", "1e38", "1e999"] {
                loads_or_is_located(example, &format!("{}{count}{}", &text[..at.start], &text[at.end..]));
            }
        }
    }
}

#[test]
fn a_baked_file_that_is_cut_short_says_so() {
    let options = LoadOptions::default();
    let baked = native::bake(&NATIVE.load(NATIVE.naming("glow"), &options).unwrap().effect);
    let example = Example { file: "a.emberc", ..NATIVE };
    for length in (0..baked.len()).step_by(7) {
        let error = example.load(&baked[..length], &options).unwrap_err();
        assert_eq!(error.to_string(), "a.emberc: the baked effect is cut short");
    }
}

#[test]
fn an_image_that_is_cut_short_or_claims_to_be_huge_costs_only_a_warning() {
    for example in EXAMPLES {
        let damages: [fn(&mut Vec<u8>); 2] = [
            |image| image.truncate(image.len() / 2),
            |image| {
                // The width and height of a PNG, or of a TGA.
                let size = if image[1] == b'P' { 16..24 } else { 12..16 };
                image[size].fill(0x7f);
            },
        ];
        for damage in damages {
            let mut files = image_files("glow");
            files[..2].iter_mut().for_each(|(_, image)| damage(image));
            let source = source(&files).with(example.file, example.naming("glow"));
            let loaded =
                emberlane_formats::load_from(&source, example.file, &LoadOptions::default()).unwrap();
            assert_eq!(loaded.diagnostics.len(), 1, "{}", example.file);
            assert_ne!(loaded.images[0].pixels[..4], PIXEL);
        }
    }
}
