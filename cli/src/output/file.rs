//! Files that are written whole or not at all.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::is_same_file;
use tempfile::{Builder, NamedTempFile};

use crate::console::Failure;

/// A path that could be written when it was checked.
pub struct Output {
    /// The path with links resolved, so that a link's target is replaced and the link stays.
    path: PathBuf,
    /// The permissions of the file that will be replaced, if there is one.
    permissions: Option<Permissions>,
}

impl Output {
    /// Finds a bad path before the long work. It leaves nothing on disk, so an interruption of that
    /// work has nothing to clean up.
    pub fn check(path: &Path) -> Result<Self, Failure> {
        Self::probe(path).map_err(|error| cannot_write(path, &error))
    }

    /// Whether the output is the file at `path`, by whatever link or spelling.
    pub fn is(&self, path: &Path) -> bool {
        // Comparing opens both, which a pipe would block.
        self.permissions.is_some() && path.is_file() && is_same_file(&self.path, path).unwrap_or(false)
    }

    /// Fails if the output is one of the files that a load has `read`.
    pub fn refuse_overwrite(&self, read: &[PathBuf]) -> Result<(), Failure> {
        let Some(file) = read.iter().find(|file| self.is(file)) else { return Ok(()) };
        Err(Failure::Usage(format!(
            "{} is read to load the effect, and would be overwritten; choose another output",
            file.display()
        )))
    }

    /// Writes a temporary file beside the output, and renames that.
    pub fn write(&self, bytes: &[u8]) -> Result<(), Failure> {
        self.replace(bytes).map_err(|error| cannot_write(&self.path, &error))
    }

    fn probe(path: &Path) -> io::Result<Self> {
        let output = match fs::metadata(path) {
            Ok(found) if !found.is_file() => return Err(io::Error::other("it is not a regular file")),
            Ok(found) if found.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            Ok(found) => Self { path: path.canonicalize()?, permissions: Some(found.permissions()) },
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(io::Error::other("it names a folder"));
            }
            Err(_) => Self { path: path.into(), permissions: None },
        };
        output.temporary()?;
        Ok(output)
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let mut temporary = self.temporary()?;
        let file = temporary.as_file_mut();
        file.write_all(bytes)?;
        if let Some(permissions) = &self.permissions {
            file.set_permissions(permissions.clone())?;
        }
        file.sync_all()?;
        temporary.persist(&self.path)?;
        Ok(())
    }

    fn temporary(&self) -> io::Result<NamedTempFile> {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        // `tempfile`'s own files are private to their owner. This one gets what the umask allows.
        Builder::new()
            .prefix(".emberlane-")
            .make_in(folder.unwrap_or(Path::new(".")), |path| fs::File::create_new(path))
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::Error(format!("cannot write {}: {error}", path.display()))
}
