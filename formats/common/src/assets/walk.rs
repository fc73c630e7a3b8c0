//! Searching a tree of unknown size.

use std::collections::VecDeque;

use super::{AssetPath, AssetSource};
use crate::Limits;

/// Opening a folder takes about as long as listing this many entries.
const FOLDER_COST: usize = 16;

/// A search that goes only as far as it is asked to, and can go on later.
///
/// It goes breadth first in order of name. Hidden folders and `node_modules` are passed over.
#[derive(Debug)]
pub struct Walk {
    /// The most that it reads of one file. This is outside the load's budget, so it is less than a text may have.
    file_bytes: u64,
    folders: VecDeque<AssetPath>,
    files: VecDeque<AssetPath>,
    entries_left: usize,
    bytes_left: u64,
    cut_short: bool,
}

impl Walk {
    /// A search under `folder`. Nothing is listed yet.
    pub fn new(folder: AssetPath, limits: Limits) -> Self {
        Self {
            file_bytes: limits.file_bytes.min(limits.text_bytes / 2),
            folders: [folder].into(),
            files: VecDeque::new(),
            entries_left: limits.walk_entries,
            bytes_left: limits.walk_bytes,
            cut_short: false,
        }
    }

    /// Reads the next file whose name ends in `suffix`, which is given in lower case.
    pub fn read_next(&mut self, source: &dyn AssetSource, suffix: &str) -> Option<(AssetPath, Vec<u8>)> {
        loop {
            let file = self.next_path(source, &[suffix])?;
            match source.read(&file, self.bytes_left.min(self.file_bytes)) {
                Ok(bytes) => {
                    self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
                    return Some((file, bytes));
                }
                Err(error) => self.cut_short |= error.kind() == std::io::ErrorKind::FileTooLarge,
            }
        }
    }

    /// Finds the next file whose name ends in one of `suffixes`, which are given in lower case.
    pub fn next_path(&mut self, source: &dyn AssetSource, suffixes: &[&str]) -> Option<AssetPath> {
        loop {
            if let Some(file) = self.files.pop_front() {
                return Some(file);
            }
            let folder = self.folders.pop_front()?;
            self.enter(source, folder, suffixes);
        }
    }

    /// Whether a limit has kept it from seeing everything.
    pub fn was_cut_short(&self) -> bool {
        self.cut_short
    }

    fn enter(&mut self, source: &dyn AssetSource, folder: AssetPath, suffixes: &[&str]) {
        if self.entries_left == 0 {
            self.cut_short = true;
            return self.folders.clear();
        }
        let mut entries = source.list(&folder, self.entries_left).unwrap_or_default();
        self.cut_short |= entries.len() >= self.entries_left;
        self.entries_left = self.entries_left.saturating_sub(entries.len() + FOLDER_COST);
        entries.retain(|entry| match entry.is_folder {
            true => !entry.name.starts_with('.') && entry.name != "node_modules",
            false => {
                let name = entry.name.to_lowercase();
                suffixes.iter().any(|suffix| name.ends_with(suffix))
            }
        });
        entries.sort_unstable();
        for entry in entries {
            let queue = if entry.is_folder { &mut self.folders } else { &mut self.files };
            queue.extend(folder.join(&entry.name));
        }
    }
}
