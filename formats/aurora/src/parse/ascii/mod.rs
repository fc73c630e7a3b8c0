//! ASCII models: one statement a line, in blocks that real files do not always close.

mod blocks;
mod controllers;
mod emitter;
mod hierarchy;
mod lines;
mod lists;
mod mesh;
mod node;
mod values;

use std::sync::Arc;

use emberlane_common::{Code, SourceFile, Span};

use self::{blocks::Blocks, lines::Lines, values::Reader};
use super::checks::{Checks, Parsed};
use crate::document::Document;

pub(super) fn parse<'a>(text: &'a str, file: &Arc<SourceFile>, mut checks: Checks<'a>) -> Parsed<Document> {
    let mut lines = Lines::new(text);
    // Exporters leave their logs before and after the model.
    let keyword = loop {
        match lines.next_line() {
            Some(word) if word.text.eq_ignore_ascii_case("newmodel") => break word,
            Some(_) => {}
            None => {
                let message = "this is not a model: no line starts with `newmodel`";
                return Err(checks.fail(Code::SYNTAX, Span::default(), message));
            }
        }
    };
    let mut reader = Reader { lines, checks, keyword };
    let mut blocks = Blocks::new(Document::new(reader.name(), file));
    reader.end_line();

    let mut keyword = String::new();
    while let Some(word) = reader.lines.next_line() {
        reader.keyword = word;
        keyword.clear();
        keyword.push_str(word.text);
        keyword.make_ascii_lowercase();
        if keyword == "donemodel" {
            return blocks.finish(&mut reader);
        }
        blocks.read_statement(&keyword, &mut reader)?;
        reader.end_line();
    }
    let last_line = reader.keyword.span();
    reader.checks.report.warn(Code::LOOSE_SYNTAX, last_line, "the file ends without `donemodel`");
    blocks.finish(&mut reader)
}
