//! The asset root of a file on disk.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, io};

use emberlane_common::{AssetPath, AssetSource, Code, Diagnostic, Entry, FileSystem};

use crate::{LoadError, detect::has_unity_name, format_of_name, library::ProjectTextures};

/// The spellings of the folders beside a file's own that it may read.
const BESIDE: [&str; 6] = ["textures", "Textures", "TEXTURES", "meshes", "Meshes", "MESHES"];
/// The folders of a Unity project that its files may read.
const UNITY_PROJECT: [&str; 3] = ["Assets", "Packages", "ProjectSettings"];

/// The files that a load may read.
pub(crate) struct Root {
    files: FileSystem,
    /// The only folders that may be read, absolute and free of links. With none, all may be.
    parts: Vec<PathBuf>,
    /// The project's imported images, which may be read too.
    library: Option<ProjectTextures>,
}

/// Opens the given or the default root, and says where `file` lies under it, if it does.
pub(crate) fn open(file: &Path, root: Option<&Path>) -> Result<(Root, Option<AssetPath>), LoadError> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(|error| LoadError::unreadable(file, &error))?;
    let project = unity_folder(&folder).filter(|_| root.is_none() && has_unity_name(file));
    let project = project.and_then(|folder| Root::around(folder, &UNITY_PROJECT, false));
    let root = match (project, root.or_else(|| assets_folder(&folder))) {
        (Some(project), _) => project,
        (None, Some(root)) => Root::whole(root)?,
        (None, None) => Root::around(&folder, &BESIDE, format_of_name(file) == Some("modoki"))
            .map_or_else(|| Root::whole(&folder), Ok)?,
    };
    let location =
        root.files.locate(&folder).and_then(|folder| folder.join(&file.file_name()?.to_string_lossy()));
    Ok((root, location))
}

/// Opens the given root, or else that of the working folder.
pub(crate) fn open_here(root: Option<&Path>) -> Result<Root, LoadError> {
    let here = env::current_dir().unwrap_or_else(|_| ".".into());
    Root::whole(root.or_else(|| assets_folder(&here)).unwrap_or(&here))
}

/// Says how to reach the files that a load with the default root has missed.
pub(crate) fn suggest_wider(diagnostics: &mut [Diagnostic]) {
    const HELP: &str =
        "if it lies elsewhere, name a folder that holds it with --assets or `LoadOptions::asset_root`";
    for missing in diagnostics.iter_mut().filter(|diagnostic| diagnostic.code == Code::MISSING_ASSET) {
        missing.help.get_or_insert_with(|| HELP.into());
    }
}

fn assets_folder(folder: &Path) -> Option<&Path> {
    folder
        .ancestors()
        .find(|folder| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("assets")))
}

/// The `Assets` or `Packages` of the Unity project that `folder` is in. A plug-in may have an `Assets` of its own.
fn unity_folder(folder: &Path) -> Option<&Path> {
    let [tops @ .., settings] = UNITY_PROJECT;
    let is_top =
        |it: &&Path| tops.iter().any(|top| it.ends_with(top)) && it.with_file_name(settings).is_dir();
    folder.ancestors().find(is_top).or_else(|| assets_folder(folder))
}

impl Root {
    fn whole(folder: &Path) -> Result<Self, LoadError> {
        let files = FileSystem::new(folder).map_err(|error| {
            LoadError::about_file(Code::UNREADABLE, folder, format!("cannot open the asset root: {error}"))
        })?;
        Ok(Self { files, parts: Vec::new(), library: None })
    }

    /// `folder` and those named `beside` it, as their parent holds them. `None` if no path can name it there.
    fn around(folder: &Path, beside: &[&str], has_library: bool) -> Option<Self> {
        let files = FileSystem::new(folder.parent()?).ok()?;
        files.locate(folder).filter(|path| path.names().count() == 1)?;
        // A link of that name could lead anywhere.
        let is_folder = |path: &PathBuf| path.symlink_metadata().is_ok_and(|found| found.is_dir());
        let beside = beside.iter().map(|name| folder.with_file_name(name)).filter(is_folder);
        let mut parts =
            Vec::from_iter(beside.filter_map(|path| path.canonicalize().ok()).chain([folder.into()]));
        parts.sort_unstable();
        parts.dedup();
        Some(Self {
            files,
            parts,
            library: folder.parent().filter(|_| has_library).map(ProjectTextures::new),
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| part.file_name()?.to_str())
    }

    /// Fails unless `path` starts in one of the parts, and ends in one when its links are followed.
    fn admit(&self, path: &AssetPath) -> io::Result<()> {
        let Some(parent) = self.parts.first().and_then(|part| part.parent()) else { return Ok(()) };
        if !self.names().any(|name| path.names().next() == Some(name)) {
            return Err(io::ErrorKind::NotFound.into());
        }
        let target = path.names().fold(parent.to_owned(), |folder, name| folder.join(name)).canonicalize()?;
        if !self.parts.iter().any(|part| target.starts_with(part)) {
            return Err(io::Error::new(
                io::ErrorKind::PermissionDenied,
                "a link leads out of the asset root",
            ));
        }
        Ok(())
    }
}

impl AssetSource for Root {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.admit(path)
            .or_else(|error| self.library.as_ref().filter(|it| it.has(path)).map(drop).ok_or(error))?;
        self.files.read(path, max_bytes)
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        if folder.as_str().is_empty() && !self.parts.is_empty() {
            let owners = self.library.iter().flat_map(ProjectTextures::owners).map(String::as_str);
            let names = BTreeSet::from_iter(self.names().chain(owners));
            return Ok(names.into_iter().map(|name| Entry::new(name, true)).take(max_entries).collect());
        }
        let all = || self.files.list(folder, max_entries);
        match self.admit(folder) {
            Ok(()) => all(),
            Err(error) => self.library.as_ref().and_then(|library| library.list(folder, all)).ok_or(error),
        }
    }

    fn display_path(&self, path: &AssetPath) -> PathBuf {
        self.files.display_path(path)
    }
}
