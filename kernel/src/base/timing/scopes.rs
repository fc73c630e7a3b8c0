//! Scopes for the `profiling` crate.

/// In bytes. Tracy aborts on a text of 64 KiB.
const LONGEST_LABEL: usize = 120;

/// Opens a scope that lasts to the end of the block. Its text may come from a file.
macro_rules! scope {
    ($name:literal) => {
        profiling::scope!($name);
    };
    ($name:literal, $text:expr) => {
        let _label = $crate::base::label($text);
        profiling::scope!($name, _label);
    };
}
pub(crate) use scope;

/// As much of `text` as every back end takes.
#[inline]
pub(crate) fn label(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_LABEL)]
}
