//! No format reads outside the asset root, and none lets a file's names reach a terminal.

use emberlane_formats::{Code, LoadOptions, MemorySource, load, load_from};

use crate::support::*;

/// Whether the example, in the root `in`, gets the pixels of the image that it calls `stem`.
fn finds_image(example: Example, outer: &std::path::Path, stem: &str) -> bool {
    let (mut options, file) = (LoadOptions::default(), outer.join("in").join(example.file));
    options.asset_root = Some(outer.join("in"));
    std::fs::write(&file, example.naming(stem)).unwrap();
    let result = load(file, &options);
    let is_found = result.as_ref().unwrap().images[0].pixels[..4] == PIXEL;
    assert_ne!(is_found, has(&result, Code::MISSING_ASSET), "{}: {stem}", example.file);
    is_found
}

#[test]
fn no_path_leads_out_of_the_root() {
    let outer = tree(&[image_files("out"), vec![("in/empty".into(), Vec::new())]].concat());
    let absolute = outer.path().join("out").to_str().unwrap().replace('\\', "/");
    for example in EXAMPLES {
        for stem in ["../out", "..\\\\out", "empty/../../out", "/../out", &absolute] {
            assert!(!finds_image(example, outer.path(), stem), "{}: {stem}", example.file);
        }
    }
}

/// Whether the example, in the folder `in` and with no root named, gets the image. If not, it is told how.
fn finds_by_default(example: Example, outer: &std::path::Path, stem: &str) -> bool {
    let file = outer.join("in").join(example.file);
    std::fs::write(&file, example.naming(stem)).unwrap();
    let loaded = load(file, &LoadOptions::default()).unwrap();
    let is_found = loaded.images[0].pixels[..4] == PIXEL;
    let mut helps = loaded.diagnostics.iter().filter_map(|warning| warning.help.as_ref());
    assert_ne!(is_found, helps.any(|help| help.contains("--assets")), "{}: {stem}", example.file);
    is_found
}

#[test]
fn by_default_no_other_folder_is_read_but_the_textures_beside() {
    for (place, is_found) in [("Pictures/glow", false), ("glow", false), ("textures/glow", true)] {
        let outer = tree(&[image_files(place), vec![("in/empty".into(), Vec::new())]].concat());
        // A GUID of Talesmith's is sought only in the file's own folder.
        for example in EXAMPLES.into_iter().filter(|example| !is_found || example.file != TALESMITH.file) {
            for stem in [format!("../{place}"), format!("/{place}")] {
                assert_eq!(
                    finds_by_default(example, outer.path(), &stem),
                    is_found,
                    "{}: {stem}",
                    example.file
                );
            }
        }
    }
}

#[cfg(unix)]
#[test]
fn by_default_no_link_leads_to_another_folder() {
    for (link, target, stem) in [
        ("textures", "Pictures", "../textures/glow"),
        ("in/art", "../Pictures", "art/glow"),
        ("in/glow.png", "../Pictures/glow.png", "glow"),
        ("in/glow.tga", "../Pictures/glow.tga", "glow"),
    ] {
        let outer = tree(&[image_files("Pictures/glow"), vec![("in/empty".into(), Vec::new())]].concat());
        std::os::unix::fs::symlink(target, outer.path().join(link)).unwrap();
        for example in EXAMPLES {
            assert!(!finds_by_default(example, outer.path(), stem), "{}: {link}", example.file);
        }
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_within_the_root_and_a_pipe_is_not_opened() {
    use std::{os::unix::fs::symlink, process::Command};

    for (target, is_found) in [(Some("real"), true), (Some("../out"), false), (None, false)] {
        let mut files = [image_files("out"), image_files("in/real"), image_files("in/glow")].concat();
        files.retain(|(path, _)| path.ends_with(".meta") == path.contains("glow"));
        let outer = tree(&files);
        for extension in ["png", "tga"] {
            let name = outer.path().join(format!("in/glow.{extension}"));
            match target {
                Some(target) => symlink(format!("{target}.{extension}"), name).unwrap(),
                None => assert!(Command::new("mkfifo").arg(name).status().unwrap().success()),
            }
        }
        for example in EXAMPLES {
            assert_eq!(finds_image(example, outer.path(), "glow"), is_found, "{}: {target:?}", example.file);
        }
    }
}

#[test]
fn a_diagnostic_is_plain_text_whatever_the_files_are_called() {
    let folder = "\u{1b}[2J\u{9b}\u{202e}";
    let files = MemorySource::default()
        .with("a.mdl", "newmodel a\nsetsupermodel a b\nbeginmodelgeom a\nnode dummy a\nendnode\nendmodelgeom a\ndonemodel a\n")
        .with(&format!("{folder}/b.mdl"), [0; 5])
        .with(&format!("{folder}/c.ember"), "version = 1\nnodes = ['ab\u{202e}']\npools = [{ node = 'ab' }]");
    for path in ["a.mdl".into(), format!("{folder}/c.ember")] {
        let result = load_from(&files, &path, &LoadOptions::default());
        let said = String::from_iter(
            diagnostics(&result).iter().map(|said| format!("{said}{}", said.help.as_deref().unwrap_or(""))),
        );
        assert!(said.contains("[2J") && !said.contains(['\u{1b}', '\u{9b}', '\u{202e}']), "{said:?}");
    }
}

#[test]
fn by_default_only_modoki_shares_a_neighbours_textures_and_only_those_with_sidecars() {
    const GUID: &str = "303b25b7-3b9c-41e3-9605-2a9a599d5a97";
    for (place, has_sidecar, is_found) in
        [("demo/textures/glow", true, true), ("demo/textures/glow", false, false), ("demo/glow", true, false)]
    {
        let mut files = [image_files(place), vec![("in/empty".into(), Vec::new())]].concat();
        files.extend(
            has_sidecar.then(|| (format!("{place}.png.meta.json"), format!(r#"{{"id":"{GUID}"}}"#).into())),
        );
        let outer = tree(&files);
        let by_guid = Example { text: MODOKI.text.replace("IMAGE", GUID).leak(), ..MODOKI };
        for (example, is_found) in [(by_guid, is_found), (MODOKI, is_found), (NATIVE, false)] {
            assert_eq!(finds_by_default(example, outer.path(), &format!("../{place}")), is_found, "{place}");
        }
    }
}
