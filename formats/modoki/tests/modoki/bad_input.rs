//! Files that must be refused, with the place and the cause.

use emberlane::Program;
use emberlane_common::{
    Code, Limits, MemorySource,
    testing::{Player, is_finite},
};

use crate::support::{FULL, import, import_with, marked_text};

fn list(item: impl Fn(usize) -> String, count: usize) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

#[test]
fn every_truncation_is_a_located_error() {
    let text = FULL.trim_end();
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        for length in 0..bytes.len() {
            assert_eq!(import(&bytes[..length]).error().code, Code::SYNTAX, "{length} bytes");
        }
    }
}

#[test]
fn a_bad_value_is_an_error_at_that_value() {
    for (members, code, marked) in [
        (r#""emission": {"rateOverTime": 1e30}"#, Code::OUT_OF_RANGE, "1e30"),
        (r#""emission": {"bursts": [{"time": 0, "count": 1e12}]}"#, Code::OUT_OF_RANGE, "1e12"),
        (r#""duration": 1e-30"#, Code::OUT_OF_RANGE, "1e-30"),
        (r#""duration": 1e300"#, Code::OUT_OF_RANGE, "1e300"),
        (r#""drag": 1e999"#, Code::OUT_OF_RANGE, "1e999"),
        (r#""startLifetime": {"min": 1, "max": 1e10}"#, Code::OUT_OF_RANGE, "1e10"),
        (r#""render": {"aspect": 1e-20, "offset": [1, 0]}"#, Code::OUT_OF_RANGE, "[1, 0]"),
        (r#""noise": {"strength": 1, "scrollSpeed": 1e9}"#, Code::OUT_OF_RANGE, "1e9"),
        (r#""trail": {"enabled": true, "segments": 1e6}"#, Code::OVER_LIMIT, "1e6"),
        (r#""trail": {"enabled": true, "segments": 1000}, "maxParticles": 1e6"#, Code::OVER_LIMIT, "1e6"),
        (r#""render": {"tilesX": 300, "tilesY": 301}"#, Code::OVER_LIMIT, "301"),
        (r#""looping": "false""#, Code::WRONG_TYPE, r#""false""#),
        (r#""drag": "0,5""#, Code::WRONG_TYPE, r#""0,5""#),
        (r#""drag": 0,5"#, Code::SYNTAX, ","),
        (r#""gravity": [0,-9,8,0]"#, Code::WRONG_TYPE, "[0,-9,8,0]"),
        (r#""shape": {"axis": [0, 1]}"#, Code::WRONG_TYPE, "[0, 1]"),
        (r#""startSize": 2"#, Code::WRONG_TYPE, "2"),
        (r#""forces": [null]"#, Code::WRONG_TYPE, "null"),
        (r#""startColor": {"r": 1, "g": 1}"#, Code::MISSING_KEY, "{"),
        (r#""subEmitters": [{"trigger": "birth"}]"#, Code::MISSING_KEY, "{"),
        (r#""collision": {"shape": "box"}"#, Code::MISSING_KEY, "{"),
        (r#""collision": {"shape": "box", "mode": "bounce"}"#, Code::MISSING_KEY, r#""bounce""#),
    ] {
        let outcome = import(format!("{{{members}}}"));
        assert_eq!((outcome.error().code, marked_text(outcome.error())), (code, Some(marked)), "{members}");
    }
    assert_eq!(import("[]").error().code, Code::WRONG_TYPE);
}

#[test]
fn a_huge_size_on_a_huge_offset_plays() {
    let outcome = import(r#"{"startSize": {"min": 1, "max": 1e9}, "render": {"offset": [1e9, 0]}}"#);
    let mut player = Player::of_import(outcome.clean());
    assert!(
        player.at(0.5).quad(0).corners.iter().all(|corner| corner.is_finite()) && is_finite(&player.world)
    );
}

#[test]
fn one_pass_finds_several_errors() {
    let outcome = import(r#"{"drag": [], "name": 1}"#);
    assert_eq!(outcome.found(), [(Code::WRONG_TYPE, "[]"), (Code::WRONG_TYPE, "1")]);
}

#[test]
fn lists_past_the_kernels_limits_are_refused() {
    let force = |_| r#"{"type": "point", "x": 0, "y": 0, "z": 0, "strength": 1}"#.to_owned();
    let child = |_| r#"{"trigger": "death", "effect": "me"}"#.to_owned();
    let points = |count| list(|index| format!(r#"{{"t": {index}, "v": {}}}"#, index % 2), count);
    for members in [
        format!(r#""forces": [{}]"#, list(force, 33)),
        format!(r#""emission": {{"bursts": [{}]}}"#, list(|_| r#"{"time": 0, "count": 1}"#.into(), 4097)),
        format!(r#""shape": {{"type": "polyline", "points": [{}]}}"#, list(|_| "[0, 0]".into(), 65_537)),
        format!(r#""sizeOverLife": {{"points": [{}]}}"#, points(65_537)),
        format!(r#""subEmitters": [{}]"#, list(child, 4096)),
        // Each of these is small, but sub-emitters multiply it.
        format!(r#""maxParticles": 1e6, "subEmitters": [{}]"#, list(child, 40)),
        format!(
            r#""sizeOverLife": {{"points": [{}]}}, "subEmitters": [{}]"#,
            points(1000),
            list(child, 1000)
        ),
    ] {
        assert_eq!(
            import(format!(r#"{{"id": "me", {members}}}"#)).error().code,
            Code::OVER_LIMIT,
            "{members:.60}"
        );
    }
}

#[test]
fn the_largest_effect_that_loads_also_compiles() {
    // Every column that a pool can have, and both kinds of link.
    let heavy = FULL.replace(r#""fillPool": false"#, r#""fillPool": true"#).replace(
        r#""subEmitters": ["#,
        r#""subEmitters": [{"trigger": "birth", "effect": "0f0e0d0c-0b0a-4908-8706-050403020100"},"#,
    );
    for segments in [20, 1024] {
        let sized = |capacity: u32| {
            let text = heavy.replace(r#""segments": 5"#, &format!(r#""segments": {segments}"#));
            import(text.replace("250", &capacity.to_string())).value
        };
        let capacities: Vec<u32> = (1..=1_000_000).collect();
        let largest = capacities.partition_point(|&capacity| sized(capacity).is_some()) as u32;
        assert!(largest < 1_000_000);
        assert_eq!(Program::compile(&sized(largest).unwrap().effect).err(), None);
    }
}

#[test]
fn a_file_past_the_size_limit_is_not_parsed() {
    let mut limits = Limits::default();
    limits.file_bytes = 100;
    assert_eq!(import_with(FULL, &MemorySource::default(), limits).found(), [(Code::OVER_LIMIT, "")]);
}

#[test]
fn a_flood_of_warnings_is_counted() {
    let outcome = import(format!("{{{}}}", list(|index| format!(r#""key{index}": 0"#), 50_000)));
    assert!(outcome.value.is_some());
    assert_eq!(outcome.diagnostics.len(), 101);
    assert_eq!(outcome.diagnostics[100].message, "49900 more diagnostics are not shown");
}
