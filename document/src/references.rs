//! Where a file calls its rows, attributes and curves.

use std::ops::Range;

use emberlane::effect::Stage;
use emberlane_native::keys::{self, Mention, Role};

use crate::{Control, Document, Field, Path, Result, Step, Value};

/// One call of a row.
#[derive(Clone)]
pub(crate) struct Reference {
    pub field: Field,
    /// The bytes of the name or the index, if that is a part of an expression.
    pub within: Option<Range<usize>>,
    pub row: usize,
    /// Which part of a vector parameter it calls, unless it calls the whole.
    pub part: Option<usize>,
    pub is_by_index: bool,
}

/// The index of the row that a name or an index calls.
pub(crate) fn row_of(root: &Value, table: &str, reference: &Value) -> Option<usize> {
    resolve(root, table, reference).map(|(row, _)| row)
}

/// With the row, the part of it. A parameter that is a vector has an index for each part.
fn resolve(root: &Value, table: &str, reference: &Value) -> Option<(usize, Option<usize>)> {
    let mut rows = root.rows(table).iter().enumerate();
    match reference {
        Value::Text(name) if !name.is_empty() => {
            let part = |row: &Value| {
                let suffix = name.strip_prefix(row.name())?.strip_prefix('.')?;
                axes(row).iter().position(|axis| *axis == suffix)
            };
            let whole = rows.clone().find(|(_, row)| row.name() == name).map(|(index, _)| (index, None));
            whole.or_else(|| rows.find_map(|(index, row)| Some((index, Some(part(row)?)))))
        }
        &Value::Number(index) if index >= 0.0 => {
            let parts = |(index, row)| {
                (0..axes(row).len().max(1)).map(move |part| (index, axes(row).first().map(|_| part)))
            };
            rows.flat_map(parts).nth(index as usize)
        }
        _ => None,
    }
}

/// The names of the parts of a parameter that is a vector or a colour.
pub(crate) fn axes(row: &Value) -> &'static [&'static str] {
    match row.rows("initial").len() {
        3 => &["x", "y", "z"],
        4 => &["r", "g", "b", "a"],
        _ => &[],
    }
}

/// The index by which the model calls a row, or its first part.
pub(crate) fn index_of(root: &Value, table: &str, row: usize) -> usize {
    root.rows(table).iter().take(row).map(|row| axes(row).len().max(1)).sum()
}

/// The names in a field's expression.
pub(crate) fn mentions_in(field: &Field, root: &Value) -> Vec<Mention> {
    let is_parameter = |name: &str| row_of(root, "parameters", &name.into()).is_some();
    field.expression_text().map_or_else(Vec::new, |text| keys::mentions(text, is_parameter))
}

impl Document {
    /// What a field has to be set to, to call this row: its name, or its index if it has none of its own.
    pub fn reference(&self, table: &str, index: usize) -> Value {
        let Ok(root) = self.root() else { return index.into() };
        let (rows, name) = (root.rows(table), root.rows(table).get(index).map_or("", Value::name));
        let is_own = !name.is_empty() && rows.iter().filter(|row| row.name() == name).count() == 1;
        if is_own { name.into() } else { index_of(root, table, index).into() }
    }

    /// All calls of the rows of `table`, in the order of their fields. A `pool` that is left at its default is one too.
    pub(crate) fn references(&self, table: &str) -> Result<Vec<Reference>> {
        let (root, mut all) = (self.root()?, Vec::new());
        Field::of_file(root).walk(&mut |field| {
            let mut add = |reference: &Value, within| {
                let is_by_index = reference.as_text().is_none();
                let found = resolve(root, table, reference);
                all.extend(found.map(|(row, part)| Reference {
                    field: field.clone(),
                    within,
                    row,
                    part,
                    is_by_index,
                }));
            };
            if let Some(value) = field.value().filter(|_| field.table() == Some(table)) {
                add(value, None);
            }
            for Mention { range, name, role, .. } in mentions_in(field, root) {
                match (role, table) {
                    (Role::Node, "nodes") => add(&name.into(), Some(range)),
                    (Role::Value, "parameters") if self.attribute_at(field, &name).is_none() => {
                        add(&name.into(), Some(range));
                    }
                    (Role::Index(of), _) if of == table => {
                        add(&name.parse().unwrap_or(Value::EMPTY), Some(range))
                    }
                    _ => {}
                }
            }
        });
        Ok(all)
    }

