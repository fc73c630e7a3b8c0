//! From a tree to an effect: a `serde` deserializer that knows the short forms.

use std::cell::RefCell;

use emberlane::Effect;
use emberlane_common::{Code, Quoted, Report};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, IntoDeserializer, Visitor};

use super::rows::{Rows, table_of};
use super::{Entry, Error, Item, Kind, defaults::Record, misplaced, shorthand};

pub(super) type Names = &'static [&'static str];

/// Reports each unknown key, up to the first error of another kind.
pub(super) fn effect(tree: &Item, report: &mut Report<'_>) -> Option<Effect> {
    let rows = Rows::of_file(tree).map_err(|error| error.report(report)).ok()?;
    let report = RefCell::new(report);
    let on_unknown = |entry: &Entry, known: Names| {
        let message = format_args!("unknown key {}", Quoted(&entry.key));
        let mut report = report.borrow_mut();
        let error = report.error(Code::UNKNOWN_KEY, entry.key_span, message);
        match misplaced::help(&entry.key, known) {
            Some(help) => error.help(help),
            None => error.suggest(&entry.key, known),
        }
    };
    let effect = Effect::deserialize(Reader { item: tree, key: "", rows: &rows, on_unknown: &on_unknown });
    let report = report.into_inner();
    effect.map_err(|error| error.report(report)).ok().filter(|_| !report.has_error())
}

/// One value, and the key or variant that the file has it under.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub item: &'a Item,
    pub key: &'a str,
    pub rows: &'a Rows<'a>,
    pub on_unknown: &'a dyn Fn(&Entry, Names),
}

impl<'a> Reader<'a> {
    pub fn wrong_type(self, expected: impl std::fmt::Display) -> Error {
        Error::wrong_type(self.key, expected, self.item)
    }

    fn whole<T: TryFrom<i128>>(self, expected: &str) -> Result<T, Error> {
        self.item.as_whole().ok_or_else(|| self.wrong_type(expected))
    }

    fn float(self) -> Result<f32, Error> {
        let float = self.item.as_float().or_else(|| self.item.as_text().and_then(shorthand::degrees));
        float.ok_or_else(|| self.wrong_type("a number"))
    }

    /// An index, a count or a seed.
    fn unsigned(self) -> Result<u64, Error> {
        const WHOLE: &str = "a whole number from 0 to 2^64 - 1";
        match (table_of(self.key), self.item.as_text()) {
            (Some(table), Some(name)) => self
                .rows
                .index(table, name)
                .map(|index| index as u64)
                .map_err(|error| error.at(self.item.span)),
            (Some(_), None) => self.whole("a name or an index"),
            // TOML's own integers stop at 2^63.
            (None, Some(digits)) => digits.parse().map_err(|_| self.wrong_type(WHOLE)),
            (None, None) => self.whole(WHOLE),
        }
    }

    fn elements(self, length: Option<usize>) -> Result<std::vec::IntoIter<Self>, Error> {
        match (&self.item.kind, length) {
            (Kind::List(items), _) if length.is_none_or(|length| length == items.len()) => {
                Ok(items.iter().map(|item| Self { item, ..self }).collect::<Vec<_>>().into_iter())
            }
            (_, Some(length)) => {
                Err(self.wrong_type(format_args!("a list of {length}")).hint_decimal_comma(length, self.item))
            }
            (_, None) => Err(self.wrong_type("a list")),
        }
    }

    /// The fields that are given or have a default. `expanded` gets those that a short form stands for.
    fn fields(
        self,
        record: Record,
        names: Names,
        expanded: &'a mut Vec<Entry>,
    ) -> Result<Vec<(&'static str, Self)>, Error> {
        let is_table = self.item.is_table();
        if !is_table {
            *expanded =
                shorthand::expand(record, self.key, self.item).map_err(|error| error.at(self.item.span))?;
        }
        let given = if is_table { self.item.entries() } else { &expanded[..] };
        let is_known = |key| names.contains(&key) || record.extra_key() == Some(key);
        given.iter().filter(|entry| !is_known(&entry.key)).for_each(|entry| (self.on_unknown)(entry, names));
        let defaults = record.defaults().map_or(&[][..], Item::entries);
        let field = |&name: &&'static str| {
            let item = &given.iter().chain(defaults).find(|entry| entry.key == name)?.item;
            Some((name, Self { item, key: if is_table { name } else { self.key }, ..self }))
        };
        Ok(names.iter().filter_map(field).collect())
    }

    pub fn record<'de, V: Visitor<'de>>(
        self,
        record: Record,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut expanded = Vec::new();
        let fields = self.fields(record, names, &mut expanded)?;
        visitor
            .visit_map(MapDeserializer::new(fields.into_iter()))
            .map_err(|error| self.explain(record, error))
    }

    fn explain(self, record: Record, error: Error) -> Error {
        let is_short_curve = record.name == "Curve"
            && !self.item.is_table()
            && self.item.items().iter().all(|point| point.items().is_empty());
        let error = error.at(self.item.span);
        if is_short_curve {
            error.help(format_args!("a curve is {}", shorthand::forms(record)))
        } else {
            error
        }
    }
}

impl<'de> de::Deserializer<'de> for Reader<'_> {
    type Error = Error;

    serde::forward_to_deserialize_any! {
        i8 i16 i64 u8 u16 f64 char bytes byte_buf unit unit_struct newtype_struct map identifier ignored_any
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(self.wrong_type("a type that text cannot hold"))
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match (&self.item.kind, self.item.as_whole::<u8>()) {
            (&Kind::Flag(flag), _) => visitor.visit_bool(flag),
            (_, Some(number @ (0 | 1))) => visitor.visit_bool(number == 1),
            _ => Err(self.wrong_type("`true` or `false`")),
        }
    }

    fn deserialize_i32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_i32(self.whole("a whole number within ±2^31")?)
    }

    fn deserialize_u32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u32(self.whole("a whole number from 0 to 2^32 - 1")?)
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_u64(self.unsigned()?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_f32(self.float()?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.item.as_text().ok_or_else(|| self.wrong_type("text in quotes"))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.item.kind == Kind::Flag(false) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(self.elements(None)?))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(self.elements(Some(length))?))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.record(Record { name, variant: None }, fields, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.variant(name, variants)?).map_err(|error| error.at(self.item.span))
    }
}

impl IntoDeserializer<'_, Error> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
