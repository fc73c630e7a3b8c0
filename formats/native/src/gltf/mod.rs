//! Meshes and images from glTF files.
//!
//! The `gltf` crate splits a `.glb` and gives the JSON its types. Its validation and its readers are not used, since
//! they panic on some damaged files: each index, count and offset is checked here, where it is followed.

mod accessor;
mod document;
mod material;
mod primitive;
mod scene;

use std::{collections::HashMap, fmt::Display, io, rc::Rc};

use emberlane_common::{AssetError, AssetPath, Assets, Code, Image, Limits};

use crate::meshes::{Model, Wanted, split_name};
use document::Document;

type Result<T> = std::result::Result<T, AssetError>;

/// What follows the `#` in the name of a texture that lies inside a file, before its index there.
const IMAGE: &str = "image";

/// The glTF files of one load, each of which is read once.
pub(crate) struct Files {
    /// The folders that names are tried from.
    folders: [AssetPath; 2],
    limits: Limits,
    budget: Budget,
    by_name: HashMap<String, Result<Rc<Document>>>,
}

impl Files {
    /// For an effect whose file is at `location`.
    pub fn new(location: Option<&AssetPath>, limits: Limits) -> Self {
        let folders = [location.map(AssetPath::parent).unwrap_or_default(), AssetPath::default()];
        Self { folders, limits, budget: Budget(limits.model_bytes), by_name: HashMap::new() }
    }

    /// The mesh that a [`Mesh::file`](emberlane::effect::Mesh::file) means.
    pub fn mesh(&mut self, name: &str, wanted: Wanted, assets: &mut Assets<'_>) -> Result<Model> {
        let (path, pick) = split_name(name);
        let (document, before) = (self.open(path, assets)?, self.budget.0);
        let mut builder = primitive::Builder::new(&document, path, wanted, &mut self.budget);
        for (mesh, transform) in scene::placed_meshes(&document, pick, builder.budget, assets)? {
            builder.add(mesh, transform, assets)?;
        }
        let model = builder.finish()?;
        assets.count_own_memory(before - self.budget.0);
        Ok(model)
    }

    /// The pixels of a texture, if its name is that of an image inside a glTF file.
    pub fn image(&mut self, name: &str, assets: &mut Assets<'_>) -> Option<Result<Image>> {
        let (path, pick) = split_name(name);
        let index = pick?.strip_prefix(IMAGE)?.parse().ok()?;
        Some(self.open(path, assets).and_then(|document| {
            Image::decode(document.image(index, assets)?, assets).map_err(AssetError::damaged)
        }))
    }

    fn open(&mut self, path: &str, assets: &mut Assets<'_>) -> Result<Rc<Document>> {
        let open = || {
            let file = assets.find(path, &self.folders).map_err(AssetError::missing)?;
            Document::parse(file, &self.limits, assets).map(Rc::new)
        };
        self.by_name.entry(path.to_owned()).or_insert_with(open).as_ref().map(Rc::clone).map_err(copy)
    }
}

/// What is left of the limit `model_bytes`. A mesh that fails gives nothing back, so it bounds time too.
struct Budget(u64);

impl Budget {
    /// Takes `count` things of `bytes` each.
    fn take(&mut self, count: usize, bytes: u64) -> Result<()> {
        let left = self.0.checked_sub((count as u64).saturating_mul(bytes));
        self.0 =
            left.ok_or_else(|| too_large("the meshes take more memory than the limit `model_bytes` allows"))?;
        Ok(())
    }
}

/// The row at `index` of the file's `table`.
fn row<'a, T>(rows: &'a [T], table: &str, index: usize) -> Result<&'a T> {
    rows.get(index)
        .ok_or_else(|| damaged(format_args!("it refers to `{table}[{index}]`, and has no such row")))
}

fn damaged(cause: impl Display) -> AssetError {
    AssetError::damaged(io::Error::other(cause.to_string()))
}

fn too_large(cause: impl Display) -> AssetError {
    AssetError::new(Code::OVER_LIMIT, io::Error::other(cause.to_string()))
}

fn copy(error: &AssetError) -> AssetError {
    AssetError::new(error.code, io::Error::other(error.to_string()))
}
