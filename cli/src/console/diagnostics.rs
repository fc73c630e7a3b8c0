//! Diagnostics as people read them, on stderr.

use std::{io::Write, ops::Range};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use emberlane_formats::{Code, Diagnostic, Severity, Span};

use super::plain;

/// Most characters shown of a span, and after it. A minified file is one long line.
const EXCERPT_REACH: usize = 100;
/// A span with more bytes than this before it on its line gets no snippet, which would cost too much.
const LONGEST_LEAD: usize = 1 << 16;

/// Prints an error that has no place in a file.
pub fn print_error(message: &str) {
    print_group(Group::with_title(Level::ERROR.primary_title(plain(message))));
}

/// Prints a warning that has no place in a file.
pub fn print_warning(message: &str) {
    print_group(Group::with_title(Level::WARNING.primary_title(plain(message))));
}

/// Tells what the program has decided, or what the user may want to.
pub fn print_note(message: &str) {
    print_group(Group::with_title(Level::NOTE.primary_title(plain(message))));
}

/// Prints each diagnostic with its file, line and snippet.
pub fn print(diagnostics: &[Diagnostic]) {
    diagnostics.iter().map(group).for_each(print_group);
}

/// What [`print`] prints, without colours.
#[cfg(feature = "viewer")]
pub fn to_text(diagnostic: &Diagnostic) -> String {
    Renderer::plain().render(&[group(diagnostic)])
}

fn print_group(group: Group<'_>) {
    // With stderr gone there is nobody left to tell.
    _ = writeln!(anstream::stderr(), "{}", Renderer::styled().render(&[group]));
}

fn group(diagnostic: &Diagnostic) -> Group<'static> {
    let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
    let title = level.primary_title(plain(&diagnostic.message)).id(diagnostic.code.as_str());
    let path = plain(&diagnostic.file.path().to_string_lossy());
    let group = match (diagnostic.position(), diagnostic.span) {
        (Some(at), Some(span)) => match diagnostic.file.text().and_then(|text| excerpt(text, span)) {
            Some((line, marked)) => {
                let snippet = Snippet::source(line).path(path).line_start(at.line);
                title.element(snippet.annotation(AnnotationKind::Primary.span(marked)))
            }
            None => title.element(Origin::path(path).line(at.line).char_column(at.column)),
        },
        (None, Some(span)) => title.element(Origin::path(format!("{path}, at byte {}", span.start))),
        (_, None) => title.element(Origin::path(path)),
    };
    let is_past_limit = diagnostic.code == Code::OVER_LIMIT;
    let help = diagnostic
        .help
        .as_deref()
        .or(is_past_limit.then_some("some limits can be raised: see --limit in `emberlane help`"));
    group.elements(help.map(|help| Level::HELP.message(plain(help))))
}

/// A span's first line and its place in that, unless it is too far along the line.
fn excerpt(text: &str, span: Span) -> Option<(String, Range<usize>)> {
    fn nearest(characters: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
        characters.take_while(|&character| character != '\n').take(EXCERPT_REACH)
    }
    let (before, rest) = text.split_at_checked(span.start)?;
    let before = before.rsplit('\n').next().filter(|line| line.len() <= LONGEST_LEAD)?;
    let marked: String = nearest(text.get(span.range())?.chars()).collect();
    let after: String = nearest(rest[marked.len()..].chars()).collect();

    let (before, marked) = (plain(before), plain(&marked));
    Some((format!("{before}{marked}{}", plain(&after)), before.len()..before.len() + marked.len()))
}
