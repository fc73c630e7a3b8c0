//! Reading the files that an effect refers to.

mod file_system;
mod memory;
mod path;
mod source;
mod walk;

use std::{collections::HashMap, fmt, io};

pub use file_system::{FileSystem, read_regular_file};
pub use memory::MemorySource;
pub use path::AssetPath;
pub use source::{AssetSource, Entry};
pub use walk::Walk;

use crate::Limits;

/// No file system takes a longer path, in bytes.
const LONGEST_REFERENCE: usize = 4096;

/// A file that was found and read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asset {
    /// Where it really is.
    pub path: AssetPath,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// One load's view of an [`AssetSource`]: tolerant of letter case, and with a budget of bytes.
pub struct Assets<'a> {
    source: &'a dyn AssetSource,
    limits: Limits,
    bytes_left: u64,
    /// For each folder listed so far, the real spellings of each lower-case name, sorted.
    spellings: HashMap<AssetPath, HashMap<String, Vec<String>>>,
}

impl<'a> Assets<'a> {
    /// A view with the whole of [`Limits::asset_bytes`] left.
    pub fn new(source: &'a dyn AssetSource, limits: Limits) -> Self {
        Self { source, limits, bytes_left: limits.asset_bytes, spellings: HashMap::new() }
    }

    /// The source itself.
    pub fn source(&self) -> &'a dyn AssetSource {
        self.source
    }

    /// Reads the file that `reference` names, trying it from each of `folders` in turn.
    pub fn find(&mut self, reference: &str, folders: &[AssetPath]) -> io::Result<Asset> {
        if reference.len() > LONGEST_REFERENCE {
            return Err(io::Error::new(io::ErrorKind::InvalidInput, "the path is too long"));
        }
        let mut failure = io::Error::new(io::ErrorKind::PermissionDenied, "it is outside the asset root");
        for path in folders.iter().filter_map(|folder| folder.join(reference)) {
            match self.read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => failure = error,
                found => return found,
            }
        }
        Err(failure)
    }

    /// Reads a file. If there is none of that exact name, one that differs in letter case will do.
    pub fn read(&mut self, path: &AssetPath) -> io::Result<Asset> {
        match self.read_exactly(path.clone()) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                let respelt = self.respell(path).ok_or_else(|| {
                    io::Error::new(io::ErrorKind::NotFound, "there is no such file under the asset root")
                })?;
                self.read_exactly(respelt)
            }
            result => result,
        }
    }

    /// Takes the memory for an RGBA8 image out of the budget, before it is allocated.
    pub fn reserve_image(&mut self, width: u32, height: u32) -> io::Result<()> {
        let pixels = u64::from(width) * u64::from(height);
        let limit = self.limits.image_pixels;
        if pixels == 0 || pixels > limit {
            let message = format!("it is {width} x {height} pixels, and an image may have 1 to {limit}");
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
        }
        self.bytes_left = self.bytes_left.checked_sub(pixels.saturating_mul(4)).ok_or_else(|| {
            let message =
                format!("the effect's assets exceed the limit of {} bytes", self.limits.asset_bytes);
            io::Error::new(io::ErrorKind::FileTooLarge, message)
        })?;
        Ok(())
    }

    fn read_exactly(&mut self, path: AssetPath) -> io::Result<Asset> {
        let bytes = self.source.read(&path, self.limits.file_bytes.min(self.bytes_left))?;
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        Ok(Asset { path, bytes })
    }

    fn respell(&mut self, path: &AssetPath) -> Option<AssetPath> {
        path.names().try_fold(AssetPath::default(), |folder, name| {
            let spellings = self.spellings_in(&folder).get(&name.to_lowercase())?;
            folder.join(spellings.iter().find(|&real| real == name).or(spellings.first())?)
        })
    }

    fn spellings_in(&mut self, folder: &AssetPath) -> &HashMap<String, Vec<String>> {
        self.spellings.entry(folder.clone()).or_insert_with(|| {
            let mut entries = self.source.list(folder, self.limits.walk_entries).unwrap_or_default();
            entries.sort_unstable();
            let mut spellings = HashMap::<_, Vec<_>>::new();
            for entry in entries {
                spellings.entry(entry.name.to_lowercase()).or_default().push(entry.name);
            }
            spellings
        })
    }
}

impl fmt::Debug for Assets<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Assets").field("bytes_left", &self.bytes_left).finish_non_exhaustive()
    }
}
