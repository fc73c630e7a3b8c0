//! Habits from other formats and languages, for which the TOML parser's own words name no cause.

use std::ops::Range;

use emberlane_common::{BACKSLASH_HELP, Code, Quoted, Span};

use super::Error;

/// The common mistake behind a syntax error `at` these characters, if it is a known one.
pub(super) fn explain(text: &str, at: Range<usize>) -> Option<Error> {
    let (before, after) = text.split_at(at.start);
    let error = |message: &str, help: &str| Error::new(Code::SYNTAX, message).help(help);
    if before.trim_end_matches(|c: char| c.is_ascii_hexdigit() || "uUx".contains(c)).ends_with('\\') {
        return Some(error("TOML has no such escape", BACKSLASH_HELP));
    }
    if text[at.clone()].contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        return Some(error(
            "this is not an ordinary space",
            "it may have been pasted from a page; type it again",
        ));
    }
    // Between braces, the digits after a comma have been taken for a key.
    let decimals = before.trim_end_matches(' ').trim_end_matches(|c: char| c.is_ascii_digit());
    if let Some(comma) = [before.len(), decimals.len().saturating_sub(1)].into_iter().find(|&comma| {
        matches!(text.as_bytes().split_at(comma), ([.., b'0'..=b'9'], [b',', b'0'..=b'9', ..]))
    }) {
        let error = error("a number has a decimal comma", "write a point: `1.5`");
        return Some(error.at(Some(Span::new(comma, comma + 1))));
    }
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let (start, end) =
        (before.trim_end_matches(in_number).len(), text.len() - after.trim_start_matches(in_number).len());
    let number = &text[start..end];
    if number.parse::<f32>().is_ok() && (number.starts_with('.') || number.ends_with('.')) {
        let error = error("in TOML a number has a digit on each side of its point", "write `0.5` or `5.0`");
        return Some(error.at(Some(Span::new(start, end))));
    }
    let value = unquoted(text, at.start)?;
    let help = format!("write {}", Quoted(&format!("\"{}\"", &text[value.range()])));
    Some(error("an expression or a word goes in quotes", &help).at(Some(value)))
}

/// The value that the byte `at` is in or just after, if it has no quotes and looks like an expression.
fn unquoted(text: &str, at: usize) -> Option<Span> {
    let line = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let (mut start, mut depth, mut is_key) = (line + text[line..at].find('=')? + 1, 0, false);
    let (value, mut open) = (start, Vec::new());
    let ends = text[value..].char_indices().map(|(index, character)| (value + index, character));
    for (index, character) in ends.chain([(text.len(), '\n')]) {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            '=' if is_key => (start, is_key) = (index + 1, false),
            ',' if depth > 0 => {}
            '[' | '{' | ',' | ']' | '}' | '#' | '\n' if index < at => {
                match character {
                    '[' | '{' => open.push(character),
                    ']' | '}' => _ = open.pop(),
                    _ => {}
                }
                is_key = open.last() == Some(&'{');
                start = index + 1;
            }
            '[' | '{' | ',' | ']' | '}' | '#' | '\n' => {
                let found = text[start..index].trim();
                let is_expression = found.contains(|it: char| it.is_alphabetic() || "°*/+(".contains(it))
                    && !found.contains('"')
                    && !found.starts_with('\'')
                    && !["true", "false"].contains(&&*found.to_lowercase());
                let start = index - text[start..index].trim_start().len();
                return (is_expression && !is_key).then_some(Span::new(start, start + found.len()));
            }
            _ => {}
        }
    }
    None
}
