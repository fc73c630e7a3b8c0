//! Macros that declare a type together with its reading and writing, so that each key is listed once.

use super::{Json, ToJson};
use crate::Field;

/// Declares a struct that is stored as a JSON object and keeps its unknown keys.
///
/// In a row `"key" field: Type = reader(arguments)`, the field is `reader(&mut object, "key", arguments)`.
/// Keys are read and written in the order of the rows. These clauses may follow the rows:
///
/// - `omit_null ["key"]` leaves those keys unwritten while they are `null`.
/// - `max_items limit;` sets [`FromJson::MAX_ITEMS`](super::FromJson::MAX_ITEMS).
/// - `source field` adds a private [`Origin`](crate::Origin).
/// - `then function` calls `function(&mut value, &mut object)` before unknown keys are reported.
#[doc(hidden)]
#[macro_export]
macro_rules! json_object {
    ($(#[$meta:meta])* $name:ident {
        $($(#[$doc:meta])* $key:literal $field:ident: $type:ty = $($reader:ident)::+($($argument:expr),*),)*
    } $(omit_null [$($omitted:literal),*])? $(max_items $max_items:expr;)? $(source $origin:ident)? $(then $then:expr)?) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $type,)*
            /// The members whose keys are not read, kept for writing.
            pub unknown: Vec<$crate::json::Member>,
            $(pub(crate) $origin: $crate::Origin,)?
        }

        impl $crate::json::FromJson for $name {
            $(const MAX_ITEMS: usize = $max_items;)?

            fn from_json(
                json: $crate::json::Json,
                key: &'static str,
                report: &mut $crate::Report<'_>,
            ) -> Option<Self> {
                let mut object = $crate::json::Object::open(json, key, report)?;
                let mut value = Self {
                    $($field: $($reader)::+(&mut object, $key $(, $argument)*),)*
                    unknown: Vec::new(),
                    $($origin: $crate::Origin(object.report.file().clone()),)?
                };
                $(($then as fn(&mut Self, &mut $crate::json::Object<'_, '_>))(&mut value, &mut object);)?
                value.unknown = object.finish();
                Some(value)
            }
        }

        impl $crate::json::ToJson for $name {
            fn to_json(&self) -> $crate::json::Json {
                let omitted: &[&str] = &[$($($omitted),*)?];
                let known = [$($crate::json::ToMember::to_member(&self.$field, $key)),*].into_iter().flatten();
                let known = known.filter(|(key, json)| !(json.is_null() && omitted.contains(key)));
                $crate::json::Json::object(known, &self.unknown)
            }
        }
    };
}

/// A field of an [`object!`](macro@super::object).
pub trait ToMember {
    /// The key and value to write, or `None` for an optional field that is absent.
    fn to_member(&self, key: &'static str) -> Option<(&'static str, Json)>;
}

impl<T: ToJson> ToMember for Field<T> {
    fn to_member(&self, key: &'static str) -> Option<(&'static str, Json)> {
        Some((key, self.value.to_json()))
    }
}

impl<T: ToJson> ToMember for Option<Field<T>> {
    fn to_member(&self, key: &'static str) -> Option<(&'static str, Json)> {
        self.as_ref()?.to_member(key)
    }
}

/// An enum that is stored as a JSON string.
pub trait Word: Clone + 'static {
    /// The known variants.
    const ALL: &[Self];
    /// The spelling of each of [`Word::ALL`].
    const WORDS: &[&str];

    /// This variant's spelling.
    fn word(&self) -> &str;
}

impl<T: Word> ToJson for T {
    fn to_json(&self) -> Json {
        self.word().into()
    }
}

/// Declares a [`Word`] enum, which the function after `read` reads as [`FromJson`](super::FromJson) does.
/// `else Variant` adds a variant that keeps any other word.
#[doc(hidden)]
#[macro_export]
macro_rules! json_words {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $word:literal),* }
     $(else $(#[$other_doc:meta])* $other:ident)?, read $read:expr) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $variant,)*
            $($(#[$other_doc])* $other(String),)?
        }

        impl $crate::json::Word for $name {
            const ALL: &[Self] = &[$(Self::$variant),*];
            const WORDS: &[&str] = &[$($word),*];

            fn word(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)*
                    $(Self::$other(word) => word,)?
                }
            }
        }

        impl $crate::json::FromJson for $name {
            fn from_json(
                json: $crate::json::Json,
                key: &'static str,
                report: &mut $crate::Report<'_>,
            ) -> Option<Self> {
                $read(json, key, report)
            }
        }
    };
}
