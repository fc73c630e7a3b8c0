//! Each format keeps to the host's limits.

use emberlane_formats::{
    Code, Limits, LoadOptions, MemorySource, load_from,
    native::{self, UnbakeError},
    normalize,
};

use crate::support::*;

fn options(change: impl Fn(&mut Limits)) -> LoadOptions {
    let mut options = LoadOptions::default();
    change(&mut options.limits);
    options
}

#[test]
fn a_file_loads_at_its_size_and_not_a_byte_below() {
    let fields: [fn(&mut Limits) -> &mut u64; 2] =
        [|limits| &mut limits.file_bytes, |limits| &mut limits.text_bytes];
    for (example, field) in EXAMPLES.into_iter().flat_map(|example| fields.map(|field| (example, field))) {
        let text = example.naming("glow");
        let load = |most| example.load(&text, &options(|limits| *field(limits) = most));
        assert!(load(text.len() as u64).is_ok(), "{}", example.file);
        assert_eq!(load(text.len() as u64 - 1).unwrap_err().diagnostics[0].code, Code::OVER_LIMIT);
    }
}

#[test]
fn a_text_is_measured_again_when_it_has_been_decoded() {
    for example in EXAMPLES {
        // One byte of Windows-1252 is three of UTF-8.
        let bytes = [example.naming("glow").as_bytes(), &b"\x80 ".repeat(130)].concat();
        let error = example.load(&bytes, &options(|limits| limits.text_bytes = 600)).unwrap_err();
        assert_eq!(error.diagnostics[0].code, Code::OVER_LIMIT, "{}", example.file);
    }
}

#[test]
fn values_nesting_and_models_are_bounded() {
    for (examples, options) in [
        (&[FISSION, MODOKI, NATIVE, ROCKET_CLUB, TALESMITH][..], options(|limits| limits.values = 4)),
        (&[MODOKI, NATIVE, TALESMITH], options(|limits| limits.nesting = 1)),
        (&[AURORA], options(|limits| limits.model_bytes = 100)),
    ] {
        for example in examples {
            let error = example.load(example.naming("glow"), &options).unwrap_err();
            assert_eq!(error.diagnostics[0].code, Code::OVER_LIMIT, "{error}");
            assert!(error.diagnostics[0].position().is_some());
        }
    }
}

#[test]
fn empty_objects_are_counted_with_their_defaults() {
    let load = |count| {
        let bursts = vec!["{}"; count].join(",");
        let text = format!(r#"{{ "settings": {{ "emission": {{ "bursts": [{bursts}] }} }} }}"#);
        TALESMITH.load(text, &options(|limits| limits.values = 400))
    };
    assert!(load(97).is_ok() && has(&load(98), Code::OVER_LIMIT));
}

#[test]
fn no_limit_on_nesting_is_high_enough_to_overflow_the_stack() {
    let (options, brackets) = (options(|limits| limits.nesting = usize::MAX), "[".repeat(20_000));
    assert!(MODOKI.load(format!("{{\"a\": {brackets}"), &options).is_err());
    assert!(NATIVE.load(format!("a = {brackets}"), &options).is_err());
}

#[test]
fn an_image_past_a_limit_is_not_decoded() {
    for options in [options(|limits| limits.image_pixels = 3), options(|limits| limits.asset_bytes = 40)] {
        for example in EXAMPLES {
            let result = example.load(example.naming("glow"), &options);
            assert!(has(&result, Code::OVER_LIMIT), "{}: {result:?}", example.file);
            assert!(result.iter().flat_map(|loaded| &loaded.images).all(|image| image.pixels[..4] != PIXEL));
        }
    }
}

#[test]
fn the_texts_that_an_effect_refers_to_share_one_limit() {
    let sub_emitters = r#"{ "subEmitters": [{ "trigger": "death", "effect": "b.particle.json" },
        { "trigger": "death", "effect": "c.particle.json" }] }"#;
    let model = |name, above| {
        format!(
            "newmodel {name}\nsetsupermodel {name} {above}\nbeginmodelgeom a\nnode dummy a\nendnode\nendmodelgeom a\ndonemodel {name}\n"
        )
    };
    let nesting = |next| format!("maxParticles = 1;\nparticleFileName = {next};\n");
    let plan = "[General]\nnumParticles = 2\n[Particle0]\nassetName = particle:b.ini\n[Particle1]\nassetName = particle:c.ini\n";
    for (extension, texts) in [
        ("particle.json", [sub_emitters, "{}", "{}"].map(String::from)),
        ("mdl", [model("a", "b"), model("b", "c"), model("c", "NULL")]),
        ("txt", [nesting("b.txt"), nesting("c.txt"), "maxParticles = 1;".into()]),
        ("ini", [plan, "[emitter0]\n[stage1]", "[emitter0]\n[stage1]"].map(String::from)),
    ] {
        let files = ["a", "b", "c"]
            .iter()
            .zip(texts)
            .map(|(name, text)| (format!("{name}.{extension}"), format!("{text:300}").into()));
        let source = source(&files.collect());
        let load =
            |most| load_from(&source, &format!("a.{extension}"), &options(|limits| limits.text_bytes = most));
        let [at, below] = [600, 599].map(load);
        assert!(at.is_ok() && !has(&at, Code::OVER_LIMIT) && !has(&at, Code::MISSING_ASSET), "{at:?}");
        assert!(has(&below, Code::OVER_LIMIT), "{extension}: {:?}", diagnostics(&below));
    }
}

