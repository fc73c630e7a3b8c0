//! A file's JSON, and the bytes that it refers to.

use std::{borrow::Cow, cell::OnceCell, io, mem};

use data_url::DataUrl;
use emberlane_common::{Asset, AssetError, AssetPath, Assets, Limits, Quoted, decode_text};
use gltf::{Glb, json};
use percent_encoding::percent_decode_str;
use serde::{Deserialize, de::IgnoredAny};

use super::{Result, copy, damaged, row, too_large};

/// The extensions that leave a file no plain vertices if it requires them.
const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];
/// The fewest values that an object stands for, as in any other JSON file.
const VALUES_PER_OBJECT: usize = 4;
const GLB_HEADER_BYTES: usize = 12;

/// The tables that are read. The crate's own root refuses an empty scene, and some animations.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Root {
    pub accessors: Vec<json::Accessor>,
    pub animations: Vec<IgnoredAny>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub images: Vec<json::Image>,
    pub materials: Vec<json::Material>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<json::Node>,
    pub samplers: Vec<json::texture::Sampler>,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub textures: Vec<json::Texture>,
}

#[derive(Deserialize)]
pub(super) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

/// What all versions of glTF have in common.
#[derive(Deserialize)]
struct Header {
    asset: json::Asset,
}

/// A parsed file. Its buffers and images are read when they are first needed.
pub(super) struct Document {
    pub root: Root,
    folder: AssetPath,
    /// The binary chunk of a `.glb`.
    chunk: Option<Vec<u8>>,
    buffers: Vec<OnceCell<Result<Vec<u8>>>>,
    images: Vec<OnceCell<Result<Vec<u8>>>>,
}

impl Document {
    pub fn parse(mut file: Asset, limits: &Limits, assets: &mut Assets<'_>) -> Result<Self> {
        let mut chunk = None;
        if file.bytes.starts_with(b"glTF") {
            (file.bytes, chunk) = split(&file.bytes)?;
        }
        let mut file = assets.admit_text(file).map_err(AssetError::damaged)?;
        let root = parse_json(&decode_text(&mem::take(&mut file.bytes)), limits)?;
        if let Some(name) = root.extensions_required.iter().find(|name| COMPRESSIONS.contains(&name.as_str()))
        {
            return Err(damaged(format_args!("it needs `{name}`; export it without compression")));
        }
        let unread = |count| Vec::from_iter(std::iter::repeat_with(OnceCell::new).take(count));
        let (buffers, images) = (unread(root.buffers.len()), unread(root.images.len()));
        Ok(Self { root, folder: file.path.parent(), chunk, buffers, images })
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize, assets: &mut Assets<'_>) -> Result<(&[u8], Option<usize>)> {
        let view = row(&self.root.buffer_views, "bufferViews", index)?;
        let buffer = view.buffer.value();
        let bytes = match &row(&self.root.buffers, "buffers", buffer)?.uri {
            Some(uri) => self.fetch(uri, &self.buffers[buffer], assets)?,
            None => (self.chunk.as_deref().filter(|_| buffer == 0))
                .ok_or_else(|| damaged(format_args!("`buffers[{buffer}]` has no data")))?,
        };
        let start = view.byte_offset.map_or(0, size);
        let bytes = bytes.get(start..start.saturating_add(size(view.byte_length)));
        let bytes = bytes
            .ok_or_else(|| damaged(format_args!("`bufferViews[{index}]` runs past the end of its buffer")))?;
        Ok((bytes, view.byte_stride.map(|stride| stride.0)))
    }

    /// The encoded bytes of an image.
    pub fn image(&self, index: usize, assets: &mut Assets<'_>) -> Result<&[u8]> {
        let image = row(&self.root.images, "images", index)?;
        match (&image.uri, image.buffer_view) {
            (Some(uri), _) => self.fetch(uri, &self.images[index], assets),
            (None, Some(view)) => Ok(self.view(view.value(), assets)?.0),
            (None, None) => Err(damaged(format_args!("`images[{index}]` has no data"))),
        }
    }

