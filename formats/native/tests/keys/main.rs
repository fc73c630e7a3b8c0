//! The description of the keys is fresh and true, and so is all that is made from it.

mod model;
mod reference;
mod schema;

use std::{env, fs, path::Path};

use emberlane_common::{Context, Format, Limits, MemorySource};
use emberlane_native::{Native, keys, parse};

fn assert_fresh(path: &str, text: &str) {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join(path);
    if fs::read_to_string(&file).is_ok_and(|old| old.replace('\r', "") == text) {
        return;
    }
    if env::var_os("EMBERLANE_BLESS").is_some() {
        fs::write(&file, text).unwrap();
    }
    panic!(
        "{path} was stale. Run `EMBERLANE_BLESS=1 cargo test -p emberlane-native --features keys --test keys` \
         until it passes"
    );
}

#[test]
fn the_model_is_that_of_the_kernel() {
    assert_fresh("src/keys/model.toml", &model::text());
}

#[test]
fn the_reference_page_is_fresh_and_has_no_rust() {
    let page = reference::text();
    assert_fresh("../../docs/formats/native-reference.md", &page);
    for rust in ["::", "[`V", "`None`", "Some(", "f32", "Vec3", "Index "] {
        assert_eq!(page.lines().find(|line| line.contains(rust)), None);
    }
}

#[test]
fn every_example_is_read_and_compiles() {
    /// These compile only beside certain other keys.
    const DEPENDENT: [&str; 5] =
        ["emitters.time_scale", "emitters.fill", "pools.guide.bolt", "links.", "meshes."];
    let source =
        MemorySource::default().with("smoke.ember", "version = 2\nparameters = ['intensity', 'NAME']");
    for key in keys::all() {
        let (path, bytes, limits) = (Path::new("a.ember"), key.sample.as_bytes(), Limits::default());
        let mut context = Context::new(&source, Limits::default());
        let is_good = if DEPENDENT.iter().any(|start| key.path.starts_with(start)) {
            parse(path, bytes, &limits, &mut context.diagnostics)
                .is_some_and(|mut it| it.check_formulas().is_ok())
        } else {
            Native.import(path, bytes, &mut context).is_some()
        };
        assert!(is_good, "{}{:?}", key.sample, context.diagnostics.into_vec());
        assert_ne!(key.default().as_ref(), Some(&key.example), "{}", key.path);
    }
}

#[test]
fn every_chosen_example_is_shown() {
    let lines =
        include_str!("../../src/keys/examples.toml").lines().filter_map(|line| line.split_once(" = "));
    for (end, value) in lines {
        let end = format!(".{}", end.trim_matches('"'));
        assert!(
            keys::all().iter().any(|key| format!(".{}", key.path).ends_with(&end) && key.example == value),
            "{end}"
        );
    }
}

#[test]
fn every_key_has_a_meaning_and_every_expression_a_stage() {
    for key in keys::all() {
        assert!(key.meaning.ends_with('.'), "{}", key.path);
        // The setting of an included parameter is worked out wherever that is read.
        let varies = key.form.takes_expression() && !key.path.starts_with("includes");
        assert_eq!(key.stage.is_some(), varies, "{}", key.path);
    }
}

#[test]
fn units_come_from_the_meanings() {
    let unit = |path| keys::all().iter().find(|key| key.path == path).unwrap().unit;
    assert_eq!(unit("pools.life"), Some("seconds"));
    assert_eq!(unit("pools.gravity"), Some("units a second squared"));
    assert_eq!(unit("pools.look.spin"), Some("radians a second"));
    assert_eq!(unit("emitters.shape.sphere.radius"), Some("units"));
    assert_eq!(unit("pools.look.alpha"), None);
}
