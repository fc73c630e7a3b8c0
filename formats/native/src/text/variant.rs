//! Which variant of an enum a value is.

use emberlane_common::Code;
use serde::de::{self, DeserializeSeed, Visitor, value::StrDeserializer};

use super::defaults::{Model, Record};
use super::read::{NEEDS_NEW_MODEL, Names, Reader};
use super::{Entry, Error, Item, Kind, misplaced, removed, shorthand};

static EMPTY: Item = Item::new(Kind::Table(Vec::new()));

impl<'a> Reader<'a> {
    pub fn variant(self, of: &'static str, names: Names) -> Result<Variant<'a>, Error> {
        let model = self.file.model;
        let is_parameter =
            |name| self.file.rows.has("parameters", name) || shorthand::degrees(name).is_none();
        let is_along = (of, model) == ("Direction", Model::New)
            && match &self.item.kind {
                Kind::Text(word) => !names.contains(&word.as_str()),
                Kind::Table(_) => self.item.get("keys").is_some(),
                _ => true,
            };
        let (word, span, content) = match (&self.item.kind, self.item.entries()) {
            _ if is_along => ("along", None, Some(self)),
            (Kind::Text(name), _) if of == "Value" && is_parameter(name) => {
                if !self.file.rows.has("parameters", name) && name.contains(['(', '*', '+', '/', '?']) {
                    return Err(self.wrong_type("a number or a parameter's name").help(NEEDS_NEW_MODEL));
                }
                ("parameter", None, Some(Self { key: "parameter", ..self }))
            }
            (Kind::Text(_) | Kind::Number(_), _) if of == "Value" => ("constant", None, Some(self)),
            (Kind::Text(word), _) => (word.as_str(), self.item.span, None),
            (_, [Entry { key, key_span, item }]) => {
                (key.as_str(), *key_span, Some(Self { item, key, ..self }))
            }
            (_, [_, second, ..]) => {
                let message =
                    format_args!("`{}` is one of several kinds, so its table has one key", self.key);
                let error = Error::new(Code::WRONG_TYPE, message).at(second.key_span).suggest("", names);
                return Err(misplaced::help(model, &second.key, names).into_iter().fold(error, Error::help));
            }
            _ if of == "Value" => return Err(self.wrong_type("a number or a parameter's name")),
            _ => return Err(self.wrong_type("a word, or a table with one key").suggest("", names)),
        };
        let name = names.iter().find(|&&name| name == word);
        let name = name.ok_or_else(|| {
            let error = shorthand::unknown_word(self.key, word, names).at(span);
            // A bare word is no key, so it has no other home.
            let help = if let Some(help) = removed::help(of, word) {
                Some(help.to_owned())
            } else if content.is_some() {
                misplaced::help(model, word, names)
            } else {
                misplaced::synonym(word, names)
            };
            help.into_iter().fold(error, Error::help)
        })?;
        Ok(Variant {
            of,
            name,
            is_bare: content.is_none(),
            content: content.unwrap_or(Self { item: &EMPTY, key: name, ..self }),
        })
    }
}

/// A variant of the enum `of`. A bare word stands for one whose fields are all defaults.
pub(super) struct Variant<'a> {
    of: &'static str,
    name: &'static str,
    is_bare: bool,
    content: Reader<'a>,
}

impl Variant<'_> {
    fn explain(&self, error: Error) -> Error {
        let message = format_args!("`{0}` needs a value, as in `{{ {0} = ... }}`", self.name);
        if self.is_bare && error.code() == Code::WRONG_TYPE {
            Error::new(Code::WRONG_TYPE, message)
        } else {
            error
        }
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(StrDeserializer::<Error>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        if *self.content.item == EMPTY {
            return Ok(());
        }
        let help = self
            .content
            .item
            .entries()
            .first()
            .and_then(|first| misplaced::help(Model::New, &first.key, &[]));
        Err(help.into_iter().fold(self.content.wrong_type("no value"), Error::help))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        // An expression is read later, when it is no longer known that the word was bare.
        if self.is_bare && matches!(self.of, "Direction" | "FrameRate" | "Response") {
            return Err(self.explain(self.content.wrong_type("a value")));
        }
        seed.deserialize(self.content).map_err(|error| self.explain(error))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self.content, length, visitor)
            .map_err(|error| self.explain(error))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Error> {
        let record = Record { model: self.content.file.model, name: self.of, variant: Some(self.name) };
        self.content.record(record, fields, visitor)
    }
}
