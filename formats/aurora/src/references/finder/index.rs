//! The files of one place, by name.

use std::{collections::HashMap, sync::Arc};

use emberlane_common::{AssetPath, AssetSource, Assets, Entry, Limits, Walk, fold_name};

/// The kinds of file that a model can name.
const EXTENSIONS: [&str; 4] = [".dds", ".tga", ".txi", ".mdl"];

/// Paths by their folded file name. Of two files with one name, the first that was seen wins.
#[derive(Debug, Default)]
pub(super) struct Index {
    path_of_name: HashMap<String, AssetPath>,
    /// Where the search goes on.
    further: Option<Arc<Self>>,
    /// Whether a limit has kept some files out.
    pub is_partial: bool,
}

impl Index {
    /// The whole asset root, shallowest files first.
    pub fn of_root(source: &dyn AssetSource, limits: Limits) -> Self {
        let mut index = Self::default();
        let mut walk = Walk::new(AssetPath::default(), limits);
        while let Some(path) = walk.next_path(source, &EXTENSIONS) {
            index.add(path);
        }
        index.is_partial = walk.was_cut_short();
        index
    }

    /// `folder`, then the folders beside it in order of name, without what is nested in them.
    pub fn around(folder: &AssetPath, assets: &Assets<'_>, limits: Limits) -> Self {
        let (source, parent) = (assets.source(), folder.parent());
        let beside = assets.searched(&parent, "folders", || Self::of_folders_in(&parent, source, limits));
        let mut index = Self { is_partial: beside.is_partial, further: Some(beside), ..Self::default() };
        // The folder has a budget of its own, so that its neighbours cannot use it up.
        index.add_folder(folder, source, &mut { limits.walk_entries });
        index
    }

    fn of_folders_in(parent: &AssetPath, source: &dyn AssetSource, limits: Limits) -> Self {
        let (mut index, entries_left) = (Self::default(), &mut { limits.walk_entries });
        for entry in index.list(parent, source, entries_left) {
            let is_searched = entry.is_folder && !entry.name.starts_with('.');
            if let Some(folder) = parent.join(&entry.name).filter(|_| is_searched) {
                index.add_folder(&folder, source, entries_left);
            }
        }
        index
    }

    /// `file_name` is [folded](fold_name).
    pub fn get(&self, file_name: &str) -> Option<&AssetPath> {
        self.path_of_name.get(file_name).or_else(|| self.further.as_ref()?.get(file_name))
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
