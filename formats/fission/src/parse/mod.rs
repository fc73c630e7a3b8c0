//! Text to a [`Document`]: tokens, then statements, then each command's values.

mod commands;
mod detect;
mod graph;
mod scalars;
mod statements;
mod tokens;
mod values;

use std::path::Path;

use emberlane_common::{Code, Diagnostics, Limits, Origin, Quoted, Report};

pub(crate) use self::detect::is_particle_file;
use self::{
    commands::COMMAND_NAMES,
    statements::Statement,
    tokens::Token,
    values::{RANGE_NAMES, Values},
};
use crate::Document;

/// Parses a particle file. `path` only labels diagnostics, and no other file is read.
///
/// Returns `None` if it has added an error to `diagnostics`. It goes on after one, to find the rest.
pub fn parse(
    path: impl AsRef<Path>,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let file = limits.admit_text(path.as_ref(), bytes, diagnostics)?;
    let (text, report) = (file.text()?, &mut diagnostics.about(&file));
    let mut document = Document {
        origin: Origin(file.clone()),
        content: Default::default(),
        emission: Default::default(),
        motion: Default::default(),
        appearance: Default::default(),
        collectable: None,
        collectable_type: None,
    };
    let tokens = tokens::split(text, limits, report)?;
    for statement in statements::split(&tokens, report) {
        apply(statement, text, &mut document, report);
    }
    (!report.has_error()).then_some(document)
}

fn apply(statement: Statement<'_>, text: &str, document: &mut Document, report: &mut Report<'_>) {
    let name = statement.name;
    if let Some(key) = recognize(name, &COMMAND_NAMES, report) {
        commands::read(&mut Values::new(key, statement, text, report), document);
        return;
    }
    let message = format_args!("unknown command {}", Quoted(name.text));
    let warning = report.warn(Code::UNKNOWN_KEY, name.span(), message);
    match find_name(name.text, &RANGE_NAMES) {
        Some(_) => warning.help("a range is part of the command before it: remove the `;` between them"),
        None => warning.suggest(name.text, &COMMAND_NAMES),
    }
}

/// The one of `names` that `word` spells, in any letter case.
fn find_name(word: &str, names: &[&'static str]) -> Option<&'static str> {
    names.iter().copied().find(|name| name.eq_ignore_ascii_case(word))
}

/// Like [`find_name`], with a warning if the letter case is wrong.
fn recognize(word: Token<'_>, names: &[&'static str], report: &mut Report<'_>) -> Option<&'static str> {
    let name = find_name(word.text, names)?;
    if name != word.text {
        let message = format_args!("{} has the wrong letter case", Quoted(word.text));
        report.warn(Code::LOOSE_SYNTAX, word.span(), message).help(format_args!("write `{name}`"));
    }
    Some(name)
}
