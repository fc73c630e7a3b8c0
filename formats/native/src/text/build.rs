//! From an effect to a tree: a `serde` serializer that picks the short forms.

use std::fmt::Error;

use emberlane::{Effect, effect::Term};
use emberlane_common::Limits;
use serde::ser::{self, Impossible, Serialize};

use super::defaults::{Model, Record};
use super::read::File;
use super::rows::{Rows, table_of};
use super::{Entry, Item, Kind, formulas, shorthand, vectors};

type Built = Result<Item, Error>;
type Name = &'static str;

pub(crate) fn tree(effect: &Effect) -> Item {
    let (rows, mut hollow) = (&Rows::of_effect(effect), effect.clone());
    let mut limits = Limits::default();
    limits.values = usize::MAX;
    let file = File::new(Model::New, "", rows, limits, &|_| ());
    let (formulas, curves) = formulas::write_all(&mut hollow, &file);
    let builder = Builder { key: "", rows, formulas: &formulas };
    let mut tree = hollow.serialize(builder).expect("an effect holds only types that text can");
    vectors::collapse(&mut tree);
    if let (Kind::Table(tables), false) = (&mut tree.kind, curves.is_empty()) {
        tables.push(Entry::new("curves", Item::table(curves)));
    }
    if let Kind::Table(tables) = &mut tree.kind
        && let Some(table) = tables.iter_mut().find(|table| table.key == "emitters")
        && let Kind::List(emitters) = &mut table.item.kind
    {
        for (index, emitter) in (0..).zip(emitters) {
            if let (Some(name), Kind::Table(fields)) = (rows.name("emitters", index), &mut emitter.kind) {
                fields.insert(0, Entry::new("name", Item::text(name)));
            }
        }
    }
    tree
}

/// The points of a term that is a curve.
pub(super) fn curve(term: &Term) -> Option<Item> {
    let builder = Builder { key: "", rows: &Rows::default(), formulas: &[] };
    match term {
        Term::Curve(curve) => curve.serialize(builder).ok(),
        Term::Gradient(curve) => curve.serialize(builder).ok(),
        _ => None,
    }
}

/// Builds the value under a key or a variant.
#[derive(Clone, Copy)]
struct Builder<'a> {
    key: Name,
    rows: &'a Rows<'a>,
    /// What the placeholders stand for.
    formulas: &'a [Item],
}

/// The shortest digits that give the same bits.
pub(super) fn digits(number: f32) -> String {
    match format!("{number:?}").as_str() {
        "NaN" => if number.is_sign_negative() { "-nan" } else { "nan" }.to_owned(),
        // TOML's integers have only one zero.
        "-0.0" => "-0.0".to_owned(),
        digits => digits.strip_suffix(".0").unwrap_or(digits).to_owned(),
    }
}

fn variant_of(of: Name, variant: Name, content: Item) -> Item {
    let is_along = (of, variant) == ("Direction", "along");
    match &content.kind {
        Kind::Table(fields) if fields.is_empty() => Item::text(variant),
        Kind::List(_) if is_along => content,
        // A single word might be that of a kind.
        Kind::Text(text) if is_along && !text.chars().all(|it| it.is_ascii_lowercase() || it == '_') => {
            content
        }
        _ => Item::table([Entry::new(variant, content)]),
    }
}

macro_rules! unused {
    ($($method:ident($($type:ty)?)),*) => {$(
        fn $method(self, $(_: $type)?) -> Built {
            Err(Error)
        }
    )*};
}

impl<'a> ser::Serializer for Builder<'a> {
    type Ok = Item;
    type Error = Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Impossible<Item, Error>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    unused!(serialize_i8(i8), serialize_i16(i16), serialize_i64(i64), serialize_u8(u8), serialize_u16(u16));
    unused!(serialize_f64(f64), serialize_char(char), serialize_bytes(&[u8]));
    unused!(serialize_unit(), serialize_unit_struct(Name));

