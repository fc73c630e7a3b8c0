//! The files of one place, by name.

use std::collections::HashMap;

use emberlane_common::{AssetPath, AssetSource, Entry, Limits, Walk, fold_name};

/// The kinds of file that a model can name.
const EXTENSIONS: [&str; 4] = [".dds", ".tga", ".txi", ".mdl"];

/// Paths by their folded file name. Of two files with one name, the first that was seen wins.
#[derive(Debug, Default)]
pub(super) struct Index {
    path_of_name: HashMap<String, AssetPath>,
    /// Whether a limit has kept some files out.
    pub is_partial: bool,
}

impl Index {
    /// The whole asset root, shallowest files first.
    pub fn of_root(source: &dyn AssetSource, limits: Limits) -> Self {
        let mut index = Self::default();
        let mut walk = Walk::new([AssetPath::default()], limits);
        while let Some(path) = walk.next_path(source, &EXTENSIONS) {
            index.add(path);
        }
        index.is_partial = walk.was_cut_short();
        index
    }

    /// `folder`, then the folders beside it in order of name, without what is nested in them.
    pub fn around(folder: &AssetPath, source: &dyn AssetSource, limits: Limits) -> Self {
        let mut index = Self::default();
        // The folder has a budget of its own, so that it cannot use up its neighbours'.
        index.add_folder(folder, source, &mut { limits.walk_entries });
        let parent = folder.parent();
        let entries_left = &mut { limits.walk_entries };
        for entry in index.list(&parent, source, entries_left) {
            let is_searched = entry.is_folder && !entry.name.starts_with('.');
            if let Some(sibling) = parent.join(&entry.name).filter(|sibling| is_searched && sibling != folder)
            {
                index.add_folder(&sibling, source, entries_left);
            }
        }
        index
    }

    /// `file_name` is [folded](fold_name).
    pub fn get(&self, file_name: &str) -> Option<&AssetPath> {
        self.path_of_name.get(file_name)
    }

    fn add_folder(&mut self, folder: &AssetPath, source: &dyn AssetSource, entries_left: &mut usize) {
        for entry in self.list(folder, source, entries_left) {
            if let Some(path) = folder.join(&entry.name).filter(|_| !entry.is_folder) {
                self.add(path);
            }
        }
    }

    fn list(&mut self, folder: &AssetPath, source: &dyn AssetSource, entries_left: &mut usize) -> Vec<Entry> {
        if *entries_left == 0 {
            return Vec::new();
        }
        let mut entries = source.list(folder, *entries_left).unwrap_or_default();
        *entries_left = entries_left.saturating_sub(entries.len());
        self.is_partial |= *entries_left == 0;
        entries.sort_unstable();
        entries
    }

    fn add(&mut self, path: AssetPath) {
        let name = fold_name(path.names().last().unwrap_or_default());
        if EXTENSIONS.iter().any(|extension| name.ends_with(extension)) {
            self.path_of_name.entry(name).or_insert(path);
        }
    }
}
