//! What searches have learnt, kept from one load to the next.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    fmt,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use super::AssetPath;

/// The listings and GUIDs that loads have found. Loads that share one search each folder once between them.
///
/// It does not see files that come, go or change their GUID later, so make a new one for each batch of
/// loads. Clones share their content, also between threads. Folders on disk may be mixed in one index,
/// but each other [`AssetSource`](super::AssetSource) needs its own.
#[derive(Clone, Default)]
pub struct AssetIndex(Arc<Mutex<HashMap<Key, Arc<dyn Any + Send + Sync>>>>);

/// All that a search's result depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub root: PathBuf,
    /// The folder from which the root is seen, if that decides what it shows.
    pub viewpoint: Option<AssetPath>,
    pub folder: AssetPath,
    pub subject: (TypeId, &'static str),
    pub bounds: (usize, u64),
}

impl AssetIndex {
    /// `search` runs without the lock, so it may use the index too.
    pub(super) fn get_or<T: Any + Send + Sync>(&self, key: Key, search: impl FnOnce() -> T) -> Arc<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).cloned();
        let found = known.unwrap_or_else(|| {
            let found = Arc::new(search());
            lock().entry(key).or_insert(found).clone()
        });
        found.downcast().expect("a key names its value's type")
    }
}

impl fmt::Debug for AssetIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AssetIndex").finish_non_exhaustive()
    }
}
