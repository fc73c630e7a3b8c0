//! From the bare name of a texture or a model to its file.

mod index;

use std::{cell::OnceCell, io, iter, sync::Arc};

use emberlane_common::{
    Asset, AssetError, AssetPath, Assets, Context, Image, Limits, Quoted, SourceFile, fold_name,
};

use self::index::Index;
use crate::parse::is_binary;
use crate::texture::{Sampling, decode_dds, decode_tga, parse_txi};

/// A texture that has been found and decoded.
pub(super) struct Texture {
    pub path: AssetPath,
    pub image: Image,
    /// What its TXI file asks for, or else the defaults.
    pub sampling: Sampling,
}

/// Finds files by name, in any letter case, in two places: the model's folder with those beside it, and
/// then the asset root with all its subfolders. Each place is listed once, when it is first needed.
///
/// It keeps no file's content: each call reads again and spends from the load's budget, so call it
/// once for each name.
pub(super) struct Finder {
    limits: Limits,
    model_folder: Option<AssetPath>,
    root: OnceCell<Arc<Index>>,
    neighbors: OnceCell<Arc<Index>>,
}

impl Finder {
    /// A search on behalf of the model at [`Context::location`].
    pub fn new(context: &Context<'_>) -> Self {
        Self {
            limits: context.limits,
            model_folder: context.location.as_ref().map(AssetPath::parent),
            root: OnceCell::new(),
            neighbors: OnceCell::new(),
        }
    }

    /// Reads `NAME.mdl`, for a supermodel or a chunk.
    pub fn model(&self, name: &str, assets: &mut Assets<'_>) -> Result<Asset, AssetError> {
        let file = self.read(name, &[".mdl"], assets)?;
        if is_binary(&file.bytes) { Ok(file) } else { assets.admit_text(file).map_err(AssetError::missing) }
    }

    /// Decodes `NAME.dds` or else `NAME.tga`, from the first place that has either, with the settings
    /// in `NAME.txi`. Warnings about that file go to the context.
    pub fn texture(&self, name: &str, context: &mut Context<'_>) -> Result<Texture, AssetError> {
        let Asset { path, bytes, .. } = self.read(name, &[".dds", ".tga"], &mut context.assets)?;
        let decode = if path.as_str().to_lowercase().ends_with(".dds") { decode_dds } else { decode_tga };
        let image = decode(&bytes, &mut context.assets)
            .map_err(|cause| AssetError::damaged(naming(&path, &cause)))?;
        let sampling = self.sampling(name, &path, context);
        Ok(Texture { path, image, sampling })
    }

    /// The TXI file beside the image wins over any other of that name.
    fn sampling(&self, name: &str, image: &AssetPath, context: &mut Context<'_>) -> Sampling {
        let source = context.assets.source();
        let is_absent = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        let beside = image.parent().join(&format!("{}.txi", bare(name)));
        let file = match beside.map(|path| context.assets.read(&path)) {
            Some(read) if !read.as_ref().is_err_and(is_absent) => read.map_err(AssetError::missing),
            _ => self.read(name, &[".txi"], &mut context.assets),
        };
        match file.and_then(|file| context.assets.admit_text(file).map_err(AssetError::missing)) {
            Ok(file) => parse_txi(source.display_path(&file.path), &file.bytes, &mut context.diagnostics),
            Err(error) if is_absent(&error.cause) => Sampling::default(),
            Err(error) => {
                let image = SourceFile::without_text(source.display_path(image));
                let message = format_args!("ignoring this texture's TXI file: {error}");
                context.diagnostics.about(&image).warn(error.code, None, message);
                Sampling::default()
            }
        }
    }

    fn read(&self, name: &str, extensions: &[&str], assets: &mut Assets<'_>) -> Result<Asset, AssetError> {
        let name = fold_name(bare(name));
        let found = self.places(assets).find_map(|index| {
            extensions.iter().find_map(|extension| index.get(&format!("{name}{extension}")))
        });
        let file = match found {
            Some(path) => assets.read(path).map_err(|cause| naming(path, &cause)),
            None if extensions.iter().any(|extension| name.ends_with(extension)) => {
                Err(io::Error::new(io::ErrorKind::NotFound, "write the name without its extension"))
            }
            None => Err(self.not_found(extensions, assets)),
        };
        file.map_err(AssetError::missing)
    }

    fn places<'a>(&'a self, assets: &Assets<'_>) -> impl Iterator<Item = &'a Arc<Index>> {
        let neighbors = self.model_folder.as_ref().map(|folder| {
            let search = || Index::around(folder, assets, self.limits);
            self.neighbors.get_or_init(|| assets.searched(folder, "around", search))
        });
        let search = || Index::of_root(assets.source(), self.limits);
        let root = move || self.root.get_or_init(|| assets.searched(&AssetPath::default(), "tree", search));
        neighbors.into_iter().chain(iter::once_with(root))
    }

    fn not_found(&self, extensions: &[&str], assets: &Assets<'_>) -> io::Error {
        let place = match self.places(assets).any(|index| index.is_partial) {
            true => "in the part of the asset root that the limits let us search",
            false => "under the asset root",
        };
        let message = format!("there is no `{}` file of that name {place}", extensions.join("` or `"));
        io::Error::new(io::ErrorKind::NotFound, message)
    }
}

/// The game has no folders, so any that an exporter left in a name are dropped.
fn bare(name: &str) -> &str {
    name.rsplit(['/', '\\']).next().unwrap_or(name)
}

/// Says which file the search came to, since the model gives only a name.
fn naming(path: &AssetPath, cause: &io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("{}: {cause}", Quoted(path.as_str())))
}
