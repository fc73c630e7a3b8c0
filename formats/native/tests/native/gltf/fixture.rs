//! Writes glTF files, and loads effects that name them.

use std::path::Path;

use emberlane::{Program, effect::Mesh};
use emberlane_common::{AssetPath, Context, Diagnostic, Format, Imported, Limits, MemorySource};
use emberlane_native::Native;
use serde_json::{Value, json};

pub const FLOAT: u32 = 5126;
pub const SHORT: u32 = 5122;
pub const UNSIGNED_BYTE: u32 = 5121;
pub const UNSIGNED_SHORT: u32 = 5123;

/// A square that faces +Z, in the order of a strip.
pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
pub const UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 0.0]];
/// The pointer to the primitive of [`Gltf::square`].
pub const PRIMITIVE: &str = "/meshes/0/primitives/0";

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Gltf {
    /// One node with the square. Its accessors and views are positions, normals, UVs and indices.
    pub fn square() -> Self {
        let primitive =
            json!({ "attributes": { "POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2 }, "indices": 3 });
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [primitive] }], "accessors": [], "bufferViews": [], "buffers": [{}],
        });
        let mut file = Self { json, bin: Vec::new() };
        file.floats(&SQUARE);
        file.floats(&[[0.0, 0.0, 1.0]; 4]);
        file.floats(&UVS);
        file.accessor(&[0, 1, 2, 2, 1, 3], UNSIGNED_BYTE, "SCALAR", 6);
        file
    }

    /// The square with an orange material, whose texture is this `image`.
    pub fn textured(image: Value) -> Self {
        let pbr = json!({ "baseColorFactor": [1, 0.5, 0, 0.25], "baseColorTexture": { "index": 0 } });
        Self::square()
            .with("/materials", json!([{ "pbrMetallicRoughness": pbr }]))
            .with("/textures", json!([{ "source": 0 }]))
            .with("/images", json!([image]))
            .with(&format!("{PRIMITIVE}/material"), json!(0))
    }

    /// The textured square with its image inside.
    pub fn embedded(pixel: [u8; 4]) -> Self {
        let mut file = Self::textured(json!({ "bufferView": 4, "mimeType": "image/png" }));
        file.view(&png(pixel));
        file
    }

    /// Sets the key at a JSON pointer, or removes it for `null`.
    pub fn with(mut self, pointer: &str, value: Value) -> Self {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let parent = self.json.pointer_mut(parent).unwrap().as_object_mut().unwrap();
        _ = if value.is_null() { parent.remove(key) } else { parent.insert(key.into(), value) };
        self
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len() });
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = self.bin.len().into();
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, kind: &str, count: usize) -> usize {
        let view = self.view(bytes);
        self.push(
            "accessors",
            json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }),
        )
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes = Vec::from_iter(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        self.accessor(&bytes, FLOAT, &format!("VEC{N}"), elements.len())
    }

    pub fn push(&mut self, table: &str, row: Value) -> usize {
        let rows = self.json[table].as_array_mut().unwrap();
        rows.push(row);
        rows.len() - 1
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let chunks =
            [&word(json.len())[..], b"JSON", &json, &word(self.bin.len()), b"BIN\0", &self.bin].concat();
        [&b"glTF"[..], &word(2), &word(12 + chunks.len()), &chunks].concat()
    }

    /// A `.gltf` whose buffer is at `uri`.
    pub fn text(&self, uri: &str) -> Vec<u8> {
        format!("{:#}", self.clone().with("/buffers/0/uri", uri.into()).json).into_bytes()
    }

    /// The mesh, which has to load without a warning.
    #[track_caller]
    pub fn mesh(&self) -> Mesh {
        clean(&drawing("a.glb"), &[("fx/a.glb", &self.glb())]).effect.meshes.remove(0)
    }
}

pub fn data_uri(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let digits = bytes.chunks(3).flat_map(|three| {
        let bits =
            three.iter().zip([16, 8, 0]).map(|(&byte, shift)| usize::from(byte) << shift).sum::<usize>();
        (0..4).map(move |at| if at > three.len() { '=' } else { DIGITS[bits >> (18 - 6 * at) & 63].into() })
    });
    format!("data:application/octet-stream;base64,{}", String::from_iter(digits))
}

pub fn png(pixel: [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&pixel).unwrap();
    bytes
}

/// The lines of an effect that draws the mesh `name`.
pub fn drawing(name: &str) -> String {
    format!("meshes = ['{name}']\nemitters = [{{}}]\npools = [{{ draw.geometry.model.mesh = '{name}' }}]")
}

/// Imports `fx/a.ember`, which has these lines after its version.
#[track_caller]
pub fn import_within(limits: Limits, lines: &str, files: &[(&str, &[u8])]) -> (Imported, Vec<Diagnostic>) {
    let source =
        files.iter().fold(MemorySource::default(), |source, &(path, bytes)| source.with(path, bytes));
    let mut context = Context::new(&source, limits);
    context.location = AssetPath::new("fx/a.ember");
    let imported =
        Native.import(Path::new("a.ember"), format!("version = 2\n{lines}").as_bytes(), &mut context);
    let diagnostics = context.diagnostics.into_vec();
    let imported = imported.unwrap_or_else(|| panic!("{diagnostics:?}"));
    Program::compile(&imported.effect).unwrap();
    assert_eq!(imported.images.len(), imported.effect.textures.len());
    (imported, diagnostics)
}

/// With each warning as its code, place and message.
#[track_caller]
pub fn import(lines: &str, files: &[(&str, &[u8])]) -> (Imported, Vec<String>) {
    let (imported, diagnostics) = import_within(Limits::default(), lines, files);
    (imported, diagnostics.iter().map(|it| format!("{} {it}", it.code)).collect())
}

#[track_caller]
pub fn clean(lines: &str, files: &[(&str, &[u8])]) -> Imported {
    let (imported, warnings) = import(lines, files);
    assert!(warnings.is_empty(), "{warnings:?}");
    imported
}

/// Each triangle has an area, and by the right-hand rule faces as its corners' normals do.
#[track_caller]
pub fn assert_faces_outward(mesh: &Mesh) {
    for corners in &mesh.triangles {
        let [a, b, c] = corners.map(|vertex| mesh.positions[vertex as usize]);
        let face = (b - a).cross(c - a).normalize();
        assert!(corners.iter().all(|&vertex| mesh.normals[vertex as usize].dot(face) > 0.5), "{mesh:?}");
    }
}