    fn fetch<'a>(
        &self,
        uri: &str,
        cell: &'a OnceCell<Result<Vec<u8>>>,
        assets: &mut Assets<'_>,
    ) -> Result<&'a [u8]> {
        let read = || {
            let Some(path) = path_of(uri) else {
                let bytes = DataUrl::process(uri).ok().and_then(|data| data.decode_to_vec().ok());
                return bytes
                    .map(|(bytes, _)| bytes)
                    .ok_or_else(|| damaged("a `data:` URI in it is damaged"));
            };
            let file = assets.find(&path, std::slice::from_ref(&self.folder)).map_err(|cause| {
                AssetError::missing(io::Error::new(
                    cause.kind(),
                    format!("its file {}: {cause}", Quoted(&path)),
                ))
            })?;
            refuse_pointer(&file.bytes, format_args!("its file {}", Quoted(&path))).map(|()| file.bytes)
        };
        cell.get_or_init(read).as_deref().map_err(copy)
    }
}

/// The path in a URI, or `None` if that holds the data itself.
pub(super) fn path_of(uri: &str) -> Option<Cow<'_, str>> {
    let is_data = uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"));
    (!is_data).then(|| percent_decode_str(uri).decode_utf8_lossy())
}

/// A count or an offset. One that does not fit is past the end of anything.
pub(super) fn size(number: json::validation::USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}

/// The JSON and the binary chunk of a `.glb`.
fn split(bytes: &[u8]) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
    let length =
        bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&length| u32::from_le_bytes(length) as usize);
    let bytes = length.and_then(|length| bytes.get(..length)).filter(|bytes| bytes.len() >= GLB_HEADER_BYTES);
    match Glb::from_slice(bytes.ok_or_else(|| damaged("the file is cut short"))?) {
        Ok(glb) => Ok((glb.json.into_owned(), glb.bin.map(Cow::into_owned))),
        Err(gltf::Error::Binary(gltf::binary::Error::Version(version))) => {
            Err(other_version(&version.to_string()))
        }
        Err(cause) => Err(damaged(format_args!("its chunks are damaged: {cause}"))),
    }
}

fn parse_json(text: &str, limits: &Limits) -> Result<Root> {
    refuse_pointer(text.as_bytes(), "it")?;
    if !text.trim_start().starts_with('{') {
        return Err(damaged("it is not glTF; export it as a `.glb` or a `.gltf`"));
    }
    // Each value follows one of these marks.
    let count = |mark| text.bytes().filter(|&byte| byte == mark).count();
    let objects = count(b'{');
    if (objects + count(b'[') + count(b',')).max(objects * VALUES_PER_OBJECT) > limits.values {
        return Err(too_large(format_args!("it has more than the limit of {} values", limits.values)));
    }
    let Header { asset } = json::deserialize::from_str(text).map_err(malformed)?;
    if asset.version.split('.').next() != Some("2") {
        return Err(other_version(&asset.version));
    }
    // glTF lets an integer be written as `4.0`, and the crate does not. The first error is the one with a place.
    json::deserialize::from_str(text).or_else(|error| {
        let mut tree = json::deserialize::from_str(text).map_err(malformed)?;
        make_whole(&mut tree);
        json::deserialize::from_value(tree).map_err(|_| malformed(error))
    })
}

/// Makes an integer of each number that can be one.
fn make_whole(value: &mut json::Value) {
    match value {
        json::Value::Array(items) => items.iter_mut().for_each(make_whole),
        json::Value::Object(keys) => keys.values_mut().for_each(make_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
                *value = (number as u32).into();
            }
        }
    }
}

/// A clone without Git LFS has a short text in place of each large file.
fn refuse_pointer(bytes: &[u8], subject: impl std::fmt::Display) -> Result<()> {
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(damaged(format_args!(
            "{subject} is a Git LFS pointer; fetch the file with `git lfs pull`"
        )));
    }
    Ok(())
}

fn other_version(version: &str) -> AssetError {
    damaged(format_args!("it is of version {} of glTF, and only 2 is read", Quoted(version)))
}

/// The cause may quote any length of the file.
fn malformed(error: json::Error) -> AssetError {
    const LONGEST: usize = 120;
    let whole = error.to_string();
    let cause = whole.rsplit_once(" at line ").map_or(&*whole, |(cause, _)| cause);
    let cause = String::from_iter(cause.chars().take(LONGEST));
    damaged(format_args!("at line {}, column {} of its JSON: {cause}", error.line(), error.column()))
}
