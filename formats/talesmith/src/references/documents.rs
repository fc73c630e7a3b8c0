//! The presets and prefabs of a scene, which are all held at once.

use std::io;

use emberlane_common::{
    Code, Context, Field, Limits, Origin, Quoted, Report, Span,
    json::{Json, Value},
};

use super::Finder;
use crate::{
    document::{Document, Guid},
    format::{PRESET_SUFFIX, SCENE_SUFFIXES},
    serial::{self, PARTICLE_EMITTER, has_suffix},
};

/// What an object counts as, and an emitter, since each is held with all its defaults.
const OBJECT_VALUES: usize = 4;
const EMITTER_VALUES: usize = 100;
/// How many bytes of text count as one value.
const TEXT_BYTES: usize = 64;

/// What a GUID should name.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Preset,
    Prefab,
}

/// The values that a scene's presets and prefabs, and its copies of those, may still have between them.
pub(crate) struct Quota {
    limit: usize,
    spent: usize,
}

impl Quota {
    pub fn new(limits: &Limits) -> Self {
        Self { limit: limits.values, spent: 0 }
    }

    /// `None` comes with an error at `span`.
    pub fn spend(&mut self, values: usize, span: Span, report: &mut Report<'_>) -> Option<()> {
        self.spent = self.spent.saturating_add(values);
        if self.spent > self.limit {
            let message = format_args!(
                "the scene's presets and prefabs come to more than the limit of {} values",
                self.limit
            );
            report.error(Code::OVER_LIMIT, span, message);
            return None;
        }
        Some(())
    }
}

/// Reads the file that `owner` names by `guid`. `None` comes with an error, and the inner error says why
/// the file is missing.
pub(crate) fn read_document(
    kind: Kind,
    (guid, owner): (Field<Guid>, &Origin),
    quota: &mut Quota,
    finder: &mut Finder,
    context: &mut Context<'_>,
) -> Option<io::Result<Document>> {
    let (suffixes, word) = match kind {
        Kind::Preset => (&[PRESET_SUFFIX][..], "preset"),
        Kind::Prefab => (&SCENE_SUFFIXES[..], "prefab"),
    };
    let Context { assets, limits, diagnostics, .. } = context;
    let file =
        finder.read(*guid, assets).and_then(|file| match has_suffix(file.path.as_str().as_ref(), suffixes) {
            true => assets.admit_text(file),
            false => Err(io::Error::other(format!("{} is not a {word}", Quoted(file.path.as_str())))),
        });
    let file = match file {
        Ok(file) => file,
        Err(cause) => return Some(Err(cause)),
    };
    let path = assets.source().display_path(&file.path);
    let (file, json) = serial::parse_json(&path, &file.bytes, limits, diagnostics)?;
    quota.spend(value_count(&json), guid.span, &mut diagnostics.about(&owner.0))?;
    serial::read_document(file, json, diagnostics).map(Ok)
}

/// The values that `json` counts as when it has been read.
pub(crate) fn value_count(json: &Json) -> usize {
    match &json.value {
        Value::String(text) if text == PARTICLE_EMITTER => EMITTER_VALUES,
        Value::String(text) | Value::Number(text) => 1 + text.len() / TEXT_BYTES,
        Value::Array(items) => 1 + items.iter().map(value_count).sum::<usize>(),
        Value::Object(members) => {
            OBJECT_VALUES
                + members.iter().map(|it| it.key.len() / TEXT_BYTES + value_count(&it.value)).sum::<usize>()
        }
        Value::Null | Value::Bool(_) => 1,
    }
}
