//! Finding the effects in a folder.

use std::path::{Path, PathBuf};

use emberlane_formats::{Code, Diagnostic, LoadOptions, format_of_file_with, format_of_name};
use walkdir::{DirEntry, WalkDir};

use super::error_about;

const NO_EFFECTS: Code = Code::new("no-effects");

/// `path` itself, or if it is a folder the effects under it, in order of name. Its other files are counted.
pub fn effects_at(
    path: &Path,
    options: &LoadOptions,
    skipped: &mut usize,
) -> Vec<Result<PathBuf, Diagnostic>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let mut found = Vec::new();
    for entry in WalkDir::new(path).min_depth(1).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) if leads_out(&entry, path) => match format_of_name(entry.path()) {
                Some(_) => {
                    let message = "a link leads out of the folder; to follow it, name the link itself";
                    found.push(Err(error_about(entry.path(), Code::UNREADABLE, message.into())));
                }
                None => *skipped += 1,
            },
            // A file that cannot be read may be an effect, so it is left to the loader to report.
            Ok(entry) if matches!(format_of_file_with(entry.path(), options), Ok(None)) => *skipped += 1,
            Ok(entry) => found.push(Ok(entry.into_path())),
            Err(error) => {
                let place = error.path().unwrap_or(path);
                found.push(Err(error_about(place, Code::UNREADABLE, error.to_string())));
            }
        }
    }
    if found.is_empty() {
        found.push(Err(error_about(path, NO_EFFECTS, "there are no effect files in this folder".into())));
    }
    found
}

/// Whether `entry` is a link to something outside `folder`. A download could hold one, and a diagnostic
/// would then quote a file that the user has not named.
pub fn leads_out(entry: &DirEntry, folder: &Path) -> bool {
    entry.path_is_symlink()
        && entry
            .path()
            .canonicalize()
            .is_ok_and(|target| !folder.canonicalize().is_ok_and(|folder| target.starts_with(folder)))
}
