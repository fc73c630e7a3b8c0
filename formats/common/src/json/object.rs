//! Taking an object apart key by key.

use super::{FromJson, Json, Member, Value};
use crate::{Code, Field, Quoted, Report, Span, nearest};

/// An object that is being read. It remembers which keys were asked for, so that it can tell a
/// misspelt key what it might have meant. What a value means is the format's business.
#[derive(Debug)]
pub struct Object<'a, 'r> {
    /// The key whose value this object is.
    pub key: &'static str,
    /// The opening brace, which stands for whatever is missing.
    pub brace: Span,
    /// Where its diagnostics go.
    pub report: &'a mut Report<'r>,
    /// Whether the format has more keys than are read. If so, only likely misspellings get a warning.
    pub is_partial: bool,
    unread: Vec<Member>,
    /// The keys asked for so far: in the end, all that this object may have.
    known: Vec<&'static str>,
}

impl<'a, 'r> Object<'a, 'r> {
    /// Starts to read the value of `key`, or reports that it is not an object.
    pub fn open(json: Json, key: &'static str, report: &'a mut Report<'r>) -> Option<Self> {
        let Value::Object(unread) = json.value else { return json.wrong_type(key, "an object", report) };
        let brace = Span::new(json.span.start, json.span.start + 1);
        Some(Self { key, brace, report, is_partial: false, unread, known: Vec::new() })
    }

    /// Whether `key` is there and has not been taken.
    pub fn has(&self, key: &str) -> bool {
        self.unread.iter().any(|member| member.key == key)
    }

    /// Removes and returns the value of `key`, even if it is `null`.
    pub fn take(&mut self, key: &'static str) -> Option<Json> {
        self.known.push(key);
        let index = self.unread.iter().position(|member| member.key == key)?;
        Some(self.unread.remove(index).value)
    }

    /// Removes and returns the value of `key`. A missing key is an error.
    pub fn require(&mut self, key: &'static str) -> Option<Json> {
        if !self.has(key) {
            self.report.error(
                Code::MISSING_KEY,
                self.brace,
                format_args!("`{}` needs `{key}` here", self.key),
            );
        }
        self.take(key)
    }

    /// Converts `json`, which was taken from `key`. `None` comes with an error.
    pub fn read<T: FromJson>(&mut self, json: Json, key: &'static str) -> Option<Field<T>> {
        let span = json.span;
        Some(Field::new(T::from_json(json, key, self.report)?, key, span))
    }

    /// Reads a key that has no default. `None` comes with an error.
    pub fn required<T: FromJson>(&mut self, key: &'static str) -> Option<Field<T>> {
        let json = self.require(key)?;
        self.read(json, key)
    }

    /// Reads a key that may be missing or `null`. A bad value is an error, and also gives `None`.
    pub fn optional<T: FromJson>(&mut self, key: &'static str) -> Option<Field<T>> {
        let json = self.take(key).filter(|json| !json.is_null())?;
        self.read(json, key)
    }

    /// Reads a key that has a default, which also replaces a bad value so that one pass finds all errors.
    pub fn or_else<T: FromJson>(&mut self, key: &'static str, default: impl FnOnce() -> T) -> Field<T> {
        let field = self.take(key).and_then(|json| self.read(json, key));
        field.unwrap_or_else(|| self.absent(key, default()))
    }

    /// Lets the file spell `key` in any letter case. Of several spellings, the last counts.
    pub fn ignore_case(&mut self, key: &str) {
        let mut spellings: Vec<_> =
            self.unread.extract_if(.., |member| member.key.eq_ignore_ascii_case(key)).collect();
        self.unread.extend(spellings.pop().map(|last| Member { key: key.to_owned(), ..last }));
        spellings.iter().for_each(|earlier| earlier.warn_replaced(self.report));
    }

    /// A value for a key that the file does not have.
    pub fn absent<T>(&self, key: &'static str, value: T) -> Field<T> {
        Field::new(value, key, self.brace)
    }

    /// Warns of the keys that were never asked for, and returns them.
    pub fn finish(self) -> Vec<Member> {
        for Member { key, key_span, .. } in &self.unread {
            if !self.is_partial || nearest(key, &self.known).is_some() {
                let message = format_args!("unknown key {}", Quoted(key));
                self.report.warn(Code::UNKNOWN_KEY, *key_span, message).suggest(key, &self.known);
            }
        }
        self.unread
    }
}
