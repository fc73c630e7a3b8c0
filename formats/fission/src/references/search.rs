//! From a path to a file.

use std::io;

use emberlane_common::{Asset, AssetError, AssetPath, Assets, decode_text};

/// The folders from which a file's paths are tried: the root, then its own folder and each parent.
pub(crate) struct Search {
    pub(super) folders: Vec<AssetPath>,
    pub(super) own_folder: AssetPath,
}

impl Search {
    /// For the file at `location`, or one outside the root.
    pub fn new(location: Option<&AssetPath>) -> Self {
        let (root, own_folder) = (AssetPath::default(), location.map(AssetPath::parent).unwrap_or_default());
        let upward = std::iter::successors(Some(own_folder.clone()), |folder| Some(folder.parent()));
        let folders = [root.clone()].into_iter().chain(upward.take_while(|folder| *folder != root)).collect();
        Self { folders, own_folder }
    }

    pub fn read(&self, reference: &str, assets: &mut Assets<'_>) -> Result<Asset, AssetError> {
        assets.find(reference, &self.folders).map_err(AssetError::missing)
    }

    /// Refuses an image or a sound, which would otherwise be parsed into a heap of errors.
    pub fn read_text(&self, reference: &str, assets: &mut Assets<'_>) -> Result<Asset, AssetError> {
        let file = self.read(reference, assets)?;
        let file = assets.admit_text(file).map_err(AssetError::missing)?;
        if decode_text(&file.bytes).contains('\0') {
            return Err(AssetError::damaged(io::Error::other("it is not text")));
        }
        Ok(file)
    }
}
