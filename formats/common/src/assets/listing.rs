//! A folder's names, under any spelling.

use super::{Entry, fold_name};

/// Each name's [folded](fold_name) and real spelling, in that order.
pub(super) struct Listing(Vec<(String, String)>);

impl Listing {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut names: Vec<_> =
            entries.into_iter().map(|entry| (fold_name(&entry.name), entry.name)).collect();
        names.sort_unstable();
        Self(names)
    }

    /// The real spelling of `name`. Of several, the exact one wins.
    pub fn spelling(&self, name: &str) -> Option<&str> {
        let folded = fold_name(name);
        let spellings = || self.starting_with(&folded).take_while(|(known, _)| *known == folded);
        spellings()
            .find(|(_, real)| real == name)
            .or_else(|| spellings().next())
            .map(|(_, real)| real.as_str())
    }

    /// `prefix` is folded.
    pub fn starting_with<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a (String, String)> {
        let first = self.0.partition_point(|(folded, _)| folded.as_str() < prefix);
        self.0[first..].iter().take_while(move |(folded, _)| folded.starts_with(prefix))
    }
}
