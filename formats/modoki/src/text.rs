//! Between text and a [`Document`].

use std::path::Path;

use emberlane_common::{
    Diagnostics, Limits,
    json::{self, FromJson, ToJson},
};

use crate::Document;

/// Parses an effect file. It does no I/O: `path` only labels diagnostics.
///
/// Returns `None` if it added an error to `diagnostics`.
pub fn parse(
    path: impl AsRef<Path>,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let (file, json) = json::parse_file(path.as_ref(), bytes, limits, diagnostics)?;
    let report = &mut diagnostics.about(&file);
    Document::from_json(json, "", report).filter(|_| !report.has_error())
}

/// Writes a document as strict JSON that parses back to an equal one.
///
/// Known keys come in a fixed order, and then each object's unknown ones. Every number has the
/// value that was read; under an unknown key it has the same digits too.
pub fn write(document: &Document) -> String {
    json::print(&document.to_json())
}
