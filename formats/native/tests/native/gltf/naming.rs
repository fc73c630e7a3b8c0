//! A mesh's path in texts, includes and baked files.

use emberlane_common::Limits;
use emberlane_native::{bake, unload_meshes, write};

use super::fixture::*;
use crate::support::parsed;

#[test]
fn a_mesh_is_called_by_its_name_or_else_by_its_path() {
    let lines = "meshes = [{ name = 'rock', file = 'a.glb' }, 'c#/a.GLB', { file = 'm/b.glb' }]\n\
                 emitters = [{ shape.mesh = 'm/b.glb' }, { shape.mesh = 'c#/a.GLB' }]\npools = [{ draw.geometry.model.mesh = 'rock' }]";
    let file = Gltf::square().glb();
    let effect = clean(lines, &[("fx/a.glb", &file), ("fx/c#/a.glb", &file), ("m/b.glb", &file)]).effect;
    assert!(effect.meshes.iter().all(|mesh| mesh.positions.len() == 4));
    assert_eq!(
        format!("{:?}", effect.emitters.iter().map(|it| &it.shape).collect::<Vec<_>>()),
        "[Mesh(2), Mesh(1)]"
    );
}

#[test]
fn an_unloaded_effect_is_written_as_its_author_had_it() {
    let lines = format!("textures = ['own.png']\n{}", drawing("a.glb"));
    let files = [("fx/a.glb", &*Gltf::embedded([1; 4]).glb()), ("fx/own.png", &png([0; 4]))];
    let mut effect = clean(&lines, &files).effect;
    let (both, warnings) = import(write(&effect).split_once('\n').unwrap().1, &files);
    assert!(both.effect == effect && warnings[0].ends_with("so its `file` is not read"), "{warnings:?}");
    unload_meshes(&mut effect);
    assert_eq!(effect, parsed(format!("version = 2\n{lines}")));
    let text = write(&effect);
    assert!(text.contains("meshes = [\"a.glb\"]"), "{text}");
}

#[test]
fn a_baked_file_needs_no_mesh_file() {
    let effect = clean(&drawing("a.glb"), &[("fx/a.glb", &Gltf::square().glb())]).effect;
    let (imported, diagnostics) = crate::support::import("a.emberc", &bake(&effect), Limits::default());
    assert_eq!((&imported.unwrap().effect, diagnostics.len()), (&effect, 0));
    let outer = clean("includes = ['parts/b.emberc']", &[("fx/parts/b.emberc", &bake(&effect))]).effect;
    assert_eq!((&outer.meshes[0].positions, &*outer.meshes[0].file), (&effect.meshes[0].positions, ""));
}

#[test]
fn an_include_finds_its_meshes_from_its_own_folder() {
    let file = Gltf::textured(serde_json::json!({ "uri": "dot.png" }));
    let (file, inner) =
        (file.with("/nodes/0/name", "Top".into()).glb(), format!("version = 2\n{}", drawing("a.glb#Top")));
    let files =
        [("parts/b.ember", inner.as_bytes()), ("parts/a.glb", &file), ("parts/dot.png", &png([7; 4]))];
    let lines = "includes = ['../parts/b.ember', '../parts/b.ember']";
    let imported = clean(lines, &files);
    for mesh in &imported.effect.meshes {
        assert_eq!(
            (&*mesh.file, mesh.positions.len(), mesh.parts[0].texture),
            ("../parts/a.glb#Top", 4, Some(0))
        );
    }
    assert_eq!(
        (imported.effect.meshes.len(), imported.images.len(), &imported.images[0].pixels[..]),
        (2, 1, &[7; 4][..])
    );
    let (_, warnings) = import(lines, &files[..1]);
    assert!(warnings[0].starts_with("missing-asset parts/b.ember:2:11: using an octahedron"), "{warnings:?}");
}

#[test]
fn a_file_counts_once_however_many_meshes_it_gives() {
    let mut file = Gltf::square();
    file.view(&[0; 100_000]);
    let mut limits = Limits::default();
    limits.asset_bytes = 150_000;
    let lines =
        "meshes = ['a.glb', 'a.glb']\nemitters = [{ shape.mesh = 0 }, { shape.mesh = 1 }]\npools = [{}]";
    assert_eq!(import_within(limits, lines, &[("fx/a.glb", &file.glb())]).1.len(), 0);
}
