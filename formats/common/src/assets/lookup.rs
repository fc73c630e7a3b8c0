//! From a name in a file to what it names, within a load's limits.

use std::{
    any::{Any, TypeId},
    fmt, io, path,
    sync::Arc,
};

use super::{AssetIndex, AssetPath, AssetSource, ImageCache, fold_name, index::Key, listing::Listing};
use crate::text::{UNMARKED_UTF16, is_unmarked_utf16};
use crate::{Image, Limits, decode_start, decode_text};

/// No file system takes a longer path, in bytes.
const LONGEST_REFERENCE: usize = 4096;
/// A parsed file is held as its bytes, its text, a document's strings and an effect's.
const COPIES_OF_A_TEXT: u64 = 4;
/// The most memory that a value of JSON or TOML takes while it is parsed, in bytes.
const VALUE_BYTES: u64 = 256;
/// What an effect's own file always leaves to its assets, in bytes.
const LEAST_ASSET_BYTES: u64 = 16 << 20;

/// A file that was found and read.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Asset {
    /// The file's path as the source spells it.
    pub path: AssetPath,
    /// The file's content.
    pub bytes: Vec<u8>,
}

/// One load's view of an [`AssetSource`]: [tolerant](fold_name) of spelling, and with a budget of bytes.
pub struct Assets<'a> {
    source: &'a dyn AssetSource,
    limits: Limits,
    bytes_left: u64,
    text_bytes_left: u64,
    /// The memory that parsing may still take before it eats into `bytes_left`.
    parsing_bytes_left: u64,
    index: AssetIndex,
    viewpoint: Option<AssetPath>,
    images: Option<ImageCache>,
}

impl<'a> Assets<'a> {
    /// A view with the whole of [`Limits::asset_bytes`] and [`Limits::text_bytes`] left.
    pub fn new(source: &'a dyn AssetSource, limits: Limits) -> Self {
        let (bytes_left, text_bytes_left) = (limits.asset_bytes, limits.text_bytes);
        let parsing_bytes_left = limits.text_bytes.saturating_mul(2);
        let (index, viewpoint, images) = (AssetIndex::default(), None, None);
        Self { source, limits, bytes_left, text_bytes_left, parsing_bytes_left, index, viewpoint, images }
    }

    /// Shares its searches with other loads. `viewpoint` is the folder from which the source is seen, if
    /// another would get another listing of the root.
    pub fn share(&mut self, index: AssetIndex, viewpoint: Option<AssetPath>) {
        (self.index, self.viewpoint) = (index, viewpoint);
    }

    /// Shares the images that it decodes with other loads.
    pub fn share_images(&mut self, images: Option<ImageCache>) {
        self.images = images;
    }

    /// The image in `file`. `decode` runs unless a load that [shares](Self::share_images) its images has had it.
    pub(crate) fn decoded(
        &self,
        file: &[u8],
        decode: impl FnOnce() -> io::Result<Image>,
    ) -> io::Result<Image> {
        match &self.images {
            Some(images) => images.get_or(file, self.limits.asset_bytes, decode),
            None => decode(),
        }
    }

    /// What `search` finds from `folder`. It runs once for each type and `subject` among the loads that
    /// [share](Self::share) an index.
    pub fn searched<T: Any + Send + Sync>(
        &self,
        folder: &AssetPath,
        subject: &'static str,
        search: impl FnOnce() -> T,
    ) -> Arc<T> {
        let key = Key {
            root: self.source.display_path(&AssetPath::default()),
            viewpoint: self.viewpoint.clone().filter(|_| folder.as_str().is_empty()),
            folder: folder.clone(),
            subject: (TypeId::of::<T>(), subject),
            bounds: (self.limits.walk_entries, self.limits.walk_bytes),
        };
        self.index.get_or(key, search)
    }

    /// The source itself.
    pub fn source(&self) -> &'a dyn AssetSource {
        self.source
    }

    /// Whether the root is a folder named `assets`, as a game's usually is.
    pub fn is_in_assets_folder(&self) -> bool {
        // The path is empty when the root is the working folder.
        let root = path::absolute(self.source.display_path(&AssetPath::default()).join("."));
        root.is_ok_and(|root| root.file_name().is_some_and(|name| name.eq_ignore_ascii_case("assets")))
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
        path.names()
            .try_fold(AssetPath::default(), |folder, name| folder.join(self.listing(&folder).spelling(name)?))
    }

    /// What `folder` holds under a name that starts with `prefix`, however either is spelt.
    pub fn starting_with(&self, folder: &AssetPath, prefix: &str) -> Vec<AssetPath> {
        let listing = self.listing(folder);
        listing.starting_with(&fold_name(prefix)).filter_map(|(_, name)| folder.join(name)).collect()
    }

    /// Counts the memory that parsing the effect's own file takes, which leaves less to the assets if it is much.
    pub fn count_own_file(&mut self, bytes: &[u8]) {
        self.count_own_memory(self.parsing_bytes(bytes));
    }

    /// Counts more memory that the effect itself takes, which leaves less to the assets if it is much.
    pub fn count_own_memory(&mut self, bytes: u64) {
        let excess = bytes.saturating_sub(self.parsing_bytes_left);
        self.parsing_bytes_left -= bytes - excess;
        self.bytes_left = self.bytes_left.saturating_sub(excess).max(self.bytes_left.min(LEAST_ASSET_BYTES));
    }

    /// Counts a file that is about to be parsed as text, which costs far more than its bytes.
    pub fn admit_text(&mut self, file: Asset) -> io::Result<Asset> {
        if is_unmarked_utf16(&decode_start(&file.bytes, 64)) {
            return Err(io::Error::new(io::ErrorKind::InvalidData, UNMARKED_UTF16));
        }
        let stored = file.bytes.len() as u64;
        let decoded =
            if stored > self.text_bytes_left { stored } else { decode_text(&file.bytes).len() as u64 };
        self.text_bytes_left = self.text_bytes_left.checked_sub(stored.max(decoded)).ok_or_else(|| {
            let limit = self.limits.text_bytes;
            too_large(format!("the texts that the effect refers to exceed the limit of {limit} bytes"))
        })?;
        let bytes = self.parsing_bytes(&file.bytes) + decoded.saturating_sub(stored) * COPIES_OF_A_TEXT;
        let excess = bytes.saturating_sub(self.parsing_bytes_left);
        self.bytes_left = self.bytes_left.checked_sub(excess).ok_or_else(|| self.over_budget())?;
        self.parsing_bytes_left -= bytes - excess;
        Ok(file)
    }

    /// Takes the memory for an RGBA8 image out of the budget, before it is allocated.
    pub fn reserve_image(&mut self, width: u32, height: u32) -> io::Result<()> {
        self.reserve_decoding(width, height, 0)
    }

    /// Reserves an image as [`Self::reserve_image`] does, if there is also room for the `scratch_bytes` that
    /// its decoder takes for a while.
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

    fn listing(&self, folder: &AssetPath) -> Arc<Listing> {
        let list = || self.source.list(folder, self.limits.walk_entries).unwrap_or_default();
        self.searched(folder, "", || Listing::new(list()))
    }

    /// An estimate from above. Each value of JSON or TOML follows one of these marks.
    fn parsing_bytes(&self, file: &[u8]) -> u64 {
        let values = file.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{' | b'=')).count();
        file.len() as u64 * COPIES_OF_A_TEXT + values.min(self.limits.values) as u64 * VALUE_BYTES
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
