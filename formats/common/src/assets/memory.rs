//! Files held in memory.

use std::{collections::BTreeMap, io};

use super::{AssetPath, AssetSource, Entry, source::check_size};

/// An [`AssetSource`] for files that are built into a program, or already loaded.
#[derive(Clone, Debug, Default)]
pub struct MemorySource {
    files: BTreeMap<AssetPath, Vec<u8>>,
}

impl MemorySource {
    /// Adds or replaces a file. Its folders exist from then on.
    ///
    /// # Panics
    ///
    /// If [`AssetPath::new`] refuses `path`.
    #[must_use]
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(AssetPath::new(path).expect("the path should stay under the root"), bytes.into());
        self
    }
}

impl AssetSource for MemorySource {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        let bytes = self.files.get(path).ok_or(io::ErrorKind::NotFound)?;
        check_size(bytes.len() as u64, max_bytes)?;
        Ok(bytes.clone())
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        let prefix: String = folder.names().flat_map(|name| [name, "/"]).collect();
        let mut entries: Vec<Entry> = self
            .files
            .range(folder..)
            .map_while(|(path, _)| path.as_str().starts_with(folder.as_str()).then_some(path.as_str()))
            .filter_map(|path| path.strip_prefix(&prefix))
            .map(|rest| match rest.split_once('/') {
                Some((name, _)) => Entry::new(name, true),
                None => Entry::new(rest, false),
            })
            .collect();
        entries.dedup();
        entries.truncate(max_entries);
        Ok(entries)
    }
}
