//! Textures, meshes and includes come along.

use std::fs;

use emberlane_document::gallery;
use emberlane_formats::load;

use crate::support::{GALLERY, Open, empty_folder};

#[test]
fn each_effect_of_the_gallery_is_a_start_that_brings_its_files() {
    assert!(gallery().len() >= 22);
    let mut open = Open::nothing();
    for template in gallery() {
        open.start_from(&template).unwrap();
        open.assert_clean();
        let original =
            load(format!("{GALLERY}/native/{}.ember", template.name), &Default::default()).unwrap();
        assert!(open.loaded().unwrap().images == original.images && template.summary.ends_with('.'));
    }
    assert!(open.files().is_empty());

    open.start_from(&gallery()[0]).unwrap();
    open.assert_saved_as_shown();
    let files = ["a.ember", "fire.ember", "textures/flame.png", "textures/glow.png", "textures/smoke.png"];
    assert_eq!(open.files(), files.map(|name| format!("effects/{name}")));
}

#[test]
fn a_copy_never_replaces_another_file() {
    let mut open = Open::nothing();
    fs::create_dir(open.path("effects/textures")).unwrap();
    fs::write(open.path("effects/textures/glow.png"), "mine").unwrap();
    open.add("textures").unwrap();
    assert_eq!(open.rest(), "textures = [\"textures/glow-2.png\"]\n");
    fs::write(open.path("effects/textures/glow-2.png"), "mine too").unwrap();
    let shown = open.loaded().unwrap().images.clone();
    open.save().unwrap();
    assert!(load(open.file(), &Default::default()).unwrap().images == shown, "{}", open.text());
    assert_eq!(fs::read(open.path("effects/textures/glow-2.png")).unwrap(), b"mine too");
}

#[test]
fn a_texture_that_is_there_already_can_be_retouched() {
    let mut open = Open::nothing();
    let own = open.path("effects/textures/glow.png");
    fs::create_dir(own.parent().unwrap()).unwrap();
    fs::copy(format!("{GALLERY}/textures/glow.png"), &own).unwrap();
    open.add("textures").unwrap();
    fs::copy(format!("{GALLERY}/textures/star.png"), &own).unwrap();
    open.assert_saved_as_shown();
    assert_eq!(open.files(), ["effects/a.ember", "effects/textures/glow.png"]);
}

#[test]
fn a_text_with_an_error_takes_its_unsaved_textures_elsewhere() {
    let (mut open, other) = (Open::nothing(), empty_folder());
    open.add("textures").unwrap();
    open.document.set_text(&format!("{}[", open.text()));
    open.save_as(&other.path().join("b.ember")).unwrap();
    assert!(other.path().join("textures/glow.png").exists());
}

#[test]
fn a_copy_that_was_undone_hides_no_file_of_its_name() {
    let mut open = Open::nothing();
    open.add("textures").unwrap();
    open.undo();
    let own = open.path("effects/textures/glow.png");
    fs::create_dir(own.parent().unwrap()).unwrap();
    fs::copy(format!("{GALLERY}/textures/star.png"), &own).unwrap();
    open.import(&own, None).unwrap();
    open.assert_saved_as_shown();
}

#[test]
fn a_picture_brings_its_grid_and_takes_the_place_of_the_last() {
    let mut open = Open::with("[[emitters]]\nrate = 1\n[[pools]]\n");
    let mut pick = |label: &str| {
        let picture = open.pictures().into_iter().find(|picture| picture.label == label).unwrap();
        assert!(picture.is_built_in && open.image(&picture).is_some());
        open.use_picture(&"pools.0.draw.material.texture".into(), &picture).unwrap();
        open.assert_clean();
        open.rest().to_owned()
    };
    let flame = pick("flame.png");
    assert!(flame.contains("look.flipbook.last = 15\n") && flame.contains("rows = 4"), "{flame}");
    let glow = "textures = [\"textures/glow.png\"]\n[[emitters]]\nrate = 1\n[[pools]]\ndraw.material.texture = \"textures/glow.png\"\n";
    assert_eq!(pick("glow.png"), glow);
    open.assert_saved_as_shown();
    assert_eq!(open.files(), ["effects/a.ember", "effects/textures/glow.png"]);
    assert_eq!(open.pictures().iter().filter(|picture| picture.label == "glow.png").count(), 1);
}

#[test]
fn a_dropped_file_is_named_where_it_lies_if_the_effect_can_reach_it() {
    let mut open = Open::with("[[emitters]]\nrate = 1\n[[pools]]\n");
    for folder in ["textures", "elsewhere"] {
        fs::create_dir(open.path(folder)).unwrap();
        let file = open.path(folder).join("é \"1\".png".replace('"', if cfg!(windows) { "_" } else { "\"" }));
        fs::copy(format!("{GALLERY}/textures/glow.png"), &file).unwrap();
        open.import(&file, Some(0)).unwrap();
        let name = open.rows("textures").pop().unwrap().name;
        assert!(
            name.starts_with(if folder == "textures" { "../textures/é " } else { "textures/é _1_" }),
            "{name}"
        );
    }
    open.import(format!("{GALLERY}/meshes/barrel.glb").as_ref(), Some(0)).unwrap();
    open.import(format!("{GALLERY}/native/slash.ember").as_ref(), None).unwrap();
    open.assert_clean();
    open.assert_saved_as_shown();

    let text = open.text().to_owned();
    for name in ["bad.png", "bad.glb", "bad.ember", "bad.txt"] {
        fs::write(open.path(name), "no such thing").unwrap();
        let file = open.path(name);
        assert!(open.import(&file, Some(0)).unwrap_err().to_string().contains(name));
    }
    assert_eq!(open.text(), text);
}

#[test]
fn a_gltf_file_brings_its_buffer() {
    let mut open = Open::with("[[emitters]]\nrate = 1\n[[pools]]\n");
    let json = r#"{ "asset": { "version": "2.0" }, "buffers": [{ "uri": "a%20b.bin", "byteLength": 36 }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }], "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }] }"#;
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    fs::write(open.path("a b.bin"), corners.map(f32::to_le_bytes).concat()).unwrap();
    let file = open.path("shard.gltf");
    fs::write(&file, json).unwrap();
    open.import(&file, Some(0)).unwrap();
    open.assert_saved_as_shown();
    assert_eq!(open.effect().meshes[0].triangles.len(), 1);
}

#[test]
fn saving_elsewhere_takes_the_files_along() {
    let (mut open, other) = (Open::nothing(), empty_folder());
    open.start_from(&gallery()[0]).unwrap();
    open.save().unwrap();
    open.add("meshes").unwrap();
    let (shown, before) = (open.loaded().unwrap().clone(), open.on_disk());
    let first = open.file().to_owned();

    assert!(open.save_as(&other.path().join("none/b.ember")).is_err() && open.file() == first);
    open.save_as(&other.path().join("effects/fire.ember")).unwrap();
    assert_eq!(fs::read_to_string(first).unwrap(), before);
    let loaded = load(open.file(), &Default::default()).unwrap();
    assert!(loaded.images == shown.images && loaded.effect == shown.effect, "{}", open.text());
    assert!(open.undo() && open.text().contains("fire-2.ember"));
    open.assert_clean();
}
