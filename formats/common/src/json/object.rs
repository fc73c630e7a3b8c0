//! Taking an object apart key by key.

use super::{Json, Member, Value};
use crate::{Code, Field, Quoted, Report, Span, nearest};

/// An object that is being read. It remembers which keys were asked for, so that it can tell a
/// misspelt key what it might have meant. What a value means is the format's business.
#[derive(Debug)]
pub struct Object<'a, 'r> {
    /// The key under which it stands.
    pub key: &'static str,
    /// The opening brace, which stands for whatever is missing.
    pub brace: Span,
    /// Where its faults go.
    pub report: &'a mut Report<'r>,
    unread: Vec<Member>,
    /// The keys asked for so far: in the end, all that this object may have.
    known: Vec<&'static str>,
}

impl<'a, 'r> Object<'a, 'r> {
    /// Starts to read the value of `key`, or reports that it is not an object.
    pub fn open(json: Json, key: &'static str, report: &'a mut Report<'r>) -> Option<Self> {
        let Value::Object(unread) = json.value else { return json.wrong_type(key, "an object", report) };
        let brace = Span::new(json.span.start, json.span.start + 1);
        Some(Self { key, brace, report, unread, known: Vec::new() })
    }

    /// An empty object that stands in for a missing `key` of this one.
    pub fn stand_in(&mut self, key: &'static str) -> Object<'_, 'r> {
        Object { key, brace: self.brace, report: self.report, unread: Vec::new(), known: Vec::new() }
    }

    /// Whether `key` is there and has not been taken.
    pub fn has(&self, key: &str) -> bool {
        self.unread.iter().any(|member| member.key == key)
    }

    /// The value as it stands, even if it is `null`.
    pub fn take(&mut self, key: &'static str) -> Option<Json> {
        self.known.push(key);
        let index = self.unread.iter().position(|member| member.key == key)?;
        Some(self.unread.remove(index).value)
    }

    /// Likewise, but a missing key is an error.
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
        self.unread.iter().for_each(|member| warn_unknown(member, &self.known, self.report));
        self.unread
    }

    /// Likewise for an object of which we read only a part: it warns only of likely misspellings.
    pub fn finish_partial(self) -> Vec<Member> {
        for member in self.unread.iter().filter(|member| nearest(&member.key, &self.known).is_some()) {
            warn_unknown(member, &self.known, self.report);
        }
        self.unread
    }
}

fn warn_unknown(Member { key, key_span, .. }: &Member, known: &[&str], report: &mut Report<'_>) {
    report
        .warn(Code::UNKNOWN_KEY, *key_span, format_args!("unknown key {}", Quoted(key)))
        .suggest(key, known);
}
