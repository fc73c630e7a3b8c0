//! Short ways to write common structs: `expand` undoes what `shorten` does.

use std::collections::HashSet;

use emberlane_common::{Code, Quoted};

use super::defaults::{Model, Record};
use super::{Entry, Error, Item, Kind, expression};

/// The sets of fields that may be written as a list, and without their keys.
pub(crate) fn positional(record: Record) -> &'static [&'static [&'static str]] {
    match record.name {
        "Interval" | "Span" => &[&["min", "max"]],
        "Ramp" => &[&["first", "last"], &["first", "middle", "last"]],
        "Key" => &[&["time", "value"], &["time", "value", "segment"]],
        _ => &[],
    }
}

/// Whether one value may stand for both ends.
pub(crate) fn has_ends(record: Record) -> bool {
    matches!(record.name, "Interval" | "Span" | "Ramp")
}

/// Whether a name may stand for a row.
pub(crate) fn is_named(record: Record) -> bool {
    matches!((record.name, record.model), ("Texture" | "Node" | "Parameter", _) | ("Mesh", Model::New))
}

/// The field that such a name is.
fn name_key(record: Record) -> &'static str {
    if record.name == "Mesh" { "file" } else { "name" }
}

/// The ways to write it, for a message.
pub(super) fn forms(record: Record) -> &'static str {
    match record.name {
        "Interval" | "Span" => "a number or `[min, max]`",
        "Ramp" => "a value, `[first, last]` or `[first, middle, last]`",
        "Key" => "points that are `[time, value]` or `[time, value, segment]`",
        "Curve" if record.model == Model::Old => "one value or a list of `[time, value]` points",
        "Curve" => "a list of `[time, value]` points",
        _ if is_named(record) || record.presets().is_some() => "a name or a table",
        _ => "a table",
    }
}

/// The shortest form of a struct, given those of its fields that are not defaults.
pub(super) fn shorten(record: Record, mut fields: Vec<Entry>) -> Item {
    let keys = || fields.iter().map(|field| field.key.as_str());
    if positional(record).iter().any(|&form| keys().eq(form.iter().copied())) {
        let mut items: Vec<_> = fields.into_iter().map(|field| field.item).collect();
        let is_one = has_ends(record)
            && matches!(&items[..], [a, b] if a == b && matches!(a.kind, Kind::Number(_) | Kind::Text(_)));
        return if is_one { items.swap_remove(0) } else { Item::list(items) };
    }
    if is_named(record) && keys().eq([name_key(record)]) {
        return fields.swap_remove(0).item;
    }
    if record.name == "Curve" && keys().eq(["keys"]) {
        return fields.swap_remove(0).item;
    }
    if matches!(record.name, "Pool" | "Step") {
        fields = key_assignments(record, fields);
    }
    let table = Item::table(fields);
    let preset = record.presets().and_then(|presets| presets.entries().iter().find(|one| one.item == table));
    preset.map_or(table, |preset| Item::text(&preset.key))
}

/// Puts the value of each assignment under its name, unless a name comes twice or is a key of `step`.
fn key_assignments(record: Record, fields: Vec<Entry>) -> Vec<Entry> {
    let keyed = |list: &Item| {
        let entry = |row: &Item| Some(Entry::new(row.get("name")?.as_text()?, row.get("value")?.clone()));
        let entries = list.items().iter().map(entry).collect::<Option<Vec<_>>>()?;
        let names = HashSet::<&str>::from_iter(entries.iter().map(|entry| &*entry.key));
        (names.len() == entries.len()).then_some(entries)
    };
    let is_free = |entry: &Entry| record.defaults().is_some_and(|keys| keys.get(&entry.key).is_none());
    let shorten = |field: Entry| match &*field.key {
        "birth" => vec![Entry::new("birth", keyed(&field.item).map_or(field.item, Item::table))],
        "attributes" => {
            keyed(&field.item).filter(|all| all.iter().all(is_free)).unwrap_or_else(|| vec![field])
        }
        _ => vec![field],
    };
    fields.into_iter().flat_map(shorten).collect()
}

/// The list of assignments that these keys and values stand for.
pub(super) fn assignments<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<Item> {
    let row = |Entry { key, item, .. }: &Entry| {
        Item::table([Entry::new("name", Item::text(key)), Entry::new("value", item.clone())])
    };
    entries.map(row).collect()
}

/// The fields that something other than a table stands for, under `key`.
pub(super) fn expand(record: Record, key: &str, item: &Item) -> Result<Vec<Entry>, Error> {
    let field = |key, item: &Item| Entry::new(key, item.clone());
    let form = positional(record).iter().find(|form| form.len() == item.items().len());
    let is_points = |items: &[Item]| {
        items.first().is_none_or(|first| matches!(first.kind, Kind::List(_) | Kind::Table(_)))
    };
    match (&item.kind, form, record.presets()) {
        (Kind::List(items), Some(form), _) => {
            Ok(form.iter().zip(items).map(|(key, item)| field(key, item)).collect())
        }
        (Kind::Number(_) | Kind::Text(_), ..) if has_ends(record) => {
            Ok(positional(record)[0].iter().map(|key| field(key, item)).collect())
        }
        (Kind::Text(_), ..) if is_named(record) => Ok(vec![field(name_key(record), item)]),
        (Kind::List(items), ..) if record.name == "Curve" && is_points(items) => {
            Ok(vec![field("keys", item)])
        }
        _ if record.name == "Curve" && record.model == Model::Old => {
            Ok(vec![Entry::new("keys", Item::list([Item::list([Item::number(0), item.clone()])]))])
        }
        (Kind::Text(word), _, Some(presets)) => {
            presets.get(word).map(|preset| preset.entries().to_vec()).ok_or_else(|| {
                let known: Vec<_> = presets.entries().iter().map(|preset| preset.key.as_str()).collect();
                unknown_word(key, word, &known)
            })
        }
        _ => {
            let longest = positional(record).last().map_or(usize::MAX, |form| form.len());
            Err(Error::wrong_type(key, forms(record), item).hint_decimal_comma(longest, item))
        }
    }
}

pub(super) fn unknown_word(key: &str, word: &str, known: &[&str]) -> Error {
    Error::new(Code::UNKNOWN_VALUE, format_args!("`{key}` cannot be {}", Quoted(word))).suggest(word, known)
}

/// The radians in a text such as `30 deg`, which is the only expression of version 1.
pub(super) fn degrees(text: &str) -> Option<f32> {
    let number = text.strip_suffix("deg").or(text.strip_suffix('°'))?.trim_end().parse().ok()?;
    Some(expression::degrees(number))
}
