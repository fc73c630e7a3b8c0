//! Converting effects that name glTF files.

use std::cell::RefCell;

use emberlane::effect::Mesh;
use emberlane_formats::{LoadOptions, load, load_observed};
use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::fixtures::png;
use crate::support::Folder;

/// `fx/a.ember` draws a triangle from `meshes/a.gltf`, whose buffer and image are at these URIs.
fn project(buffer: &str, image: &str) -> Folder {
    let primitive = json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 1 }, "material": 0 });
    let accessor = |kind| json!({ "bufferView": 0, "componentType": 5121, "type": kind, "count": 3 });
    let file = json!({
        "asset": { "version": "2.0" }, "meshes": [{ "name": "Top", "primitives": [primitive] }],
        "accessors": [accessor("VEC3"), accessor("VEC2")], "bufferViews": [{ "buffer": 0, "byteLength": 9 }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "buffers": [{ "uri": buffer }], "textures": [{ "source": 0 }], "images": [{ "uri": image }],
    });
    let folder = Folder::with("");
    folder.write("meshes/a.gltf", file.to_string());
    folder.write("meshes/a.bin", CORNERS);
    folder.write("textures/dot.png", dot());
    folder.write("far/away/notes", "");
    folder.write(
        "fx/a.ember",
        "version = 2 # Mine.\nmeshes = ['../meshes/a.gltf#Top']\nemitters = [{}]\n\
         pools = [{ draw.geometry.model.mesh = '../meshes/a.gltf#Top' }]\n",
    );
    folder
}

const CORNERS: [u8; 9] = [0, 0, 0, 1, 0, 0, 0, 1, 0];

fn dot() -> Vec<u8> {
    png(&RgbaImage::from_pixel(1, 1, Rgba([1, 2, 3, 4])))
}

fn in_parts() -> Folder {
    project("a.bin", "../textures/dot.png")
}

fn in_one_file() -> Folder {
    let uri = |bytes: &[u8]| {
        format!("data:,{}", String::from_iter(bytes.iter().map(|byte| format!("%{byte:02x}"))))
    };
    project(&uri(&CORNERS), &uri(&dot()))
}

/// The mesh of a file that loads with no warning, and has the triangle and its texture.
#[track_caller]
fn mesh_of(folder: &Folder, file: &str) -> Mesh {
    let mut loaded = load(folder.path(file), &LoadOptions::default()).unwrap();
    assert!(loaded.diagnostics.is_empty(), "{:?}", loaded.diagnostics);
    assert_eq!((loaded.images.len(), &loaded.images[0].pixels[..]), (1, &[1, 2, 3, 4][..]));
    assert_eq!(loaded.effect.meshes[0].triangles.len(), 1);
    loaded.effect.meshes.remove(0)
}

fn text(folder: &Folder, file: &str) -> String {
    String::from_utf8(folder.read(file)).unwrap()
}

#[test]
fn a_text_keeps_the_path_and_gets_a_copy_where_that_would_lead_nowhere() {
    for (folder, end) in [(in_parts(), "/meshes/a.gltf#Top"), (in_one_file(), ".gltf#Top")] {
        assert_eq!(folder.expect(0, "convert fx/a.ember -o fx/b.ember").stderr, "");
        assert_eq!(folder.read("fx/b.ember"), folder.read("fx/a.ember"));
        assert!(
            folder.expect(0, "convert fx/a.ember -o far/away/a.ember --up z").stderr.contains("wrote far")
        );
        let (mesh, written) = (mesh_of(&folder, "far/away/a.ember"), text(&folder, "far/away/a.ember"));
        assert!(mesh.file.starts_with("meshes/a-") && mesh.file.ends_with(end), "{}", mesh.file);
        assert!(
            written.contains("# Mine.") && !written.contains("positions") && !written.contains("textures"),
            "{written}"
        );
        assert_eq!(mesh.positions, mesh_of(&folder, "fx/a.ember").positions);

        assert_eq!(folder.expect(0, "convert fx/a.ember -o far/away/b.ember").stderr, "");
        let copy = format!("far/away/{}", mesh.file.trim_end_matches("#Top"));
        folder.write(&copy, "retouched");
        assert!(folder.expect(1, "convert fx/a.ember -o far/away/b.ember").stderr.contains("in the way"));
        assert_eq!(folder.read(&copy), b"retouched");
        folder.expect(0, "convert fx/a.ember -o far/away/c.ember --keep-texture-names");
        assert_eq!(folder.read("far/away/c.ember"), folder.read("fx/a.ember"));
    }
}

#[test]
fn a_baked_file_has_the_numbers_and_its_text_has_them_once_the_file_is_gone() {
    let folder = in_one_file();
    folder.expect(0, "convert fx/a.ember -o fx/kept.emberc --keep-texture-names");
    assert_eq!(mesh_of(&folder, "fx/kept.emberc"), mesh_of(&folder, "fx/a.ember"));
    assert!(folder.expect(0, "convert fx/a.ember -o fx/a.emberc").stderr.contains("wrote 1 image"));
    folder.expect(0, "convert fx/a.emberc -o fx/b.ember");
    assert!(!text(&folder, "fx/b.ember").contains("positions"));
    assert_eq!(mesh_of(&folder, "fx/b.ember"), mesh_of(&folder, "fx/a.emberc"));

    std::fs::remove_file(folder.path("meshes/a.gltf")).unwrap();
    folder.expect(0, "convert fx/a.emberc -o fx/b.ember");
    assert_eq!(mesh_of(&folder, "fx/b.ember").file, "");
    folder.expect(0, "convert fx/a.ember -o far/away/a.ember");
    assert_eq!(folder.read("far/away/a.ember"), folder.read("fx/a.ember"));
}

#[test]
fn a_reload_watches_every_file_of_a_mesh() {
    let (folder, heard) = (in_parts(), RefCell::new(Vec::new()));
    load_observed(folder.path("fx/a.ember"), &LoadOptions::default(), &|path| {
        heard.borrow_mut().push(path.to_owned())
    })
    .unwrap();
    for name in ["meshes/a.gltf", "meshes/a.bin", "textures/dot.png"] {
        assert!(heard.borrow().iter().any(|path| path.ends_with(name)), "{name}: {heard:?}");
    }
}
