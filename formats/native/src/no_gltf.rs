//! What takes the place of the glTF reader in a build without it.

use std::io;

use emberlane_common::{AssetError, AssetPath, Assets, Code, Image, Limits};

use crate::meshes::{Model, Wanted};

pub(crate) struct Files;

impl Files {
    pub fn new(_: Option<&AssetPath>, _: Limits) -> Self {
        Self
    }

    pub fn mesh(&mut self, _: &str, _: Wanted, _: &mut Assets<'_>) -> Result<Model, AssetError> {
        Err(AssetError::new(Code::UNKNOWN_FORMAT, io::Error::other("this build lacks the feature `gltf`")))
    }

    pub fn image(&mut self, _: &str, _: &mut Assets<'_>) -> Option<Result<Image, AssetError>> {
        None
    }
}
