//! Values that know where they came from.

use std::{ops::Deref, sync::Arc};

use crate::{SourceFile, Span};

/// A value with its key and its place. Equality looks only at the value.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Field<T> {
    /// The value.
    pub value: T,
    /// Its key in the file, or empty for a value that has none, such as the name of a block.
    pub key: &'static str,
    /// Where the value is. For a default, that is the start of whatever lacks it.
    pub span: Span,
}

impl<T> Field<T> {
    /// A value under `key` at `span`.
    pub const fn new(value: T, key: &'static str, span: Span) -> Self {
        Self { value, key, span }
    }

    /// A value with no key at `span`.
    pub const fn bare(value: T, span: Span) -> Self {
        Self::new(value, "", span)
    }

    /// The same value and place under `key`.
    #[must_use]
    pub fn under(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    /// A converted value with the same key and place.
    pub fn map_value<U>(self, convert: impl FnOnce(T) -> U) -> Field<U> {
        Field::new(convert(self.value), self.key, self.span)
    }

    /// Another value with the same key and place.
    pub const fn with<U>(&self, value: U) -> Field<U> {
        Field::new(value, self.key, self.span)
    }
}

impl<T> Deref for Field<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Field<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

/// The file that a document's spans point into. Like them, it takes no part in equality.
#[derive(Clone, Debug)]
pub struct Origin(pub Arc<SourceFile>);

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
