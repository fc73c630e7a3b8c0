//! The asset root of a file on disk.

use std::{env, path::Path};

use emberlane_common::{AssetPath, Code, FileSystem};

use crate::LoadError;

/// Folders above a file, its own included, that may be the `assets` folder.
const LEVELS: usize = 4;

/// Opens the given or the default root, and says where `file` lies under it, if it does.
pub(crate) fn open(file: &Path, root: Option<&Path>) -> Result<(FileSystem, Option<AssetPath>), LoadError> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(|error| LoadError::unreadable(file, &error))?;
    let source = open_root(root.or_else(|| assets_folder(&folder)).or(folder.parent()).unwrap_or(&folder))?;
    let location =
        source.locate(&folder).and_then(|folder| folder.join(&file.file_name()?.to_string_lossy()));
    Ok((source, location))
}

/// Opens the given root, or else that of the working folder.
pub(crate) fn open_here(root: Option<&Path>) -> Result<FileSystem, LoadError> {
    let here = env::current_dir().unwrap_or_else(|_| ".".into());
    open_root(root.or_else(|| assets_folder(&here)).unwrap_or(&here))
}

fn open_root(root: &Path) -> Result<FileSystem, LoadError> {
    FileSystem::new(root).map_err(|error| {
        LoadError::about_file(Code::UNREADABLE, root, format!("cannot open the asset root: {error}"))
    })
}

fn assets_folder(folder: &Path) -> Option<&Path> {
    let is_assets =
        |folder: &&Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("assets"));
    folder.ancestors().take(LEVELS).find(is_assets)
}
