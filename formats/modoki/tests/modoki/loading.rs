//! Defaults, repairs, variants of a file, and writing it back.

use emberlane::{
    effect::{Axes, Blend, ColorSpace, Curve, Direction, Expr, Interval, Shape, Space, Span},
    glam::Vec3,
};
use emberlane_common::Code;
use emberlane_modoki::write;

use crate::support::{FULL, assert_acts_as, clean, import, parse, warned};

#[test]
fn an_empty_object_is_the_starter_effect() {
    let effect = clean("");
    assert_eq!(
        (effect.name.as_str(), effect.axes, effect.color_space),
        ("New Effect", Axes::Y_UP, ColorSpace::Linear)
    );
    assert_eq!(
        (effect.duration, effect.looping, effect.prewarm, effect.prefers_gpu),
        (5.0, true, 0.0, false)
    );

    let (emitter, pool) = (&effect.emitters[0], &effect.pools[0]);
    assert_eq!(
        (emitter.rate.as_constant(), emitter.speed.as_interval()),
        (Some(50.0), Some(Interval::new(3.0, 5.0)))
    );
    assert_eq!(
        emitter.shape,
        Shape::Cylinder { axis: Vec3::Y.into(), radius: Span::new(0.0, 0.3), length: 0.0.into() }
    );
    assert_eq!(emitter.direction, Direction::cone(Vec3::Y, 20_f64.to_radians() as f32));
    assert_eq!(
        (pool.capacity, pool.space, pool.life.clone()),
        (Some(1000), Space::Local, Some(Interval::new(1.5, 2.5).into()))
    );
    assert_eq!(pool.step.force, clean(r#""gravity": [0, -2, 0]"#).pools[0].step.force);
    let size = Expr::<f32>::from(Interval::new(0.3, 0.6)) * Curve::linear([(0.0, 1.0), (1.0, 0.0)]);
    assert_eq!(pool.look.size, Expr::from(size));
    assert_eq!(pool.look.alpha, Expr::curve(Curve::linear([(0.8, 1.0), (1.0, 0.0)]), Expr::t()));
    assert_eq!(pool.look.color.as_vector(), Some(Vec3::new(1.0, 0.6, 0.2)));
    assert_eq!(pool.draw.material.blend, Blend::Additive);
}

#[test]
fn emission_shape_and_render_merge_key_by_key() {
    let effect = clean(r#""emission": {"bursts": []}, "shape": {"type": "sphere"}, "render": {"aspect": 2}"#);
    assert_eq!(effect.emitters[0].rate, 50.0);
    assert_eq!(effect.emitters[0].shape, Shape::Sphere { radius: Span::new(0.0, 0.3) });
    assert_eq!(effect.pools[0].draw.material.blend, Blend::Additive);
}

#[test]
fn each_repair_warns_at_its_value() {
    for (members, marked, meant) in [
        (r#""duration": 0"#, "0", ""),
        (r#""duration": -1"#, "-1", ""),
        (r#""duration": "2""#, r#""2""#, ""),
        (r#""duration": null"#, "null", ""),
        (r#""maxParticles": 20.9"#, "20.9", r#""maxParticles": 20"#),
        (r#""maxParticles": 0"#, "0", r#""maxParticles": 1"#),
        (r#""maxParticles": 1e9"#, "1e9", r#""maxParticles": 1000000"#),
        (r#""startSpeed": {"max": 9}"#, "{", r#""startSpeed": {"min": 3, "max": 9}"#),
        (
            r#""startSize": {"min": 2, "max": 1}"#,
            r#"{"min": 2, "max": 1}"#,
            r#""startSize": {"min": 1, "max": 2}"#,
        ),
        (r#""rotationSpeed": {"min": -5}"#, "{", r#""rotationSpeed": {"min": -5, "max": 0}"#),
        (r#""gravity": [1, "2", 3]"#, r#""2""#, r#""gravity": [1, 0, 3]"#),
        (r#""gravity": [1, 2]"#, "[1, 2]", r#""gravity": [1, 2, 0]"#),
        (r#""gravity": true"#, "true", r#""gravity": null"#),
        (r#""render": {"tilesX": 2.5}"#, "2.5", r#""render": {"tilesX": 2}"#),
        (r#""render": {"tilesY": 0}"#, "0", ""),
        (r#""render": {"aspect": 0}"#, "0", ""),
        (r#""render": {"renderOrder": 1.75}"#, "1.75", r#""render": {"renderOrder": 2}"#),
        (r#""render": null"#, "null", ""),
        (r#""worldSpace": 1"#, "1", r#""worldSpace": true"#),
        (r#""drag": "0.5""#, r#""0.5""#, r#""drag": 0.5"#),
        (r#""drag": -1"#, "-1", ""),
        (r#""emission": {"rateOverTime": -3}"#, "-3", r#""emission": {"rateOverTime": 0}"#),
        (r#""shape": {"radius": -2}"#, "-2", r#""shape": {"radius": 2}"#),
        (r#""shape": {"angle": -20}"#, "-20", ""),
        (r#""trail": {"enabled": true, "segments": 8.5}"#, "8.5", r#""trail": {"enabled": true}"#),
        (r#""shape": {"axis": [0, 0, 0]}"#, "[0, 0, 0]", ""),
        (r#""trail": {"enabled": true, "segments": 1}"#, "1", r#""trail": {"enabled": true, "segments": 2}"#),
        (r#""colorOverLife": {"colorStops": []}"#, "{", ""),
    ] {
        assert_acts_as(members, Code::REPAIRED, marked, meant);
    }
}

#[test]
fn short_lives_are_raised_after_they_are_drawn() {
    let pool = &warned(r#""startLifetime": {"min": 0, "max": 0.1}"#, &[(Code::REPAIRED, "0")]).pools[0];
    assert_eq!(pool.life, Some(Expr::rand_between(0.0, 0.1).max(0.01)));
}

#[test]
fn a_missing_end_takes_its_default_before_the_ends_are_swapped() {
    let effect =
        warned(r#""startSpeed": {"max": 1}"#, &[(Code::REPAIRED, "{"), (Code::REPAIRED, r#"{"max": 1}"#)]);
    assert_eq!(effect.emitters[0].speed.as_interval(), Some(Interval::new(1.0, 3.0)));
}

#[test]
fn an_unknown_word_acts_as_in_modoki() {
    for (template, meant) in [
        (r#""space": "?""#, "3d"),
        (r#""simulation": "?""#, "cpu"),
        (r#""shape": {"type": "?"}"#, "point"),
        (r#""forces": [{"type": "?", "x": 1, "y": 2, "z": 3, "strength": 4}]"#, "point"),
        (r#""collision": {"mode": "kill", "shape": "?", "width": 3}"#, "box"),
        (r#""collision": {"mode": "?", "bounce": 1, "shape": "plane"}"#, "bounce"),
        (r#""render": {"blend": "?"}"#, "normal"),
        (r#""render": {"mode": "?"}"#, "billboard"),
        (r#""render": {"anchor": "?"}"#, "center"),
        (r#""render": {"mode": "mesh", "meshPrimitive": "?"}"#, "box"),
        (r#""render": {"tilesX": 2, "spriteMode": "?"}"#, "once"),
    ] {
        assert_acts_as(template, Code::UNKNOWN_VALUE, r#""?""#, &template.replace('?', meant));
    }
    assert_acts_as(r#""subEmitters": [{"trigger": "?", "effect": "a"}]"#, Code::UNKNOWN_VALUE, r#""?""#, "");
}

#[test]
fn another_version_warns() {
    assert_acts_as(r#""version": 2"#, Code::UNKNOWN_VERSION, "2", r#""version": 1.0"#);
}

#[test]
fn a_misspelling_gets_the_nearest_word_even_beside_an_error() {
    let outcome =
        import(r#"{"render": {"blend": "Additive"}, "emission": {"bursts": [{"time": 0, "cuont": 1}]}}"#);
    let help: Vec<_> =
        outcome.diagnostics.iter().filter_map(|diagnostic| diagnostic.help.as_deref()).collect();
    assert_eq!(help, ["did you mean `additive`?", "did you mean `count`?"]);
    assert_eq!(outcome.error().code, Code::MISSING_KEY);
}

#[test]
fn harmless_variants_give_the_same_effect() {
    let windows_1252 = FULL.chars().map(|character| if character == '’' { 0x92 } else { character as u8 });
    let notepad = format!("\u{feff}{}", FULL.replace('\n', "\r\n"));
    let variants = [
        notepad.clone().into_bytes(),
        notepad.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        notepad.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows_1252.collect(),
        FULL.replace('\n', "\r").into_bytes(),
        FULL.replace("  ", "\t").trim_end().into(),
        format!("{FULL}\0").into_bytes(),
        FULL.replace("250", "2.5E+2").replace("\"tilesX\": 4", "\"tilesX\": 4.0").into_bytes(),
    ];
    let expected = import(FULL).clean();
    for (index, variant) in variants.iter().enumerate() {
        assert_eq!(import(variant).clean(), expected, "variant {index}");
    }
    let loose = import(FULL.replace(": 0.", ": +.").replace("3\n  }", "3, // last\n  }"));
    assert!(loose.found().iter().all(|&(code, _)| code == Code::LOOSE_SYNTAX));
    assert_eq!(loose.value, Some(expected));
}

#[test]
fn writing_fills_in_defaults_and_makes_repairs() {
    let old = r#"{"gravity": 9.8, "maxParticles": 7.5, "space": "4d", "sizeOverLife": null,
        "collision": {"mode": "kill", "planeY": -1}}"#;
    let text = write(&parse(old).value.unwrap());
    for expected in [
        r#""gravity": [0, -9.8, 0]"#,
        r#""maxParticles": 7,"#,
        r#""space": "3d""#,
        r#""startSpeed": { "min": 3, "max": 5 }"#,
        r#""planePoint": [0, -1, 0]"#,
    ] {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
    assert_eq!(Some(import(text).clean()), import(old).value);
}

#[test]
fn writing_keeps_what_it_does_not_know_and_every_digit() {
    let text = write(
        &parse(
            r#"{"drag": 0.30000000000000004, "shape": {"type": "helix", "turns": 1.50},
            "sizeOverLife": {"points": [{"t": 0, "v": 1, "editor": {"id": 123456789012345678901234567890}}]}}"#,
        ).value
        .unwrap(),
    );
    for expected in
        ["0.30000000000000004", r#""helix""#, r#""turns": 1.50"#, "123456789012345678901234567890"]
    {
        assert!(text.contains(expected), "{expected} is not in {text}");
    }
}

#[test]
fn the_keys_that_talesmith_has_too_do_not_make_its_files_ours() {
    use emberlane_common::Format;
    let emission = r#"{ "emission": { "rateOverTime": 5 } }"#;
    let is_ours = |text: &str| emberlane_modoki::Modoki.matches_content(text.as_bytes());
    assert!(is_ours(emission) && is_ours(FULL));
    assert!(!is_ours(&format!(r#"{{ "version": 1, "settings": {emission} }}"#)));
}
