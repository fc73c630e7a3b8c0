//! From a GUID or a path to a file.

use std::{collections::HashMap, io};

use emberlane_common::{Asset, AssetPath, AssetSource, Assets, Limits, Walk};

use super::sidecar::{SIDECAR_SUFFIX, parse_quietly};
use crate::format::EFFECT_SUFFIX;

/// What a reference is to.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Effect,
    Texture,
}

/// Follows references. It lists no folder until it is asked for a GUID.
pub(crate) struct Finder {
    effects: Index,
    sidecars: Index,
}

impl Finder {
    /// GUIDs are sought under the folder of the file at `location`, then its parent, then the root.
    pub fn new(location: Option<&AssetPath>, limits: Limits) -> Self {
        let folder = location.map(AssetPath::parent).unwrap_or_default();
        let index = |suffix| Index {
            suffix,
            limits,
            walk: Walk::new([folder.clone(), folder.parent(), AssetPath::default()], limits),
            path_of_guid: HashMap::new(),
        };
        Self { effects: index(EFFECT_SUFFIX), sidecars: index(SIDECAR_SUFFIX) }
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
        match kind {
            Kind::Effect => assets.read(self.effects.find(reference, assets.source())?),
            Kind::Texture => {
                let sidecar = self.sidecars.find(reference, assets.source())?.as_str();
                let image = sidecar.get(..sidecar.len() - SIDECAR_SUFFIX.len()).unwrap_or(sidecar);
                assets.find(image, &[AssetPath::default()])
            }
        }
    }
}

/// The GUIDs of the files of one kind that the search has passed so far.
struct Index {
    suffix: &'static str,
    limits: Limits,
    walk: Walk,
    path_of_guid: HashMap<String, AssetPath>,
}

impl Index {
    /// Of two files with one GUID, the nearer wins.
    fn find(&mut self, guid: &str, source: &dyn AssetSource) -> io::Result<&AssetPath> {
        let guid = guid.to_ascii_lowercase();
        while !self.path_of_guid.contains_key(&guid) {
            let Some((path, bytes)) = self.walk.read_next(source, self.suffix) else {
                let place = match self.walk.was_cut_short() {
                    true => "in the part of the asset root that the limits let us search",
                    false => "under the asset root",
                };
                return Err(io::Error::other(format!("no readable `*{}` {place} has that id", self.suffix)));
            };
            let json = parse_quietly(&bytes, &self.limits);
            if let Some(id) = json.as_ref().and_then(|json| json.get("id")?.as_str()) {
                self.path_of_guid.entry(id.to_ascii_lowercase()).or_insert(path);
            }
        }
        Ok(&self.path_of_guid[&guid])
    }
}

fn is_guid(reference: &str) -> bool {
    reference.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && reference.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

fn is_url(reference: &str) -> bool {
    reference.contains("://") || ["//", "data:", "blob:"].iter().any(|start| reference.starts_with(start))
}
