//! Loading from disk and from memory.

use std::{env, fs, path::Path};

use emberlane_formats::{
    Code, Dimensions, LoadOptions, MemorySource, format_of_name, load, load_from, normalize,
};

use crate::support::tree;

const GUID: &str = "12345678-9abc-4def-8123-456789abcdef";

fn parent_of(reference: &str) -> String {
    format!(r#"{{"subEmitters": [{{"trigger": "death", "effect": "{reference}"}}]}}"#)
}

fn child() -> String {
    format!(r#"{{"id": "{GUID}"}}"#)
}

/// Whether the file's one sub-emitter was found.
fn finds_child(path: impl AsRef<Path>, options: &LoadOptions) -> bool {
    let loaded = load(path, options).unwrap();
    assert_eq!(loaded.effect.links.len() + loaded.diagnostics.len(), 1);
    loaded.diagnostics.is_empty()
}

#[test]
fn the_default_root_is_the_nearest_assets_folder_or_else_the_files_own_and_its_textures() {
    for (parent_folder, child_folder, is_found) in [
        ("p/fx", "p/other", false),
        ("p/fx", "p", false),
        ("p/fx", "p/fx/kids", true),
        ("p/fx", "p/textures", true),
        ("p/fx", "p/Textures/kids", true),
        ("p/q/fx", "p/textures", false),
        ("assets/a/b/c", "assets/other", true),
        ("assets/a/b/c/d", "assets/other", true),
        ("p/assets", "p/other", false),
    ] {
        let parent = format!("{parent_folder}/a.particle.json");
        let root =
            tree(&[(&parent, &*parent_of(GUID)), (&format!("{child_folder}/b.particle.json"), &child())]);
        assert_eq!(finds_child(root.path().join(&parent), &LoadOptions::default()), is_found, "{parent}");
    }
}

#[test]
fn a_given_root_bounds_all_reads_but_the_file_itself() {
    let root = tree(&[
        ("fx/by-guid.particle.json", &*parent_of(GUID)),
        ("fx/by-path.particle.json", &parent_of("../kids/b.particle.json")),
        ("kids/b.particle.json", &child()),
    ]);
    let mut options = LoadOptions::default();
    for (folder, by_guid, by_path) in [("", true, true), ("fx", false, false), ("kids", true, false)] {
        options.asset_root = Some(root.path().join(folder));
        assert_eq!(finds_child(root.path().join("fx/by-guid.particle.json"), &options), by_guid, "{folder}");
        assert_eq!(finds_child(root.path().join("fx/by-path.particle.json"), &options), by_path, "{folder}");
    }
    options.asset_root = Some(root.path().join("nowhere"));
    let error = load(root.path().join("kids/b.particle.json"), &options).unwrap_err();
    assert!(error.to_string().contains("nowhere: cannot open the asset root"), "{error}");
}

// The other tests use absolute paths, so changing the process's folder does not disturb them.
#[test]
fn a_bare_file_name_loads_from_the_working_folder() {
    let root = tree(&[("fx/a.particle.json", &*parent_of(GUID)), ("fx/kids/b.particle.json", &child())]);
    let before = env::current_dir().unwrap();
    env::set_current_dir(root.path().join("fx")).unwrap();
    let found = ["a.particle.json", "./a.particle.json", "../fx/a.particle.json"]
        .map(|path| finds_child(path, &LoadOptions::default()));
    env::set_current_dir(before).unwrap();
    assert_eq!(found, [true; 3]);
}

#[test]
fn what_is_not_an_effect_file_is_refused_by_name() {
    let root = tree(&[("notes.json", r#"{"title": 1}"#), ("big.particle.json", &" ".repeat(101))]);
    let mut options = LoadOptions::default();
    options.limits.file_bytes = 100;
    for (name, code) in [
        ("notes.json", Code::UNKNOWN_FORMAT),
        ("big.particle.json", Code::OVER_LIMIT),
        ("gone.particle.json", Code::UNREADABLE),
        (".", Code::UNREADABLE),
    ] {
        let path = root.path().join(name);
        let error = load(&path, &options).unwrap_err();
        assert_eq!((error.diagnostics[0].code, error.diagnostics[0].file.path()), (code, path.as_path()));
    }
}

#[test]
fn the_format_comes_from_the_name_or_else_the_content() {
    assert_eq!(format_of_name("a/Fire.Particle.JSON"), Some("modoki"));
    assert_eq!(["a.png.meta.json", "a.particle.json/b"].map(format_of_name), [None; 2]);
    let files = MemorySource::default().with("renamed.txt", r#"{"worldSpace": true}"#);
    assert_eq!(load_from(&files, "renamed.txt", &LoadOptions::default()).unwrap().format, "modoki");
}

#[test]
fn an_error_shows_its_place_and_carries_the_warnings() {
    let files =
        MemorySource::default().with("a.particle.json", "{\r\n  \"typo\": 1,\r\n  \"drag\": 1e30\r\n}");
    let error = load_from(&files, "a.particle.json", &LoadOptions::default()).unwrap_err();
    assert_eq!(error.to_string(), "a.particle.json:3:11: `drag` comes to 1e30, and the limit is ±1e9");
    let [warning, cause] = &error.diagnostics[..] else { panic!("{error:?}") };
    assert_eq!(warning.code, Code::UNKNOWN_KEY);
    assert_eq!(&cause.file.text().unwrap()[cause.span.unwrap().range()], "1e30");
}

#[test]
fn the_host_can_choose_2d_or_3d() {
    let files =
        MemorySource::default().with("a.particle.json", r#"{"space": "2d"}"#).with("b.particle.json", "{}");
    let mut options = LoadOptions::default();
    options.choices.dimensions = Some(Dimensions::Three);
    assert!(!load_from(&files, "a.particle.json", &options).unwrap().effect.axes.flat);
    options.choices.dimensions = Some(Dimensions::Two);
    assert!(load_from(&files, "b.particle.json", &options).unwrap().effect.axes.flat);
}

#[test]
fn normalising_repairs_a_file_once_and_for_all() {
    let root = tree(&[("a.particle.json", r#"{"maxParticles": 2.5}"#), ("cut.particle.json", "{")]);
    let (path, options) = (root.path().join("a.particle.json"), LoadOptions::default());
    let first = normalize(&path, &options).unwrap();
    assert_eq!((first.format, first.diagnostics[0].code), ("modoki", Code::REPAIRED));
    fs::write(&path, &first.bytes).unwrap();
    let second = normalize(&path, &options).unwrap();
    assert!(second.diagnostics.is_empty() && second.bytes == first.bytes);
    assert_eq!(
        normalize(root.path().join("cut.particle.json"), &options).unwrap_err().diagnostics[0].code,
        Code::SYNTAX
    );
}

#[test]
fn an_observer_hears_of_all_that_is_read_or_sought_even_if_the_load_fails() {
    let root = tree(&[
        ("assets/a.particle.json", &*parent_of("b.particle.json")),
        ("assets/b.particle.json", r#"{"render": {"texture": "absent.png"}}"#),
        ("assets/broken.particle.json", "{"),
    ]);
    let assets = root.path().canonicalize().unwrap().join("assets");
    let heard = |name: &str| {
        let paths = std::cell::RefCell::new(Vec::new());
        let observe = |path: &Path| paths.borrow_mut().push(path.to_owned());
        _ = emberlane_formats::load_observed(assets.join(name), &LoadOptions::default(), &observe);
        paths.into_inner()
    };
    let all = heard("a.particle.json");
    for name in ["a.particle.json", "b.particle.json", "absent.png", ""] {
        assert!(all.contains(&assets.join(name)), "{name}: {all:?}");
    }
    assert_eq!(heard("broken.particle.json"), [assets.join("broken.particle.json")]);
}
