//! JSON that remembers where each value came from, and how its numbers were spelt.

mod bind;
mod declare;
mod index;
mod object;
mod parse;
mod prescan;
mod print;

pub use bind::{FromJson, Reader, ToJson};
pub use declare::{ToMember, Word};
pub use index::IdIndex;
pub use object::Object;
pub use parse::{parse, parse_commented_file, parse_file, parse_quietly};
pub use print::print;

use crate::{Code, Quoted, Report, Span};
#[doc(inline)]
pub use crate::{json_object as object, json_words as words};

/// A value and its place. Equality ignores the place.
#[derive(Clone, Debug)]
pub struct Json {
    /// The value.
    pub value: Value,
    /// Where it is in the text. It is empty for a value that was not parsed.
    pub span: Span,
}

/// The six kinds of JSON value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// `null`
    Null,
    /// `true` or `false`
    Bool(bool),
    /// A number's digits, in strict JSON's spelling. Keeping them loses no precision.
    Number(String),
    /// A string, unescaped.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object's members in the file's order, each key once.
    Object(Vec<Member>),
}

/// A key and its value. Equality ignores the place.
#[derive(Clone, Debug)]
pub struct Member {
    /// The key, unescaped.
    pub key: String,
    /// Where the key is in the text.
    pub key_span: Span,
    /// The value.
    pub value: Json,
}

impl Json {
    /// The shortest spelling that reads back as `number`, or `null` if it is not finite.
    pub fn number(number: f64) -> Self {
        // JavaScript switches to an exponent at the same bounds.
        let is_plain = number == 0.0 || (1e-6..1e21).contains(&number.abs());
        Self::from(match number.is_finite() {
            true if is_plain => Value::Number(format!("{number}")),
            true => Value::Number(format!("{number:e}")),
            false => Value::Null,
        })
    }

    /// The value of a number. One that is too large for `f64` is infinite.
    pub fn as_f64(&self) -> Option<f64> {
        let Value::Number(digits) = &self.value else { return None };
        digits.parse().ok()
    }

    /// Whether it is `null`.
    pub fn is_null(&self) -> bool {
        self.value == Value::Null
    }

    /// The items of an array, or none for another kind of value.
    pub fn items(&self) -> &[Self] {
        if let Value::Array(items) = &self.value { items } else { &[] }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        let Value::String(text) = &self.value else { return None };
        Some(text)
    }

    /// An object's value for a key.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Object(members) = &self.value else { return None };
        members.iter().find(|member| member.key == key).map(|member| &member.value)
    }

    /// Its kind, for messages: "a number", "an array".
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "true or false",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
        }
    }
}

impl Member {
    /// A member that was not parsed.
    pub fn new(key: impl Into<String>, value: Json) -> Self {
        Self { key: key.into(), key_span: Span::default(), value }
    }

    fn warn_replaced(&self, report: &mut Report<'_>) {
        let message = format_args!("{} comes again later, which replaces this", Quoted(&self.key));
        report.warn(Code::DUPLICATE_KEY, self.key_span, message);
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Self {
        Value::String(text.to_owned()).into()
    }
}

impl FromIterator<Self> for Json {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        Value::Array(items.into_iter().collect()).into()
    }
}

impl FromIterator<Member> for Json {
    fn from_iter<I: IntoIterator<Item = Member>>(members: I) -> Self {
        Value::Object(members.into_iter().collect()).into()
    }
}

impl From<Value> for Json {
    fn from(value: Value) -> Self {
        Self { value, span: Span::default() }
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl PartialEq for Member {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key && self.value == other.value
    }
}
