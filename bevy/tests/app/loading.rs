//! The asset loader.

use std::path::Path;

use bevy::asset::LoadState;
use bevy::prelude::*;
use bevy_emberlane::{EffectAsset, EffectSettings};
use emberlane::Program;
use emberlane::effect::Handedness;
use emberlane_formats::{LoadOptions, load};

use crate::stage::{Folder, Stage, square};

#[test]
fn every_format_loads_as_it_does_from_disk_in_bevys_axes() {
    let (mut stage, gallery) =
        (Stage::new(default()), Path::new(env!("CARGO_MANIFEST_DIR")).join("../effects"));
    stage.folder.copy(&gallery, Path::new(""));
    let mut options = LoadOptions::default();
    options.asset_root = Some(gallery.clone());
    (options.conversion.up, options.conversion.handedness) =
        (Some([0.0, 1.0, 0.0].into()), Some(Handedness::Right));
    for name in [
        "aurora/chunks.mdl",
        "campfire.particle.json",
        "fission/treasure.txt",
        "native/leaves.ember",
        "particle-designer/whirlpool.pex",
        "rocket-club/lava.ini",
        "talesmith/portal.tscene",
        "unity/healing.prefab",
    ] {
        let (handle, expected) = (stage.load(name), load(gallery.join(name), &options).unwrap());
        let EffectAsset { program, images } = stage.asset(&handle);
        assert!(program.effect() == Program::compile(&expected.effect).unwrap().effect(), "{name}");
        assert!(*images == expected.images, "{name}");
        assert_eq!(program.key(), name);
    }
}

#[test]
fn a_texture_is_found_by_a_sidecar_that_bevy_does_not_list() {
    let mut stage = Stage::new(default());
    let id = "0123456789abcdef0123456789abcdef";
    stage.folder.write("art/dot.png.meta", &format!(r#"{{ "guid": "{id}" }}"#));
    stage.folder.write_png("art/dot.png", [1, 2, 3]);
    let handle = stage.effect(
        "a.tparticles",
        &format!(r#"{{ "version": 1, "settings": {{ "renderer": {{ "texture": "{id}" }} }} }}"#),
    );
    assert_eq!(stage.asset(&handle).images[0].pixels, [1, 2, 3, 255]);
}

#[test]
fn settings_scale_an_effect() {
    let mut stage = Stage::new(default());
    stage.folder.write("a.ember", &square(1.0, ""));
    let server = stage.app.world().resource::<AssetServer>().clone();
    let to_pixels =
        |settings: &mut EffectSettings| (settings.scale, settings.flat) = (Some(100.0), Some(true));
    let handle = server.load_builder().with_settings(to_pixels).load("a.ember");
    stage.until("the effect", |_| server.is_loaded(&handle));
    let program = stage.asset(&handle).program;
    assert_eq!((program.effect().authored_scale(), program.effect().axes.flat), (100.0, true));
}

#[test]
fn an_error_names_the_file_the_line_and_the_cause() {
    let mut stage = Stage::new(default());
    stage.folder.write("parts/bad.ember", "version = 2\n[[pools]]\nlife = 'agee'");
    stage.folder.write("a.ember", "version = 2\nincludes = ['parts/bad.ember']");
    let server = stage.app.world().resource::<AssetServer>().clone();
    let handle = server.load::<EffectAsset>("a.ember");
    stage.until("the failure", |_| server.load_state(&handle).is_failed());
    let LoadState::Failed(error) = server.load_state(&handle) else { unreachable!() };
    assert!(["parts/bad.ember:3:", "agee"].iter().all(|words| error.to_string().contains(words)), "{error}");
}

#[test]
fn reloading_survives_an_include_that_is_turned_round() {
    let folder = Folder::watched();
    folder.write("a.ember", "version = 2\nincludes = ['b.ember']");
    folder.write("b.ember", &square(1.0, "name = 'first'"));
    let mut stage = Stage::on(folder, default());
    let (a, b) = (stage.load("a.ember"), stage.load("b.ember"));
    let has = |stage: &Stage, handle, name| stage.asset(handle).program.effect().pools[0].name == name;
    stage.folder.write("a.ember", &square(1.0, "name = 'second'"));
    stage.folder.write("b.ember", "version = 2\nincludes = ['a.ember']");
    stage.until("the swap", |stage| has(stage, &b, "a.second"));
    stage.folder.write("a.ember", &square(1.0, "name = 'third'"));
    stage.until("the edit", |stage| has(stage, &a, "third"));
}
