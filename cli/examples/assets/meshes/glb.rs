//! Writes binary glTF.

use glam::Vec3;
use serde_json::{Value, json};

use super::part::Part;

const FLOAT: u32 = 5126;
const UNSIGNED_SHORT: u32 = 5123;

/// A file with one mesh, which has a primitive and a material for each part.
pub fn encode(name: &str, parts: &[Part]) -> Vec<u8> {
    let (mut binary, mut views, mut accessors) = (Vec::new(), Vec::new(), Vec::new());
    let mut add = |bytes: Vec<u8>, mut accessor: Value| {
        accessor["bufferView"] = views.len().into();
        views.push(json!({ "buffer": 0, "byteOffset": binary.len(), "byteLength": bytes.len() }));
        binary.extend(bytes);
        binary.resize(binary.len().next_multiple_of(4), 0);
        accessors.push(accessor);
        accessors.len() - 1
    };
    let (mut primitives, mut materials) = (Vec::new(), Vec::new());
    for part in parts {
        let floats = |kind| json!({ "type": kind, "componentType": FLOAT, "count": part.positions.len() });
        let mut bounded = floats("VEC3");
        bounded["min"] = json!(part.positions.iter().copied().fold(Vec3::MAX, Vec3::min).to_array());
        bounded["max"] = json!(part.positions.iter().copied().fold(Vec3::MIN, Vec3::max).to_array());
        let attributes = json!({
            "POSITION": add(bytes(part.positions.iter().flat_map(Vec3::to_array)), bounded),
            "NORMAL": add(bytes(part.normals.iter().flat_map(Vec3::to_array)), floats("VEC3")),
            "TEXCOORD_0": add(bytes(part.uvs.iter().flat_map(|uv| uv.to_array())), floats("VEC2")),
        });
        let indices = add(
            part.indices.iter().flat_map(|index| index.to_le_bytes()).collect(),
            json!({ "type": "SCALAR", "componentType": UNSIGNED_SHORT, "count": part.indices.len() }),
        );
        primitives.push(json!({ "attributes": attributes, "indices": indices, "material": materials.len() }));
        let color = part.color.extend(1.0).to_array();
        materials.push(json!({ "pbrMetallicRoughness": { "baseColorFactor": color, "metallicFactor": 0 } }));
    }
    let document = json!({
        "asset": { "version": "2.0" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": name, "mesh": 0 }],
        "meshes": [{ "name": name, "primitives": primitives }],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{ "byteLength": binary.len() }],
    });
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + text.len() + binary.len()), word(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat()
}

fn bytes(floats: impl Iterator<Item = f32>) -> Vec<u8> {
    floats.flat_map(f32::to_le_bytes).collect()
}
