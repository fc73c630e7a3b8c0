//! Where the characters of a string are in its file, which may have escapes in their place.

use std::ops::Range;

use emberlane_common::Span;

/// The place of each byte of a string, and then of its closing quote. It is empty if no file has the string.
#[derive(Default)]
pub(super) struct Places(Vec<Span>);

impl Places {
    /// Those of `text`, which is the value of the TOML string at `span` of `source`.
    pub fn new(text: &str, source: &str, span: Span) -> Option<Self> {
        let raw = source.get(span.range())?;
        let has_escapes = raw.starts_with('"');
        let mut rest = match raw.strip_prefix("\"\"\"").or(raw.strip_prefix("'''")) {
            Some(lines) => lines.strip_prefix('\n').or(lines.strip_prefix("\r\n")).unwrap_or(lines),
            None => raw.strip_prefix(['"', '\''])?,
        };
        let mut places = Vec::with_capacity(text.len() + 1);
        for character in text.chars().chain(['"']) {
            // A backslash at the end of a line joins it to the next.
            while has_escapes && matches!(rest.as_bytes(), [b'\\', b' ' | b'\t' | b'\r' | b'\n', ..]) {
                rest = rest[1..].trim_start_matches([' ', '\t', '\r', '\n']);
            }
            let length = match rest.as_bytes() {
                [b'\\', b'U', ..] if has_escapes => 10,
                [b'\\', b'u', ..] if has_escapes => 6,
                [b'\\', b'x', ..] if has_escapes => 4,
                [b'\\', ..] if has_escapes => 2,
                [b'\r', b'\n', ..] if character == '\n' => 2,
                _ => character.len_utf8(),
            };
            let start = span.end - rest.len();
            places.resize(places.len() + character.len_utf8(), Span::new(start, start + length));
            rest = rest.get(length..)?;
        }
        Some(Self(places))
    }

    /// The place of these bytes of the string. That of none is the place of what follows them.
    pub fn of(&self, Range { start, end }: Range<usize>) -> Option<Span> {
        Some(Span::new(self.0.get(start)?.start, self.0.get(end.max(start + 1) - 1)?.end))
    }
}
