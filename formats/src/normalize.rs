//! From a path to the same file, tidied.

use std::path::Path;

use emberlane_common::{Diagnostic, Diagnostics, read_regular_file};

use crate::{LoadError, LoadOptions, detect::detect};

/// A file in its format's current, complete form.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Normalized {
    /// The name of the file's format, such as `modoki`.
    pub format: &'static str,
    /// The content to write.
    pub bytes: Vec<u8>,
    /// Warnings about the original, which name each repair.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a file and returns it with defaults filled in, repairs made and unknown keys kept.
///
/// Nothing is written, and the files that it refers to are not read. A file can pass this and still
/// fail to [`load`](crate::load), if its numbers are too large to simulate. One that would grow past
/// the limits is refused.
pub fn normalize(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Normalized, LoadError> {
    let (path, limits) = (path.as_ref(), &options.limits);
    let original =
        read_regular_file(path, limits.file_bytes).map_err(|error| LoadError::unreadable(path, &error))?;
    let format = detect(path, &original)?;
    let tidy = |bytes: &[u8]| {
        let mut diagnostics = Diagnostics::new(limits);
        match (format.normalize(path, bytes, limits, &mut diagnostics), diagnostics.into_vec()) {
            (Some(bytes), diagnostics) => Ok(Normalized { format: format.name(), bytes, diagnostics }),
            (None, diagnostics) => Err(LoadError { diagnostics }),
        }
    };
    let normalized = tidy(&original)?;
    // Defaults make a file grow, and it may be about to replace the original.
    if let Some(fault) = tidy(&normalized.bytes).err().as_ref().and_then(LoadError::first_error) {
        let message = format!("the result could not be read again: {}", fault.message);
        return Err(LoadError::about_file(fault.code, path, message));
    }
    Ok(normalized)
}
