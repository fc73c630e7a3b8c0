//! Where files come from.

use std::{io, path::PathBuf};

use super::AssetPath;

/// A tree of files: a folder, an archive, an engine's virtual file system.
///
/// Names are matched exactly. The loader makes up for wrong letter case and split accents by listing folders.
pub trait AssetSource {
    /// Reads a whole file. A missing one is [`io::ErrorKind::NotFound`], and one of more than
    /// `max_bytes` is [`io::ErrorKind::FileTooLarge`] and should not be read.
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>>;

    /// Lists up to `max_entries` of a folder's files and folders, in any order.
    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>>;

    /// The path that diagnostics show for a file.
    fn display_path(&self, path: &AssetPath) -> PathBuf {
        path.as_str().into()
    }
}

/// A file or a folder in a listing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Entry {
    /// The name, without its folder.
    pub name: String,
    /// Whether it is a folder that a search should enter.
    pub is_folder: bool,
}

impl Entry {
    /// An entry with this name.
    pub fn new(name: impl Into<String>, is_folder: bool) -> Self {
        Self { name: name.into(), is_folder }
    }
}

pub(super) fn check_size(bytes: u64, max_bytes: u64) -> io::Result<()> {
    if bytes > max_bytes {
        let message = format!("it has {bytes} bytes, and the limit is {max_bytes}");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(())
}
