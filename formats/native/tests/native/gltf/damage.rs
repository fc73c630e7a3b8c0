//! Files that are damaged, huge or something else.

use emberlane_common::Limits;
use serde_json::{Value, json};

use super::fixture::*;

/// The code and the cause of the only warning, which has to come with the stand-in.
#[track_caller]
fn refusal_within(limits: Limits, name: &str, files: &[(&str, &[u8])]) -> String {
    let (imported, diagnostics) = import_within(limits, &drawing(name), files);
    let [warning] = &diagnostics[..] else { panic!("{diagnostics:?}") };
    let mesh = &imported.effect.meshes[0];
    assert_eq!((mesh.triangles.len(), &*mesh.file), (8, name));
    let (whole, start) =
        (warning.to_string(), format!("a.ember:2:11: using an octahedron for the mesh `{name}`: "));
    format!("{}: {}", warning.code, whole.strip_prefix(&start).expect(&whole))
}

#[track_caller]
fn refusal(bytes: &[u8]) -> String {
    refusal_within(Limits::default(), "a.glb", &[("fx/a.glb", bytes)])
}

#[test]
fn each_fault_in_the_json_is_named() {
    let sparse = |count, view| json!({ "count": count, "indices": { "bufferView": view, "componentType": UNSIGNED_BYTE }, "values": { "bufferView": 0 } });
    let doubling = Value::from_iter(
        (1..60).map(|next| json!({ "children": [next, next] })).chain([json!({ "mesh": 0 })]),
    );
    for (pointer, value, expected) in [
        ("/asset/version", json!("1.0"), "it is of version `1.0` of glTF, and only 2 is read"),
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "it needs `KHR_draco_mesh_compression`",
        ),
        ("/scene", json!(3), "it refers to `scenes[3]`, and has no such row"),
        ("/scenes/0/nodes", json!([]), "it has no triangles"),
        ("/nodes/0/children", json!([0]), "`nodes[0]` has two parents, or lies below itself"),
        ("/nodes/0/children", json!([1]), "it refers to `nodes[1]`"),
        ("/nodes", doubling, "`nodes[1]` has two parents"),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "`meshes[0]` has a position or a texture coordinate beyond"),
        ("/nodes/0/scale", json!([1e300, 1, 1]), "`meshes[0]` has a position or a texture coordinate beyond"),
        ("/nodes/0/mesh", json!("x".repeat(9999)), "at line 1, column"),
        ("/meshes/0/primitives/0/mode", json!(7), "`meshes[0]` has an unknown `mode`"),
        ("/meshes/0/primitives/0/material", json!(0), "it refers to `materials[0]`"),
        ("/meshes/0/primitives/0/indices", json!(0), "`accessors[0]` is of the wrong type"),
        ("/accessors/0/count", json!(u64::MAX), "`accessors[0]` does not fit its buffer view"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "`accessors[0]` does not fit its buffer view"),
        ("/accessors/0/bufferView", Value::Null, "`accessors[0]` has no data"),
        ("/accessors/0/sparse", sparse(u64::MAX, 3), "`accessors[0]` has a damaged `sparse`"),
        ("/accessors/0/sparse", sparse(4, 2), "`accessors[0]` has a sparse index past its end"),
        ("/accessors/1/count", json!(3), "`meshes[0]` has attributes of different lengths"),
        ("/bufferViews/0/byteStride", json!(4), "`accessors[0]` does not fit its buffer view"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "`bufferViews[0]` runs past the end of its buffer"),
        ("/buffers/0/uri", json!("data:;base64,?"), "a `data:` URI in it is damaged"),
    ] {
        let mut file = Gltf::square().with(pointer, value);
        // Read as indices, these bytes of the first UV are past the last vertex.
        file.bin[96] = 9;
        let found = refusal(&file.glb());
        assert!(
            found.starts_with(&format!("damaged-asset: {expected}")) && found.len() < 200,
            "{pointer}: {found}"
        );
    }
}

