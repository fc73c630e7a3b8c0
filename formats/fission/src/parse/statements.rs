//! Tokens to `name = values;` statements.

use emberlane_common::{Code, Quoted, Report, nearest};

use super::{COMMAND_NAMES, RANGE_NAMES, commands::TEXT_COMMANDS, find_name, tokens::Token};

/// One command, known or not.
#[derive(Clone, Copy)]
pub(super) struct Statement<'a> {
    pub name: Token<'a>,
    /// All between the `=` and the `;`.
    pub values: &'a [Token<'a>],
}

/// The statements that are well enough formed to read. The others get an error.
pub(super) fn split<'a>(tokens: &'a [Token<'a>], report: &mut Report<'_>) -> Vec<Statement<'a>> {
    let mut statements = Vec::new();
    for mut rest in tokens.split(|token| token.text == ";") {
        while let [name, after_name @ ..] = rest {
            let (own, next) = after_name.split_at(length(*name, after_name));
            match own {
                [equals, values @ ..] if name.is_word() && equals.text == "=" => {
                    statements.push(Statement { name: *name, values });
                    if let Some(next) = next.first() {
                        let message = format_args!("a `;` is missing before {}", Quoted(next.text));
                        report.error(Code::SYNTAX, values.last().unwrap_or(equals).span(), message);
                    }
                }
                _ => report_stray(*name, report),
            }
            rest = next;
        }
    }
    if let Some(last) = tokens.last().filter(|last| last.text != ";") {
        report.warn(Code::LOOSE_SYNTAX, last.span(), "there is no `;` after the last command");
    }
    statements
}

/// How many of the tokens after `name` are its own. They are all, unless a `;` was forgotten.
fn length(name: Token<'_>, tokens: &[Token<'_>]) -> usize {
    let takes_text = find_name(name.text, &TEXT_COMMANDS).is_some();
    let starts_command = |pair: &[Token<'_>]| {
        let word = pair[0];
        word.is_word()
            && pair[1].text == "="
            && match takes_text {
                // A path may have an `=` in it.
                true => word.starts_line || find_name(word.text, &COMMAND_NAMES).is_some(),
                false => nearest(word.text, &RANGE_NAMES).is_none(),
            }
    };
    tokens.windows(2).position(starts_command).unwrap_or(tokens.len())
}

fn report_stray(token: Token<'_>, report: &mut Report<'_>) {
    let (word, span) = (Quoted(token.text), token.span());
    if find_name(token.text, &COMMAND_NAMES).is_some() {
        report.error(Code::SYNTAX, span, format_args!("expected `=` after {word}"));
    } else {
        let message = format_args!("expected `command = value;`, found {word}");
        report.error(Code::SYNTAX, span, message).suggest(token.text, &COMMAND_NAMES);
    }
}
