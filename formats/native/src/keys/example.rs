//! A value to show for each key.

use std::sync::LazyLock;

use emberlane::effect::Type;

use super::{Form, Key, parse, sample::row_name};
use crate::text::{Item, print::one_line};

static CHOSEN: LazyLock<Item> = LazyLock::new(|| parse(include_str!("examples.toml")));

/// The one in `examples.toml`, or else one that suits its form and unit.
pub(super) fn of(key: &Key) -> String {
    let starts = [0].into_iter().chain(key.path.match_indices('.').map(|(dot, _)| dot + 1));
    let chosen = starts.map(|start| &key.path[start..]).find_map(|end| CHOSEN.get(end));
    // A kind that holds nothing may share its name with a key.
    let is_word = key.form.table().is_some_and(|table| table.keys.is_empty());
    chosen
        .filter(|_| !is_word)
        .map_or_else(|| derived(&key.form, key.unit, key.default().as_deref()), one_line)
}

/// A value of this form that is not the `default`.
pub(super) fn derived(form: &Form, unit: Option<&str>, default: Option<&str>) -> String {
    let inner = |form| derived(form, unit, default);
    match form {
        Form::Flag | Form::Expression(Some(Type::Flag)) => (default != Some("true")).to_string(),
        Form::Whole => "4".into(),
        Form::Vector(2) => "[0.5, 0.5]".into(),
        Form::Vector(4) => "[1, 0.5, 0.5, 1]".into(),
        Form::Vector(_) | Form::Expression(Some(Type::Vector | Type::Color)) => "[0, 2, 0]".into(),
        Form::Number | Form::Expression(_) if unit.is_some_and(|unit| unit.starts_with("radians")) => {
            "\"30 deg\"".into()
        }
        Form::Number | Form::Expression(_) => "0.5".into(),
        Form::Text => "\"embers\"".into(),
        Form::Dotted => "{}".into(),
        Form::Word(word) => format!("{word:?}"),
        Form::Row(table) => format!("{:?}", row_name(table)),
        Form::List(form) => format!("[{}]", inner(form)),
        Form::Tuple(forms) => format!("[{}]", Vec::from_iter(forms.iter().map(inner)).join(", ")),
        Form::Optional(form) => inner(form),
        Form::Either(forms) => inner(&forms[0]),
        Form::Table(table) => match &required(&table.keys, "")[..] {
            [] => table.keys.first().map_or("{}".into(), |first| format!("{{ {} }}", pair(first))),
            pairs => format!("{{ {} }}", pairs.join(", ")),
        },
        Form::Kinds(kinds) => {
            let is_default = |kind: &Key| default.is_some_and(|default| default.contains(kind.name));
            let kind = kinds.keys.iter().find(|kind| !is_default(kind)).unwrap_or(&kinds.keys[0]);
            if kind.form.can_be_left_out() {
                format!("{:?}", kind.name)
            } else {
                format!("{{ {} }}", pair(kind))
            }
        }
    }
}

/// Each required key with its example, but for the one named `except`.
pub(super) fn required(keys: &[Key], except: &str) -> Vec<String> {
    keys.iter().filter(|key| key.is_required && key.name != except).map(pair).collect()
}

fn pair(key: &Key) -> String {
    format!("{} = {}", key.name, key.example)
}
