//! The text form: TOML, with the model's own names for keys.
//!
//! ```text
//! text ─ syntax ─▶ Item ─ read ─▶ Effect ─ build ─▶ Item ─ print ─▶ text
//! ```
//!
//! `read` and `build` walk the kernel's `serde` derives and list no fields, so they cannot lose one.
//! What makes the text short is in `defaults`, `shorthand` and `rows`, each of which serves both ways.

mod build;
mod defaults;
mod error;
mod hints;
mod misplaced;
mod print;
mod read;
mod rows;
mod shorthand;
mod syntax;
mod tree;
mod variant;

use std::{path::Path, sync::Arc};

use emberlane::Effect;
use emberlane_common::{Code, Diagnostics, Limits, SourceFile, decode_start};

use crate::VERSION;
use error::Error;
pub(crate) use tree::Item;
use tree::{Entry, Kind};

/// Reads the bytes of an `.ember` file. `None` comes with an error in `diagnostics`, which `path` labels.
/// The effect is checked for sense when it is compiled.
pub fn parse(path: &Path, bytes: &[u8], limits: &Limits, diagnostics: &mut Diagnostics) -> Option<Effect> {
    parse_with_tree(path, bytes, limits, diagnostics).map(|(effect, ..)| effect)
}

/// An effect as the text of an `.ember` file, without the values that are defaults. [`parse`] gives it back
/// bit for bit, but for the payload of a NaN.
pub fn write(effect: &Effect) -> String {
    let version = Entry::new("version", Item::number(VERSION));
    print::document(&[&[version], build::tree(effect).entries()].concat())
}

/// Like [`parse`], but also returns the file and its tree, for later diagnostics to point into.
pub(crate) fn parse_with_tree(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<(Effect, Arc<SourceFile>, Item)> {
    let file = limits.admit_text(path, bytes, diagnostics)?;
    let mut report = diagnostics.about(&file);
    let tree = syntax::parse(file.text()?, limits).and_then(|tree| check_version(&tree).map(|()| tree));
    let tree = tree.map_err(|error| error.report(&mut report)).ok()?;
    let effect = read::effect(&tree, &mut report)?;
    Some((effect, file, tree))
}

/// Whether a file under another name, such as the `.ember.txt` that Notepad makes, starts like a text.
pub(crate) fn starts_like_text(bytes: &[u8]) -> bool {
    const SAMPLE_BYTES: usize = 64 << 10;
    let text = decode_start(bytes, SAMPLE_BYTES);
    let has = |start| text.lines().any(|line| line.trim_start().starts_with(start));
    has("version") && (has("[[pools]]") || has("[[emitters]]"))
}

fn check_version(tree: &Item) -> Result<(), Error> {
    let Some(version) = tree.get("version") else {
        let error = Error::new(Code::MISSING_KEY, "the file states no `version`");
        return Err(error.help(format_args!("start it with `version = {VERSION}`")));
    };
    let number = version.as_whole().ok_or_else(|| Error::wrong_type("version", "a whole number", version))?;
    if (1..=VERSION).contains(&number) {
        return Ok(());
    }
    let message = format_args!(
        "the file is of version {}, and the newest that this release reads is {VERSION}",
        version.describe()
    );
    Err(Error::new(Code::UNKNOWN_VERSION, message).at(version.span))
}