#[test]
fn bad_numbers_and_other_files_are_named() {
    let with_bytes = |at: usize, bytes: &[u8]| {
        let mut file = Gltf::square();
        file.bin[at..at + bytes.len()].copy_from_slice(bytes);
        file.glb()
    };
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
    for (bytes, expected) in [
        (with_bytes(4, &f32::NAN.to_le_bytes()), "`accessors[0]` holds a number that is not finite"),
        (with_bytes(128, &[4]), "`meshes[0]` has an index past its last vertex"),
        (b"glTF\x02\0\0\0\x04\0\0\0".into(), "the file is cut short"),
        (b"glTF\x01\0\0\0\x0c\0\0\0".into(), "it is of version `1` of glTF, and only 2 is read"),
        (b"v 0 0 0\nf 1 1 1".into(), "it is not glTF; export it as a `.glb` or a `.gltf`"),
        (pointer.into(), "it is a Git LFS pointer; fetch the file with `git lfs pull`"),
    ] {
        assert_eq!(refusal(&bytes), format!("damaged-asset: {expected}"));
    }
    let with_buffer = |uri| {
        refusal_within(
            Limits::default(),
            "a.gltf",
            &[("fx/a.gltf", &Gltf::square().text(uri)), ("fx/a.bin", pointer)],
        )
    };
    assert!(with_buffer("a.bin").starts_with("damaged-asset: its file `a.bin` is a Git LFS pointer"));
    assert_eq!(
        with_buffer("%2e%2e/%2e%2e/a.bin"),
        "missing-asset: its file `../../a.bin`: it is outside the asset root"
    );
    assert_eq!(
        refusal_within(Limits::default(), "../../a.glb", &[]),
        "missing-asset: it is outside the asset root"
    );
}

