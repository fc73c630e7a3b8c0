//! Taking an object apart key by key.

use emberlane_common::{
    Code, Quoted, Report, Span,
    json::{Json, Member, Value},
};

use crate::document::Field;

/// A type that can be read from the value of `key`. `None` comes with an error in the report.
pub(super) trait FromJson: Sized {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self>;
}

/// A type that is read from an object.
pub(super) trait FromObject {
    fn from_object(object: Object<'_, '_>) -> Self;
}

impl<T: FromObject> FromJson for T {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        Object::open(json, key, report).map(T::from_object)
    }
}

pub(super) fn wrong_type<T>(json: &Json, key: &str, expected: &str, report: &mut Report<'_>) -> Option<T> {
    report.error(
        Code::WRONG_TYPE,
        json.span,
        format_args!("`{key}` needs {expected} here, not {}", json.kind()),
    );
    None
}

/// An object that is being read. A bad value is reported and a stand-in takes its place, so that
/// one pass finds all of a file's errors.
pub(super) struct Object<'a, 'r> {
    key: &'static str,
    /// The opening brace, which stands for whatever is missing.
    pub brace: Span,
    unread: Vec<Member>,
    /// The keys asked for so far: in the end, all that this object may have.
    known: Vec<&'static str>,
    pub report: &'a mut Report<'r>,
}

impl<'a, 'r> Object<'a, 'r> {
    pub fn open(json: Json, key: &'static str, report: &'a mut Report<'r>) -> Option<Self> {
        let Value::Object(unread) = json.value else { return wrong_type(&json, key, "an object", report) };
        let brace = Span::new(json.span.start, json.span.start + 1);
        Some(Self { key, brace, unread, known: Vec::new(), report })
    }

    /// The value as it stands, even if it is `null`.
    pub fn take(&mut self, key: &'static str) -> Option<Json> {
        self.known.push(key);
        let index = self.unread.iter().position(|member| member.key == key)?;
        Some(self.unread.remove(index).value)
    }

    /// A value that is off when it is missing or `null`.
    pub fn optional<T: FromJson>(&mut self, key: &'static str) -> Option<Field<T>> {
        let json = self.take(key).filter(|json| json.value != Value::Null)?;
        self.read(json, key)
    }

    /// A value with a default.
    pub fn or<T: FromJson>(&mut self, key: &'static str, default: T) -> Field<T> {
        let field = self.take_unless_null(key).and_then(|json| self.read(json, key));
        field.unwrap_or(self.absent(key, default))
    }

    /// A value that a file should give, but that has a default.
    pub fn expected<T: FromJson>(&mut self, key: &'static str, default: T, fallback: &str) -> Field<T> {
        if !self.unread.iter().any(|member| member.key == key) {
            let message = format_args!("`{}` has no `{key}`; {fallback}", self.key);
            self.report.warn(Code::REPAIRED, self.brace, message);
        }
        self.or(key, default)
    }

    /// A value with no default.
    pub fn required<T: FromJson + Default>(&mut self, key: &'static str) -> Field<T> {
        let json = self.take(key);
        if json.is_none() {
            self.report.error(
                Code::MISSING_KEY,
                self.brace,
                format_args!("`{}` needs `{key}` here", self.key),
            );
        }
        json.and_then(|json| self.read(json, key)).unwrap_or(self.absent(key, T::default()))
    }

    /// An object whose keys all have defaults, so that a missing one is like an empty one.
    pub fn merged<T: FromObject>(&mut self, key: &'static str) -> Field<T> {
        self.take_unless_null(key).and_then(|json| self.read(json, key)).unwrap_or_else(|| {
            let (unread, known) = (Vec::new(), Vec::new());
            let value = T::from_object(Object { key, brace: self.brace, unread, known, report: self.report });
            self.absent(key, value)
        })
    }

    pub fn take_unless_null(&mut self, key: &'static str) -> Option<Json> {
        let json = self.take(key)?;
        if json.value == Value::Null {
            self.report.warn(Code::REPAIRED, json.span, format_args!("`{key}` is null; using its default"));
            return None;
        }
        Some(json)
    }

    pub fn read<T: FromJson>(&mut self, json: Json, key: &'static str) -> Option<Field<T>> {
        let span = json.span;
        Some(Field::new(T::from_json(json, key, self.report)?, key, span))
    }

    /// A value for a key that the file does not have.
    pub fn absent<T>(&self, key: &'static str, value: T) -> Field<T> {
        Field::new(value, key, self.brace)
    }

    /// Warns of the keys that were never asked for, and returns them.
    pub fn finish(self) -> Vec<Member> {
        for Member { key, key_span, .. } in &self.unread {
            self.report
                .warn(Code::UNKNOWN_KEY, *key_span, format_args!("unknown key {}", Quoted(key)))
                .suggest(key, &self.known);
        }
        self.unread
    }
}
