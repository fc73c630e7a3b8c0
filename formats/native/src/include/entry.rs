//! The rows of `includes`.

use std::collections::HashMap;

use emberlane::Effect;
use emberlane::effect::{Emitter, Expr, Fault, Formula, Pool, Term, Type};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_MAGNITUDE, MAX_ROWS};
use emberlane_common::{Code, Limits, Quoted, Report, Span};

use crate::text::{self, Entry, Error, Item, Kind};

const KEYS: [&str; 6] = ["file", "name", "parameters", "node", "position", "delay"];
/// Each is looked for among all the included parameters.
const MOST_SETTINGS: usize = 256;

pub(super) struct Include<'a> {
    pub span: Option<Span>,
    pub file: &'a str,
    /// What the names of the included rows start with, before a dot.
    pub name: String,
    pub parameters: Vec<Setting>,
    pub node: Option<usize>,
    /// In the frame of `node`.
    pub position: Vec3,
    /// In seconds.
    pub delay: f32,
}

/// What takes the place of an included parameter.
pub(super) struct Setting {
    pub entry: Entry,
    pub value: Formula,
    pub kind: Type,
}

/// The includes in `list`, which stands in the `tree` of `effect`. `None` comes with an error.
pub(super) fn read_all<'a>(
    list: &'a Item,
    effect: &Effect,
    tree: &Item,
    limits: &Limits,
    report: &mut Report<'_>,
) -> Option<Vec<Include<'a>>> {
    let (mut includes, entries): (Vec<_>, Vec<_>) =
        rows(list, effect).map_err(|it| it.report(report)).ok()?;
    let mut values = text::formulas(&entries.concat(), effect, tree, limits, report)?.into_iter();
    let mut probe = Effect::default();
    (probe.parameters, probe.nodes) = (effect.parameters.clone(), effect.nodes.clone());
    (probe.pools, probe.emitters) = (vec![Pool::default()], vec![Emitter::new(0)]);
    for (include, entries) in includes.iter_mut().zip(entries) {
        for (entry, value) in entries.into_iter().zip(&mut values) {
            let kind =
                type_of(&value, &mut probe).map_err(|it| it.at(entry.item.span).report(report)).ok()?;
            include.parameters.push(Setting { entry, value, kind });
        }
    }
    Some(includes)
}

/// Each include, and the parameters that it sets.
fn rows<'a>(list: &'a Item, effect: &Effect) -> Result<(Vec<Include<'a>>, Vec<Vec<Entry>>), Error> {
    if !matches!(list.kind, Kind::List(_)) {
        return Err(Error::wrong_type("includes", "a list", list).help("write `includes = [\"fire.ember\"]`"));
    }
    if let Some(excess) = list.items().get(MAX_ROWS) {
        return Err(Error::new(
            Code::OVER_LIMIT,
            format_args!("a file can have {MAX_ROWS} includes at most"),
        )
        .at(excess.span));
    }
    let mut uses = HashMap::<String, usize>::new();
    let row = |item: &'a Item| {
        let mut include = read(item, effect)?;
        // Numbered names are taken too, so that a later include cannot have one.
        while let Some(count) = uses.get_mut(&include.name) {
            if let Some(name) = item.get("name") {
                let message = format_args!("an earlier include has the name {}", Quoted(&include.name));
                return Err(Error::new(Code::DUPLICATE_KEY, message).at(name.span));
            }
            *count += 1;
            include.name = format!("{}_{count}", include.name);
        }
        uses.insert(include.name.clone(), 1);
        let mut entries = Vec::new();
        match item.get("parameters") {
            Some(table) if table.is_table() => flatten("", table, &mut entries),
            Some(other) => {
                return Err(Error::wrong_type("parameters", "a table such as `{ size = 2 }`", other));
            }
            None => {}
        }
        if let Some(excess) = entries.get(MOST_SETTINGS) {
            let message = format_args!("an include can set {MOST_SETTINGS} parameters at most");
            return Err(Error::new(Code::OVER_LIMIT, message).at(excess.key_span));
        }
        Ok((include, entries))
    };
    list.items().iter().map(row).collect()
}

