//! Short ways to write common structs: `expand` undoes what `shorten` does.

use emberlane_common::{Code, Quoted};

use super::{Entry, Error, Item, Kind, defaults::Record};

/// The sets of fields that may be written as a list, and without their keys.
fn positional(record: Record) -> &'static [&'static [&'static str]] {
    match record.name {
        "Interval" => &[&["min", "max"]],
        "Ramp" => &[&["first", "last"], &["first", "middle", "last"]],
        "Key" => &[&["time", "value"], &["time", "value", "segment"]],
        _ => &[],
    }
}

/// Whether one value may stand for both ends.
fn has_ends(record: Record) -> bool {
    matches!(record.name, "Interval" | "Ramp")
}

/// Whether a name may stand for a row.
fn is_named(record: Record) -> bool {
    matches!(record.name, "Texture" | "Node" | "Parameter")
}

/// The ways to write it, for a message.
pub(super) fn forms(record: Record) -> &'static str {
    match record.name {
        "Interval" => "a number or `[min, max]`",
        "Ramp" => "a value, `[first, last]` or `[first, middle, last]`",
        "Key" => "points that are `[time, value]` or `[time, value, segment]`",
        "Curve" => "one value or a list of `[time, value]` points",
        _ if is_named(record) || record.presets().is_some() => "a name or a table",
        _ => "a table",
    }
}

/// The shortest form of a struct, given those of its fields that are not defaults.
pub(super) fn shorten(record: Record, mut fields: Vec<Entry>) -> Item {
    let keys = || fields.iter().map(|field| field.key.as_str());
    if positional(record).iter().any(|&form| keys().eq(form.iter().copied())) {
        let mut items: Vec<_> = fields.into_iter().map(|field| field.item).collect();
        let is_one = has_ends(record) && matches!(&items[..], [a, b] if a == b && !a.is_table());
        return if is_one { items.swap_remove(0) } else { Item::list(items) };
    }
    if is_named(record) && keys().eq(["name"]) {
        return fields.swap_remove(0).item;
    }
    if record.name == "Curve" && keys().eq(["keys"]) {
        let points = fields.swap_remove(0).item;
        return match points.items() {
            [only] if only.items().len() == 2 && only.items()[0] == Item::number(0) => {
                only.items()[1].clone()
            }
            _ => points,
        };
    }
    let table = Item::table(fields);
    let preset = record.presets().and_then(|presets| presets.entries().iter().find(|one| one.item == table));
    preset.map_or(table, |preset| Item::text(&preset.key))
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
        (Kind::Text(_), ..) if is_named(record) => Ok(vec![field("name", item)]),
        (Kind::List(items), ..) if record.name == "Curve" && is_points(items) => {
            Ok(vec![field("keys", item)])
        }
        _ if record.name == "Curve" => {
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

/// The radians in a text such as `30 deg`.
pub(super) fn degrees(text: &str) -> Option<f32> {
    let number: f64 = text.strip_suffix("deg").or(text.strip_suffix('°'))?.trim_end().parse().ok()?;
    Some((number * (std::f64::consts::PI / 180.0)) as f32)
}
