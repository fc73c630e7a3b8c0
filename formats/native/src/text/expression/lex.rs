//! From the text of an expression to its tokens.

use std::ops::Range;

/// The signs that are longer than a character.
const PAIRS: [&str; 7] = ["<=", ">=", "==", "!=", "&&", "||", "**"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    Number,
    Word,
    /// A name in backticks.
    Name,
    /// The name of a draw, in quotes.
    Label,
    /// A backtick or a quote that nothing closes, and the rest of the text.
    Unclosed,
    /// An operator, a bracket, or any other character.
    Sign,
    End,
}

#[derive(Clone, Copy)]
pub(crate) struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    /// The first token at or after the byte `from`.
    pub fn at(whole: &'a str, from: usize) -> Self {
        let rest = whole[from..].trim_start();
        let (class, length) = match (rest.chars().next(), rest.as_bytes()) {
            (None, _) => (Class::End, 0),
            (_, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) => (Class::Number, number(rest)),
            (Some(first), _) if starts_word(first) => {
                (Class::Word, rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()))
            }
            (_, &[quote @ (b'`' | b'\'' | b'"'), ..]) => match closing(rest.as_bytes(), quote) {
                Some(end) => (if quote == b'`' { Class::Name } else { Class::Label }, end),
                None => (Class::Unclosed, rest.len()),
            },
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (Class::Sign, 2),
            (Some(first), _) => (Class::Sign, first.len_utf8()),
        };
        Self { class, text: &rest[..length], start: whole.len() - rest.len() }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// Its text without any quotes.
    pub fn content(self) -> String {
        if !matches!(self.class, Class::Name | Class::Label) {
            return self.text.to_owned();
        }
        let quote = &self.text[..1];
        self.text[1..self.text.len() - 1].replace(&quote.repeat(2), quote)
    }
}

/// `content` between quotes. A quote within it is doubled.
pub(crate) fn quoted(content: &str, quote: &str) -> String {
    [quote, &content.replace(quote, &quote.repeat(2)), quote].concat()
}

pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(is_in_word)
}

fn starts_word(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The length of the number that `text` starts with.
fn number(text: &str) -> usize {
    let digits =
        |from: usize| text.len() - text[from..].trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut end = digits(0);
    if text[end..].strip_prefix('.').is_some_and(|rest| !rest.starts_with(starts_word)) {
        end = digits(end + 1);
    }
    match text.as_bytes()[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(end + 2),
        _ => end,
    }
}

/// The length of the quotation that `text` starts with.
fn closing(text: &[u8], quote: u8) -> Option<usize> {
    let mut end = 0;
    while text.get(end) == Some(&quote) {
        end += 2 + text[end + 1..].iter().position(|&byte| byte == quote)?;
    }
    Some(end)
}
