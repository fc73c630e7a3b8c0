//! From the model's types, the defaults and the short forms to the keys of a file.

use std::sync::LazyLock;

use emberlane::effect::Type;

use super::{ANY_NAME, Form, Key, Table, example, parse};
use crate::text::defaults::{Model, Record};
use crate::text::{Entry, Item, rows::table_of, shorthand};

static MODEL: LazyLock<Item> = LazyLock::new(|| parse(include_str!("model.toml")));
static TEXT: LazyLock<Item> = LazyLock::new(|| parse(include_str!("text.toml")));

/// The words by which a meaning gives a unit, and that unit. The first that is in its first sentence counts.
const UNITS: [(&str, &str); 10] = [
    ("units a second squared", "units a second squared"),
    ("units a second", "units a second"),
    ("radians a second", "radians a second"),
    ("frames for each second", "frames a second"),
    (" a second", "a second"),
    ("radians", "radians"),
    ("such as", ""),
    ("seconds", "seconds"),
    ("in units", "units"),
    ("screen pixels", "pixels"),
];

pub(super) fn file() -> Form {
    record("Effect", "", &Form::Number)
}

/// The form of a type under `path`. `generic` is what `T` stands for.
fn form(of_type: &'static Item, path: &str, generic: &Form) -> Form {
    let (name, arguments) = of_type.items().split_first().unwrap_or((of_type, &[]));
    let forms = || arguments.iter().map(|argument| form(argument, path, generic));
    let first = || forms().next().unwrap_or(Form::Number);
    match name.as_text().unwrap_or_default() {
        "T" => generic.clone(),
        "bool" => Form::Flag,
        "f32" => Form::Number,
        "usize" => path.rsplit('.').next().and_then(table_of).map_or(Form::Whole, Form::Row),
        "i32" | "u32" | "u64" => Form::Whole,
        "String" => Form::Text,
        "Vec2" => Form::Vector(2),
        "Vec3" => Form::Vector(3),
        "Vec4" | "Quat" => Form::Vector(4),
        "Dotted" => Form::Dotted,
        "Formula" => Form::Expression(None),
        "Expr" => Form::Expression(Some(match first() {
            Form::Flag => Type::Flag,
            Form::Vector(3) => Type::Vector,
            Form::Vector(_) => Type::Color,
            _ => Type::Number,
        })),
        "Vec" => Form::List(first().into()),
        "Maybe" => first(),
        "Option" => Form::Optional(first().into()),
        "Either" => Form::Either(forms().collect()),
        "Tuple" if arguments.is_empty() => Form::Table(Table { name: "", meaning: "", keys: Vec::new() }),
        "Tuple" => Form::Tuple(forms().collect()),
        name => record(name, path, &first()),
    }
}

/// A struct with its short forms, an enum, or the fields of a variant, whose `name` is `Enum.variant`.
fn record(name: &'static str, path: &str, generic: &Form) -> Form {
    let [model, text] = [&MODEL, &TEXT].map(|file| file.get(name));
    // Its type, its meaning or its default.
    let part =
        |key: &str, index| [text, model].into_iter().find_map(|table| table?.get(key)?.items().get(index));
    let words = |key: &str, index| part(key, index).and_then(Item::as_text).unwrap_or_default();
    let has_kinds = words("_", 0) == "enum";
    let (of, variant) = name.split_once('.').map_or((name, None), |(of, variant)| (of, Some(variant)));
    let record = Record { model: Model::New, name: of, variant };

    let [fields, added] = [model, text].map(|table| table.map_or(&[][..], Item::entries));
    let added = added.iter().filter(|entry| model.is_none_or(|model| model.get(&entry.key).is_none()));
    let key = |Entry { key: name, item, .. }: &'static Entry| {
        let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        let (form, meaning) = (form(part(name, 0).unwrap_or(item), &path, generic), words(name, 1));
        let default =
            record.defaults().filter(|_| !has_kinds).and_then(|all| all.get(name)).or(part(name, 2));
        let is_maybe = item.find(&|it| it.as_text() == Some("Maybe")).is_some();
        let is_required = !(default.is_some() || has_kinds || name == ANY_NAME || is_maybe);
        let (unit, example, sample) = (unit(&form, meaning), String::new(), String::new());
        let (stage, field) = (None, "");
        let key =
            Key { name, path, form, meaning, unit, is_required, example, sample, stage, field, default };
        Key { example: example::of(&key), ..key }
    };
    let mut keys = Vec::from_iter(added.chain(fields).filter(|entry| entry.key != "_").map(key));
    keys.sort_by_key(|key| key.name == ANY_NAME);
    assert!(!keys.is_empty(), "the type `{name}` has no description");

    let short = short_forms(record, &keys);
    let table = Table { name, meaning: words("_", 1), keys };
    match (has_kinds, short.is_empty()) {
        (true, _) => Form::Kinds(table),
        (_, true) => Form::Table(table),
        _ => Form::Either([vec![Form::Table(table)], short].concat()),
    }
}

fn short_forms(record: Record, keys: &[Key]) -> Vec<Form> {
    let form = |name: &&str| keys.iter().find(|key| key.name == *name).map(|key| key.form.clone());
    let lists = shorthand::positional(record)
        .iter()
        .map(|names| Form::Tuple(names.iter().filter_map(form).collect()));
    let presets = record.presets().into_iter().flat_map(Item::entries).map(|preset| Form::Word(&preset.key));
    let is_first_enough =
        shorthand::has_ends(record) || shorthand::is_named(record) || record.name == "Curve";
    lists.chain(presets).chain(is_first_enough.then(|| keys[0].form.clone())).collect()
}

fn unit(form: &Form, meaning: &str) -> Option<&'static str> {
    let sentence = meaning.split(". ").next()?.to_lowercase();
    let is_measure = form.takes_expression() || form.table().is_none();
    UNITS
        .into_iter()
        .find(|(words, _)| sentence.contains(words))
        .map(|(_, unit)| unit)
        .filter(|unit| is_measure && !unit.is_empty())
}
