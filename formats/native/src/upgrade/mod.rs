//! Brings a text up to date by changing only the keys that have to change.

mod editor;

use std::{collections::HashMap, path::Path};

use emberlane::Effect;
use emberlane_common::{Diagnostics, Limits};

use crate::text::{self, Entry, Item, Kind, build, print, rows::table_of, syntax};
use crate::{VERSION, parse};
use editor::{Change, Edit, Editor, spliced};

/// The keys and kinds of version 1 that have only a new name.
const RENAMED: [(&str, &str); 7] = [
    ("volley", "on_signal"),
    ("sector", "arc"),
    ("cone_by_angle", "cone"),
    ("speed_curve", "speed_factor"),
    ("wear", "life_loss"),
    ("pace", "rate"),
    ("keyed", "played"),
];

/// A table, its keys that are gone, and the keys in it that may have taken them in, likeliest first.
const MERGED: &[(&str, &[&str], &[&str])] = &[
    ("emitters", &["rate_scale"], &["rate"]),
    ("emitters", &["upkeep"], &["keep"]),
    ("emitters", &["shape_scale"], &["position", "shape"]),
    ("emitters", &["shape_offset", "scatter"], &["position"]),
    ("emitters", &["spread"], &["direction"]),
    ("emitters", &["speed_scale", "speed_offset"], &["speed"]),
    ("bursts", &["extra"], &["count"]),
    ("pools", &["shortest_life"], &["life"]),
    ("pools", &["shared_life"], &["step.life", "life"]),
    ("pools", &["gravity_scale", "gravity_takes_scale"], &["gravity"]),
    ("pools", &["forces"], &["step.force"]),
    ("pools", &["sways"], &["offset"]),
    ("drift", &["linear_curve"], &["linear"]),
    ("surfaces", &["radius"], &["particle_radius"]),
    ("look", &["growth", "size_curve", "height", "takes_scale", "stretch"], &["size"]),
    ("look", &["angle_curve", "takes_angle", "align_to_launch", "align_to_velocity"], &["angle"]),
    ("look", &["spin", "turn_rate", "turn_curve"], &["spin", "angle"]),
    ("look", &["tints", "takes_ambient"], &["color", "alpha"]),
    ("look", &["ramps"], &["size", "color", "alpha"]),
];

/// A table with one of these keys is one value, which is replaced whole.
const WHOLE: [&str; 5] = ["keys", "min", "constant", "parameter", "streak"];

/// The keys that name rows. The file's own way to call a row stays.
const REFERENCES: [&str; 11] =
    ["name", "pool", "node", "waits_for", "from", "to", "ends", "node_plane", "signals", "texture", "mesh"];

/// The `.ember` file in `bytes` as a text of the present version that holds `effect`, with its comments, names, order and
/// spelling. The comments of a key that is gone go with the key that takes its place.
///
/// `effect` is what the file holds, but it may have been [converted](Effect::convert) and have had textures and meshes
/// renamed. `None` if it differs otherwise, or if the file has an error or includes others.
pub fn upgrade(bytes: &[u8], effect: &Effect, limits: &Limits) -> Option<String> {
    let (path, diagnostics) = (Path::new(""), &mut Diagnostics::new(limits));
    let stored = text::parse_with_tree(path, bytes, limits, diagnostics)?;
    let (before, after) = (build::tree(&stored.effect), build::tree(effect));

    let mut renames = Vec::new();
    let textures =
        stored.effect.textures.iter().zip(&effect.textures).map(|(old, new)| (&*old.name, &*new.name));
    let meshes = stored.effect.meshes.iter().zip(&effect.meshes).map(|(old, new)| (&*old.file, &*new.file));
    let is_changed = |(old, new): &(&str, &str)| old != new;
    rename(&stored.tree, "", ("textures", "name"), &textures.filter(is_changed).collect(), &mut renames);
    rename(&stored.tree, "", ("meshes", "file"), &meshes.filter(is_changed).collect(), &mut renames);
    let mut text = spliced(stored.file.text()?, renames);
    if stored.is_old {
        text = Editor::new(&text).with_keys_renamed(&RENAMED);
    }

    let (tree, mut changes) = (syntax::parse(&text, limits).ok()?, Vec::new());
    for key in ["axes", "authored"].into_iter().filter(|key| before.get(key) != after.get(key)) {
        changes.push(Change::of(key, after.get(key)));
    }
    let mut appendix = String::new();
    if stored.is_old {
        changes.push(Change::of("version", Some(&Item::number(VERSION))));
        for table in ["emitters", "pools"] {
            compare(table, table, tree.get(table), after.get(table), &mut changes);
        }
        let print =
            |key| print::document(after.get(key).map(|item| Entry::new(key, item.clone())).as_slice());
        appendix =
            print("replaces").replace('\n', " # Lets saves from before the upgrade find this effect.\n");
        appendix += &print("curves");
    }
    let newline = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
    let text = Editor::new(&text).changed(&changes, &appendix).replace('\n', newline);
    let is_right = parse(path, text.as_bytes(), limits, &mut Diagnostics::new(limits))? == *effect;
    is_right.then_some(text)
}

