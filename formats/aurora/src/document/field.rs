//! Values that know where they came from.

use std::ops::Deref;

use emberlane_common::Span;

/// A value with its place. Equality looks only at the value.
#[derive(Clone, Copy, Debug)]
pub struct Field<T> {
    /// The value.
    pub value: T,
    /// Where it is. For a default, that is the name of the node, animation or model that lacks it.
    pub span: Span,
}

impl<T> Field<T> {
    /// A value at `span`.
    pub const fn new(value: T, span: Span) -> Self {
        Self { value, span }
    }

    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Field<U> {
        Field::new(convert(self.value), self.span)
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
