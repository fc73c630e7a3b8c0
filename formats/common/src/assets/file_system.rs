//! Files on disk.

use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use super::{AssetPath, AssetSource, Entry, source::check_size};

/// An [`AssetSource`] over one folder. It follows a link only if the target is in that folder too.
#[derive(Clone, Debug)]
pub struct FileSystem {
    /// Absolute and free of links, so that containment is a matter of prefixes.
    root: PathBuf,
}

impl FileSystem {
    /// Fails if `root` is not a folder.
    pub fn new(root: impl AsRef<Path>) -> io::Result<Self> {
        let root = root.as_ref().canonicalize()?;
        if !root.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Self { root })
    }

    /// The asset path of an existing folder, if it is under the root.
    pub fn locate(&self, folder: &Path) -> Option<AssetPath> {
        AssetPath::new(folder.canonicalize().ok()?.strip_prefix(&self.root).ok()?.to_str()?)
    }

    fn resolve(&self, path: &AssetPath) -> io::Result<PathBuf> {
        let target = self.unresolved(path).canonicalize()?;
        if !target.starts_with(&self.root) {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "a link leads out of the asset root",
            ));
        }
        Ok(target)
    }

    fn unresolved(&self, path: &AssetPath) -> PathBuf {
        path.names().fold(self.root.clone(), |folder, name| folder.join(name))
    }
}

impl AssetSource for FileSystem {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        read_regular_file(&self.resolve(path)?, max_bytes)
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        let entries = fs::read_dir(self.resolve(folder)?)?.take(max_entries).filter_map(|entry| {
            let entry = entry.ok()?;
            // A link to a folder does not count as one, which keeps searches out of cycles.
            let is_folder = entry.file_type().ok()?.is_dir();
            Some(Entry::new(entry.file_name().into_string().ok()?, is_folder))
        });
        Ok(entries.collect())
    }

    fn display_path(&self, path: &AssetPath) -> PathBuf {
        let full = self.unresolved(path);
        let relative =
            env::current_dir().ok().and_then(|here| Some(full.strip_prefix(here).ok()?.to_owned()));
        relative.unwrap_or(full)
    }
}

/// Reads a file of at most `max_bytes`. It refuses pipes and devices, which could block for ever.
pub fn read_regular_file(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(io::Error::new(io::ErrorKind::InvalidInput, format!("it is {kind}, not a file")));
    }
    check_size(metadata.len(), max_bytes)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(usize::try_from(metadata.len()).map_err(io::Error::other)?)?;
    // Stopping at the stated length also stops at once on the kernel's endless pseudo-files.
    File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}
