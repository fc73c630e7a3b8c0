//! The effects in a folder, kept up to date.

use std::path::{Path, PathBuf};

use emberlane_formats::{AssetIndex, LoadOptions, format_of_file_with};
use walkdir::{DirEntry, WalkDir};

use super::watcher::Watcher;
use super::worker::{Task, Worker, collect};
use crate::{console::Failure, input::search::leads_out};

pub struct Library {
    pub folder: PathBuf,
    /// The effect files, with each folder's own before those of its subfolders.
    pub effects: Vec<PathBuf>,
    depth: usize,
    watcher: Watcher,
    worker: Worker,
    search: Option<Task<(Vec<PathBuf>, Watcher)>>,
}

impl Library {
    /// Lists all effects under `folder`, and waits for the search.
    pub fn under(folder: &Path) -> Result<Self, Failure> {
        let (depth, worker) = (usize::MAX, Worker::new()?);
        let (effects, watcher) = search(folder, depth);
        Ok(Self { folder: folder.into(), effects, depth, watcher, worker, search: None })
    }

    /// Lists the effects in the folder of `file`. The list is empty until a later [`update`](Self::update).
    pub fn beside(file: &Path) -> Result<Self, Failure> {
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let (effects, watcher) = Default::default();
        let mut library =
            Self { folder: folder.into(), effects, depth: 1, watcher, worker: Worker::new()?, search: None };
        library.search_again();
        Ok(library)
    }

    /// Follows the files that come and go, and says whether the list is new.
    pub fn update(&mut self) -> bool {
        if self.search.is_none() && self.watcher.poll() {
            self.search_again();
        }
        collect(&mut self.search).map(|found| (self.effects, self.watcher) = found).is_some()
    }

    /// The place of `file` in the list.
    pub fn position(&self, file: &Path) -> Option<usize> {
        self.effects.iter().position(|effect| effect == file)
    }

    /// The effect that is `offset` places on from `file`, round and round.
    pub fn neighbour(&self, file: &Path, offset: isize) -> Option<&PathBuf> {
        let place = self.position(file).map_or(0, |place| place as isize + offset);
        self.effects.get(place.checked_rem_euclid(self.effects.len() as isize)? as usize)
    }

    fn search_again(&mut self) {
        let (folder, depth) = (self.folder.clone(), self.depth);
        self.search = Some(self.worker.start(move || search(&folder, depth)));
    }
}

fn search(folder: &Path, depth: usize) -> (Vec<PathBuf>, Watcher) {
    let (mut effects, mut watcher) = (Vec::new(), Watcher::default());
    let order = |entry: &DirEntry| (entry.file_type().is_dir(), entry.file_name().to_ascii_lowercase());
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut options = LoadOptions::default();
    options.index = Some(AssetIndex::default());
    watcher.add(folder);
    let entries = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_key(order);
    for entry in entries.into_iter().filter_entry(is_shown).flatten() {
        if entry.file_type().is_dir() {
            watcher.add(entry.path());
        } else if !leads_out(&entry, folder)
            && matches!(format_of_file_with(entry.path(), &options), Ok(Some(_)))
        {
            effects.push(tidy(entry.path()));
        }
    }
    (effects, watcher)
}

/// `path` without a leading `./`, so that a file has one name.
pub fn tidy(path: &Path) -> PathBuf {
    path.strip_prefix(".").unwrap_or(path).into()
}
