//! Errors and repairs.

use emberlane_common::Code;

use crate::support::*;

#[track_caller]
fn assert_refused(template: &str, value: &str, code: Code) {
    let outcome = import(PRESET, preset(&template.replace('@', value)));
    let error = outcome.error();
    assert_eq!((error.code, marked_text(error)), (code, Some(value)), "{template}: {error}");
}

#[test]
fn a_newer_version_is_refused_before_anything_else_is_read() {
    let outcome = import(PRESET, r#"{ "settings": { "duration": "long", "new": 1 }, "version": 2 }"#);
    assert_eq!(outcome.found(), [(Code::UNKNOWN_VERSION, "2")]);
    assert!(outcome.error().message.contains("newer version"));
    assert_eq!(import(SCENE, r#"{ "version": 1e30 }"#).error().code, Code::UNKNOWN_VERSION);
}

#[test]
fn a_wrong_type_is_an_error() {
    assert_eq!(import(PRESET, "[]").error().code, Code::WRONG_TYPE);
    for (template, value) in [
        (r#""duration": @"#, r#""2""#),
        (r#""looping": @"#, "2"),
        (r#""maxParticles": @"#, "1.5"),
        (r#""culling": @"#, "true"),
        (r#""shape": { "offset": @ }"#, "[1,5,2]"),
        (r#""initial": { "size": @ }"#, r#""1,5""#),
        (r#""initial": { "color": @ }"#, r##""#F00F""##),
        (r#""initial": { "color": @ }"#, r#""+1+2+3""#),
        (r#""renderer": { "texture": @ }"#, r#""fire.png""#),
        (r#""customModules": [{ "type": @ }]"#, "7"),
    ] {
        assert_refused(template, value, Code::WRONG_TYPE);
    }
}

#[test]
fn null_is_an_error_for_a_module_a_list_a_curve_or_a_gradient() {
    for template in [
        r#""noise": @"#,
        r#""customModules": @"#,
        r#""emission": { "bursts": [@] }"#,
        r#""sizeOverLifetime": { "size": @ }"#,
        r#""colorOverLifetime": { "color": { "stops": @ } }"#,
    ] {
        assert_refused(template, "null", Code::WRONG_TYPE);
    }
}

#[test]
fn a_number_that_is_not_finite_or_is_too_large_is_an_error() {
    for value in [r#""NaN""#, r#""Infinity""#, r#""-Infinity""#, "1e39"] {
        assert_refused(r#""drag": { "drag": @ }"#, value, Code::OUT_OF_RANGE);
        assert_refused(r#""initial": { "speed": [0, @] }"#, value, Code::OUT_OF_RANGE);
    }
    assert_refused(r#""seed": @"#, "2147483648", Code::OUT_OF_RANGE);
    assert_refused(r#""emission": { "rateOverTime": @ }"#, "2e9", Code::OUT_OF_RANGE);
    assert_refused(r#""forces": { "enabled": true, "gravityScale": @ }"#, "1e8", Code::OUT_OF_RANGE);
}

#[test]
fn a_size_that_its_curve_makes_too_large_is_an_error() {
    let steep = r#"[{ "time": 0, "value": 1, "outTangent": 1e9 }, { "time": 1, "value": 1 }]"#;
    for curve in ["-1e9", steep] {
        let module = format!(r#""sizeOverLifetime": {{ "enabled": true, "size": {curve} }}"#);
        assert_refused(&format!(r#""initial": {{ "size": @ }}, {module}"#), "[-1e8, 1]", Code::OUT_OF_RANGE);
    }
}

#[test]
fn an_unknown_word_or_index_is_an_error() {
    for value in [r#""circel""#, "7", "-1"] {
        assert_refused(r#""shape": { "kind": @ }"#, value, Code::UNKNOWN_VALUE);
    }
    let outcome = import(PRESET, preset(r#""shape": { "kind": "circel" }"#));
    assert_eq!(outcome.error().help.as_deref(), Some("did you mean `circle`?"));
}

#[test]
fn one_pass_finds_every_missing_key() {
    let members = r#""shape": { "offset": { "x": 1 } }, "sizeOverLifetime": { "size": [{ "time": 0 }] },
        "colorOverLifetime": { "color": [{ "color": "FFF" }] }, "customModules": [{}]"#;
    assert_eq!(import(PRESET, preset(members)).found(), [(Code::MISSING_KEY, "{"); 4]);
}

#[test]
fn counts_past_the_limits_are_errors() {
    let list = |item: &str, count: usize| format!("[{}]", vec![item; count].join(","));
    for (template, value) in [
        (r#""emission": { "bursts": @ }"#, list("{}", 4097)),
        (r#""emission": { "bursts": [{ "cycles": 0, "time": @ }] }"#, "-1e6".to_owned()),
        (r#""shape": { "kind": "polygon", "points": @ }"#, list("[0,0]", 1025)),
        (r#""customModules": @"#, list(r#"{"type":"a"}"#, 33)),
        (r#""textureSheet": { "enabled": true, "rows": @, "columns": 65536 }"#, "2147483647".to_owned()),
    ] {
        assert_refused(template, &value, Code::OVER_LIMIT);
    }
    assert_acts_as(
        r#""maxParticles": 2147483647"#,
        Code::OVER_LIMIT,
        "2147483647",
        r#""maxParticles": 4194304"#,
    );
}

#[test]
fn a_value_below_its_least_is_raised_with_a_warning() {
    for (template, least) in [
        (r#""duration": @"#, "0.05"),
        (r#""startDelay": @"#, "0"),
        (r#""simulationSpeed": @"#, "0"),
        (r#""maxParticles": @"#, "0"),
        (r#""emission": { "rateOverTime": @ }"#, "0"),
        (r#""emission": { "bursts": [{ "cycles": 3, "interval": @ }] }"#, "0.01"),
        (r#""shape": { "spread": @ }"#, "0"),
        (r#""initial": { "inheritVelocity": @ }"#, "0"),
        (r#""drag": { "enabled": true, "drag": @ }"#, "0"),
        (r#""noise": { "enabled": true, "strength": @ }"#, "0"),
        (r#""noise": { "enabled": true, "scale": @ }"#, "1"),
        (r#""collision": { "enabled": true, "lifetimeLoss": @ }"#, "0"),
        (r#""textureSheet": { "enabled": true, "cycles": @ }"#, "0.01"),
        (r#""textureSheet": { "enabled": true, "rows": @ }"#, "1"),
    ] {
        assert_acts_as(&template.replace('@', "-2"), Code::REPAIRED, "-2", &template.replace('@', least));
    }
}

#[test]
fn every_truncation_is_a_located_error() {
    for length in 0..FULL.trim_end().len() {
        assert_eq!(import(PRESET, &FULL[..length]).error().code, Code::SYNTAX, "{length}");
    }
}
