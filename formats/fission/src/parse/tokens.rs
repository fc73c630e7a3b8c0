//! Text to words and marks.

use emberlane_common::{Code, Limits, Report, Span};

const MARKS: [char; 3] = ['=', ',', ';'];

/// One of the marks, or a run of anything else but white space.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    start: usize,
    pub starts_line: bool,
}

impl Token<'_> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.text.len())
    }

    pub fn is_word(self) -> bool {
        !self.text.starts_with(MARKS)
    }
}

/// From the first of some tokens to the last.
pub(super) fn span_of(tokens: &[Token<'_>]) -> Option<Span> {
    Some(Span::new(tokens.first()?.start, tokens.last()?.span().end))
}

pub(super) fn is_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with('#')
}

/// All tokens outside comments. `None` comes with an error: there are too many.
pub(super) fn split<'a>(text: &'a str, limits: &Limits, report: &mut Report<'_>) -> Option<Vec<Token<'a>>> {
    let mut tokens = Vec::<Token<'_>>::new();
    let mut line_end = 0;
    for line in text.split_inclusive('\n') {
        line_end += line.len();
        let (mut rest, mut starts_line) = (line.trim_start(), true);
        while !rest.is_empty() {
            let length = rest.find(|c: char| c.is_whitespace() || MARKS.contains(&c)).unwrap_or(rest.len());
            let token = Token { text: &rest[..length.max(1)], start: line_end - rest.len(), starts_line };
            if starts_line && is_comment(rest) {
                break;
            }
            // Within a command, a `#` may belong to a path or to a colour written in the web's way.
            let follows_command = tokens.last().is_some_and(|last| last.text == ";");
            if is_comment(rest) && (follows_command || rest.starts_with('/')) {
                let message = "only a whole line can be a comment; skipping the rest of this one";
                report.warn(Code::LOOSE_SYNTAX, token.span(), message);
                break;
            }
            if tokens.len() >= limits.values {
                let message = format_args!("the file has more than the limit of {} values", limits.values);
                report.error(Code::OVER_LIMIT, token.span(), message);
                return None;
            }
            tokens.push(token);
            (rest, starts_line) = (rest[token.text.len()..].trim_start(), false);
        }
    }
    Some(tokens)
}
