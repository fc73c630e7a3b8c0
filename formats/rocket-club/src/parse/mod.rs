//! Bytes to a [`Document`].

mod detect;
mod keys;
mod lines;
mod plan;
mod sections;
mod system;

use std::path::Path;

use emberlane_common::{Diagnostics, Limits, Origin};

pub(crate) use self::detect::is_particle_file;
use self::sections::Sections;
use crate::document::{Content, Document};

/// Parses a particle file or a PLAN. `path` only labels diagnostics; no file is read.
///
/// Returns `None` if it has added an error to `diagnostics`.
pub fn parse(
    path: impl AsRef<Path>,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let file = limits.admit_text(path.as_ref(), bytes, diagnostics)?;
    let report = &mut diagnostics.about(&file);
    let sections = Sections::of(file.text()?, limits, report)?;
    let origin = Origin(file.clone());
    let content = match plan::is_plan(&sections) {
        true => Content::Plan(plan::read(sections, origin, report)),
        false => Content::System(Box::new(system::read(sections, origin, report)?)),
    };
    (!report.has_error()).then_some(Document { content })
}
