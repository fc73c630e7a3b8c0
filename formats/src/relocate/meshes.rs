//! Meshes for a text that names their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{cell::RefCell, io};

use emberlane::{Effect, effect::Mesh};
use emberlane_common::{AssetPath, AssetSource, Context, Entry, Image, Limits, fold_name};
use emberlane_native::{find_meshes, split_mesh_name, unload_meshes};

use super::stem_of;
use crate::root::{self, Root};
use crate::{LoadError, LoadOptions, Loaded};

/// Beside the native file.
const FOLDER: &str = "meshes";

type Files = BTreeMap<AssetPath, Vec<u8>>;

impl Loaded {
    /// Readies an effect that was loaded `from` a file with `options` to be written as text. Each mesh that its
    /// `file` still gives is [unloaded](unload_meshes). Any other keeps its numbers and loses its `file`.
    ///
    /// If a text at the path `to` would find other meshes or none, they get names under `meshes/` that have a hash of
    /// their content. Returns the files that the caller then has to write, by their paths from the folder of `to`.
    ///
    /// # Errors
    /// If either folder cannot be opened.
    pub fn relocate_meshes(
        &mut self,
        from: &Path,
        to: Option<&Path>,
        options: &LoadOptions,
    ) -> Result<Vec<(String, Vec<u8>)>, LoadError> {
        let (effect, limits) = (&mut self.effect, options.limits);
        if effect.meshes.iter().all(|mesh| mesh.file.is_empty()) {
            return Ok(Vec::new());
        }
        let (source, location) = root::open(from, options.asset_root.as_deref())?;
        let (here, files) = find(effect, source, &location, limits);
        let there = to.map(|to| root::open(to, None)).transpose()?;
        let has_moved =
            there.is_some_and(|(source, location)| find(effect, source, &location, limits).0 != here);
        for (mesh, found) in effect.meshes.iter_mut().zip(&here.0) {
            if (&mesh.positions, &mesh.triangles, &mesh.uvs)
                != (&found.positions, &found.triangles, &found.uvs)
            {
                mesh.file.clear();
            }
        }
        unload_meshes(effect);
        self.images.truncate(effect.textures.len());
        let folder = location.as_ref().map(AssetPath::parent).unwrap_or_default();
        Ok(if has_moved { copy(&mut effect.meshes, &folder, files) } else { Vec::new() })
    }
}

/// What the meshes of `effect` are to a file at `location`, and the files that they come from.
fn find(effect: &Effect, root: Root, location: &Option<AssetPath>, limits: Limits) -> (Found, Files) {
    let source = Recorded { root, files: RefCell::default() };
    let mut context = Context::new(&source, limits);
    context.location = location.clone();
    (find_meshes(effect, &mut context), source.files.take())
}

type Found = (Vec<Mesh>, Vec<Option<Image>>);

/// Gives `files` their new paths, and the `meshes` of an effect in `folder` the names to match. Missing ones keep
/// theirs.
fn copy(meshes: &mut [Mesh], folder: &AssetPath, files: Files) -> Vec<(String, Vec<u8>)> {
    let spellings = BTreeMap::from_iter(files.keys().map(|path| (fold_name(path.as_str()), path)));
    let path_of = |mesh: &Mesh| {
        let tried = [folder, &AssetPath::default()].map(|folder| folder.join(split_mesh_name(&mesh.file).0));
        tried.into_iter().flatten().find_map(|path| {
            files
                .get_key_value(&path)
                .map(|found| found.0)
                .or(spellings.get(&fold_name(path.as_str())).copied())
        })
    };
    let own = Vec::from_iter(meshes.iter().map(path_of));
    let Some(first) = own.iter().flatten().next() else { return Vec::new() };
    // Files that refer to others keep their layout, in one folder.
    let shared = (!files.keys().all(|path| own.contains(&Some(path)))).then(|| {
        let mut hash = crc32fast::Hasher::new();
        files.values().for_each(|bytes| hash.update(bytes));
        format!("{FOLDER}/{}-{:08x}", stem_of(first.as_str()), hash.finalize())
    });
    let rename = |(path, bytes): (&AssetPath, &Vec<u8>)| match &shared {
        Some(shared) => format!("{shared}/{path}"),
        None => {
            let extension = if bytes.starts_with(b"glTF") { "glb" } else { "gltf" };
            format!("{FOLDER}/{}-{:08x}.{extension}", stem_of(path.as_str()), crc32fast::hash(bytes))
        }
    };
    let names = BTreeMap::from_iter(files.iter().map(|file| (file.0.clone(), rename(file))));
    for (mesh, path) in meshes.iter_mut().zip(own) {
        if let Some(path) = path {
            mesh.file.replace_range(..split_mesh_name(&mesh.file).0.len(), &names[path]);
        }
    }
    names.into_values().zip(files.into_values()).collect()
}

/// A root that keeps what is read from it.
struct Recorded {
    root: Root,
    files: RefCell<Files>,
}

impl AssetSource for Recorded {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.root
            .read(path, max_bytes)
            .inspect(|bytes| _ = self.files.borrow_mut().insert(path.clone(), bytes.clone()))
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        self.root.list(folder, max_entries)
    }

    fn display_path(&self, path: &AssetPath) -> PathBuf {
        self.root.display_path(path)
    }
}
