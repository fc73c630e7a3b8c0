//! From a name in a file to what it names, within a load's limits.

use std::{collections::HashMap, fmt, io};

use super::{AssetPath, AssetSource, fold_name};
use crate::{Limits, decode_text};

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

/// One load's view of an [`AssetSource`]: [tolerant](fold_name) of spelling, and with a budget of bytes.
pub struct Assets<'a> {
    source: &'a dyn AssetSource,
    limits: Limits,
    bytes_left: u64,
    text_bytes_left: u64,
    /// For each folder listed so far, the real spellings of each folded name, sorted.
    spellings: HashMap<AssetPath, HashMap<String, Vec<String>>>,
}

impl<'a> Assets<'a> {
    /// A view with the whole of [`Limits::asset_bytes`] and [`Limits::text_bytes`] left.
    pub fn new(source: &'a dyn AssetSource, limits: Limits) -> Self {
        let (bytes_left, text_bytes_left) = (limits.asset_bytes, limits.text_bytes);
        Self { source, limits, bytes_left, text_bytes_left, spellings: HashMap::new() }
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
        // In JSON and TOML, `"fx\flame.png"` is valid, and holds a form feed.
        if reference.contains(char::is_control) {
            let message = "the path has a control character; if a backslash has made that, write `/`";
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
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

    /// Reads a file. If there is none of that exact name, another [spelling](Self::respell) will do.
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

    /// The path as the source spells it, if it has one that [folds](fold_name) to the same.
    pub fn respell(&mut self, path: &AssetPath) -> Option<AssetPath> {
        path.names().try_fold(AssetPath::default(), |folder, name| {
            let spellings = self.spellings_in(&folder).get(&fold_name(name))?;
            folder.join(spellings.iter().find(|&real| real == name).or(spellings.first())?)
        })
    }

    /// Counts a file that is about to be parsed as text, which costs far more than its bytes.
    pub fn admit_text(&mut self, file: Asset) -> io::Result<Asset> {
        let stored = file.bytes.len() as u64;
        let decoded =
            if stored > self.text_bytes_left { stored } else { decode_text(&file.bytes).len() as u64 };
        self.text_bytes_left = self.text_bytes_left.checked_sub(stored.max(decoded)).ok_or_else(|| {
            let limit = self.limits.text_bytes;
            too_large(format!("the texts that the effect refers to exceed the limit of {limit} bytes"))
        })?;
        Ok(file)
    }

    /// Takes the memory for an RGBA8 image out of the budget, before it is allocated.
    pub fn reserve_image(&mut self, width: u32, height: u32) -> io::Result<()> {
        self.reserve_decoding(width, height, 0)
    }

    /// Likewise, if there is also room for the `scratch_bytes` that its decoder takes for a while.
    pub fn reserve_decoding(&mut self, width: u32, height: u32, scratch_bytes: u64) -> io::Result<()> {
        let (pixels, limit) = (u64::from(width) * u64::from(height), self.limits.image_pixels);
        if pixels == 0 || pixels > limit {
            return Err(too_large(format!(
                "it is {width} x {height} pixels, and an image may have 1 to {limit}"
            )));
        }
        let left = self.bytes_left.checked_sub(pixels.saturating_mul(4));
        self.bytes_left = left.filter(|&left| left >= scratch_bytes).ok_or_else(|| self.over_budget())?;
        Ok(())
    }

    fn over_budget(&self) -> io::Error {
        too_large(format!("the effect's assets exceed the limit of {} bytes", self.limits.asset_bytes))
    }

    fn read_exactly(&mut self, path: AssetPath) -> io::Result<Asset> {
        let is_short = self.bytes_left < self.limits.file_bytes;
        let bytes = match self.source.read(&path, self.limits.file_bytes.min(self.bytes_left)) {
            Err(error) if is_short && error.kind() == io::ErrorKind::FileTooLarge => Err(self.over_budget()),
            read => read,
        }?;
        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
        Ok(Asset { path, bytes })
    }

    fn spellings_in(&mut self, folder: &AssetPath) -> &HashMap<String, Vec<String>> {
        self.spellings.entry(folder.clone()).or_insert_with(|| {
            let mut entries = self.source.list(folder, self.limits.walk_entries).unwrap_or_default();
            entries.sort_unstable();
            let mut spellings = HashMap::<_, Vec<_>>::new();
            for entry in entries {
                spellings.entry(fold_name(&entry.name)).or_default().push(entry.name);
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

fn too_large(message: String) -> io::Error {
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}
