//! Files that an editor holds in memory, over those on disk.

use std::io;
use std::path::PathBuf;

use emberlane_common::{AssetPath, AssetSource, Entry};

/// The files of `source`, and others that take their place.
pub(crate) struct WithUnsaved<'a, S> {
    pub source: S,
    pub files: Vec<(AssetPath, &'a [u8])>,
}

impl<S: AssetSource> AssetSource for WithUnsaved<'_, S> {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.files.iter().find(|(unsaved, _)| unsaved == path) {
            Some((_, bytes)) if bytes.len() as u64 > max_bytes => Err(io::ErrorKind::FileTooLarge.into()),
            Some((_, bytes)) => Ok(bytes.to_vec()),
            None => self.source.read(path, max_bytes),
        }
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        self.source.list(folder, max_entries)
    }

    fn display_path(&self, path: &AssetPath) -> PathBuf {
        self.source.display_path(path)
    }
}
