//! No command writes over a file that its load has read, and none loses anything of its input.

use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::fixtures::png;
use crate::support::{EFFECT, Folder, dot};

/// An effect with a texture, its sidecar and a sub-effect.
fn effect_with_assets() -> Folder {
    let sub_emitters = json!([{ "trigger": "death", "effect": "child.particle.json" }]);
    let folder =
        Folder::with(&dot(json!({ "render": { "texture": "dot.png" }, "subEmitters": sub_emitters })));
    folder.write("dot.png", png(&RgbaImage::from_pixel(2, 2, Rgba([255, 255, 255, 200]))));
    folder.write("dot.png.meta.json", "{}");
    folder.write("child.particle.json", dot(json!({})));
    folder.expect(0, "check --strict FILE");
    folder
}

#[track_caller]
fn assert_refused(folder: &Folder, status: i32, line: &str, file: &str, cause: &str) {
    let before = (folder.names(), folder.read(file));
    let stderr = folder.expect(status, line).stderr;
    assert!(stderr.contains(cause), "{line}: {stderr}");
    assert_eq!((folder.names(), folder.read(file)), before, "{line}");
}

#[test]
fn an_output_may_not_be_a_texture_a_sidecar_or_a_sub_effect() {
    let folder = effect_with_assets();
    for (line, file) in [
        ("render FILE -o dot.png", "dot.png"),
        ("render FILE --sheet -o ../assets/./dot.png", "dot.png"),
        ("convert FILE -o child.particle.json", "child.particle.json"),
        ("convert FILE -o dot.png.meta.json", "dot.png.meta.json"),
        ("profile child.particle.json FILE --trace dot.png.meta.json", "dot.png.meta.json"),
    ] {
        assert_refused(&folder, 2, line, file, "would be overwritten");
    }
    folder.write("cloud.txt", "maxParticles = 60;\nemitSpeed = 10;\nparticleLifeMs = 1000;");
    assert_refused(
        &folder,
        2,
        "render cloud.txt --cloud dot.png -o dot.png",
        "dot.png",
        "would be overwritten",
    );
}

#[cfg(unix)]
#[test]
fn an_output_may_not_be_a_link_to_a_file_that_the_load_reads() {
    use std::{fs, os::unix::fs::symlink};

    let folder = effect_with_assets();
    folder.write("before.json", folder.expect(0, "profile FILE --frames 1 --json").stdout);
    for link in [symlink, fs::hard_link] {
        for (command, name, file) in [
            ("render FILE -o", "out.gif", "dot.png"),
            ("render FILE -o", "out.png", EFFECT),
            ("convert FILE -o", "out.ember", "child.particle.json"),
            ("convert FILE -o", "out.emberc", "dot.png"),
            ("convert FILE -o", "out.particle.json", "dot.png"),
            ("profile FILE --plot", "out.svg", "dot.png"),
            ("profile FILE --baseline before.json --trace", "out.json", "before.json"),
        ] {
            link(folder.path(file), folder.path(name)).unwrap();
            assert_refused(&folder, 2, &format!("{command} {name}"), file, "would be overwritten");
            fs::remove_file(folder.path(name)).unwrap();
        }
        link(folder.path(EFFECT), folder.path("out.ember")).unwrap();
        assert_refused(&folder, 1, "convert FILE -o out.ember", EFFECT, "would lose");
        fs::remove_file(folder.path("out.ember")).unwrap();
    }
}

#[test]
fn a_native_text_keeps_its_comments_when_it_is_rewritten() {
    let (folder, notes) =
        (Folder::with(""), "version = 2\n# Keep this below 60.\nemitters = [{ rate = 40 }]\npools = [{}]");
    folder.write("a.ember", notes);
    folder.expect(0, "convert a.ember -o ./a.ember");
    assert_eq!(folder.read("a.ember"), notes.as_bytes());
    folder.write("a.ember", notes.replace("version = 2", "version = 1"));
    folder.expect(0, "convert a.ember -o a.ember --scale 2");
    assert!(folder.read("a.ember").starts_with(format!("{notes}\nauthored.scale = 2\n").as_bytes()));

    for [name, other] in [["b.ember", "c.ember"], ["b.emberc", "c.emberc"]] {
        folder.expect(0, &format!("convert a.ember -o {name}"));
        folder.expect(0, &format!("convert {name} -o {name} --scale 2"));
        folder.expect(0, &format!("convert a.ember -o {other} --scale 2"));
        assert_eq!(folder.read(name), folder.read(other));
    }
}

#[test]
fn json_is_rewritten_only_if_every_value_stays() {
    let folder = Folder::with("");
    for (name, text, lost) in [
        (EFFECT, "{\n  // Keep this below 60.\n  \"duration\": 2\n}", "comments"),
        (EFFECT, r#"{ "duration": "2.5" }"#, "`duration`"),
        (EFFECT, r#"{ "gravity": [0, "-6.5", 0] }"#, "`gravity`"),
        (EFFECT, r#"{ "drag": 1, "drag": 2 }"#, "the warnings"),
        ("a.tparticles", r#"{ "version": 1 /* Mine. */ }"#, "comments"),
    ] {
        folder.write(name, text);
        assert_refused(&folder, 1, &format!("convert {name} -o {name}"), name, lost);
    }
    folder.write(EFFECT, r#"{ "duration": 2.0, "mine": [1, "a"] }"#);
    folder.expect(0, "convert FILE -o FILE");
    let tidied: serde_json::Value = serde_json::from_slice(&folder.read(EFFECT)).unwrap();
    assert!(tidied["mine"] == json!([1, "a"]) && tidied["looping"].is_boolean());
}
