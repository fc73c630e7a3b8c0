//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use emberlane_common::read_regular_file;
use tempfile::Builder;

/// The most links that are followed from one to the next.
const MOST_LINKS: usize = 40;

/// Writes `bytes` in the place of a file that holds what is `expected`, or with `None` where there is no file. Says
/// whether it did. The file is looked at last of all, so that another program's save has almost no time to be lost in.
pub(super) fn replace(path: &Path, expected: Option<&[u8]>, bytes: &[u8]) -> io::Result<bool> {
    let path = target_of(path);
    let permissions = fs::metadata(&path).ok().map(|found| found.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    // `tempfile`'s own files are private to their owner. This one gets what the umask allows.
    let folder = path.with_file_name(".");
    let mut temporary =
        Builder::new().prefix(".emberlane-").make_in(&folder, |path| File::create_new(path))?;
    permissions.map_or(Ok(()), |permissions| temporary.as_file().set_permissions(permissions))?;
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    let placed = match expected {
        Some(expected) if !holds(&path, expected) => return Ok(false),
        Some(_) => temporary.persist(&path),
        None => temporary.persist_noclobber(&path),
    };
    match placed {
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        placed => placed.map(|_| true).map_err(|failure| failure.error),
    }
}

/// Writes a file that replaces no other, and makes its folders. One that is there with the same content will do.
pub(super) fn add(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    if holds(path, bytes) || replace(path, None, bytes)? {
        return Ok(());
    }
    Err(io::Error::other("another file is in the way"))
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    read_regular_file(path, bytes.len() as u64).is_ok_and(|found| found == bytes)
}

/// Where a link leads, even if nothing is there.
fn target_of(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.with_file_name(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}
