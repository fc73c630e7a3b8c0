//! Bytes to a [`Document`].

mod ascii;
mod binary;
mod checks;
mod faces;
mod rotation;
mod track_set;

use std::path::Path;

use emberlane_common::{Diagnostics, Limits, SourceFile, Span};

pub(crate) use self::binary::is_binary;
use self::checks::Checks;
use crate::document::{Document, Field};

/// Parses an ASCII or a binary model. It does no I/O: `path` only labels diagnostics.
///
/// Returns `None` if it added an error to `diagnostics`. Time and memory are linear in the size of
/// the file, and bounded by `limits`.
pub fn parse(
    path: impl AsRef<Path>,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    parse_sharing_memory(path.as_ref(), bytes, limits, &mut 0, diagnostics)
}

/// Parses one of several models that have [`Limits::model_bytes`] between them.
pub(crate) fn parse_sharing_memory(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    memory_used: &mut u64,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    if is_binary(bytes) {
        limits.admit_file(path, bytes, diagnostics).then_some(())?;
        let file = SourceFile::without_text(path);
        binary::parse(bytes, &file, Checks::new(diagnostics.about(&file), limits, memory_used)).ok()
    } else {
        let file = limits.admit_text(path, bytes, diagnostics)?;
        ascii::parse(file.text()?, &file, Checks::new(diagnostics.about(&file), limits, memory_used)).ok()
    }
}

/// A name as the document holds it.
fn name_field(name: &str, span: Span) -> Field<String> {
    Field::bare(name.to_lowercase(), span)
}

/// A name that may be left empty or be `NULL`.
fn optional_name(name: &str, span: Span) -> Option<Field<String>> {
    (!name.is_empty() && !name.eq_ignore_ascii_case("null")).then(|| name_field(name, span))
}
