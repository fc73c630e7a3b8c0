//! From a tree to an effect: a `serde` deserializer that knows the short forms.

use std::cell::{Cell, RefCell};

use emberlane::Effect;
use emberlane::effect::Type;
use emberlane::glam::Vec4;
use emberlane_common::{Code, Limits, Quoted, Report};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, IntoDeserializer, Visitor};

use super::defaults::{Model, Record};
use super::expression::{self, Scope, Spans};
use super::rows::{Rows, table_of};
use super::{Entry, Error, Item, Kind, formulas, misplaced, removed, shorthand};
use crate::v1;

pub(super) type Names = &'static [&'static str];

pub(super) const NEEDS_NEW_MODEL: &str =
    "version 1 does not have this: say `version = 2`, or upgrade the file with `emberlane convert`";

/// Reports each unknown key, up to the first error of another kind. Also returns the places of the expressions.
pub(super) fn effect(
    model: Model,
    tree: &Item,
    limits: &Limits,
    report: &mut Report<'_>,
) -> Option<(Effect, Vec<Spans>)> {
    let rows = Rows::of_file(tree).map_err(|error| error.report(report)).ok()?;
    with_file(model, &rows, limits, report, |file| {
        let reader = file.reader(tree);
        if model == Model::Old {
            return v1::Effect::deserialize(reader).map(|old| (old.upgrade(), Vec::new()));
        }
        let mut effect = Effect::deserialize(reader)?;
        reader.fill(&mut effect).map(|spans| (effect, spans))
    })
}

/// What `read` makes of the file that `report` is about, unless it has an error.
pub(super) fn with_file<T>(
    model: Model,
    rows: &Rows<'_>,
    limits: &Limits,
    report: &mut Report<'_>,
    read: impl FnOnce(&File<'_>) -> Result<T, Error>,
) -> Option<T> {
    let (source, report) = (report.file().clone(), RefCell::new(report));
    let on_unknown = |error: Error| error.report(&mut report.borrow_mut());
    let value = read(&File::new(model, source.text().unwrap_or_default(), rows, *limits, &on_unknown));
    let report = report.into_inner();
    value.map_err(|error| error.report(report)).ok().filter(|_| !report.has_error())
}

/// What all the values of a file are read with.
pub(super) struct File<'a> {
    pub model: Model,
    pub source: &'a str,
    pub rows: &'a Rows<'a>,
    pub limits: Limits,
    /// The terms and curve keys that its expressions have come to so far.
    pub terms: Cell<usize>,
    /// The expressions that placeholders stand for, with their keys.
    pub formulas: RefCell<Vec<Entry>>,
    unknown_keys: Cell<usize>,
    /// Reports an unknown key, after which the reading goes on.
    on_unknown: &'a dyn Fn(Error),
}

impl<'a> File<'a> {
    pub fn new(
        model: Model,
        source: &'a str,
        rows: &'a Rows<'a>,
        limits: Limits,
        on_unknown: &'a dyn Fn(Error),
    ) -> Self {
        let (terms, formulas, unknown_keys) = Default::default();
        Self { model, source, rows, limits, terms, formulas, unknown_keys, on_unknown }
    }

    pub fn reader(&'a self, item: &'a Item) -> Reader<'a> {
        Reader { item, key: "", file: self }
    }

    fn unknown_key(&self, record: Record, Entry { key, key_span, .. }: &Entry, known: Names) {
        let error = Error::new(Code::UNKNOWN_KEY, format_args!("unknown key {}", Quoted(key))).at(*key_span);
        // Help takes time to find, and one that is past the cap is only counted.
        if self.unknown_keys.replace(self.unknown_keys.get() + 1) > self.limits.diagnostics {
            return (self.on_unknown)(error);
        }
        let new = Record { model: Model::New, ..record };
        let is_new =
            new.extra_keys().contains(&&**key) || new.defaults().is_some_and(|it| it.get(key).is_some());
        let help = if is_new { Some(NEEDS_NEW_MODEL) } else { removed::help(record.name, key) };
        (self.on_unknown)(
            match help.map(str::to_owned).or_else(|| misplaced::help(record.model, key, known)) {
                Some(help) => error.help(help),
                None => error.suggest(key, &[known, record.extra_keys()].concat()),
            },
        );
    }
}

/// One value, and the key or variant that the file has it under.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub item: &'a Item,
    pub key: &'a str,
    pub file: &'a File<'a>,
}

impl<'a> Reader<'a> {
    pub fn wrong_type(self, expected: impl std::fmt::Display) -> Error {
        Error::wrong_type(self.key, expected, self.item)
    }

