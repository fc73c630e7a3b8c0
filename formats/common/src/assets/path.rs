//! Paths that cannot leave the asset root.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

/// A path under an asset root: plain names joined by `/`. The default is the root itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetPath(String);

impl AssetPath {
    /// A path from the root. See [`join`](Self::join).
    pub fn new(path: &str) -> Option<Self> {
        Self::default().join(path)
    }

    /// Follows a path as a file writes it, with either kind of slash. A leading slash means the root.
    ///
    /// Returns `None` if it climbs above the root, or names a drive or a network share.
    pub fn join(&self, path: &str) -> Option<Self> {
        const SLASHES: [char; 2] = ['/', '\\'];
        let mut names: Vec<&str> = match path.strip_prefix(SLASHES) {
            Some(rest) if rest.starts_with(SLASHES) => return None,
            Some(_) => Vec::new(),
            None => self.names().collect(),
        };
        for name in path.split(SLASHES) {
            match name {
                "" | "." => {}
                ".." => _ = names.pop()?,
                _ if matches!(name.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z', b':', ..]) => return None,
                _ => names.push(name),
            }
        }
        Some(Self(names.join("/")))
    }

    /// The folder that holds it. The root is its own parent.
    pub fn parent(&self) -> Self {
        Self(self.0.rsplit_once('/').map_or("", |(folder, _)| folder).to_owned())
    }

    /// Its names, from the root down.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.split_terminator('/')
    }

    /// The whole path. It is empty for the root.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for AssetPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// What all spellings of a file's name have in common. Windows and macOS ignore letter case, and macOS
/// may store `é` as an `e` and an accent.
pub fn fold_name(name: &str) -> String {
    name.to_lowercase().nfc().collect()
}
