//! Talesmith's rules for objects and enums: every key has a default, and a word may be an index.

use emberlane_common::{
    Code, Quoted, Report,
    json::{FromJson, Json, Value, Word},
};

/// Declares a struct from rows of `"key" field: Type = default`, with the clauses of the common `object!`.
/// A `partial` struct reads only some of its object's keys, and omits those in its brackets while `null`.
macro_rules! object {
    ($(#[$doc:meta])* partial $name:ident $omitted:tt $fields:tt) => {
        object!($(#[$doc])* $name $fields omit_null $omitted then |_, object| object.is_partial = true);
    };
    ($(#[$doc:meta])* $name:ident
     { $($(#[$field_doc:meta])* $key:literal $field:ident: $type:ty = $default:expr,)* } $($clauses:tt)*) => {
        emberlane_common::json::object! {
            $(#[$doc])*
            $name {$(
                $(#[$field_doc])*
                $key $field: emberlane_common::Field<$type> = emberlane_common::json::Object::or_else(|| $default),
            )*} $($clauses)*
        }

        impl Default for $name {
            fn default() -> Self {
                let nowhere = emberlane_common::Span::default();
                Self { $($field: emberlane_common::Field::new($default, $key, nowhere),)* unknown: Vec::new() }
            }
        }
    };
}

/// Declares an enum that [`read_word`] reads.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident $variants:tt) => {
        emberlane_common::json::words! {
            $(#[$doc])* #[derive(Copy, Hash)] $name $variants, read $crate::serial::read_word
        }
    };
}
pub(crate) use {object, words};

/// Reads an enum from its word in any letter case, or from its index.
pub(crate) fn read_word<T: Word>(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<T> {
    let (found, spelling) = match &json.value {
        Value::String(word) => (find_word(word), word),
        Value::Number(digits) => {
            let index = usize::try_from(i32::from_json(json.clone(), key, report)?).ok();
            (index.and_then(|index| T::ALL.get(index).cloned()), digits)
        }
        _ => return json.wrong_type(key, "a word", report),
    };
    if found.is_none() {
        let message = format_args!("{} is not a known `{key}`", Quoted(spelling));
        report.error(Code::UNKNOWN_VALUE, json.span, message).suggest(spelling, T::WORDS);
    }
    found
}

pub(super) fn find_word<T: Word>(word: &str) -> Option<T> {
    T::ALL.iter().find(|known| known.word().eq_ignore_ascii_case(word)).cloned()
}
