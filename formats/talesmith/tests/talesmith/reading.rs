//! Defaults, spellings and detection.

use emberlane::{
    effect::{Axes, ColorSpace, Expr, Interval},
    glam::Vec3,
};
use emberlane_common::{Code, Format};
use emberlane_talesmith::Talesmith;

use crate::support::*;

#[test]
fn an_empty_object_is_ten_white_particles_a_second() {
    let effect = import(PRESET, "{}").clean().effect;
    assert_eq!(
        (effect.name.as_str(), effect.axes, effect.color_space),
        ("Particles", Axes::SCREEN, ColorSpace::Srgb)
    );
    assert_eq!((effect.duration, effect.looping, effect.max_substep), (5.0, true, 1.0 / 30.0));
    let (pool, emitter) = (&effect.pools[0], &effect.emitters[0]);
    assert_eq!(
        (emitter.rate.as_constant(), emitter.speed.as_interval()),
        (Some(10.0), Some(Interval::new(50.0, 100.0)))
    );
    assert_eq!(
        (pool.capacity, pool.life.clone(), pool.gravity.as_vector()),
        (Some(1000), Some(Interval::new(1.0, 1.5).into()), Some(Vec3::ZERO))
    );
    assert_eq!(
        (&pool.look.size, pool.draw.layer),
        (&(Expr::rand_between(8.0, 16.0) * Expr::birth_scale()), 400)
    );
    assert_eq!(effect.textures[0].name, "builtin:softCircle");
}

