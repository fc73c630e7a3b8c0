//! A source that tells what is asked of it.

use std::io;
use std::path::{Path, PathBuf};

use emberlane_common::{AssetPath, AssetSource, Entry};

/// Gives `observe` each file or folder on disk before `source` opens it.
pub(crate) struct Observed<'a, S> {
    pub source: S,
    pub observe: &'a dyn Fn(&Path),
}

impl<S: AssetSource> AssetSource for Observed<'_, S> {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.tell(path);
        self.source.read(path, max_bytes)
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        self.tell(folder);
        self.source.list(folder, max_entries)
    }

    fn display_path(&self, path: &AssetPath) -> PathBuf {
        self.source.display_path(path)
    }
}

impl<S: AssetSource> Observed<'_, S> {
    fn tell(&self, path: &AssetPath) {
        let shown = self.source.display_path(path);
        // The working folder is shown as an empty path, which names nothing.
        (self.observe)(if shown.as_os_str().is_empty() { Path::new(".") } else { &shown });
    }
}
