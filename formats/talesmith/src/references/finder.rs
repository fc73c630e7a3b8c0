//! From a GUID to a file.

use std::io;

use emberlane_common::{Asset, AssetPath, Assets, Context, json::IdIndex};

use super::sidecar::SIDECAR_SUFFIX;
use crate::document::Guid;

/// Finds files by the GUIDs in their sidecars. It lists no folder until it is asked for one.
pub(crate) struct Finder(IdIndex);

impl Finder {
    /// The search starts in the file's own folder. It goes on to the whole root only if the host named
    /// that, or if it is a Talesmith project's `assets` folder.
    pub fn new(context: &Context<'_>) -> Self {
        let folder = context.location.as_ref().map(AssetPath::parent).unwrap_or_default();
        let root = (context.root_is_given || context.assets.is_in_assets_folder()).then(AssetPath::default);
        Self(IdIndex::new([folder].into_iter().chain(root), SIDECAR_SUFFIX, guid_of, context.limits))
    }

    /// The path of the sidecar that holds `guid`.
    pub fn sidecar(&mut self, guid: Guid, assets: &Assets<'_>) -> io::Result<AssetPath> {
        self.0.find(&guid.to_string(), assets)
    }

    /// Reads the file that `guid` names.
    pub fn read(&mut self, guid: Guid, assets: &mut Assets<'_>) -> io::Result<Asset> {
        let sidecar = self.sidecar(guid, assets)?;
        let sidecar = sidecar.as_str();
        let file = sidecar.get(..sidecar.len() - SIDECAR_SUFFIX.len()).unwrap_or(sidecar);
        assets.find(file, &[AssetPath::default()])
    }
}

fn guid_of(key: &str, text: &str) -> Option<String> {
    key.eq_ignore_ascii_case("guid").then(|| Some(Guid::parse(text)?.to_string()))?
}
