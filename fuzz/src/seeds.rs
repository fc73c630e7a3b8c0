//! The inputs that a target starts from.

use std::fs;
use std::path::{Path, PathBuf};

use crate::Target;

/// An input of our own.
pub struct Seed {
    /// Its path from the root of the repository, or else a label.
    pub origin: PathBuf,
    /// The input.
    pub bytes: Vec<u8>,
}

impl Target {
    /// Its own seeds, those that it borrows or generates, and the inputs that once failed.
    pub fn seeds(&self) -> Vec<Seed> {
        let own = ["fuzz/seeds", "fuzz/regressions"].map(|kind| repository().join(kind).join(self.name));
        let mut paths: Vec<_> = own.iter().flat_map(|folder| files(folder, "")).collect();
        for (folder, suffix) in self.borrowed {
            let found = files(&repository().join(folder), suffix);
            assert!(!found.is_empty(), "there is no `{suffix}` file in {folder}");
            paths.extend(found);
        }
        let stored = paths
            .iter()
            .map(|path| (path.strip_prefix(repository()).unwrap().into(), fs::read(path).unwrap()));
        let generated = (0..).map(|number| format!("generated seed {number}").into()).zip((self.generated)());
        stored.chain(generated).map(|(origin, bytes)| Seed { origin, bytes }).collect()
    }

    /// Writes [`Target::seeds`] into a folder that exists.
    pub fn write_seeds(&self, folder: &Path) {
        for (number, seed) in self.seeds().into_iter().enumerate() {
            fs::write(folder.join(format!("seed-{number}")), seed.bytes).unwrap();
        }
    }
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Those at or below `path` whose names end in `suffix`, sorted.
pub fn files(path: &Path, suffix: &str) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(path) else {
        let matches = path.is_file() && path.to_string_lossy().ends_with(suffix);
        return Vec::from_iter(matches.then(|| path.to_owned()));
    };
    let mut found: Vec<_> = entries.flat_map(|entry| files(&entry.unwrap().path(), suffix)).collect();
    found.sort();
    found
}
