//! A hash of an effect's content that outlives platforms and releases.
//!
//! Each value hashes to one word, which is 0 for `None`, `false`, the number 0 and what is empty. A struct
//! is the sum over its other fields of name and word mixed. So fields can be reordered, and added with such a
//! default, and no fingerprint changes. Variants count by name too.

use core::fmt::Error;

use serde::ser::{self, Impossible, Serialize};

use super::Effect;
use crate::base::fold;

impl Effect {
    /// A hash of every bit of the effect, which is the same on every platform and in every later
    /// release. It tells effects apart, but is no defence against forgery.
    pub fn fingerprint(&self) -> u64 {
        word_of(self)
    }
}

/// The fingerprint of any data that has no map and no 128-bit number.
pub fn word_of(value: &(impl Serialize + ?Sized)) -> u64 {
    value.serialize(Hasher).expect("an effect holds no map and no 128-bit number")
}

fn mix(state: u64, word: u64) -> u64 {
    fold(fold(0, state), word)
}

fn word_of_bytes(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |state, &byte| mix(state, byte.into()))
}

fn named(name: &str, word: u64) -> u64 {
    mix(word_of_bytes(name.as_bytes()), word)
}

struct Hasher;

/// The hash of a list or a struct so far, and the variant that holds it, if one does.
struct Parts {
    word: u64,
    variant: Option<&'static str>,
}

impl Parts {
    fn of(variant: Option<Name>) -> Result<Self, Error> {
        Ok(Self { word: 0, variant })
    }

    fn add_element(&mut self, word: u64) {
        self.word = mix(self.word, word);
    }

    fn add_field(&mut self, name: &str, word: u64) {
        if word != 0 {
            self.word = self.word.wrapping_add(named(name, word));
        }
    }
}

type Word = Result<u64, Error>;
type Name = &'static str;

/// Defines the methods of a serializer that are one expression of their arguments.
macro_rules! methods {
    ($($method:ident($($argument:tt: $type:ty),*) -> $output:ty = $result:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<$output, Error> {
            $result
        }
    )*};
}

macro_rules! integers {
    ($($method:ident: $type:ty),*) => { methods! { $($method(value: $type) -> u64 = Ok(value as u64);)* } };
}

impl ser::Serializer for Hasher {
    type Ok = u64;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Impossible<u64, Error>;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    integers!(serialize_bool: bool, serialize_char: char);
    integers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    integers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    methods! {
        serialize_f32(value: f32) -> u64 = Ok(value.to_bits().into());
        serialize_f64(value: f64) -> u64 = Ok(value.to_bits());
        serialize_str(text: &str) -> u64 = Ok(word_of_bytes(text.as_bytes()));
        serialize_bytes(bytes: &[u8]) -> u64 = Ok(word_of_bytes(bytes));
        serialize_none() -> u64 = Ok(0);
        serialize_unit() -> u64 = Ok(0);
        serialize_unit_struct(_: Name) -> u64 = Ok(0);
        serialize_unit_variant(_: Name, _: u32, variant: Name) -> u64 = Ok(named(variant, 0));
        serialize_seq(_: Option<usize>) -> Parts = Parts::of(None);
        serialize_tuple(_: usize) -> Parts = Parts::of(None);
        serialize_tuple_struct(_: Name, _: usize) -> Parts = Parts::of(None);
        serialize_tuple_variant(_: Name, _: u32, name: Name, _: usize) -> Parts = Parts::of(Some(name));
        serialize_struct(_: Name, _: usize) -> Parts = Parts::of(None);
        serialize_struct_variant(_: Name, _: u32, name: Name, _: usize) -> Parts = Parts::of(Some(name));
        serialize_map(_: Option<usize>) -> Self::SerializeMap = Err(Error);
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Word {
        Ok(mix(0, word_of(value)))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Word {
        Ok(word_of(value))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        name: Name,
        value: &T,
    ) -> Word {
        Ok(named(name, word_of(value)))
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($name:ident)?) => $add:ident;)*) => {$(
        impl ser::$trait for Parts {
            type Ok = u64;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: Name,)? value: &T) -> Result<(), Error> {
                self.$add($($name,)? word_of(value));
                Ok(())
            }

            fn end(self) -> Word {
                Ok(self.variant.map_or(self.word, |variant| named(variant, self.word)))
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() => add_element;
    SerializeTuple::serialize_element() => add_element;
    SerializeTupleStruct::serialize_field() => add_element;
    SerializeTupleVariant::serialize_field() => add_element;
    SerializeStruct::serialize_field(name) => add_field;
    SerializeStructVariant::serialize_field(name) => add_field;
}

#[cfg(test)]
mod tests {
    use alloc::{string::String, vec::Vec};

    use super::word_of;

    #[test]
    fn empty_fields_and_the_order_of_fields_do_not_count() {
        #[derive(serde::Serialize)]
        struct Old {
            rate: f32,
            count: u32,
        }
        #[derive(Default, serde::Serialize)]
        struct New {
            node: Option<usize>,
            count: u32,
            flag: bool,
            keys: Vec<f32>,
            name: String,
            offset: f32,
            rate: f32,
        }
        let (old, new) =
            (word_of(&Old { rate: 2.5, count: 3 }), || New { rate: 2.5, count: 3, ..New::default() });
        assert_eq!(word_of(&new()), old);
        for changed in [
            New { node: Some(0), ..new() },
            New { flag: true, ..new() },
            New { keys: [0.0].into(), ..new() },
            New { name: "\0".into(), ..new() },
            New { offset: -0.0, ..new() },
            New { offset: 2.5, rate: 0.0, ..new() },
        ] {
            assert_ne!(word_of(&changed), old);
        }
    }
}
