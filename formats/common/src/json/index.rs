//! Finding a JSON file by the id that it holds.

use std::{
    collections::HashMap,
    io,
    sync::{Mutex, PoisonError},
};

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};

use crate::{AssetPath, Assets, Limits, Walk, decode_text};

/// Gives the id that a key and its string state, if they state one, spelt as [`IdIndex::find`] is given it.
type IdOf = fn(&str, &str) -> Option<String>;

/// A search for files of one kind by their ids. It lists no folder until it is asked for an id, and goes
/// no further than it has to.
#[derive(Debug)]
pub struct IdIndex {
    folders: Vec<AssetPath>,
    suffix: &'static str,
    id_of: IdOf,
    limits: Limits,
}

/// The search under one folder. Each has its own budget, so a huge outer folder cannot hide what is near.
struct FolderSearch {
    walk: Walk,
    path_of_id: HashMap<String, AssetPath>,
}

impl IdIndex {
    /// A search of the files that end in `suffix` under each of `folders` in turn. `id_of` is asked about
    /// the keys at a file's top level.
    pub fn new(
        folders: impl IntoIterator<Item = AssetPath>,
        suffix: &'static str,
        id_of: IdOf,
        limits: Limits,
    ) -> Self {
        Self { folders: folders.into_iter().collect(), suffix, id_of, limits }
    }

    /// The file with this id. Of two, the one that the search meets first wins.
    pub fn find(&self, id: &str, assets: &Assets<'_>) -> io::Result<AssetPath> {
        let mut was_cut_short = false;
        for folder in &self.folders {
            let start =
                || FolderSearch { walk: Walk::new(folder.clone(), self.limits), path_of_id: HashMap::new() };
            let search = assets.searched(folder, self.suffix, || Mutex::new(start()));
            let FolderSearch { walk, path_of_id } =
                &mut *search.lock().unwrap_or_else(PoisonError::into_inner);
            while !path_of_id.contains_key(id)
                && let Some((path, bytes)) = walk.read_next(assets.source(), self.suffix)
            {
                if let Some(id) = self.id_in(&decode_text(&bytes)) {
                    path_of_id.entry(id).or_insert(path);
                }
            }
            if let Some(path) = path_of_id.get(id) {
                return Ok(path.clone());
            }
            was_cut_short |= walk.was_cut_short();
        }
        let place = match was_cut_short {
            true => "in the part of the asset root that the limits let us search",
            false => "in the folders that were searched",
        };
        Err(io::Error::other(format!("no readable `*{}` {place} has that id", self.suffix)))
    }

    /// Reads tokens alone, since a tree of each file that is passed would cost far more.
    fn id_in(&self, text: &str) -> Option<String> {
        let mut scanner = Scanner::new(text, &ScannerOptions::default());
        let (mut depth, mut key, mut id) = (0_isize, None, None);
        while let Ok(Some(token)) = scanner.scan() {
            match token {
                Token::String(string) if depth == 1 => match key.take() {
                    None => key = Some(string),
                    Some(key) => id = (self.id_of)(&key, &string).or(id),
                },
                Token::OpenBrace | Token::OpenBracket => depth += 1,
                Token::CloseBrace | Token::CloseBracket => depth -= 1,
                Token::Comma => key = None,
                _ => {}
            }
        }
        id
    }
}