#[test]
fn a_picked_node_may_not_lie_in_a_cycle() {
    let file = Gltf::square()
        .with("/nodes", json!([{ "children": [1] }, { "children": [0, 2] }, { "name": "a", "mesh": 0 }]));
    assert!(
        refusal_within(Limits::default(), "a.glb#a", &[("fx/a.glb", &file.glb())])
            .ends_with("lies below itself")
    );
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    const MEMORY: &str = "over-limit: the meshes take more memory than the limit `model_bytes` allows";
    let sparse = json!({ "count": 0, "indices": { "bufferView": 0, "componentType": UNSIGNED_BYTE }, "values": { "bufferView": 0 } });
    let hollow =
        Gltf::square().with("/accessors/0/bufferView", Value::Null).with("/accessors/0/sparse", sparse);
    for count in [1 << 30, u64::MAX] {
        assert_eq!(refusal(&hollow.clone().with("/accessors/0/count", count.into()).glb()), MEMORY);
    }
    // Each of many nodes has each of many primitives, even empty ones.
    let crowd = |primitives: Vec<Value>| {
        let file = Gltf::square()
            .with("/scenes", Value::Null)
            .with("/nodes", vec![json!({ "mesh": 0 }); 3000].into());
        file.with("/meshes/0/primitives", primitives.into())
    };
    assert_eq!(refusal(&crowd(vec![json!({ "attributes": {} }); 3000]).glb()), MEMORY);
    let primitive = |material| json!({ "attributes": { "POSITION": 0 }, "material": material });
    let striped = crowd(vec![primitive(0), primitive(1)])
        .with("/materials", json!([{}, { "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] } }]));
    assert_eq!(refusal(&striped.glb()), "over-limit: it has more than the limit of 4096 parts");

    let (mut limits, file) = (Limits::default(), Gltf::square().glb());
    limits.values = 50;
    assert_eq!(
        refusal_within(limits, "a.glb", &[("fx/a.glb", &file)]),
        "over-limit: it has more than the limit of 50 values"
    );
    (limits.values, limits.text_bytes) = (1000, 300);
    assert!(refusal_within(limits, "a.glb", &[("fx/a.glb", &file)]).starts_with("over-limit: the texts"));
}

#[test]
fn each_emitters_copy_of_a_mesh_counts() {
    let file = Gltf::square()
        .with("/scenes", Value::Null)
        .with("/nodes", vec![json!({ "mesh": 0 }); 1000].into())
        .glb();
    let warnings = |emitters| {
        let lines = format!(
            "meshes = ['a.glb']\npools = [{{}}]\nemitters = [{}]",
            "{ shape.mesh = 0 },".repeat(emitters)
        );
        import(&lines, &[("fx/a.glb", &file)]).1
    };
    assert_eq!(warnings(2), [""; 0]);
    assert!(warnings(1000)[0].starts_with("over-limit a.ember:2:11: using an octahedron"));
}

#[test]
fn every_truncation_gets_the_stand_in() {
    let file = Gltf::embedded([1; 4]);
    let glb = file.glb();
    for length in 0..glb.len() {
        assert!(refusal(&glb[..length]).starts_with("damaged-asset"));
        // With a header that agrees, the chunks are what falls short.
        if let Some(rest) = glb[..length].get(12..) {
            refusal(&[&glb[..8], &(length as u32).to_le_bytes(), rest].concat());
        }
    }
    let text = file.text("a.bin");
    (0..text.len()).step_by(7).for_each(|length| _ = refusal(&text[..length]));
    // The indices are the last that the mesh needs.
    for length in 0..134 {
        refusal_within(
            Limits::default(),
            "a.gltf",
            &[("fx/a.gltf", &text), ("fx/a.bin", &file.bin[..length])],
        );
    }
}

#[test]
fn any_change_gives_a_mesh_that_compiles() {
    fn pointers(value: &Value, path: String, all: &mut Vec<String>) {
        match value {
            Value::Array(items) => {
                items.iter().zip(0..).for_each(|(it, at)| pointers(it, format!("{path}/{at}"), all))
            }
            Value::Object(keys) => {
                keys.iter().for_each(|(key, it)| pointers(it, format!("{path}/{key}"), all))
            }
            _ => all.push(path),
        }
    }
    let sparse = json!({ "count": 1, "indices": { "bufferView": 3, "byteOffset": 0, "componentType": UNSIGNED_BYTE }, "values": { "bufferView": 1, "byteOffset": 0 } });
    let whole = Gltf::embedded([1; 4])
        .with("/accessors/0/sparse", sparse)
        .with("/bufferViews/0/byteStride", json!(12))
        .with(&format!("{PRIMITIVE}/mode"), json!(4))
        .with(
            "/nodes",
            json!([{ "children": [1], "rotation": [0, 0, 0, 1] }, { "mesh": 0, "scale": [1, 1, 1] }]),
        );
    let (mut random, mut all, mut loaded) = (fastrand::Rng::with_seed(7), Vec::new(), 0);
    pointers(&whole.json, String::new(), &mut all);
    let odd = json!([
        0,
        0,
        1,
        2,
        3,
        4,
        5,
        6,
        13,
        5120,
        5122,
        5125,
        5126,
        u32::MAX,
        u64::MAX,
        -1,
        1e38,
        1e-44,
        "VEC2",
        "MAT4",
        null
    ]);
    for _ in 0..2000 {
        let mut file = whole.clone();
        for _ in 0..random.usize(1..3) {
            *file.json.pointer_mut(random.choice(&all).unwrap()).unwrap() =
                random.choice(odd.as_array().unwrap()).unwrap().clone();
        }
        file.bin[random.usize(..whole.bin.len())] = random.u8(..);
        let (imported, warnings) = import(&drawing("a.glb"), &[("fx/a.glb", &file.glb())]);
        let mesh = &imported.effect.meshes[0];
        assert!(mesh.normals.iter().all(|normal| normal.is_normalized()), "{mesh:?}");
        loaded += usize::from(warnings.is_empty());
    }
    assert!((50..1500).contains(&loaded), "{loaded}");
}
