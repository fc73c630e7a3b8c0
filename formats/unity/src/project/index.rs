//! Finding an asset by its GUID.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::{Mutex, PoisonError};

use emberlane_common::{AssetPath, AssetSource, Context, Limits, Walk, decode_start};

use crate::yaml::Guid;

const SIDECAR: &str = ".meta";

/// What an asset is, by its extension. Most of a project is scripts, sounds and animations, whose `.meta` files are never read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Prefab,
    Material,
    Shader,
    Texture,
    Model,
    /// Anything that Unity has made itself, such as a mesh.
    Other,
}

impl Kind {
    const ALL: [Self; 6] =
        [Self::Prefab, Self::Material, Self::Shader, Self::Texture, Self::Model, Self::Other];

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Prefab => &["prefab"],
            Self::Material => &["mat"],
            Self::Shader => &["shader", "shadergraph"],
            Self::Texture => &[
                "png", "tga", "psd", "jpg", "jpeg", "tif", "tiff", "psb", "bmp", "gif", "exr", "hdr", "dds",
                "webp",
            ],
            Self::Model => &["fbx", "obj", "blend", "dae", "3ds", "max", "ma", "mb", "c4d", "gltf", "glb"],
            Self::Other => &["asset", "mesh", "rendertexture", "texture2d"],
        }
    }

    /// The kinds of file that may hold an object of this kind, likeliest first.
    fn holders(self) -> &'static [Self] {
        match self {
            Self::Prefab => &[Self::Prefab, Self::Model],
            Self::Material => &[Self::Material, Self::Other, Self::Model],
            Self::Shader => &[Self::Shader],
            Self::Texture => &[Self::Texture, Self::Other],
            Self::Model | Self::Other => &[Self::Model, Self::Other],
        }
    }

    /// Whether a file is of this kind.
    pub fn has(self, path: &AssetPath) -> bool {
        let extension = path.as_str().rsplit_once('.').unwrap_or_default().1;
        self.extensions().iter().any(|known| known.eq_ignore_ascii_case(extension))
    }
}

/// The assets under one folder. It is listed once, and each `.meta` file is read at most once, when a GUID of its kind is
/// not yet known.
struct Index {
    /// For each kind, the assets and their `.meta` files.
    unread: [VecDeque<(AssetPath, AssetPath)>; Kind::ALL.len()],
    path_of_guid: HashMap<Guid, AssetPath>,
    bytes_left: u64,
    was_cut_short: bool,
}

impl Index {
    fn list(folder: &AssetPath, source: &dyn AssetSource, limits: Limits) -> Self {
        let (mut walk, mut unread) = (Walk::new(folder.clone(), limits), Kind::ALL.map(|_| VecDeque::new()));
        while let Some(sidecar) = walk.next_path(source, &[SIDECAR]) {
            let stem = sidecar.as_str().get(..sidecar.as_str().len() - SIDECAR.len());
            if let Some(asset) = stem.and_then(AssetPath::new)
                && let Some(kind) = Kind::ALL.into_iter().find(|kind| kind.has(&asset))
            {
                unread[kind as usize].push_back((asset, sidecar));
            }
        }
        Self {
            unread,
            path_of_guid: HashMap::new(),
            bytes_left: limits.walk_bytes,
            was_cut_short: walk.was_cut_short(),
        }
    }

    fn find(
        &mut self,
        guid: Guid,
        kind: Kind,
        source: &dyn AssetSource,
        limits: &Limits,
    ) -> Option<AssetPath> {
        for &holder in kind.holders() {
            while !self.path_of_guid.contains_key(&guid)
                && let Some((asset, sidecar)) = self.unread[holder as usize].pop_front()
            {
                match source.read(&sidecar, self.bytes_left.min(limits.text_bytes / 2)) {
                    Ok(bytes) => {
                        self.bytes_left = self.bytes_left.saturating_sub(bytes.len() as u64);
                        guid_in(&bytes).map(|found| self.path_of_guid.entry(found).or_insert(asset));
                    }
                    Err(error) => self.was_cut_short |= error.kind() == io::ErrorKind::FileTooLarge,
                }
            }
        }
        self.path_of_guid.get(&guid).cloned()
    }
}

/// The GUID that a `.meta` file gives its asset, which is on its second line.
fn guid_in(sidecar: &[u8]) -> Option<Guid> {
    let start = &sidecar[..sidecar.len().min(1024)];
    let find = |text: &str| {
        let guid = text.split(['\n', '\r']).find_map(|line| line.strip_prefix("guid:"))?;
        Guid::parse(guid.trim().trim_matches(['"', '\'']))
    };
    // Detecting an encoding costs more than all the rest, so it comes second.
    find(&String::from_utf8_lossy(start)).or_else(|| find(&decode_start(start, start.len())))
}

/// The path of the asset with this GUID. Of two, the one that is nearer the root wins.
pub(super) fn find(
    guid: Guid,
    kind: Kind,
    folders: &[AssetPath],
    context: &Context<'_>,
) -> io::Result<AssetPath> {
    let (source, mut was_cut_short) = (context.assets.source(), false);
    for folder in folders {
        let index = context
            .assets
            .searched(folder, SIDECAR, || Mutex::new(Index::list(folder, source, context.limits)));
        let mut index = index.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(path) = index.find(guid, kind, source, &context.limits) {
            return Ok(path);
        }
        was_cut_short |= index.was_cut_short;
    }
    Err(io::Error::other(match was_cut_short {
        true => "no `.meta` file that the limits let us search has that GUID",
        false => "no `.meta` file under the asset root has that GUID",
    }))
}
