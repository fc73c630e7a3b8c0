//! What a missing key, `null` and an unknown word mean to Modoki.

use emberlane_common::{
    Code, Field, Quoted, Report,
    json::{FromJson, Json, Object, Value, Word},
};

/// Reads a key that has a default.
pub(crate) fn or<T: FromJson>(object: &mut Object<'_, '_>, key: &'static str, default: T) -> Field<T> {
    let field = take_unless_null(object, key).and_then(|json| object.read(json, key));
    field.unwrap_or(object.absent(key, default))
}

/// Reads a key that has a default but should be there. The warning ends with `fallback`.
pub(super) fn expected<T: FromJson>(
    object: &mut Object<'_, '_>,
    key: &'static str,
    default: T,
    fallback: &str,
) -> Field<T> {
    if !object.has(key) {
        let message = format_args!("`{}` has no `{key}`; {fallback}", object.key);
        object.report.warn(Code::REPAIRED, object.brace, message);
    }
    or(object, key, default)
}

/// Reads a key that has no default.
pub(crate) fn required<T: FromJson + Default>(object: &mut Object<'_, '_>, key: &'static str) -> Field<T> {
    object.required(key).unwrap_or(object.absent(key, T::default()))
}

/// Reads an object whose keys all have defaults, so that a missing one is like an empty one.
pub(crate) fn merged<T: FromJson>(object: &mut Object<'_, '_>, key: &'static str) -> Field<T> {
    let empty = Json { value: Value::Object(Vec::new()), span: object.brace };
    let stated = take_unless_null(object, key).and_then(|json| object.read(json, key));
    stated.or_else(|| object.read(empty, key)).expect("any object reads as a struct")
}

/// Takes the value of a key that has a default, with a warning if it is `null`.
pub(super) fn take_unless_null(object: &mut Object<'_, '_>, key: &'static str) -> Option<Json> {
    let json = object.take(key)?;
    if json.is_null() {
        object.report.warn(Code::REPAIRED, json.span, format_args!("`{key}` is null; using its default"));
        return None;
    }
    Some(json)
}

/// Reads an enum. Another word is kept in `unknown`, with a warning that ends with `otherwise`.
pub(crate) fn word<T: Word>(
    json: Json,
    key: &'static str,
    report: &mut Report<'_>,
    unknown: fn(String) -> T,
    otherwise: &str,
) -> Option<T> {
    let span = json.span;
    let word = String::from_json(json, key, report)?;
    T::ALL.iter().find(|known| known.word() == word).cloned().or_else(|| {
        let message = format_args!("{} is not a known `{key}`; {otherwise}", Quoted(&word));
        report.warn(Code::UNKNOWN_VALUE, span, message).suggest(&word, T::WORDS);
        Some(unknown(word))
    })
}
