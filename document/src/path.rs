//! The address of a value.

use std::fmt;

/// The keys and indices that lead to a value, such as `pools.2.look.size`. The default is the whole file.
///
/// A path names the long form, however the file writes the value: `emitters.0.shape.sphere.radius.max` is there in a
/// file that says only `shape = "sphere"`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(Vec<Step>);

/// One part of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    /// A key of a table.
    Key(String),
    /// A place in a list, from 0.
    Index(usize),
}

impl Path {
    /// A row of one of the effect's tables, such as `pools`.
    pub fn row(table: &str, index: usize) -> Self {
        Self::default().key(table).index(index)
    }

    /// The value under `key` in this table. The key may have dots.
    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.with(Step::Key(key.into()))
    }

    /// An item of this list.
    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.with(Step::Index(index))
    }

    /// Follows keys and indices that are joined by dots, such as `bursts.0.time`.
    #[must_use]
    pub fn join(&self, dotted: &str) -> Self {
        let step = |part: &str| part.parse().map_or_else(|_| Step::Key(part.into()), Step::Index);
        Self(self.0.iter().cloned().chain(dotted.split_terminator('.').map(step)).collect())
    }

    /// Its keys and indices, from the top of the file.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// The table or the list that holds the value.
    pub fn parent(&self) -> Option<Self> {
        self.split().map(|(parent, _)| parent)
    }

    /// Whether it is `other`, or lies within that.
    pub fn starts_with(&self, other: &Self) -> bool {
        self.0.starts_with(&other.0)
    }

    /// The table and the index of the row that it is, or that it lies in.
    pub fn as_row(&self) -> Option<(&str, usize)> {
        if let [Step::Key(table), Step::Index(index), ..] = &self.0[..] {
            Some((table, *index))
        } else {
            None
        }
    }

    pub(crate) fn with(&self, step: Step) -> Self {
        Self([&self.0[..], &[step]].concat())
    }

    pub(crate) fn split(&self) -> Option<(Self, &Step)> {
        self.0.split_last().map(|(last, parent)| (parent.into(), last))
    }

    pub(crate) fn depth(&self) -> usize {
        self.0.len()
    }
}

impl From<&str> for Path {
    fn from(dotted: &str) -> Self {
        Self::default().join(dotted)
    }
}

impl From<&[Step]> for Path {
    fn from(steps: &[Step]) -> Self {
        Self(steps.into())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.0.iter().map(Step::to_string)).join("."))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => key.fmt(f),
            Self::Index(index) => index.fmt(f),
        }
    }
}
