//! This crate as the loader sees it.

use std::path::Path;

use emberlane::{CompileError, Effect, Problem, Program};
use emberlane_common::{Code, Context, Format, Imported, Limits, Report, SourceFile};

use crate::text::{self, Item};
use crate::{
    UnbakeError,
    baked::{MAGIC, list_bytes},
    lint, textures, unbake_within,
};

/// The native [`Format`], in either form. What it imports is known to compile.
#[derive(Clone, Copy, Debug)]
pub struct Native;

impl Format for Native {
    fn name(&self) -> &'static str {
        "native"
    }

    fn matches_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".ember") || file_name.ends_with(".emberc")
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(&MAGIC) || text::starts_like_text(bytes)
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        let Context { limits, diagnostics, .. } = context;
        let is_named_baked = path.extension().is_some_and(|name| name.eq_ignore_ascii_case("emberc"));
        let (effect, file, tree) = if is_named_baked || bytes.starts_with(&MAGIC) {
            let file = SourceFile::without_text(path);
            limits.admit_file(path, bytes, diagnostics).then_some(())?;
            let effect = unbake(bytes, limits, &mut diagnostics.about(&file))?;
            context.assets.count_own_memory(list_bytes(bytes));
            (effect, file, Item::table([]))
        } else {
            text::parse_with_tree(path, bytes, limits, diagnostics)?
        };
        if let Err(error) = Program::compile(&effect) {
            diagnostics.about(&file).error(compile_code(&error), tree.locate(error.row, error.field), error);
            return None;
        }
        let imported = textures::load(effect, &file, &tree, context)?;
        // A baked file has no lines to point at, and nobody writes one by hand.
        if let Some(text) = file.text() {
            lint::check(&imported.effect, text, &tree, &mut context.diagnostics.about(&file));
        }
        Some(imported)
    }
}

/// Unbakes within `limits`. `None` comes with an error.
fn unbake(bytes: &[u8], limits: &Limits, report: &mut Report<'_>) -> Option<Effect> {
    let code = |error: &UnbakeError| match error {
        UnbakeError::UnknownVersion(_) => Code::UNKNOWN_VERSION,
        UnbakeError::TooLong(_) | UnbakeError::TooManyItems(_) => Code::OVER_LIMIT,
        _ => Code::SYNTAX,
    };
    unbake_within(bytes, limits.file_bytes, limits.values)
        .map_err(|error| _ = report.error(code(&error), None, error))
        .ok()
}

fn compile_code(error: &CompileError) -> Code {
    match error.problem {
        Problem::NotFinite(_) | Problem::OutOfRange { .. } => Code::OUT_OF_RANGE,
        Problem::NoSuchRow(_) => Code::UNKNOWN_VALUE,
        Problem::NeedsCapacity => Code::MISSING_KEY,
        Problem::TooLarge(_) => Code::OVER_LIMIT,
        _ => Code::new("conflict"),
    }
}
