//! From a path to an effect.

use std::path::{Path, PathBuf};

use emberlane::Effect;
use emberlane_common::{
    AssetPath, AssetSource, Assets, Choices, Context, Diagnostic, Image, Imported, Limits, read_regular_file,
};

use crate::{LoadError, detect::detect, root};

/// How to load. Start from [`LoadOptions::default`] and set what differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The folder outside which [`load`] reads nothing but the file itself. By default it is the
    /// nearest folder named `assets` within four levels above the file, or else the parent of the
    /// file's folder. [`load_from`] does not use it: its source is the root.
    pub asset_root: Option<PathBuf>,
    /// What the file leaves to the host.
    pub choices: Choices,
    /// What the load may take.
    pub limits: Limits,
}

/// An effect that is ready to compile and draw.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The name of the file's format, such as `modoki`.
    pub format: &'static str,
    /// The effect, with the effects that it refers to merged in.
    pub effect: Effect,
    /// The pixels of each of `effect.textures`, in the same order. A texture that is missing or
    /// damaged has a placeholder here, and a warning.
    pub images: Vec<Image>,
    /// Warnings, file by file and from the top of each.
    pub diagnostics: Vec<Diagnostic>,
}

/// Loads an effect file from disk. Its format is found from its name, or else from its content.
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded, LoadError> {
    let path = path.as_ref();
    let bytes = read_regular_file(path, options.limits.file_bytes)
        .map_err(|error| LoadError::unreadable(path, &error))?;
    let (source, location) = root::open(path, options.asset_root.as_deref())?;
    import(path, &bytes, &source, location, options.asset_root.is_some(), options)
}

/// Loads the effect file at `path` under the root of `source`.
pub fn load_from(source: &dyn AssetSource, path: &str, options: &LoadOptions) -> Result<Loaded, LoadError> {
    let file = Assets::new(source, options.limits)
        .find(path, &[AssetPath::default()])
        .map_err(|error| LoadError::unreadable(Path::new(path), &error))?;
    import(&source.display_path(&file.path), &file.bytes, source, Some(file.path), true, options)
}

fn import(
    path: &Path,
    bytes: &[u8],
    source: &dyn AssetSource,
    location: Option<AssetPath>,
    root_is_given: bool,
    options: &LoadOptions,
) -> Result<Loaded, LoadError> {
    let format = detect(path, bytes)?;
    let mut context = Context::new(source, options.limits);
    context.location = location;
    context.root_is_given = root_is_given;
    context.choices = options.choices.clone();
    let imported = format.import(path, bytes, &mut context);
    let diagnostics = context.diagnostics.into_vec();
    match imported {
        Some(Imported { effect, images, .. }) => {
            Ok(Loaded { format: format.name(), effect, images, diagnostics })
        }
        None => Err(LoadError { diagnostics }),
    }
}
