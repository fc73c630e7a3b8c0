//! Parameters that are vectors or colours, and their tracks. The model has a row for each part.

use emberlane::effect::Parameter;

use super::{Entry, Error, Item, Kind, rows::Rows};

/// Puts the rows of their parts in the place of such parameters and tracks, with the same places in the file.
pub(super) fn expand(tree: &mut Item) -> Result<(), Error> {
    let Some(parameters) = list(tree, "parameters") else { return Ok(()) };
    for row in std::mem::take(parameters) {
        let Some(initial) = row.get("initial").filter(|initial| matches!(initial.kind, Kind::List(_))) else {
            parameters.push(row);
            continue;
        };
        if !matches!(initial.items().len(), 3 | 4) {
            return Err(Error::wrong_type("initial", "a number, `[x, y, z]` or `[r, g, b, a]`", initial));
        }
        for (suffix, value) in suffixes(initial.items().len()).zip(initial.items()) {
            let mut part = row.clone();
            set(&mut part, "initial", value.clone());
            let name = row.get("name").cloned().unwrap_or(Item::text(""));
            set(
                &mut part,
                "name",
                name.as_text().map_or(name.clone(), |text| renamed(&name, text.to_owned() + &suffix)),
            );
            parameters.push(part);
        }
    }
    edit_tracks(tree, |tracks, rows| tracks.iter().flat_map(|track| parts(track, rows)).collect())
}

/// Undoes [`expand`].
pub(super) fn collapse(tree: &mut Item) {
    _ = edit_tracks(tree, |tracks, rows| {
        merged(tracks, |tracks| {
            let name = whole_name(tracks[0].get("parameter")?.items().first()?)?;
            let tracks = tracks.get(..rows.parts(name)?.len())?;
            let keys = tracks.iter().map(|track| track.get("parameter")?.items().get(1));
            let keys = zipped(&keys.collect::<Option<Vec<_>>>()?, 0)?;
            let whole = Item::table([Entry::new("parameter", Item::list([Item::text(name), keys]))]);
            (parts(&whole, rows) == tracks).then_some((whole, tracks.len()))
        })
    });
    let Some(parameters) = list(tree, "parameters") else { return };
    *parameters = merged(parameters, |rows| {
        let name_of = |row: &'_ Item| row.get("name").unwrap_or(row).clone();
        let first = name_of(&rows[0]);
        let name = whole_name(&first)?;
        let has_parts = |rows: &&[Item]| {
            rows.iter()
                .map(name_of)
                .eq(suffixes(rows.len()).map(|suffix| Item::text(name.to_owned() + &suffix)))
        };
        let rows = [3, 4].into_iter().filter_map(|width| rows.get(..width)).find(has_parts)?;
        let initial = rows.iter().map(|row| row.get("initial").cloned().unwrap_or(Item::number(0)));
        let fields = [("name", Item::text(name)), ("initial", Item::list(Vec::from_iter(initial)))];
        Some((Item::table(fields.map(|(key, item)| Entry::new(key, item))), rows.len()))
    });
}

fn suffixes(width: usize) -> impl Iterator<Item = String> {
    Parameter::parts("", &vec![0.0; width]).into_iter().map(|part| part.name)
}

/// The name of the vector or the colour whose first part has this name.
fn whole_name(first: &Item) -> Option<&str> {
    first.as_text().and_then(|name| name.strip_suffix(".x").or(name.strip_suffix(".r")))
}

fn renamed(name: &Item, text: String) -> Item {
    Item { kind: Kind::Text(text), span: name.span }
}

fn list<'a>(table: &'a mut Item, key: &str) -> Option<&'a mut Vec<Item>> {
    if let Kind::List(items) = &mut table.get_mut(key)?.kind { Some(items) } else { None }
}

fn set(table: &mut Item, key: &str, item: Item) {
    if let Some(old) = table.get_mut(key) {
        *old = item;
    } else if let Kind::Table(entries) = &mut table.kind {
        entries.push(Entry::new(key, item));
    }
}

/// Replaces the tracks of each clip, given the names of the parameters.
fn edit_tracks(tree: &mut Item, edit: impl Fn(&[Item], &Rows<'_>) -> Vec<Item>) -> Result<(), Error> {
    let parameters =
        Item::table(Vec::from_iter(tree.get("parameters").map(|it| Entry::new("parameters", it.clone()))));
    let rows = Rows::of_file(&parameters)?;
    for tracks in list(tree, "clips").into_iter().flatten().filter_map(|clip| list(clip, "tracks")) {
        *tracks = edit(tracks, &rows);
    }
    Ok(())
}

/// The track of each part of the parameter that `track` is for. Any other track is its only part.
fn parts(track: &Item, rows: &Rows<'_>) -> Vec<Item> {
    let split = || {
        let [name, keys] = track.get("parameter")?.items() else { return None };
        let indices = rows.parts(name.as_text().filter(|name| !rows.has("parameters", name))?)?;
        let part = |(part, index): (usize, usize)| {
            let (mut one, mut keys) = (track.clone(), keys.clone());
            keys.children_mut().flat_map(Item::children_mut).for_each(|it| pick(it, part, indices.len()));
            let name = renamed(name, rows.name("parameters", index as u64)?.to_owned());
            one.get_mut("parameter")?.kind = Kind::List(vec![name, keys]);
            Some(one)
        };
        indices.clone().enumerate().map(part).collect()
    };
    split().unwrap_or_else(|| vec![track.clone()])
}

/// Keeps one part of each vector within a key.
fn pick(item: &mut Item, part: usize, width: usize) {
    if item.items().len() == width {
        *item = item.items()[part].clone();
    } else {
        item.children_mut().for_each(|child| pick(child, part, width));
    }
}

/// Keys with the first one's times and segments, and the values of all. They are `depth` within the list of keys.
fn zipped(parts: &[&Item], depth: usize) -> Option<Item> {
    if parts[0].as_float().is_some() {
        return Some(Item::list(Vec::from_iter(parts.iter().copied().cloned())));
    }
    let mut whole = parts[0].clone();
    let mut children = Vec::from_iter(parts.iter().map(|part| part.children()));
    for (index, child) in whole.children_mut().enumerate() {
        let parts = children.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>()?;
        let is_time = (depth, index) == (1, 0);
        if !is_time {
            *child = zipped(&parts, depth + 1)?;
        }
    }
    Some(whole)
}

/// `rows`, with each run that `merge` gives one row and a length for as that row.
fn merged(mut rows: &[Item], merge: impl Fn(&[Item]) -> Option<(Item, usize)>) -> Vec<Item> {
    let mut all = Vec::new();
    while let Some(first) = rows.first() {
        let (row, length) = merge(rows).unwrap_or_else(|| (first.clone(), 1));
        all.push(row);
        rows = &rows[length..];
    }
    all
}
