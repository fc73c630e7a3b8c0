//! From a GUID or a path to a file.

use std::io;

use emberlane_common::{Asset, AssetPath, Assets, Limits, json::IdIndex};

use super::sidecar::SIDECAR_SUFFIX;
use crate::format::EFFECT_SUFFIX;

/// What a reference is to.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Effect,
    Texture,
}

/// Follows references. It lists no folder until it is asked for a GUID.
pub(crate) struct Finder {
    effects: IdIndex,
    sidecars: IdIndex,
}

impl Finder {
    /// GUIDs are sought under the folder of the file at `location`, then the `textures` folder beside that
    /// (for an image), its parent and the root.
    pub fn new(location: Option<&AssetPath>, limits: Limits) -> Self {
        let folder = location.map(AssetPath::parent).unwrap_or_default();
        let index = |suffix, beside| {
            let folders = [Some(folder.clone()), beside, Some(folder.parent()), Some(AssetPath::default())];
            IdIndex::new(folders.into_iter().flatten(), suffix, guid_of, limits)
        };
        Self {
            effects: index(EFFECT_SUFFIX, None),
            sidecars: index(SIDECAR_SUFFIX, folder.parent().join("textures")),
        }
    }

    /// Reads what a file in `folder` means by `reference`.
    pub fn read(
        &mut self,
        kind: Kind,
        reference: &str,
        folder: &AssetPath,
        assets: &mut Assets<'_>,
    ) -> io::Result<Asset> {
        if reference.is_empty() {
            return Err(io::Error::other("the reference is empty"));
        }
        if is_url(reference) {
            return Err(io::Error::other("it is a URL, and those are never fetched"));
        }
        if !is_guid(reference) {
            return assets.find(reference, &[folder.clone(), AssetPath::default()]);
        }
        let guid = reference.to_ascii_lowercase();
        match kind {
            Kind::Effect => assets.read(&self.effects.find(&guid, assets)?),
            Kind::Texture => {
                let sidecar = self.sidecars.find(&guid, assets)?;
                let sidecar = sidecar.as_str();
                let image = sidecar.get(..sidecar.len() - SIDECAR_SUFFIX.len()).unwrap_or(sidecar);
                assets.find(image, &[AssetPath::default()])
            }
        }
    }
}

fn guid_of(key: &str, text: &str) -> Option<String> {
    (key == "id" && is_guid(text)).then(|| text.to_ascii_lowercase())
}

fn is_guid(reference: &str) -> bool {
    reference.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && reference.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

fn is_url(reference: &str) -> bool {
    reference.contains("://") || ["//", "data:", "blob:"].iter().any(|start| reference.starts_with(start))
}
