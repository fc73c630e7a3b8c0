//! What a missing key, and `null`, mean to Modoki.

pub(super) use emberlane_common::json::Object;
use emberlane_common::{
    Code, Report,
    json::{Json, Value},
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

/// Reads an object's keys. A bad value is reported and a stand-in takes its place, so that one pass
/// finds all of a file's errors.
pub(super) trait ReadKeys {
    /// A value that is off when it is missing or `null`.
    fn optional<T: FromJson>(&mut self, key: &'static str) -> Option<Field<T>>;
    /// A value with a default.
    fn or<T: FromJson>(&mut self, key: &'static str, default: T) -> Field<T>;
    /// A value that a file should give, but that has a default.
    fn expected<T: FromJson>(&mut self, key: &'static str, default: T, fallback: &str) -> Field<T>;
    /// A value with no default.
    fn required<T: FromJson + Default>(&mut self, key: &'static str) -> Field<T>;
    /// An object whose keys all have defaults, so that a missing one is like an empty one.
    fn merged<T: FromObject>(&mut self, key: &'static str) -> Field<T>;
    fn take_unless_null(&mut self, key: &'static str) -> Option<Json>;
    fn read<T: FromJson>(&mut self, json: Json, key: &'static str) -> Option<Field<T>>;
}

impl ReadKeys for Object<'_, '_> {
    fn optional<T: FromJson>(&mut self, key: &'static str) -> Option<Field<T>> {
        let json = self.take(key).filter(|json| json.value != Value::Null)?;
        self.read(json, key)
    }

    fn or<T: FromJson>(&mut self, key: &'static str, default: T) -> Field<T> {
        let field = self.take_unless_null(key).and_then(|json| self.read(json, key));
        field.unwrap_or(self.absent(key, default))
    }

    fn expected<T: FromJson>(&mut self, key: &'static str, default: T, fallback: &str) -> Field<T> {
        if !self.has(key) {
            let message = format_args!("`{}` has no `{key}`; {fallback}", self.key);
            self.report.warn(Code::REPAIRED, self.brace, message);
        }
        self.or(key, default)
    }

    fn required<T: FromJson + Default>(&mut self, key: &'static str) -> Field<T> {
        self.require(key).and_then(|json| self.read(json, key)).unwrap_or(self.absent(key, T::default()))
    }

    fn merged<T: FromObject>(&mut self, key: &'static str) -> Field<T> {
        self.take_unless_null(key).and_then(|json| self.read(json, key)).unwrap_or_else(|| {
            let value = T::from_object(self.stand_in(key));
            self.absent(key, value)
        })
    }

    fn take_unless_null(&mut self, key: &'static str) -> Option<Json> {
        let json = self.take(key)?;
        if json.value == Value::Null {
            self.report.warn(Code::REPAIRED, json.span, format_args!("`{key}` is null; using its default"));
            return None;
        }
        Some(json)
    }

    fn read<T: FromJson>(&mut self, json: Json, key: &'static str) -> Option<Field<T>> {
        let span = json.span;
        Some(Field::new(T::from_json(json, key, self.report)?, key, span))
    }
}
