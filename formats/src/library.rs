//! The images that a Modoki project has imported, in the `textures` folders of a file's neighbours.
//!
//! Modoki names an image by a GUID and not by a place, so a project's effects share images across its folders.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::{fs, io};

use emberlane_common::{AssetPath, Entry};

const FOLDER: &str = "textures";
const SIDECAR_SUFFIX: &str = ".meta.json";
/// A folder with more entries than this is no project.
const MOST_NEIGHBOURS: usize = 256;

/// Of a project's folder, only `*/textures/*.meta.json` and the images that those belong to.
pub(crate) struct ProjectTextures {
    /// Absolute and free of links.
    project: PathBuf,
    owners: OnceCell<Vec<String>>,
}

impl ProjectTextures {
    pub fn new(project: &Path) -> Self {
        Self { project: project.into(), owners: OnceCell::new() }
    }

    /// The folders that have textures.
    pub fn owners(&self) -> &[String] {
        self.owners.get_or_init(|| {
            let entries = fs::read_dir(&self.project).into_iter().flatten().flatten();
            let names = Vec::from_iter(entries.take(MOST_NEIGHBOURS + 1).map(|entry| entry.file_name()));
            if names.len() > MOST_NEIGHBOURS {
                return Vec::new();
            }
            let names = names.into_iter().filter_map(|name| name.into_string().ok());
            names.filter(|name| is_direct(&self.project.join(name).join(FOLDER))).collect()
        })
    }

    pub fn has(&self, file: &AssetPath) -> bool {
        let [owner, FOLDER, name] = file.names().collect::<Vec<_>>()[..] else { return false };
        let folder = self.project.join(owner).join(FOLDER);
        self.owners().iter().any(|known| known == owner)
            && is_direct(&folder.join(name))
            && (name.ends_with(SIDECAR_SUFFIX) || folder.join(format!("{name}{SIDECAR_SUFFIX}")).is_file())
    }

    /// What it has in `folder`, of which `all` lists everything.
    pub fn list(
        &self,
        folder: &AssetPath,
        all: impl FnOnce() -> io::Result<Vec<Entry>>,
    ) -> Option<Vec<Entry>> {
        let is_owner = |owner| self.owners().iter().any(|known| known == owner);
        match folder.names().collect::<Vec<_>>()[..] {
            [owner] if is_owner(owner) => Some(vec![Entry::new(FOLDER, true)]),
            [owner, FOLDER] if is_owner(owner) => {
                let is_shown = |entry: &Entry| folder.join(&entry.name).is_some_and(|file| self.has(&file));
                Some(all().ok()?.into_iter().filter(is_shown).collect())
            }
            _ => None,
        }
    }
}

/// Whether an absolute path exists, and has no link in it.
fn is_direct(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == path)
}
