//! Effect files: each gives a located error, or an effect that plays.

use std::fmt::Debug;

use emberlane::Program;
use emberlane_formats::common::Diagnostics;
use emberlane_formats::{
    Code, Conversion, Diagnostic, Limits, Loaded, Severity, load_from, modoki, talesmith,
};

use crate::bundle::Bundle;
use crate::play::play;
use crate::textures::assert_whole;

/// What a binary model starts with.
const BINARY_MARK: [u8; 4] = [0; 4];

pub fn aurora_ascii(input: &[u8]) -> bool {
    !input.starts_with(&BINARY_MARK) && load_and_play(&Bundle::new("main.mdl", input)).is_some()
}

pub fn aurora_binary(input: &[u8]) -> bool {
    input.starts_with(&BINARY_MARK) && load_and_play(&Bundle::new("main.mdl", input)).is_some()
}

pub fn fission(input: &[u8]) -> bool {
    load_and_play(&Bundle::new("main.txt", input)).is_some()
}

/// The content tells the three syntaxes apart.
pub fn particle_designer(input: &[u8]) -> bool {
    load_and_play(&Bundle::new("main.plist", input)).is_some()
}

pub fn rocket_club(input: &[u8]) -> bool {
    load_and_play(&Bundle::new("main.ini", input)).is_some()
}

pub fn unity(input: &[u8]) -> bool {
    load_and_play(&Bundle::new("main.prefab", input)).is_some()
}

pub fn modoki(input: &[u8]) -> bool {
    let bundle = Bundle::new("main.particle.json", input);
    let parse = |bytes: &[u8], limits: &_, found: &mut _| modoki::parse(&bundle.path, bytes, limits, found);
    assert_round_trip(bundle.main, parse, modoki::write);
    load_and_play(&bundle).is_some()
}

pub fn talesmith(input: &[u8]) -> bool {
    let is_scene = input.array_windows().any(|word| word == b"entities");
    let bundle = Bundle::new(if is_scene { "main.tscene" } else { "main.tparticles" }, input);
    let parse =
        |bytes: &[u8], limits: &_, found: &mut _| talesmith::parse(&bundle.path, bytes, limits, found);
    assert_round_trip(bundle.main, parse, talesmith::write);
    load_and_play(&bundle).is_some()
}

pub fn load_and_play(Bundle { path, source, options, .. }: &Bundle<'_>) -> Option<Loaded> {
    let outcome = load_from(source, path, options);
    let diagnostics = outcome.as_ref().map_or_else(|error| &error.diagnostics, |loaded| &loaded.diagnostics);
    diagnostics.iter().for_each(assert_presentable);
    let error = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    assert_eq!(error.is_some(), outcome.is_err(), "{diagnostics:?}");

    let loaded = outcome.ok()?;
    assert_eq!(loaded.images.len(), loaded.effect.textures.len());
    loaded.images.iter().for_each(|image| assert_whole(image, &options.limits));
    match Program::compile(&loaded.effect) {
        Ok(program) => play(&program),
        // The host's scale may take a number out of range.
        Err(_) if options.conversion != Conversion::default() => {}
        Err(error) => panic!("it loads, but does not compile: {error}"),
    }
    Some(loaded)
}

/// It is one line of plain text, and its place is one that the file has.
pub fn assert_presentable(diagnostic: &Diagnostic) {
    let shown = format!("{} {}", diagnostic.message, diagnostic.help.as_deref().unwrap_or_default());
    assert!(!diagnostic.message.is_empty() && !shown.contains(char::is_control), "{diagnostic:?}");
    match (diagnostic.file.text(), diagnostic.span) {
        (Some(text), Some(span)) => {
            assert!(text.get(span.range()).is_some() && diagnostic.position().is_some(), "{diagnostic:?}")
        }
        (Some(_), None) if diagnostic.severity == Severity::Error => {
            let of_the_whole_file = [Code::OVER_LIMIT, Code::MISSING_KEY, Code::UNKNOWN_FORMAT];
            assert!(of_the_whole_file.contains(&diagnostic.code), "it has no place: {diagnostic:?}");
        }
        _ => {}
    }
}

/// What parses is written as text that parses to the same document, and is then written the same.
fn assert_round_trip<D: PartialEq + Debug>(
    bytes: &[u8],
    parse: impl Fn(&[u8], &Limits, &mut Diagnostics) -> Option<D>,
    write: fn(&D) -> String,
) {
    let limits = Limits::default();
    let Some(document) = parse(bytes, &limits, &mut Diagnostics::new(&limits)) else { return };
    let (written, mut diagnostics) = (write(&document), Diagnostics::new(&limits));
    let again = parse(written.as_bytes(), &limits, &mut diagnostics);
    assert_eq!(again.as_ref(), Some(&document), "{:?} in\n{written}", diagnostics.into_vec());
    assert_eq!(again.as_ref().map(write), Some(written));
}
