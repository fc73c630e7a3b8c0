//! A mesh's file, with the files beside it, as an effect draws it and emits from it.

use crate::bundle::Bundle;
use crate::files::load_and_play;

const EFFECT: &str = "version = 2
meshes = ['a.gltf', 'a.gltf#top']
emitters = [{ rate = 300, shape.mesh = 0, direction = 'normal' }, { rate = 300, shape.mesh = 1 }]
pools = [{ draw.geometry.model.mesh = 0 }]";

/// It has all that the reader knows of, with a row on each line for the mutator to repeat.
const JSON: &str = r#"{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
"extensionsUsed": ["KHR_texture_transform", "EXT_other"], "extensionsRequired": ["KHR_mesh_quantization"],
"nodes": [
{"children": [1, 2], "scale": [-1, 2, 1], "rotation": [0, 0.6, 0, 0.8], "translation": [1, 2, 3]},
{"name": "top", "mesh": 0, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 4, 5, 6, 1]},
{"mesh": 0, "skin": 0}],
"meshes": [{"name": "square", "primitives": [
{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0, "mode": 4},
{"attributes": {"POSITION": 4, "TEXCOORD_1": 2, "COLOR_0": 1}, "material": 1, "mode": 5},
{"attributes": {"POSITION": 0, "JOINTS_0": 2}, "targets": [{"POSITION": 1}], "mode": 6}]}],
"materials": [
{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1], "baseColorTexture": {"index": 0}}},
{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorTexture": {"index": 1, "texCoord": 1,
"extensions": {"KHR_texture_transform": {"offset": [0, 1], "rotation": 1, "scale": [2, 2]}}}}}],
"textures": [{"source": 0, "sampler": 0}, {"source": 1}],
"samplers": [{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729}],
"images": [{"uri": "d%6Ft.png"}, {"bufferView": 2}],
"accessors": [
{"bufferView": 0, "byteOffset": 0, "componentType": 5126, "type": "VEC3", "count": 4},
{"bufferView": 1, "componentType": 5120, "normalized": true, "type": "VEC3", "count": 4},
{"bufferView": 0, "componentType": 5123, "normalized": true, "type": "VEC2", "count": 4},
{"bufferView": 1, "componentType": 5121, "type": "SCALAR", "count": 6},
{"componentType": 5126, "type": "VEC3", "count": 4, "sparse": {"count": 3,
"indices": {"bufferView": 1, "byteOffset": 0, "componentType": 5121}, "values": {"bufferView": 0, "byteOffset": 12}}}],
"bufferViews": [
{"buffer": 0, "byteOffset": 0, "byteLength": 48, "byteStride": 12},
{"buffer": 1, "byteLength": 12},
{"buffer": 0, "byteOffset": 48, "byteLength": IMAGE}],
"buffers": [{"uri": "a.bin"}, {"uri": "data:application/octet-stream;base64,AAECAgEDAAECAgED"}]}"#;

/// Its first file is read as a `.glb` or a `.gltf`, whichever it starts like.
pub fn check(input: &[u8]) -> bool {
    let mut bundle = Bundle::new("a.gltf", input);
    bundle.path = bundle.path.replace("a.gltf", "main.ember");
    bundle.source = bundle.source.with(&bundle.path, EFFECT);
    let limits = &mut bundle.options.limits;
    limits.model_bytes = limits.model_bytes.min(1 << 20);
    let Some(loaded) = load_and_play(&bundle) else { return false };
    for mesh in &loaded.effect.meshes {
        assert!(
            !mesh.triangles.is_empty() && mesh.normals.iter().all(|normal| normal.is_normalized()),
            "{mesh:?}"
        );
    }
    !loaded.diagnostics.iter().any(|warning| warning.message.contains("octahedron for the mesh `a.gltf`"))
}

pub fn seeds() -> Vec<Vec<u8>> {
    let image = include_bytes!("../seeds/textures/rgba.png");
    let square: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];
    let buffer = [square.map(f32::to_le_bytes).as_flattened(), image].concat();
    let json = JSON.replace("IMAGE", &image.len().to_string());
    let without_scenes = json.replace("\"scenes\"", "\"scenery\"");
    [json, without_scenes].map(|json| [json.as_bytes(), b"\n>>> a.bin\n", &buffer].concat()).into()
}
