//! Finding a JSON file by the id that it holds.

use std::{collections::HashMap, io};

use super::{Json, parse_quietly};
use crate::{AssetPath, AssetSource, Limits, Walk};

/// The ids of the files of one kind that a search has passed so far. It lists no folder until it is
/// asked for an id, and goes no further than it has to.
#[derive(Debug)]
pub struct IdIndex {
    suffix: &'static str,
    id_of: fn(&Json) -> Option<String>,
    limits: Limits,
    walk: Walk,
    path_of_id: HashMap<String, AssetPath>,
}

impl IdIndex {
    /// An index of the files that end in `suffix` under each of `folders` in turn. `id_of` gives a
    /// file's id, spelt as [`find`](Self::find) will be given it.
    pub fn new(
        folders: impl IntoIterator<Item = AssetPath>,
        suffix: &'static str,
        id_of: fn(&Json) -> Option<String>,
        limits: Limits,
    ) -> Self {
        Self { suffix, id_of, limits, walk: Walk::new(folders, limits), path_of_id: HashMap::new() }
    }

    /// The file with this id. Of two, the one that the search meets first wins.
    pub fn find(&mut self, id: &str, source: &dyn AssetSource) -> io::Result<&AssetPath> {
        while !self.path_of_id.contains_key(id) {
            let Some((path, bytes)) = self.walk.read_next(source, self.suffix) else {
                let place = match self.walk.was_cut_short() {
                    true => "in the part of the asset root that the limits let us search",
                    false => "in the folders that were searched",
                };
                return Err(io::Error::other(format!("no readable `*{}` {place} has that id", self.suffix)));
            };
            if let Some(id) = parse_quietly(&bytes, &self.limits).as_ref().and_then(self.id_of) {
                self.path_of_id.entry(id).or_insert(path);
            }
        }
        Ok(&self.path_of_id[id])
    }
}