fn read<'a>(item: &'a Item, effect: &Effect) -> Result<Include<'a>, Error> {
    /// Longer names would be copied into each included row.
    const LONGEST_NAME: usize = 64;
    if let Some(Entry { key, key_span, .. }) =
        item.entries().iter().find(|entry| !KEYS.contains(&&*entry.key))
    {
        let error = Error::new(Code::UNKNOWN_KEY, format_args!("unknown key {}", Quoted(key)));
        return Err(error.at(*key_span).suggest(key, &KEYS));
    }
    let text =
        |key, item: &'a Item| item.as_text().ok_or_else(|| Error::wrong_type(key, "text in quotes", item));
    let file = match item.get("file") {
        None if item.is_table() => {
            return Err(Error::new(Code::MISSING_KEY, "`file` is missing").at(item.span));
        }
        file => text("file", file.unwrap_or(item))?,
    };
    let stem = file.rsplit(['/', '\\']).next().and_then(|name| name.split('.').next()).unwrap_or(file);
    let name = item
        .get("name")
        .map_or(Ok(&stem[..stem.floor_char_boundary(LONGEST_NAME)]), |it| text("name", it))?;
    if let Some(given) = item.get("name").filter(|_| !(1..=LONGEST_NAME).contains(&name.len())) {
        return Err(Error::wrong_type("name", format_args!("1 to {LONGEST_NAME} bytes"), given));
    }
    let node = item.get("node").map(|node| {
        let index = node.as_text().map_or(node.as_whole(), |name| effect.node(name));
        index.filter(|&index| index < effect.nodes.len()).ok_or_else(|| {
            let known = Vec::from_iter(effect.nodes.iter().take(MAX_ROWS).map(|node| &*node.name));
            let error =
                Error::new(Code::UNKNOWN_VALUE, format_args!("`nodes` has no row for {}", node.describe()));
            error.at(node.span).suggest(node.as_text().unwrap_or_default(), &known)
        })
    });
    let number =
        |item: &Item, least| item.as_float().filter(|number| (least..=MAX_MAGNITUDE).contains(number));
    let position = item.get("position").map_or(Ok(Vec3::ZERO), |it| {
        let parts: Option<Vec<_>> = it.items().iter().map(|part| number(part, -MAX_MAGNITUDE)).collect();
        let parts = parts.and_then(|parts| parts.try_into().ok());
        parts
            .map(Vec3::from_array)
            .ok_or_else(|| Error::wrong_type("position", "three numbers, `[x, y, z]`", it))
    })?;
    let delay = item.get("delay").map_or(Ok(0.0), |it| {
        number(it, 0.0).ok_or_else(|| Error::wrong_type("delay", "seconds, at least 0", it))
    })?;
    let (name, node) = (name.into(), node.transpose()?);
    Ok(Include { span: item.span, file, name, parameters: Vec::new(), node, position, delay })
}

/// TOML reads `inner.size = 2` as a table, and a parameter's name has that dot.
fn flatten(prefix: &str, table: &Item, entries: &mut Vec<Entry>) {
    /// No parameter is set by a longer name, which would be copied for each key under it.
    const LONGEST_PREFIX: usize = 1024;
    for entry in table.entries() {
        let key = [prefix, &entry.key].concat();
        if entry.item.is_table() && key.len() < LONGEST_PREFIX {
            flatten(&(key + "."), &entry.item, entries);
        } else {
            entries.push(Entry { key, ..entry.clone() });
        }
    }
}

/// The type of a value that is the same for a whole instance, as a parameter is. `probe` has the names that it may read.
fn type_of(value: &Formula, probe: &mut Effect) -> Result<Type, Error> {
    let is_drawn = |term: &Term| matches!(term, Term::Chance(_) | Term::Between(_) | Term::Direction(_));
    probe.emitters[0].rate = Expr::new(value.clone());
    let error = match probe.check_formulas().map_err(|error| (error.fault, error.term + 1 == value.0.len())) {
        _ if value.0.iter().any(is_drawn) => "it draws a random number".to_owned(),
        Ok(()) => return Ok(Type::Number),
        Err((Fault::WrongType { found, .. }, true)) => return Ok(found),
        Err((fault, _)) => fault.to_string(),
    };
    Err(Error::new(Code::WRONG_TYPE, format_args!("this cannot be a parameter's value: {error}")))
}
