//! This crate as the loader sees it.

use std::path::Path;

use emberlane::{CompileError, Problem, Program};
use emberlane_common::{Code, Context, Format, Imported, SourceFile};

use crate::text::{self, Item};
use crate::{UnbakeError, baked::MAGIC, textures, unbake};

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
        bytes.starts_with(&MAGIC)
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        let Context { limits, diagnostics, .. } = context;
        let is_named_baked = path.extension().is_some_and(|name| name.eq_ignore_ascii_case("emberc"));
        let (effect, file, tree) = if is_named_baked || self.matches_content(bytes) {
            let file = SourceFile::without_text(path);
            let effect = limits.admit_file(path, bytes, diagnostics).then(|| unbake(bytes))?;
            let mut report = diagnostics.about(&file);
            let effect = effect.map_err(|error| _ = report.error(unbake_code(&error), None, error)).ok()?;
            (effect, file, Item::table([]))
        } else {
            text::parse_with_tree(path, bytes, limits, diagnostics)?
        };
        if let Err(error) = Program::compile(&effect) {
            diagnostics.about(&file).error(compile_code(&error), tree.locate(error.row, error.field), error);
            return None;
        }
        textures::load(effect, &file, &tree, context)
    }
}

fn unbake_code(error: &UnbakeError) -> Code {
    if matches!(error, UnbakeError::UnknownVersion(_)) { Code::UNKNOWN_VERSION } else { Code::SYNTAX }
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