/// Finds the paths in `item`, which stands under `key`, that are to be others. `field` is the table whose rows they
/// name, and the key under which a row has its path.
fn rename(item: &Item, key: &str, field: (&str, &str), names: &HashMap<&str, &str>, edits: &mut Vec<Edit>) {
    if let (true, Some(name), Some(span)) =
        (table_of(key).unwrap_or(key) == field.0, item.as_text(), item.span)
    {
        edits.extend(names.get(name).map(|name| (span.range(), print::one_line(&Item::text(name)))));
    }
    item.items().iter().for_each(|row| rename(row, key, field, names, edits));
    for entry in item.entries() {
        rename(&entry.item, if (key, &*entry.key) == field { key } else { &entry.key }, field, names, edits);
    }
}

/// Adds the changes that make the `old` value at `path`, whose last key is `key`, mean what the writer has as `new`.
fn compare(path: &str, key: &str, old: Option<&Item>, new: Option<&Item>, changes: &mut Vec<Change>) {
    let Some(item) = old else {
        return match (key, new) {
            ("birth" | "step" | "look", Some(_)) => compare_tables(path, key, &Item::table([]), new, changes),
            (_, Some(_)) => changes.push(Change::of(path, new)),
            (_, None) => {}
        };
    };
    let is_record = |item: &Item| item.is_table() && WHOLE.iter().all(|key| item.get(key).is_none());
    let is_kind = |word: &str| item.get(word).is_some();
    match new.map(|new| (new, new.as_text())) {
        _ if matches!(key, "emitters" | "pools" | "bursts" | "colliders" | "surfaces") => {
            for (index, (old, new)) in item.items().iter().zip(new.map_or(&[][..], Item::items)).enumerate() {
                compare_tables(&format!("{path}.{index}"), key, old, Some(new), changes);
            }
        }
        Some((new, _)) if is_same(item, new) => {}
        Some((new, _)) if is_kind("along") && !new.is_table() => {
            compare(&format!("{path}.along"), "along", item.get("along"), Some(new), changes);
        }
        // A kind that has only defaults is written as a word.
        Some((_, Some(word))) if is_record(item) && is_kind(word) => {
            compare_tables(path, key, item, None, changes)
        }
        _ if is_record(item) && new.is_none_or(is_record) => compare_tables(path, key, item, new, changes),
        // A plain value that the writer leaves out is the default.
        None if !item.is_table() && item.items().iter().all(|part| part.children().next().is_none()) => {}
        _ => changes.push(Change::of(path, new)),
    }
}

fn compare_tables(path: &str, table: &str, old: &Item, new: Option<&Item>, changes: &mut Vec<Change>) {
    let find = |key: &str| key.split('.').try_fold(new?, Item::get);
    let heir_of = |key: &str| {
        let &(.., heirs) = MERGED.iter().find(|(owner, gone, _)| *owner == table && gone.contains(&key))?;
        heirs.iter().find(|heir| find(heir).is_some()).or(heirs.last()).copied().filter(|&heir| heir != key)
    };
    let gone =
        Vec::from_iter(old.entries().iter().filter_map(|entry| Some((&*entry.key, heir_of(&entry.key)?))));
    let mut heirs = Vec::from_iter(gone.iter().map(|&(_, heir)| heir));
    heirs.sort_unstable();
    heirs.dedup();
    for &heir in &heirs {
        let mut change = Change::of(&format!("{path}.{heir}"), find(heir));
        change.is_kept = old.get(heir).zip(find(heir)).is_some_and(|(old, new)| is_same(old, new));
        change.absorbed =
            gone.iter().filter(|it| it.1 == heir).map(|(key, _)| format!("{path}.{key}")).collect();
        changes.push(change);
    }
    let added = new.map_or(&[][..], Item::entries).iter().filter(|entry| old.get(&entry.key).is_none());
    for Entry { key, .. } in old.entries().iter().chain(added) {
        // All that `step` holds is an heir.
        if !(key == "step"
            || heir_of(key).is_some()
            || heirs.contains(&&**key)
            || REFERENCES.contains(&&**key))
        {
            compare(&format!("{path}.{key}"), key, old.get(key), find(key), changes);
        }
    }
}

/// Whether two values differ in no more than how their numbers are spelt.
fn is_same(old: &Item, new: &Item) -> bool {
    let number = |item: &Item| {
        let degrees = || item.as_text()?.strip_suffix("deg").or(item.as_text()?.strip_suffix('°'));
        item.as_float().or_else(|| Some(degrees()?.trim_end().parse::<f64>().ok()?.to_radians() as f32))
    };
    match (&old.kind, &new.kind) {
        (Kind::List(old), Kind::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(a, b)| is_same(a, b))
        }
        (Kind::Table(entries), Kind::Table(others)) => {
            let is_matched = |entry: &Entry| new.get(&entry.key).is_some_and(|new| is_same(&entry.item, new));
            entries.len() == others.len() && entries.iter().all(is_matched)
        }
        _ => old == new || number(old).is_some_and(|old| number(new) == Some(old)),
    }
}
