//! Rows called by name, where the model has an index.

use std::{collections::HashMap, ops::Range};

use emberlane::{Effect, effect::Action, limits::MAX_ROWS};
use emberlane_common::{Code, Quoted};

use super::{Error, Item};

/// Bytes in the longest name that is worth comparing with a misspelt one, or repeating in an expression.
pub(super) const LONGEST_NAME: usize = 120;

/// The table that an index points into, if it stands under this key or variant.
pub(crate) fn table_of(key: &str) -> Option<&'static str> {
    Some(match key {
        "pool" => "pools",
        "emitter" => "emitters",
        "node" | "parent" | "waits_for" | "from" | "to" | "ends" | "node_plane" | "between" => "nodes",
        // The tracks of a clip.
        "position" | "rotation" | "scale" => "nodes",
        "parameter" => "parameters",
        "signal" | "signals" => "signals",
        "opening" | "closing" => "clips",
        "texture" | "normal_map" => "textures",
        "mesh" => "meshes",
        _ => return None,
    })
}

/// The names of an effect's rows. A name calls a row only if no other in its table has it.
#[derive(Default)]
pub(super) struct Rows<'a> {
    names: HashMap<&'a str, Vec<&'a str>>,
    /// By table and name, with `None` for a name that is shared.
    indices: HashMap<(&'a str, &'a str), Option<usize>>,
}

impl<'a> Rows<'a> {
    pub fn of_effect(effect: &'a Effect) -> Self {
        let mut rows = Self::default();
        rows.add("pools", effect.pools.iter().map(|pool| &*pool.name));
        rows.add("nodes", effect.nodes.iter().map(|node| &*node.name));
        rows.add("parameters", effect.parameters.iter().map(|parameter| &*parameter.name));
        rows.add("signals", effect.signals.iter().map(String::as_str));
        rows.add("clips", effect.clips.iter().map(|clip| &*clip.name));
        rows.add("textures", effect.textures.iter().map(|texture| &*texture.name));
        rows.add("meshes", effect.meshes.iter().map(|mesh| &*mesh.file));
        // The model has no names for emitters. One that a link fires borrows that of its pool.
        let mut emitters = vec![""; effect.emitters.len()];
        for link in &effect.links {
            if let Action::Emit { emitter, .. } | Action::Carry { emitter, .. } = link.action
                && let Some(pool) =
                    effect.emitters.get(emitter).and_then(|fired| effect.pools.get(fired.pool))
            {
                emitters[emitter] = &pool.name;
            }
        }
        rows.add("emitters", emitters.into_iter());
        rows
    }

    pub fn of_file(tree: &'a Item) -> Result<Self, Error> {
        // Two bytes of text make a pool of a thousand, so this cannot wait for the compiler.
        for table in ["pools", "emitters"] {
            if let Some(excess) = tree.get(table).and_then(|rows| rows.items().get(MAX_ROWS)) {
                let message = format_args!("an effect can have {MAX_ROWS} {table} at most");
                return Err(Error::new(Code::OVER_LIMIT, message).at(excess.span));
            }
        }
        let mut rows = Self::default();
        for table in tree.entries() {
            // Nothing else reads the name of an emitter or a mesh.
            let mut names = table.item.items().iter().filter_map(|row| row.get("name"));
            if let Some(name) = names.find(|name| name.as_text().is_none()) {
                return Err(Error::wrong_type("name", "text in quotes", name));
            }
            let name = |row: &'a Item| {
                row.get("name").or(row.get("file")).unwrap_or(row).as_text().unwrap_or_default()
            };
            rows.add(&table.key, table.item.items().iter().map(name));
        }
        Ok(rows)
    }

    fn add(&mut self, table: &'a str, names: impl Iterator<Item = &'a str>) {
        let names: Vec<_> = names.collect();
        for (index, &name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            self.indices.entry((table, name)).and_modify(|shared| *shared = None).or_insert(Some(index));
        }
        self.names.insert(table, names);
    }

    /// The name that calls a row.
    pub fn name(&self, table: &str, index: u64) -> Option<&'a str> {
        let name = *self.names.get(table)?.get(usize::try_from(index).ok()?)?;
        self.indices.get(&(table, name))?.map(|_| name)
    }

    pub fn has(&self, table: &str, name: &str) -> bool {
        self.indices.contains_key(&(table, name))
    }

    pub fn index(&self, table: &str, name: &str) -> Result<usize, Error> {
        let error = |count| {
            Error::new(Code::UNKNOWN_VALUE, format_args!("`{table}` has {count} named {}", Quoted(name)))
        };
        match self.indices.get(&(table, name)) {
            Some(&Some(index)) => Ok(index),
            Some(None) => Err(error("several rows").help("rename one, or give its index, from 0")),
            None => Err(error("no row").suggest(name, &self.suggestions(table))),
        }
    }

    /// The rows of the vector or the colour among the parameters that has this name.
    pub fn parts(&self, name: &str) -> Option<Range<usize>> {
        ["rgba", "xyz", "rgb"].into_iter().find_map(|letters| {
            let index = |letter| *self.indices.get(&("parameters", &*format!("{name}.{letter}")))?;
            let mut rows = letters.chars().map(index);
            let first = rows.next()??;
            rows.eq((first + 1..first + letters.len()).map(Some)).then_some(first..first + letters.len())
        })
    }

    /// Names that are quick to compare and safe to print.
    pub fn suggestions(&self, table: &str) -> Vec<&'a str> {
        let is_plain =
            |name: &&str| (1..=LONGEST_NAME).contains(&name.len()) && !name.contains(char::is_control);
        self.names.get(table).into_iter().flatten().copied().filter(is_plain).take(MAX_ROWS).collect()
    }
}
