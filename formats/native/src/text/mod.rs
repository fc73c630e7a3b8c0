//! The text form: TOML, with the model's own names for keys.
//!
//! ```text
//! text ─ syntax ─▶ Item ─ read ─▶ Effect ─ build ─▶ Item ─ print ─▶ text
//! ```
//!
//! `read` and `build` walk the kernel's `serde` derives and list no fields, so they cannot lose one.
//! What makes the text short is in `defaults`, `shorthand` and `rows`, each of which serves both ways,
//! as do `vectors` for parameters and `formulas` for expressions. An old file is read into the types of
//! [`crate::v1`] in the same way, and upgraded.

pub(crate) mod build;
pub(crate) mod defaults;
mod error;
pub(crate) mod expression;
pub(crate) mod formulas;
mod hints;
mod misplaced;
pub(crate) mod print;
mod read;
mod removed;
pub(crate) mod rows;
pub(crate) mod shorthand;
pub(crate) mod syntax;
mod tree;
mod variant;
mod vectors;

use std::{path::Path, sync::Arc};

use emberlane::{Effect, effect::Formula};
use emberlane_common::{Code, Diagnostics, Limits, Report, SourceFile, decode_start};

use crate::VERSION;
use defaults::Model;
pub(crate) use error::Error;
use expression::Spans;
use formulas::Field;
use read::{NEEDS_NEW_MODEL, Reader};
use rows::Rows;
pub(crate) use tree::{Entry, Item, Kind};

/// A text that has been read.
pub(crate) struct Parsed {
    /// Without what the file includes.
    pub effect: Effect,
    pub file: Arc<SourceFile>,
    /// For later diagnostics to point into.
    pub tree: Item,
    /// Whether the file has the keys of version 1, so that the effect is an upgrade.
    pub is_old: bool,
}

/// Reads the bytes of an `.ember` file. `None` comes with an error in `diagnostics`, which `path` labels.
/// The effect is checked for sense when it is compiled. A file that includes others needs [`Native`](crate::Native).
pub fn parse(path: &Path, bytes: &[u8], limits: &Limits, diagnostics: &mut Diagnostics) -> Option<Effect> {
    let (Parsed { effect, file, tree, .. }, _) = parse_unchecked(path, bytes, limits, diagnostics)?;
    if let Some(includes) = tree.get("includes").filter(|includes| **includes != Item::list([])) {
        let message = "a file that includes others cannot be read on its own";
        diagnostics
            .about(&file)
            .error(Code::MISSING_ASSET, includes.span, message)
            .help("load it from its folder");
        return None;
    }
    Some(effect)
}

/// An effect as the text of an `.ember` file, without the values that are defaults. [`parse`] gives it back
/// bit for bit, but for the payload of a NaN, if its expressions are such as [`Formula::new`] makes, and name
/// only what it has.
pub fn write(effect: &Effect) -> String {
    let version = Entry::new("version", Item::number(VERSION));
    print::document(&[&[version], build::tree(effect).entries()].concat())
}

/// Like [`parse`], but also checks the expressions, and leaves `includes` to the caller.
pub(crate) fn parse_with_tree(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Parsed> {
    let (mut parsed, spans) = parse_unchecked(path, bytes, limits, diagnostics)?;
    if !parsed.is_old {
        let checked = expression::check(&mut parsed.effect, &spans, &parsed.tree);
        checked.map_err(|error| error.report(&mut diagnostics.about(&parsed.file))).ok()?;
    }
    Some(parsed)
}

/// The value of each entry as an expression of any type, which can name the parameters and nodes of `effect` and the
/// curves of its `tree`. `None` comes with an error.
pub(crate) fn formulas(
    entries: &[Entry],
    effect: &Effect,
    tree: &Item,
    limits: &Limits,
    report: &mut Report<'_>,
) -> Option<Vec<Formula>> {
    read::with_file(Model::New, &Rows::of_effect(effect), limits, report, |file| {
        let mut scope = file.reader(tree).scope(&[])?;
        let read =
            |Entry { key, item, .. }: &Entry| Reader { item, key, file }.formula(Field::ANY, &mut scope);
        entries.iter().map(read).map(|placed| Ok(placed?.formula)).collect()
    })
}

fn parse_unchecked(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<(Parsed, Vec<Spans>)> {
    let file = limits.admit_text(path, bytes, diagnostics)?;
    let report = &mut diagnostics.about(&file);
    let (tree, stated) = versioned_tree(file.text()?, limits).map_err(|error| error.report(report)).ok()?;
    let attempt = |model| {
        let mut faults = Diagnostics::new(limits);
        let read = read::effect(model, &tree, limits, &mut faults.about(&file));
        read.ok_or_else(|| faults.into_vec().into_iter().next())
    };
    let first = match attempt(stated) {
        Ok((effect, spans)) => {
            return Some((Parsed { effect, file: file.clone(), tree, is_old: stated == Model::Old }, spans));
        }
        Err(first) => first,
    };
    let other = attempt(if stated == Model::Old { Model::New } else { Model::Old });
    match (first, other, stated) {
        // Files with the old keys were also stored as version 2.
        (Some(first), Ok((effect, spans)), Model::New) => {
            let warning =
                report.warn(Code::new("outdated"), first.span, "the file is written as in version 1");
            warning.help("upgrade it with `emberlane convert`");
            return Some((Parsed { effect, file: file.clone(), tree, is_old: true }, spans));
        }
        (Some(first), Ok(_), Model::Old) => {
            report.error(first.code, first.span, first.message).help(NEEDS_NEW_MODEL)
        }
        _ => _ = read::effect(stated, &tree, limits, report),
    }
    None
}

/// A text's tree, and the model that its version calls for.
fn versioned_tree(text: &str, limits: &Limits) -> Result<(Item, Model), Error> {
    let mut tree = syntax::parse(text, limits)?;
    if version(&tree)? == 1 {
        return Ok((tree, Model::Old));
    }
    vectors::expand(&mut tree)?;
    Ok((tree, Model::New))
}

/// Whether a file under another name, such as the `.ember.txt` that Notepad makes, starts like a text.
pub(crate) fn starts_like_text(bytes: &[u8]) -> bool {
    const SAMPLE_BYTES: usize = 64 << 10;
    let text = decode_start(bytes, SAMPLE_BYTES);
    let has = |start| text.lines().any(|line| line.trim_start().starts_with(start));
    has("version") && (has("[[pools]]") || has("[[emitters]]"))
}

fn version(tree: &Item) -> Result<u32, Error> {
    let Some(version) = tree.get("version") else {
        let error = Error::new(Code::MISSING_KEY, "the file states no `version`");
        return Err(error.help(format_args!("start it with `version = {VERSION}`")));
    };
    let number = version.as_whole().ok_or_else(|| Error::wrong_type("version", "a whole number", version))?;
    if (1..=VERSION).contains(&number) {
        return Ok(number);
    }
    let message = format_args!(
        "the file is of version {}, and the newest that this release reads is {VERSION}",
        version.describe()
    );
    Err(Error::new(Code::UNKNOWN_VERSION, message).at(version.span))
}
