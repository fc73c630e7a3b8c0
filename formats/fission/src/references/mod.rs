//! The other files that a particle file needs.

mod animation;
mod atlas;
mod cloud;
mod frames;
mod pictures;

use std::io;

use emberlane_common::{Asset, AssetPath, Assets, Code, Image, decode_text};

pub(crate) use self::{cloud::cloud_points, pictures::Pictures};

/// The folders from which a file's paths are tried: the root, then its own folder and each parent.
pub(crate) struct Search {
    folders: Vec<AssetPath>,
    own_folder: AssetPath,
}

/// Why a file cannot be used.
pub(crate) struct Failure {
    pub code: Code,
    pub cause: io::Error,
}

impl Search {
    /// For the file at `location`, or one outside the root.
    pub fn new(location: Option<&AssetPath>) -> Self {
        let (root, own_folder) = (AssetPath::default(), location.map(AssetPath::parent).unwrap_or_default());
        let upward = std::iter::successors(Some(own_folder.clone()), |folder| Some(folder.parent()));
        let folders = [root.clone()].into_iter().chain(upward.take_while(|folder| *folder != root)).collect();
        Self { folders, own_folder }
    }

    pub fn read(&self, reference: &str, assets: &mut Assets<'_>) -> Result<Asset, Failure> {
        assets.find(reference, &self.folders).map_err(Failure::missing)
    }

    /// Refuses an image or a sound, which would otherwise be parsed into a heap of errors.
    pub fn read_text(&self, reference: &str, assets: &mut Assets<'_>) -> Result<Asset, Failure> {
        let file = self.read(reference, assets)?;
        if decode_text(&file.bytes).contains('\0') {
            return Err(Failure::damaged(io::Error::other("it is not text")));
        }
        Ok(file)
    }
}

impl Failure {
    fn missing(cause: io::Error) -> Self {
        Self::new(Code::MISSING_ASSET, cause)
    }

    fn damaged(cause: io::Error) -> Self {
        Self::new(Code::DAMAGED_ASSET, cause)
    }

    fn new(code: Code, cause: io::Error) -> Self {
        Self { code: code.or_over_limit(&cause), cause }
    }
}

fn decode(file: &Asset, assets: &mut Assets<'_>) -> Result<Image, Failure> {
    Image::decode(&file.bytes, assets).map_err(Failure::damaged)
}

/// A path without its extension.
fn stem(path: &str) -> &str {
    match path.rsplit_once('.') {
        Some((stem, extension)) if !extension.contains(['/', '\\']) => stem,
        _ => path,
    }
}

/// The red, green, blue and alpha in column `x` of row `y`.
pub(crate) fn pixel(image: &Image, x: u32, y: u32) -> [u8; 4] {
    image.pixels.as_chunks().0[y as usize * image.width as usize + x as usize]
}
