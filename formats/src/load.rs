//! From a path to an effect.

use std::io;
use std::path::{Path, PathBuf};

use emberlane::Effect;
use emberlane_common::{
    Asset, AssetIndex, AssetPath, AssetSource, Assets, Choices, Context, Diagnostic, Image, ImageCache,
    Imported, Limits, Quoted, read_regular_file,
};

use crate::detect::{asset_paths, detect};
use crate::unsaved::WithUnsaved;
use crate::{Conversion, LoadError, external::WithExternalFile, observed::Observed, root};

/// How to load. Start from [`LoadOptions::default`] and set what differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// The folder outside which [`load`] reads nothing but the file itself, and the image of a
    /// [`Cloud`](crate::Cloud) if that is the path of a file on disk. By default it is the
    /// nearest folder named `assets` above the file, or else the file's own folder and the `textures` and `meshes`
    /// folders beside that. A Unity file also has its project's `Packages` and `ProjectSettings`.
    /// [`load_from`] does not use it: its source is the root.
    pub asset_root: Option<PathBuf>,
    /// What the file leaves to the host.
    pub choices: Choices,
    /// The host's axes and units.
    pub conversion: Conversion,
    /// What the load may take.
    pub limits: Limits,
    /// Set it for a batch of loads, so that they search each folder once between them. With `None`, each
    /// load searches afresh, and so sees files that are new.
    pub index: Option<AssetIndex>,
    /// Set it to load an effect again and again, as an editor does, so that each image is decoded once.
    pub images: Option<ImageCache>,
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
    /// damaged keeps its name, and has a [stand-in](Image::is_stand_in) here and a warning.
    pub images: Vec<Image>,
    /// Warnings, file by file and from the top of each.
    pub diagnostics: Vec<Diagnostic>,
}

/// Loads an effect file from disk. Its format is found from its name, or else from its content.
///
/// `path` may also be an engine's asset name, such as Rocket Club's `particle:00000001.snow.ini`. That
/// is sought under the asset root, which by default is the nearest `assets` folder above
/// the working folder, or else the working folder.
pub fn load(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded, LoadError> {
    load_observed(path, options, &|_| {})
}

/// Like [`load`], for a host that reloads when files change. `observe` is given each file just before
/// it is read, and each folder before it is listed, whether or not that is there or the load succeeds.
pub fn load_observed(
    path: impl AsRef<Path>,
    options: &LoadOptions,
    observe: &dyn Fn(&Path),
) -> Result<Loaded, LoadError> {
    let path = path.as_ref();
    observe(path);
    if let Some(name) = path.to_str().filter(|name| !asset_paths(name).is_empty() && !path.exists()) {
        let source = root::open_here(options.asset_root.as_deref())?;
        return load_from(&Observed { source, observe }, name, options);
    }
    let bytes = read_regular_file(path, options.limits.file_bytes)
        .map_err(|error| LoadError::unreadable(path, &error))?;
    load_unsaved(path, &bytes, &[], options, observe)
}

/// Like [`load_observed`], as if the file at `path` held `bytes`. Only its folder has to exist. `others` are more
/// files that are not on disk yet, by their paths from that folder.
pub fn load_unsaved(
    path: &Path,
    bytes: &[u8],
    others: &[(&str, &[u8])],
    options: &LoadOptions,
    observe: &dyn Fn(&Path),
) -> Result<Loaded, LoadError> {
    let (source, location) = root::open(path, options.asset_root.as_deref())?;
    let mut options = options.clone();
    let source = Observed { source: WithExternalFile::new(source, &mut options.choices), observe };
    let folder = location.as_ref().map(AssetPath::parent).unwrap_or_default();
    let files = others.iter().filter_map(|&(name, bytes)| Some((folder.join(name)?, bytes))).collect();
    import(path, bytes, &WithUnsaved { source, files }, location, options.asset_root.is_some(), &options)
}

/// Loads the effect file with this path or asset name under the root of `source`.
pub fn load_from(source: &dyn AssetSource, path: &str, options: &LoadOptions) -> Result<Loaded, LoadError> {
    let mut assets = Assets::new(source, options.limits);
    assets.share(options.index.clone().unwrap_or_default(), None);
    let file = find(path, &mut assets).map_err(|error| LoadError::unreadable(Path::new(path), &error))?;
    import(&source.display_path(&file.path), &file.bytes, source, Some(file.path), true, options)
}

fn find(name: &str, assets: &mut Assets<'_>) -> io::Result<Asset> {
    let paths = asset_paths(name);
    let Some(likeliest) = paths.first() else { return assets.find(name, &[AssetPath::default()]) };
    let is_missing =
        |read: &io::Result<_>| read.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
    paths.iter().map(|path| assets.read(path)).find(|read| !is_missing(read)).unwrap_or_else(|| {
        Err(io::Error::other(format!("there is no {} under the asset root", Quoted(likeliest.as_str()))))
    })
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
    let mut context = context(bytes, source, location, root_is_given, options);
    let imported = format.import(path, bytes, &mut context);
    let mut diagnostics = context.diagnostics.into_vec();
    if !root_is_given {
        root::suggest_wider(&mut diagnostics);
    }
    match imported {
        Some(Imported { mut effect, images, .. }) => {
            options.conversion.apply(&mut effect);
            Ok(Loaded { format: format.name(), effect, images, diagnostics })
        }
        None => Err(LoadError { diagnostics }),
    }
}

/// The surroundings of the file that holds `bytes`.
fn context<'a>(
    bytes: &[u8],
    source: &'a dyn AssetSource,
    location: Option<AssetPath>,
    root_is_given: bool,
    options: &LoadOptions,
) -> Context<'a> {
    let mut context = Context::new(source, options.limits);
    if let Some(index) = &options.index {
        // Of a guessed root, a file may be shown only the part that is near it.
        let is_whole = root_is_given || context.assets.is_in_assets_folder();
        context.assets.share(index.clone(), location.as_ref().filter(|_| !is_whole).map(AssetPath::parent));
    }
    context.assets.share_images(options.images.clone());
    context.assets.count_own_file(bytes);
    context.location = location;
    context.root_is_given = root_is_given;
    context.choices = options.choices.clone();
    context
}

/// Whether a prefab or a scene on disk is sure to be no effect.
#[cfg(feature = "unity")]
pub(crate) fn lacks_unity_systems(path: &Path, options: &LoadOptions) -> io::Result<bool> {
    let (bytes, root) = (read_regular_file(path, options.limits.file_bytes)?, options.asset_root.as_deref());
    let (source, location) = root::open(path, root).map_err(io::Error::other)?;
    let mut context = context(&bytes, &source, location, root.is_some(), options);
    Ok(emberlane_unity::Unity::lacks_systems(path, &bytes, &mut context))
}
