//! A value of a file, apart from how it is laid out.

use std::{fmt, str::FromStr};

use emberlane::glam::Vec3;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

use crate::{Error, Path, Step};

/// A TOML value. It displays as TOML, and is parsed from that. Two tables are equal whatever the order of their keys.
#[derive(Clone, Debug)]
pub enum Value {
    /// `true` or `false`.
    Flag(bool),
    /// A number, whole or not.
    Number(f64),
    /// A name, a word or an expression.
    Text(String),
    /// A list.
    List(Vec<Value>),
    /// Keys and their values, in the order of the file.
    Table(Vec<(String, Value)>),
}

impl Value {
    pub(crate) const EMPTY: Self = Self::Table(Vec::new());

    /// A number with at most this many digits after the point.
    pub fn rounded(number: f32, decimals: usize) -> Self {
        Self::from_digits(&format!("{number:.decimals$}"))
    }

    /// An angle that is written as in `"30 deg"`.
    pub fn degrees(degrees: f32) -> Self {
        Self::Text(format!("{} deg", Self::shortened(degrees.into())))
    }

    /// A table with these keys.
    pub fn table<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::Table(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// A number, or the radians in a text such as `"30 deg"`.
    pub fn as_number(&self) -> Option<f32> {
        match self {
            Self::Number(number) => Some(*number as f32),
            Self::Text(text) => {
                let digits = text.trim().strip_suffix("deg").or(text.trim().strip_suffix('°'))?;
                Some(digits.trim_end().parse::<f64>().ok()?.to_radians() as f32)
            }
            _ => None,
        }
    }

    /// The items of a list, if each is a [number](Self::as_number).
    pub fn as_numbers(&self) -> Option<Vec<f32>> {
        if let Self::List(items) = self { items.iter().map(Self::as_number).collect() } else { None }
    }

    /// The content of a text.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The items of a list, or none for another kind of value.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// The entries of a table, or none for another kind of value.
    pub fn entries(&self) -> &[(String, Self)] {
        if let Self::Table(entries) = self { entries } else { &[] }
    }

    /// The value under a key of a table.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries().iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub(crate) fn child(&self, step: &Step) -> Option<&Self> {
        match step {
            Step::Key(key) => self.get(key),
            Step::Index(index) => self.items().get(*index),
        }
    }

    /// The value that is written at `path`. Short forms are not expanded.
    pub(crate) fn at(&self, path: &Path) -> Option<&Self> {
        path.steps().iter().try_fold(self, Self::child)
    }

    /// The rows of one of the tables of the file that this is.
    pub(crate) fn rows(&self, table: &str) -> &[Self] {
        self.get(table).map_or(&[], Self::items)
    }

    /// The name by which others call the row that this is.
    pub(crate) fn name(&self) -> &str {
        self.get("name").or(self.get("file")).unwrap_or(self).as_text().unwrap_or_default()
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self, Self::Table(_))
    }

    pub(crate) fn is_scalar(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Text(_))
    }

    /// A whole number as it is, and any other with six digits, which leaves out the noise of arithmetic.
    pub(crate) fn shortened(number: f64) -> Self {
        if number.fract() == 0.0 {
            Self::Number(number + 0.0)
        } else {
            Self::from_digits(&format!("{number:.5e}"))
        }
    }

    /// TOML's integers have no negative zero, so none is made.
    fn from_digits(digits: &str) -> Self {
        Self::Number(digits.parse().unwrap_or(f64::NAN) + 0.0)
    }

    /// The table that a whole text is, unless that is not TOML.
    pub(crate) fn of_document(text: &str) -> Option<Self> {
        Self::of_toml(DeValue::Table(DeTable::parse(text).ok()?.into_inner()))
    }

    fn of_toml(value: DeValue<'_>) -> Option<Self> {
        let inner = |value: Spanned<DeValue<'_>>| Self::of_toml(value.into_inner());
        Some(match value {
            DeValue::Boolean(flag) => Self::Flag(flag),
            DeValue::Float(float) => Self::Number(float.as_str().parse().ok()?),
            DeValue::Integer(whole) => {
                Self::Number(i128::from_str_radix(whole.as_str(), whole.radix()).ok()? as f64)
            }
            DeValue::String(text) => Self::Text(text.into_owned()),
            DeValue::Array(items) => Self::List(items.into_iter().map(inner).collect::<Option<_>>()?),
            DeValue::Table(table) => {
                let mut entries = Vec::from_iter(table);
                entries.sort_by_key(|(key, _)| key.span().start);
                let entries =
                    entries.into_iter().map(|(key, value)| Some((key.into_inner().into(), inner(value)?)));
                Self::Table(entries.collect::<Option<_>>()?)
            }
            DeValue::Datetime(_) => return None,
        })
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Flag(a), Self::Flag(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b || (a.is_nan() && b.is_nan()),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Table(a), Self::Table(b)) => {
                a.len() == b.len() && a.iter().all(|(key, value)| other.get(key) == Some(value))
            }
            _ => false,
        }
    }
}

impl FromStr for Value {
    type Err = Error;

    fn from_str(toml: &str) -> Result<Self, Error> {
        let value = DeValue::parse(toml.trim()).map_err(|error| Error::new(error.message()))?;
        Self::of_toml(value.into_inner()).ok_or_else(|| Error::new("no key takes such a value"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) if number.is_nan() => f.write_str("nan"),
            Self::Number(number) if *number != 0.0 && !(1e-6..1e16).contains(&number.abs()) => {
                write!(f, "{number:e}")
            }
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => {
                let builder = TomlStringBuilder::new(text);
                let quoted = if text.contains('\n') { builder.as_ml_basic() } else { builder.as_basic() };
                f.write_str(&quoted.to_toml_value())
            }
            Self::List(items) => {
                write!(f, "[{}]", Vec::from_iter(items.iter().map(Self::to_string)).join(", "))
            }
            Self::Table(entries) if entries.is_empty() => f.write_str("{}"),
            Self::Table(entries) => {
                let pairs = entries.iter().map(|(key, value)| pair(&key.to_toml_key(), value));
                write!(f, "{{ {} }}", Vec::from_iter(pairs).join(", "))
            }
        }
    }
}

/// `key = value`, where `key` is TOML already. A table with one key goes into the dotted key.
pub(crate) fn pair(key: &str, value: &Value) -> String {
    match value.entries() {
        [(inner, value)] => pair(&format!("{key}.{}", inner.to_toml_key()), value),
        _ => format!("{key} = {value}"),
    }
}

macro_rules! from {
    ($($name:ident: $type:ty => $value:expr,)*) => {$(
        impl From<$type> for Value {
            fn from($name: $type) -> Self {
                $value
            }
        }
    )*};
}

from! {
    flag: bool => Self::Flag(flag),
    number: f32 => Self::from_digits(&number.to_string()),
    number: f64 => Self::Number(number),
    number: i32 => Self::Number(number.into()),
    number: u32 => Self::Number(number.into()),
    number: i64 => Self::Number(number as f64),
    number: usize => Self::Number(number as f64),
    text: &str => Self::Text(text.into()),
    text: String => Self::Text(text),
    items: Vec<Value> => Self::List(items),
    parts: &[f32] => Self::List(parts.iter().map(|&part| part.into()).collect()),
    vector: Vec3 => vector.to_array().into(),
}

impl<const N: usize> From<[f32; N]> for Value {
    fn from(parts: [f32; N]) -> Self {
        parts[..].into()
    }
}
