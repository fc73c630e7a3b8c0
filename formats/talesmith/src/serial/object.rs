//! Objects whose keys all have defaults.

use emberlane_common::{
    Field,
    json::{Json, Member, Object},
};

use super::Serial;

/// Declares a struct from a table of keys, fields and defaults, which also reads and writes it.
///
/// A `partial` one is an object of which we read only some keys, so the others get no warning. The
/// keys in its brackets are left out while they are `null`.
macro_rules! object {
    ($(#[$doc:meta])* partial $name:ident $omitted:tt $fields:tt) => {
        object!(@declare $(#[$doc])* $name $fields finish_partial $omitted);
    };
    ($(#[$doc:meta])* $name:ident $fields:tt) => {
        object!(@declare $(#[$doc])* $name $fields finish []);
    };
    (@declare $(#[$doc:meta])* $name:ident
     { $($(#[$field_doc:meta])* $key:literal $field:ident: $kind:ty = $default:expr,)* }
     $finish:ident [$($omitted:literal),*]) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: emberlane_common::Field<$kind>,)*
            /// The keys that we do not read.
            pub unknown: Vec<emberlane_common::json::Member>,
        }

        const _: () = {
            use emberlane_common::{Field, Report, Span, json::{Json, Object, Value}};
            use $crate::serial::{Serial, field, with_unknown};

            impl Default for $name {
                fn default() -> Self {
                    Self { $($field: Field::new($default, $key, Span::default()),)* unknown: Vec::new() }
                }
            }

            impl Serial for $name {
                fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
                    let mut object = Object::open(json, key, report)?;
                    $(let $field = field(&mut object, $key, || $default);)*
                    Some(Self { $($field,)* unknown: object.$finish() })
                }

                fn write(&self) -> Json {
                    let known = [$(($key, self.$field.value.write())),*].into_iter();
                    let omitted: &[&str] = &[$($omitted),*];
                    let is_kept = |key, json: &Json| json.value != Value::Null || !omitted.contains(&key);
                    with_unknown(known.filter(|(key, json)| is_kept(*key, json)), &self.unknown)
                }
            }
        };
    };
}
pub(crate) use object;

/// The value of `key`. The default also stands in for a bad value, so that one pass finds every error.
pub(crate) fn field<T: Serial>(
    object: &mut Object<'_, '_>,
    key: &'static str,
    default: impl FnOnce() -> T,
) -> Field<T> {
    let json = object.take(key);
    let span = json.as_ref().map_or(object.brace, |json| json.span);
    Field::new(json.and_then(|json| T::read(json, key, object.report)).unwrap_or_else(default), key, span)
}

/// The value of a key that has no default.
pub(super) fn required<T: Serial>(object: &mut Object<'_, '_>, key: &'static str) -> Option<Field<T>> {
    let json = object.require(key)?;
    let span = json.span;
    Some(Field::new(T::read(json, key, object.report)?, key, span))
}

/// An object of these keys and values, and then the unknown ones.
pub(crate) fn with_unknown(
    known: impl IntoIterator<Item = (&'static str, Json)>,
    unknown: &[Member],
) -> Json {
    known.into_iter().map(|(key, value)| Member::new(key, value)).chain(unknown.iter().cloned()).collect()
}