    /// The value of an expression in a field that cannot vary. `None` if the item is no expression.
    fn constant(self, wanted: Type) -> Result<Option<Vec4>, Error> {
        let Some(text) = self.item.as_text().filter(|_| self.file.model == Model::New) else {
            return Ok(None);
        };
        let mut scope = Scope::new(self.file, &[]);
        let formula = expression::parse(text, self.item.span, &mut scope)?.formula;
        match formula.as_constant().map(|it| (Type::Number, Vec4::splat(it))).or_else(|| formula.evaluate()) {
            Some((Type::Number, value)) => Ok(Some(Vec4::splat(value.x).with_w(1.0))),
            Some((Type::Vector, value)) if wanted.accepts(Type::Vector) => Ok(Some(value.with_w(1.0))),
            Some((found, value)) if found == wanted => Ok(Some(value)),
            Some((found, _)) => Err(expression::wrong_type(Some(self.key), wanted, found).at(self.item.span)),
            None => {
                let message = format_args!("{} takes only a constant here", Quoted(self.key));
                let error = Error::new(Code::WRONG_TYPE, message).at(self.item.span);
                Err(error.help("it takes numbers and what is worked out from them alone, such as `2 * pi`"))
            }
        }
    }

    fn whole<T: TryFrom<i128>>(self, expected: &str) -> Result<T, Error> {
        let worked_out = self.constant(Type::Number)?.map(|value| Item::number(f64::from(value.x)));
        worked_out.as_ref().unwrap_or(self.item).as_whole().ok_or_else(|| self.wrong_type(expected))
    }

    fn float(self) -> Result<f32, Error> {
        let float = self.item.as_float().or(self.constant(Type::Number)?.map(|value| value.x));
        let float = float.or_else(|| self.item.as_text().and_then(shorthand::degrees));
        float.ok_or_else(|| self.wrong_type("a number"))
    }

    /// An index, a count or a seed.
    fn unsigned(self) -> Result<u64, Error> {
        const WHOLE: &str = "a whole number from 0 to 2^64 - 1";
        match (table_of(self.key), self.item.as_text()) {
            (Some(table), Some(name)) => self
                .file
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
        let is_known = |entry: &&Entry| {
            (names.contains(&&*entry.key) && !record.came_later(&entry.key))
                || record.extra_keys().contains(&&*entry.key)
        };
        let unknown = self.item.entries().iter().filter(|entry| !is_known(entry));
        if !is_table {
            *expanded =
                shorthand::expand(record, self.key, self.item).map_err(|error| error.at(self.item.span))?;
        } else if record.name == "Step" {
            // Any other key is an attribute's name.
            let listed = self
                .item
                .get("attributes")
                .map(|item| Self { item, key: "attributes", ..self }.elements(None));
            let listed = listed.transpose()?.into_iter().flatten().map(|row| row.item.clone());
            let all = Vec::from_iter(listed.chain(shorthand::assignments(unknown)));
            expanded.push(Entry::new("attributes", Item::list(all)));
        } else {
            unknown.for_each(|entry| self.file.unknown_key(record, entry, names));
        }
        let defaults = record.defaults().map_or(&[][..], Item::entries);
        let (expanded, assigned) = (&*expanded, self.item.get("name").and_then(Item::as_text));
        let field = |&name: &&'static str| {
            let mut all = expanded.iter().chain(self.item.entries()).chain(defaults);
            let key = match (record.name, name) {
                ("Assignment", "value") => assigned.unwrap_or(name),
                _ if is_table => name,
                _ => self.key,
            };
            Some((name, Self { item: &all.find(|entry| entry.key == name)?.item, key, ..self }))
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
        let is_short_curve = (record.name, record.model) == ("Curve", Model::Old)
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
        i8 i16 i64 u8 u16 f64 char bytes byte_buf unit unit_struct map identifier ignored_any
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
        if self.key == "birth" && !matches!(self.item.kind, Kind::List(_)) {
            if !self.item.is_table() {
                return Err(self.wrong_type("a table").help("write `birth.NAME = ...` for each value"));
            }
            let item = &Item::list(shorthand::assignments(self.item.entries().iter()));
            return Reader { item, ..self }.deserialize_seq(visitor);
        }
        visitor.visit_seq(SeqDeserializer::new(self.elements(None)?))
    }

    /// The only such struct is a formula.
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Error> {
        let item = &formulas::placeholder(self.file.formulas.borrow().len());
        self.file.formulas.borrow_mut().push(Entry::new(self.key, self.item.clone()));
        visitor.visit_newtype_struct(self.file.reader(item))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(SeqDeserializer::new(self.elements(Some(length))?))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        let constant = match name {
            "Vec3" => self.constant(Type::Vector)?,
            "Vec4" => self.constant(Type::Color)?,
            _ => None,
        };
        match constant {
            Some(value) => visitor.visit_seq(SeqDeserializer::new(value.to_array().into_iter().take(length))),
            None => self.deserialize_tuple(length, visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.record(Record { model: self.file.model, name, variant: None }, fields, visitor)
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
