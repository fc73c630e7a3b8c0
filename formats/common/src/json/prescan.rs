//! A first pass over the tokens, which enforces the limits before a tree is allocated.

use jsonc_parser::{Scanner, ScannerOptions, tokens::Token};

use super::parse::strict_spelling;
use crate::{Code, Limits, Report, Span};

/// A key, a colon, two brackets, a comma and a comment. Counting tokens too ends the pass early on
/// a huge file that holds no values.
const TOKENS_PER_VALUE: usize = 6;

/// The fewest values that an object stands for. Even `{}` gets a default for each of its keys.
const VALUES_PER_OBJECT: usize = 4;

/// Checks nesting and size, and warns of what strict JSON forbids. Syntax errors are the parser's.
/// `has_comments` says that the format allows those, and trailing commas.
pub(super) fn prescan(
    text: &str,
    has_comments: bool,
    limits: &Limits,
    report: &mut Report<'_>,
) -> Option<()> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut depth, mut values, mut tokens, mut objects) = (0_usize, 0_usize, 0_usize, 0_usize);
    let mut open_comma = None;
    while let Ok(Some(token)) = scanner.scan() {
        let span = Span::new(scanner.token_start(), scanner.token_end());
        tokens += 1;
        objects += usize::from(matches!(token, Token::OpenBrace));
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) if has_comments => {}
            Token::CommentLine(_) | Token::CommentBlock(_) => {
                report.warn(Code::LOOSE_SYNTAX, span, "JSON has no comments; this one is skipped");
            }
            Token::OpenBrace | Token::OpenBracket => (depth, values) = (depth + 1, values + 1),
            Token::CloseBrace | Token::CloseBracket => {
                depth = depth.saturating_sub(1);
                if let Some(comma) = open_comma.filter(|_| !has_comments) {
                    report.warn(Code::LOOSE_SYNTAX, comma, "JSON has no comma after the last item");
                }
            }
            // The string before a colon was a key, not a value.
            Token::Colon => values = values.saturating_sub(1),
            Token::Comma => {}
            Token::Number(digits) => {
                values += 1;
                if strict_spelling(digits) != digits {
                    let message = "in JSON a number has no plus sign, and a digit on each side of its point";
                    report.warn(Code::LOOSE_SYNTAX, span, message);
                }
            }
            _ => values += 1,
        }
        if !matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            open_comma = matches!(token, Token::Comma).then_some(span);
        }
        if depth > limits.nesting {
            let message = format_args!("brackets nest deeper than the limit of {}", limits.nesting);
            report.error(Code::OVER_LIMIT, span, message);
            return None;
        }
        if values.max(tokens / TOKENS_PER_VALUE).max(objects * VALUES_PER_OBJECT) > limits.values {
            let message = format_args!("the file has more than the limit of {} values", limits.values);
            report.error(Code::OVER_LIMIT, span, message);
            return None;
        }
    }
    Some(())
}