#[test]
fn a_file_is_not_normalised_into_one_that_is_past_the_limits() {
    let root = tree(&[("a.particle.json", "{}")]);
    let error =
        normalize(root.path().join("a.particle.json"), &options(|limits| limits.values = 5)).unwrap_err();
    assert!(error.to_string().contains("could not be read again"), "{error}");
}

#[test]
fn the_manual_states_each_default() {
    let manual = include_str!("../../../docs/limits.md");
    for line in format!("{:#?}", Limits::default()).lines().filter(|line| line.ends_with(',')) {
        let (field, default) = line.trim().trim_end_matches(',').split_once(": ").unwrap();
        let row = manual.split_once(&format!("\n| `{field}` | ")).unwrap_or_else(|| panic!("{field}")).1;
        let figure =
            |word: &str| word.replace(',', "").parse().unwrap_or(if word == "MiB" { 1 << 20 } else { 1 });
        let stated: u64 = row.split_once(" |").unwrap().0.split(' ').map(figure).product();
        assert_eq!(stated.to_string(), default, "{field}");
    }
}

#[test]
fn unbaking_keeps_to_the_default_limits_by_itself() {
    let limits = Limits::default();
    let baked = |items: usize| {
        let mut effect = emberlane::Effect::default();
        effect.opening = vec![0; items];
        native::bake(&effect)
    };
    let most = 5 * limits.values;
    assert_eq!(native::unbake(&baked(most + 1)), Err(UnbakeError::TooManyItems(most)));
    let long = vec![0; limits.file_bytes as usize + 1];
    assert_eq!(native::unbake(&long), Err(UnbakeError::TooLong(limits.file_bytes)));
    assert_eq!(native::unbake_within(&baked(90), 9999, 20).unwrap().opening.len(), 90);
    assert_eq!(native::unbake_within(&baked(101), 9999, 20), Err(UnbakeError::TooManyItems(100)));
}

#[test]
fn a_text_that_is_costly_to_parse_leaves_less_for_pixels() {
    let options = options(|limits| (limits.text_bytes, limits.asset_bytes) = (10_000, 100_000));
    let parent = r#"{ "subEmitters": [{ "trigger": "death", "effect": "b.particle.json" }] }"#;
    for (values, fits) in [(10, true), (600, false)] {
        let child = format!(r#"{{ "a": [{}0] }}"#, "0,".repeat(values));
        let files = MemorySource::default().with("a.particle.json", parent).with("b.particle.json", child);
        assert_ne!(has(&load_from(&files, "a.particle.json", &options), Code::OVER_LIMIT), fits);
    }
}