#[test]
fn a_module_without_enabled_stays_off_and_one_with_only_that_has_its_defaults() {
    assert_acts_as(r#""drag": { "drag": 2 }"#, Code::NO_EFFECT, "{", "");
    assert_eq!(
        clean(r#""forces": { "enabled": true }"#).pools[0].gravity.as_vector(),
        Some(Vec3::new(0.0, 980.0, 0.0))
    );
}

#[test]
fn old_and_short_forms_mean_the_current_one() {
    let forms: [(&str, &[&str]); 9] = [
        (r#""shape": { "kind": @ }"#, &[r#""circle""#, r#""Circle""#, r#""CIRCLE""#, "3"]),
        (r#""renderer": { "builtInTexture": @ }"#, &[r#""smoke""#, "3"]),
        (r#""shape": { "offset": @ }"#, &["[1, 2.5]", r#"{ "X": 1, "y": "2.5" }"#, r#"["1", " 25e-1"]"#]),
        (
            r#""initial": { "size": @ }"#,
            &[
                r#"{ "min": 4, "max": 4 }"#,
                "4",
                r#""4""#,
                "[4, 4]",
                "[4]",
                r#"{ "max": 4 }"#,
                r#"{ "min": "4" }"#,
            ],
        ),
        (r#""initial": { "speed": @ }"#, &["0", "{}"]),
        (
            r#""initial": { "color": @ }"#,
            &[
                r##"{ "from": "#FF8844", "to": "#FF8844" }"##,
                r#"" f84 ""#,
                r##""#ffff8844""##,
                r#"{ "to": "F84" }"#,
            ],
        ),
        (r#""initial": { "color": @ }"#, &[r#""FFF""#, "{}"]),
        (
            r#""sizeOverLifetime": { "enabled": true, "size": @ }"#,
            &[r#"[{ "time": 0, "value": 2 }]"#, r#"{ "keys": [{ "time": 0, "value": 2 }] }"#, "2"],
        ),
        (
            r#""colorOverLifetime": { "enabled": true, "color": @ }"#,
            &[
                r#"[{ "position": 0, "color": "F00" }]"#,
                r#"{ "stops": [{ "position": 0, "color": "F00" }] }"#,
                r#""F00""#,
            ],
        ),
    ];
    for (template, values) in forms {
        let document = |value: &str| parse(PRESET, &preset(&template.replace('@', value))).value.unwrap();
        for value in &values[1..] {
            assert_eq!(document(value), document(values[0]), "{value}");
            clean(&template.replace('@', value));
        }
    }
}

#[test]
fn a_colour_has_its_alpha_first() {
    let look = clean(r#""initial": { "color": "33FF0066" }"#).pools.remove(0).look;
    assert_eq!(
        (look.color.as_vector(), look.alpha.as_constant()),
        (Some(Vec3::new(1.0, 0.0, 0.4)), Some(0.2))
    );
}

#[test]
fn a_missing_null_or_older_version_is_1() {
    for version in ["1", "0", "-3", "null"] {
        assert_eq!(import(PRESET, format!(r#"{{ "version": {version} }}"#)).clean().effect, clean(""));
    }
}

#[test]
fn settings_that_are_not_an_object_are_the_defaults() {
    assert_eq!(import(PRESET, r#"{ "settings": null }"#).clean().effect, clean(""));
    assert_eq!(
        import(PRESET, r#"{ "settings": [1] }"#).with_warnings(&[(Code::REPAIRED, "[1]")]).effect,
        clean("")
    );
}

#[test]
fn comments_trailing_commas_and_repeated_keys_warn() {
    let meant = r#""duration": 2"#;
    assert_acts_as(r#""duration": 2 /* s */"#, Code::LOOSE_SYNTAX, "/* s */", meant);
    assert_acts_as(r#""duration": 2,"#, Code::LOOSE_SYNTAX, ",", meant);
    assert_acts_as(r#""duration": 9, "duration": 2"#, Code::DUPLICATE_KEY, r#""duration""#, meant);
    let offset = |vector| format!(r#""shape": {{ "offset": {vector} }}"#);
    assert_acts_as(
        &offset(r#"{ "X": 9, "x": 1, "y": 2 }"#),
        Code::DUPLICATE_KEY,
        r#""X""#,
        &offset("[1, 2]"),
    );
}

#[test]
fn a_misspelt_or_miscased_key_has_no_effect_and_gets_a_suggestion() {
    for key in [r#""RateOverTime""#, r#""rateOverTme""#] {
        let outcome = import(PRESET, preset(&format!(r#""emission": {{ {key}: 99 }}"#)));
        assert_eq!(outcome.diagnostics[0].help.as_deref(), Some("did you mean `rateOverTime`?"));
        assert_eq!(outcome.with_warnings(&[(Code::UNKNOWN_KEY, key)]).effect, clean(""));
    }
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let windows = format!("\u{feff}{}", FULL.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16] {
        assert!(Talesmith.matches_content(&bytes));
        assert_eq!(import(PRESET, bytes).clean(), import(PRESET, FULL).clean());
    }
}

#[test]
fn detection_takes_presets_and_scenes_and_no_other_json() {
    assert!(["a.tparticles", "a.tscene", "a.tprefab"].iter().all(|name| Talesmith.matches_name(name)));
    assert!(!Talesmith.matches_name("a.tparticles.meta"));
    let scene = r#"{ "entities": [{ "components": [{ "type": "ParticleEmitter" }] }] }"#;
    for text in [FULL, &preset(ONE), scene] {
        assert!(Talesmith.matches_content(text.as_bytes()), "{text}");
    }
    assert_eq!(import("unnamed", scene).clean().effect.nodes.len(), 1);
    for text in [
        r#"{ "maxParticles": 9, "emission": { "rateOverTime": 5, "bursts": [] }, "startLifetime": {} }"#,
        r#"{ "guid": "0", "settings": { "filter": "nearest" } }"#,
        r#"{ "settings": { "maxParticles": 500, "duration": 2 } }"#,
        r#"{ "entities": [{ "components": [{ "type": "Sprite" }] }] }"#,
        &format!("# A page\n{FULL}"),
        "{}",
    ] {
        assert!(!Talesmith.matches_content(text.as_bytes()), "{text}");
    }
}