    fn serialize_bool(self, flag: bool) -> Built {
        Ok(Item::new(Kind::Flag(flag)))
    }

    fn serialize_i32(self, number: i32) -> Built {
        Ok(Item::number(number))
    }

    fn serialize_u32(self, number: u32) -> Built {
        Ok(Item::number(number))
    }

    fn serialize_u64(self, number: u64) -> Built {
        Ok(match table_of(self.key) {
            Some(table) => self.rows.name(table, number).map_or_else(|| Item::number(number), Item::text),
            None if i64::try_from(number).is_err() => Item::text(number),
            None => Item::number(number),
        })
    }

    fn serialize_f32(self, number: f32) -> Built {
        Ok(Item::number(digits(number)))
    }

    fn serialize_str(self, text: &str) -> Built {
        Ok(Item::text(text))
    }

    fn serialize_none(self) -> Built {
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Built {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: Name, _: u32, variant: Name) -> Built {
        Ok(Item::text(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, terms: &T) -> Built {
        let index = formulas::index_of(&terms.serialize(self)?);
        index.and_then(|index| self.formulas.get(index)).cloned().ok_or(Error)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        of: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Built {
        Ok(variant_of(of, variant, value.serialize(Self { key: variant, ..self })?))
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, Error> {
        Parts::new(self, "", None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, Error> {
        Parts::new(self, "", None)
    }

    fn serialize_tuple_struct(self, name: Name, _: usize) -> Result<Parts<'a>, Error> {
        Parts::new(self, name, None)
    }

    fn serialize_tuple_variant(self, of: Name, _: u32, variant: Name, _: usize) -> Result<Parts<'a>, Error> {
        Parts::new(Self { key: variant, ..self }, of, Some(variant))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self::SerializeMap, Error> {
        Err(Error)
    }

    fn serialize_struct(self, name: Name, _: usize) -> Result<Parts<'a>, Error> {
        Parts::new(self, name, None)
    }

    fn serialize_struct_variant(self, of: Name, _: u32, variant: Name, _: usize) -> Result<Parts<'a>, Error> {
        Parts::new(self, of, Some(variant))
    }
}

/// The elements of a list, or the fields of a struct, so far.
struct Parts<'a> {
    builder: Builder<'a>,
    record: Record,
    parts: Vec<Entry>,
}

impl<'a> Parts<'a> {
    fn new(builder: Builder<'a>, name: Name, variant: Option<Name>) -> Result<Self, Error> {
        Ok(Self { builder, record: Record { model: Model::New, name, variant }, parts: Vec::new() })
    }

    fn add(&mut self, key: Option<Name>, value: &(impl Serialize + ?Sized)) -> Result<(), Error> {
        let item = value.serialize(Builder { key: key.unwrap_or(self.builder.key), ..self.builder })?;
        self.parts.push(Entry::new(key.unwrap_or_default(), item));
        Ok(())
    }

    fn into_list(self) -> Item {
        Item::list(self.parts.into_iter().map(|part| part.item).collect::<Vec<_>>())
    }

    fn into_record(mut self) -> Item {
        let defaults = self.record.defaults().map_or(&[][..], Item::entries);
        self.parts.retain(|field| !defaults.contains(field));
        shorthand::shorten(self.record, self.parts)
    }
}

macro_rules! parts {
    ($($trait:ident::$method:ident($($key:ident)?) => $finish:ident;)*) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = Item;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), Error> {
                self.add(None$(.or(Some($key)))?, value)
            }

            fn end(self) -> Built {
                let (Record { name, variant, .. }, content) = (self.record, self.$finish());
                Ok(if let Some(variant) = variant { variant_of(name, variant, content) } else { content })
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element() => into_list;
    SerializeTuple::serialize_element() => into_list;
    SerializeTupleStruct::serialize_field() => into_list;
    SerializeTupleVariant::serialize_field() => into_list;
    SerializeStruct::serialize_field(key) => into_record;
    SerializeStructVariant::serialize_field(key) => into_record;
}