    /// Gives each reference the name, or within an expression the text, that `new` has for it.
    pub(crate) fn rewrite(
        &mut self,
        references: impl IntoIterator<Item = (Field, Option<Range<usize>>, Value)>,
    ) -> Result<()> {
        let mut values = Vec::<(Path, Option<Value>)>::new();
        // From the end, so that the places in an expression hold.
        for (field, within, new) in Vec::from_iter(references).into_iter().rev() {
            let old = values.pop_if(|last| last.0 == field.path).and_then(|last| last.1).or(field.written);
            let value = match (within, old) {
                (Some(within), Some(Value::Text(mut text))) => {
                    text.replace_range(within, &new.as_text().map_or_else(|| new.to_string(), str::to_owned));
                    text.into()
                }
                _ => new,
            };
            values.push((field.path, Some(value)));
        }
        self.write(values)
    }

    /// The pool whose particles the row at `path` is about.
    pub(crate) fn pool_of(&self, path: &Path) -> Option<usize> {
        let (root, (table, index)) = (self.root().ok()?, path.as_row()?);
        match table {
            "pools" => Some(index),
            "emitters" | "links" => {
                row_of(root, "pools", root.rows(table).get(index)?.get("pool").unwrap_or(&0.into()))
            }
            _ => None,
        }
    }

    /// The pool whose attribute `name` is, in the expression of `field`. Until a birth has set it, it hides nothing.
    pub(crate) fn attribute_at(&self, field: &Field, name: &str) -> Option<usize> {
        let pool = self.pool_of(&field.path)?;
        let declared = attributes(self.root().ok()?.rows("pools").get(pool)?);
        let place = |name: &str| declared.iter().position(|it| *it == name);
        let known = match (field.key.stage?, field.path.steps().get(3)) {
            (Stage::Instance | Stage::Shape | Stage::Launch | Stage::Life, _) => 0,
            (Stage::Birth, Some(Step::Key(own))) => place(own)?,
            (Stage::Birth, Some(&Step::Index(own))) => own,
            _ => usize::MAX,
        };
        (place(name)? < known && !matches!(name, "position" | "velocity" | "life")).then_some(pool)
    }

    /// The pools whose particles make those of `pool`, through links.
    pub(crate) fn parents_of(&self, pool: usize) -> Vec<usize> {
        let links =
            (0..self.root().map_or(0, |root| root.rows("links").len())).map(|link| Path::row("links", link));
        let feeds = |link: &Path| {
            let emitter = ["emit", "carry"]
                .iter()
                .find_map(|kind| self.called_by(&link.key("action").key(kind).key("emitter")));
            let fed = emitter.and_then(|emitter| self.pool_of(&Path::row("emitters", emitter)));
            fed.or_else(|| self.called_by(&link.join("action.move.pool"))) == Some(pool)
        };
        links.filter(feeds).filter_map(|link| self.pool_of(&link)).collect()
    }

    /// Each `parent.NAME` with its bytes, and the attributes of that name that the parents declare.
    pub(crate) fn inherited(&self) -> Result<Vec<(Field, Mention, Vec<Path>)>> {
        let (root, mut all) = (self.root()?, Vec::new());
        Field::of_file(root).walk(&mut |field| {
            for mention in mentions_in(field, root).into_iter().filter(|mention| mention.role == Role::Parent)
            {
                // To a link, the parent is the particle that it watches.
                let parents = |pool| {
                    if field.key.stage == Some(Stage::Link) { vec![pool] } else { self.parents_of(pool) }
                };
                let mut parents = self.pool_of(&field.path).map(parents).unwrap_or_default();
                parents.retain(|&pool| {
                    root.rows("pools").get(pool).is_some_and(|it| attributes(it).contains(&&*mention.name))
                });
                let sources = parents
                    .iter()
                    .map(|&pool| Path::row("pools", pool).key("birth").key(&mention.name))
                    .collect();
                all.push((field.clone(), mention, sources));
            }
        });
        Ok(all)
    }

    /// The index of the row that the field at `path` calls.
    pub(crate) fn called_by(&self, path: &Path) -> Option<usize> {
        if let Control::Row { row, .. } = self.field(path)?.control() { row } else { None }
    }
}

/// The names that a pool's `birth` sets, in order.
pub(crate) fn attributes(pool: &Value) -> Vec<&str> {
    let keys = pool.get("birth").map_or(&[][..], Value::entries).iter().map(|(key, _)| key.as_str());
    keys.chain(pool.rows("birth").iter().map(Value::name)).collect()
}
