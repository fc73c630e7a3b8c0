//! What the three syntaxes have in common: keys with loosely typed values.

use emberlane_common::{Code, Span};

use crate::document::Engine;

/// A file's top-level keys, in its own order.
pub(super) struct Entries {
    pub engine: Engine,
    /// The start of what holds them.
    pub root: Span,
    pub list: Vec<Entry>,
}

pub(super) struct Entry {
    /// As a property list spells it, but in any letter case.
    pub key: String,
    pub key_span: Span,
    pub value: Value,
    pub span: Span,
}

#[derive(PartialEq)]
pub(super) enum Value {
    /// From a binary list, or a flag as 0 or 1.
    Number(f64),
    /// All that XML has, numbers included.
    Text(String),
    Bytes(Vec<u8>),
    /// A list, a dictionary, or an element that has no value.
    Other,
}

/// Why a file has no entries.
pub(super) struct Fault {
    pub code: Code,
    pub span: Span,
    pub message: String,
}

impl Fault {
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { code, span, message: message.into() }
    }
}

impl Entries {
    /// Those with this key, the last first.
    pub fn all(&self, key: &str) -> impl Iterator<Item = &Entry> {
        self.list.iter().rev().filter(move |entry| entry.key.eq_ignore_ascii_case(key))
    }

    /// The entry that counts for this key.
    pub fn get(&self, key: &str) -> Option<&Entry> {
        self.all(key).next()
    }
}

/// The number that `text` starts with, as C's `atof` reads it, and whether that is all of it.
pub(super) fn leading_number(text: &str) -> (f64, bool) {
    /// More digits than any program writes. It bounds the search.
    const LONGEST_PREFIX: usize = 64;
    let text = text.trim();
    let is_any = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    match text.parse() {
        Ok(number) => (number, true),
        Err(_) if is_any(["true", "yes"]) => (1.0, true),
        Err(_) if is_any(["false", "no"]) => (0.0, true),
        Err(_) => {
            let is_numeric = |byte: &u8| byte.is_ascii_digit() || b"+-.eE".contains(byte);
            let longest = text.bytes().take(LONGEST_PREFIX).take_while(is_numeric).count();
            ((1..=longest).rev().find_map(|length| text[..length].parse().ok()).unwrap_or(0.0), false)
        }
    }
}
