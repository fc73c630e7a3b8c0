//! A file's text, and changes to its values that leave every other byte where it is.
//!
//! This layer knows TOML and not the keys. `toml_edit` would do much of it, but it regroups dotted keys, and so moves
//! lines that nobody has edited.

mod layout;
mod print;
mod splice;

use std::sync::{Arc, OnceLock};

use emberlane_common::Limits;

use crate::{Error, Path, Result, Step, Value, align::align};
use layout::Layout;
use splice::Splice;

/// A list that gains and loses more items than this is written anew.
const MOST_ITEM_CHANGES: usize = 16;

/// A text whose lines end in `\n` alone. It never changes, and is cheap to clone.
#[derive(Clone)]
pub(crate) struct Text {
    pub source: Arc<str>,
    /// `None` if the text is not TOML.
    root: Option<Arc<Value>>,
    layout: Arc<OnceLock<Layout>>,
}

/// What takes a text's values to others.
#[derive(Default)]
struct Difference<'a> {
    /// Values that have a place of their own in the text, which can all be written at once.
    in_place: Vec<(Path, &'a Value)>,
    /// The rest, in an order in which each path holds when its turn comes.
    others: Vec<(Path, Change<'a>)>,
}

enum Change<'a> {
    Replace(&'a Value),
    /// With the table or the list that is to have the new value.
    Insert(&'a Value, &'a Value),
    Remove,
}

impl Text {
    pub fn new(source: impl Into<Arc<str>>) -> Self {
        let source: Arc<str> = source.into();
        let fits = source.len() as u64 <= Limits::default().text_bytes;
        let root = fits.then(|| Value::of_document(&source)).flatten().map(Arc::new);
        Self { source, root, layout: Arc::default() }
    }

    /// The table that the whole text is.
    pub fn root(&self) -> Result<&Arc<Value>> {
        self.root.as_ref().ok_or_else(|| Error::new("the text has an error, which has to be mended first"))
    }

    /// The text with the fewest changes that make it hold `root`.
    pub fn holding(&self, root: &Value) -> Result<Self> {
        let mut difference = Difference::default();
        self.compare(&Path::default(), self.root()?, root, &mut difference);
        let mut text = self.spliced(|splice| splice.overwrite(&difference.in_place))?;
        for (path, change) in &difference.others {
            text = text.spliced(|splice| match change {
                Change::Replace(value) => splice.replace(path, value),
                Change::Insert(value, parent) => splice.insert(path, value, parent),
                Change::Remove => splice.remove(path),
            })?;
        }
        if **text.root()? == *root { Ok(text) } else { Err(unwritable()) }
    }

    /// The text without an item of a list. Of several that are alike, it is this one whose comments go.
    pub fn without(&self, item: &Path) -> Result<Self> {
        self.spliced(|splice| splice.remove(item))
    }

    /// The text with a copy of an item of a list after it.
    pub fn with_copy(&self, item: &Path) -> Result<Self> {
        self.spliced(|splice| splice.copy(item))
    }

    /// The text with another name for the last key of `path`.
    pub fn with_key_renamed(&self, path: &Path, name: &str) -> Result<Self> {
        self.spliced(|splice| splice.rename(path, name))
    }

    /// The innermost value that is written at this byte, and where its content starts if it is a plain quotation.
    pub fn locate(&self, offset: usize) -> (Path, Option<usize>) {
        let Some(part) = self.layout().and_then(|layout| layout.at(offset)) else {
            return Default::default();
        };
        if let Some((depth, _)) = part.keys.iter().find(|(_, key)| key.contains(&offset)) {
            return (part.path.steps()[..=*depth].into(), None);
        }
        let content = self.root.as_ref().and_then(|root| root.at(&part.path)?.as_text());
        let start = content.and_then(|content| self.source[part.value.clone()].find(content));
        // An empty content is found before its quote.
        (part.path.clone(), start.map(|start| part.value.start + start.max(1)))
    }

    /// The text of each comment.
    pub fn comments(&self) -> Vec<&str> {
        let comments = self.layout().into_iter().flat_map(|layout| &layout.comments);
        comments.map(|comment| &self.source[comment.clone()]).collect()
    }

    fn layout(&self) -> Option<&Layout> {
        self.root.is_some().then(|| self.layout.get_or_init(|| Layout::of(&self.source)))
    }

    fn spliced(&self, change: impl FnOnce(&mut Splice<'_>) -> Option<()>) -> Result<Self> {
        let mut splice = Splice::new(&self.source, self.layout().ok_or_else(unwritable)?);
        change(&mut splice).ok_or_else(unwritable)?;
        let source = splice.finish();
        let text = if source == *self.source { self.clone() } else { Self::new(source) };
        if text.root.is_some() { Ok(text) } else { Err(unwritable()) }
    }

    fn compare<'a>(&self, path: &Path, old: &Value, new: &'a Value, difference: &mut Difference<'a>) {
        if old == new {
            return;
        }
        let own = || self.layout().and_then(|layout| layout.part(path));
        match (old, new) {
            (Value::Table(before), Value::Table(after))
                if before.iter().any(|(key, _)| new.get(key).is_some())
                    || path.depth() == 0
                    || own().is_some_and(|part| part.is_header()) =>
            {
                for (key, value) in after {
                    match old.get(key) {
                        Some(old) => self.compare(&path.key(key), old, value, difference),
                        None => difference.others.push((path.key(key), Change::Insert(value, new))),
                    }
                }
                let gone = before.iter().filter(|(key, _)| new.get(key).is_none());
                return difference.others.extend(gone.map(|(key, _)| (path.key(key), Change::Remove)));
            }
            (Value::List(before), Value::List(after)) if !before.is_empty() && !after.is_empty() => {
                let pairs = align(before, after);
                let is_sections = own().is_none();
                let is_close = before.len() + after.len() - 2 * pairs.len() <= MOST_ITEM_CHANGES;
                if if is_sections { after.iter().all(Value::is_table) } else { is_close } {
                    for &(a, b) in &pairs {
                        self.compare(&path.index(a), &before[a], &after[b], difference);
                    }
                    let gone = (0..before.len()).rev().filter(|&a| pairs.iter().all(|pair| pair.0 != a));
                    difference.others.extend(gone.map(|a| (path.index(a), Change::Remove)));
                    let added = (0..after.len()).filter(|&b| pairs.iter().all(|pair| pair.1 != b));
                    return difference
                        .others
                        .extend(added.map(|b| (path.index(b), Change::Insert(&after[b], new))));
                }
            }
            _ => {}
        }
        let changes_key =
            matches!(path.steps().last(), Some(Step::Key(_))) && (new.is_table() || path.depth() == 1);
        if !changes_key && own().is_some_and(|part| !part.is_header()) {
            difference.in_place.push((path.clone(), new));
        } else {
            difference.others.push((path.clone(), Change::Replace(new)));
        }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) || self.source == other.source
    }
}

fn unwritable() -> Error {
    Error::new("this change does not fit the way in which the file is laid out, so make it in the text")
}
