//! A file that the host has named itself, and that may therefore lie outside the asset root.

use std::io;
use std::path::{Path, PathBuf};

use emberlane_common::{AssetPath, AssetSource, Choices, Cloud, Entry, read_regular_file};

use crate::root::Root;

/// The folder in which the file appears under the root.
const FOLDER: &str = ".chosen";

/// The files under an asset root, and the image of a spawn cloud.
pub(crate) struct WithExternalFile {
    root: Root,
    external: Option<(AssetPath, PathBuf)>,
}

impl WithExternalFile {
    /// If the cloud's image is the path of a file on disk, `choices` gets its name in this source.
    pub fn new(root: Root, choices: &mut Choices) -> Self {
        let mut external = None;
        if let Some(Cloud::Image(name)) = &mut choices.cloud
            && let Some(file_name) = Path::new(name).file_name().filter(|_| Path::new(name).is_file())
            && let Some(inside) = AssetPath::new(&format!("{FOLDER}/{}", file_name.to_string_lossy()))
        {
            let on_disk = std::mem::replace(name, format!("/{inside}"));
            external = Some((inside, on_disk.into()));
        }
        Self { root, external }
    }

    fn on_disk(&self, path: &AssetPath) -> Option<&Path> {
        self.external.as_ref().filter(|(inside, _)| inside == path).map(|(_, on_disk)| on_disk.as_path())
    }
}

impl AssetSource for WithExternalFile {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.on_disk(path) {
            Some(file) => read_regular_file(file, max_bytes),
            None => self.root.read(path, max_bytes),
        }
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        self.root.list(folder, max_entries)
    }

    fn display_path(&self, path: &AssetPath) -> PathBuf {
        self.on_disk(path).map_or_else(|| self.root.display_path(path), Path::to_owned)
    }
}
