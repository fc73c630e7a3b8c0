//! The rows of an effect's tables: listing, adding, copying and deleting them.

use emberlane_native::keys::Role;

use crate::curve::number_or_list;
use crate::field::Slot;
use crate::references::{Reference, axes, index_of, row_of};
use crate::{Control, Document, Error, Field, Path, Result, Value};

/// The effect's lists whose items are rows.
pub(crate) const TABLES: [&str; 10] = [
    "emitters",
    "pools",
    "links",
    "nodes",
    "parameters",
    "signals",
    "clips",
    "textures",
    "meshes",
    "includes",
];

/// A row of one of the effect's tables, as an outline shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// Where it is.
    pub path: Path,
    /// Its own name, which may be empty.
    pub name: String,
    /// Its name, or else words that tell it from the others.
    pub label: String,
    /// Whether it is [muted](Document::set_muted).
    pub is_muted: bool,
    /// Whether it is among those that play [solo](Document::set_solo).
    pub is_solo: bool,
}

impl Document {
    /// The file's own rows of a table, such as `pools`. In the loaded effect, those of its includes come after them.
    pub fn rows(&self, table: &str) -> Vec<Row> {
        let Ok(root) = self.root() else { return Vec::new() };
        let row = |(index, row): (usize, &Value)| {
            let (path, name, label) = (Path::row(table, index), row.name().into(), label(root, table, index));
            let (is_muted, is_solo) =
                (self.playback.muted.contains(&path), self.playback.solo.contains(&path));
            Row { path, name, label, is_muted, is_solo }
        };
        root.rows(table).iter().enumerate().map(row).collect()
    }

    /// Adds a row to the end of a table, with what it needs to show something: an emitter and a pool come together,
    /// and a link comes with a pool for its children. Gives the row's path.
    pub fn add(&mut self, table: &str) -> Result<Path> {
        self.edit(format_args!("Add {}", singular(table)), |this| {
            let name = this.free_row_name(table, singular(table));
            let row = match table {
                "emitters" | "pools" => {
                    let (pool, emitter) = this.add_source("particles", false)?;
                    return Ok(if table == "pools" { pool } else { emitter });
                }
                "links" => {
                    if this.root()?.rows("pools").is_empty() {
                        this.add("pools")?;
                    }
                    let emitter = this.add_source("children", true)?.1.as_row().map_or(0, |row| row.1);
                    let emit =
                        Value::table([("emitter", this.reference("emitters", emitter)), ("count", 3.into())]);
                    let action = Value::table([("emit", emit)]);
                    Value::table([
                        ("pool", this.reference("pools", 0)),
                        ("trigger", "death".into()),
                        ("action", action),
                    ])
                }
                "parameters" => {
                    let name = this.free_row_name(table, "amount");
                    Value::table([("name", name.into()), ("initial", 1.into())])
                }
                "nodes" => Value::table([("name", this.free_row_name(table, "point").into())]),
                "clips" => Value::table([("name", name.into())]),
                "signals" => name.into(),
                "textures" => return this.add_built_in(table, "textures/glow.png"),
                "meshes" => return this.add_built_in(table, "meshes/sphere.glb"),
                "includes" => return Err(Error::new("to include an effect, drop its file into the window")),
                _ => return Err(Error::new(format_args!("an effect has no `{table}`"))),
            };
            this.append(&table.into(), row)
        })
    }

    /// Puts a copy of a row after it, comments and all, and gives the copy's path. A pool's emitters are copied with
    /// it, and so are the links that fire an emitter.
    pub fn duplicate(&mut self, row: &Path) -> Result<Path> {
        let (table, index) = self.existing_row(row)?;
        if table == "textures" {
            return Err(Error::new("a texture is known by its file, so it has only one row"));
        }
        let label = format!("Duplicate {}", label(self.root()?, table, index));
        self.edit(label, |this| this.copy_row(table, index))
    }

    /// Removes a row. What cannot do without it goes too: a pool's emitters, and the links of either. Any other field
    /// that calls it gets its default, and an expression gets a parameter's initial value, the effect's origin for a
    /// node, or a typical value of a parent's attribute.
    pub fn delete(&mut self, row: &Path) -> Result<()> {
        let (table, index) = self.existing_row(row)?;
        let label = format!("Delete {}", label(self.root()?, table, index));
        let inherited = self.inherited()?.into_iter().filter_map(|(_, mention, sources)| {
            Some((mention.name, number_or_list(&self.typical(&self.field(sources.first()?)?))))
        });
        let inherited = Vec::from_iter(inherited);
        self.edit(label, |this| {
            this.delete_row(table, index)?;
            let orphans = this.inherited()?.into_iter().filter(|(.., sources)| sources.is_empty());
            this.rewrite(orphans.filter_map(|(field, mention, _)| {
                let (_, value) = inherited.iter().find(|(name, _)| *name == mention.name)?;
                let start = field.expression_text()?[..mention.range.start].rfind("parent")?;
                Some((field, Some(start..mention.range.end), operand(value).into()))
            }))
        })
    }

    /// A pool and its emitter, in the effect's own units. One that is `fired` makes particles only for a link.
    fn add_source(&mut self, stem: &str, is_fired: bool) -> Result<(Path, Path)> {
        let word = |path: &str| self.field(&path.into()).and_then(|field| field.value().cloned());
        let axes = if word("authored") == Some(false.into()) { "axes" } else { "authored.axes" };
        let unit = if word(&format!("{axes}.units")) == Some("pixels".into()) { 100.0 } else { 1.0 };
        let up = word(&format!("{axes}.up")).filter(|up| *up != [0.0, 1.0, 0.0].into());

        let name = Value::from(self.free_name(stem, " ", |name| {
            ["pools", "emitters"].iter().all(|table| self.free_row_name(table, name) == name)
        }));
        let look =
            format!("{{ size = {}, alpha = [[0.5, 1], [1, 0]] }}", Value::shortened(0.1 * unit)).parse()?;
        let pool = Value::table([("name", name.clone()), ("life", [0.8, 1.2].into()), ("look", look)]);
        let cone =
            Value::table(up.map(|up| ("axis", up)).into_iter().chain([("angle", Value::degrees(20.0))]));
        let mut emitter = match is_fired {
            true => vec![("name", name.clone()), ("pool", name), ("direction", "outward".into())],
            false => vec![("pool", name), ("rate", 30.into()), ("direction", Value::table([("cone", cone)]))],
        };
        emitter.push(("speed", vec![unit.into(), (2.0 * unit).into()].into()));
        let emitter = self.append(&"emitters".into(), Value::table(emitter))?;
        Ok((self.append(&"pools".into(), pool)?, emitter))
    }

    fn copy_row(&mut self, table: &str, index: usize) -> Result<Path> {
        let (original, copy) = (self.root()?.rows(table)[index].clone(), Path::row(table, index + 1));
        self.shift_indices(table, index, axes(&original).len().max(1) as isize)?;
        self.text = self.text.with_copy(&Path::row(table, index))?;
        let stem = if matches!(table, "meshes" | "includes") && original.get("name").is_none() {
            if table == "meshes" { "mesh" } else { "" }
        } else {
            original.name()
        };
        if !stem.is_empty() {
            let name = if table == "signals" { copy.clone() } else { copy.key("name") };
            self.write([(name, Some(self.free_row_name(table, stem).into()))])?;
        }
        let dependants = match table {
            "pools" => "emitters",
            "emitters" => "links",
            _ => return Ok(copy),
        };
        // From the last, so that the indices of the others hold.
        for Reference { field, .. } in self.references(table)?.into_iter().filter(|it| it.row == index).rev()
        {
            if let Some((_, row)) = field.path.as_row().filter(|row| row.0 == dependants) {
                let dependant = self.copy_row(dependants, row)?;
                let path =
                    field.path.steps()[2..].iter().cloned().fold(dependant, |path, step| path.with(step));
                self.write([(path, Some(self.reference(table, index + 1)))])?;
            }
        }
        Ok(copy)
    }

    pub(crate) fn delete_row(&mut self, table: &str, index: usize) -> Result<()> {
        let row = self.root()?.rows(table)[index].clone();
        while let Some(call) = self.references(table)?.into_iter().rfind(|call| call.row == index) {
            let before = self.text.clone();
            self.let_go(call, &row)?;
            if self.text == before {
                break;
            }
        }
        self.shift_indices(table, index, -(axes(&row).len().max(1) as isize))?;
        self.remove_item(&Path::row(table, index))
    }

    /// Removes one call of `row`, with the least around it that cannot do without.
    fn let_go(&mut self, call: Reference, row: &Value) -> Result<()> {
        let Reference { mut field, within, part, is_by_index, .. } = call;
        if let (Some(mut within), Some(text)) = (within, field.expression_text()) {
            // Back over `node.`, or over `parameter(` and on past its bracket.
            let prefix =
                ["node", "parameter"].iter().filter_map(|word| text[..within.start].rfind(word)).max();
            let is_node = text[..within.start].trim_end().ends_with('.');
            within.start = prefix.filter(|_| is_node || is_by_index).unwrap_or(within.start);
            within.end +=
                text[within.end..].find(')').filter(|_| is_by_index).map_or(0, |bracket| bracket + 1);
            let stand_in = match text[within.start..].starts_with("node") && (is_node || is_by_index) {
                true => "placed(0)".into(),
                false => row
                    .get("initial")
                    .map_or("0".into(), |whole| operand(part.map_or(whole, |it| &whole.items()[it]))),
            };
            return self.rewrite([(field, Some(within), stand_in.into())]);
        }
        let has_default =
            |it: &Field| it.default().is_some() && matches!(it.control(), Control::Kinds { .. });
        while !(field.slot() == Slot::Item
            || field.is_optional()
            || (field.slot() == Slot::Key && has_default(&field)))
        {
            field = self.existing(&field.path.parent().ok_or_else(|| Error::new("the effect needs it"))?)?;
        }
        match (field.slot(), field.path.as_row()) {
            (Slot::Item, Some((table, row))) if field.path.depth() == 2 => self.delete_row(table, row),
            (Slot::Item, _) => self.remove_item(&field.path),
            _ => self.write([(field.path, None)]),
        }
    }

    /// Moves each index that calls a row after this one.
    fn shift_indices(&mut self, table: &str, row: usize, by: isize) -> Result<()> {
        let root = self.root()?.clone();
        let later = self.references(table)?.into_iter().filter(|call| call.is_by_index && call.row > row);
        self.rewrite(later.map(|Reference { field, within, row, part, .. }| {
            (
                field,
                within,
                (index_of(&root, table, row) + part.unwrap_or(0)).saturating_add_signed(by).into(),
            )
        }))
    }

    fn existing_row<'a>(&self, path: &'a Path) -> Result<(&'a str, usize)> {
        self.existing(path)?;
        let row = path.as_row().filter(|(table, _)| path.depth() == 2 && TABLES.contains(table));
        row.ok_or_else(|| Error::new(format_args!("`{path}` is not a row")))
    }

    fn free_row_name(&self, table: &str, stem: &str) -> String {
        let is_free = |name: &str| {
            self.root().is_ok_and(|root| row_of(root, table, &name.into()).is_none())
                && (table != "parameters" || self.check_name(name, Role::Value).is_ok())
        };
        // Expressions call these, and would need backticks round a space.
        let joint = if matches!(table, "parameters" | "nodes" | "includes") { "_" } else { " " };
        if self.is_readable() { self.free_name(stem, joint, is_free) } else { stem.into() }
    }
}

/// A constant as it can stand anywhere in an expression.
fn operand(value: &Value) -> String {
    match value {
        &Value::Number(number) if number >= 0.0 => Value::shortened(number).to_string(),
        Value::List(parts) => {
            let function = if parts.len() == 4 { "rgba" } else { "vec" };
            format!("{function}({})", Vec::from_iter(parts.iter().map(operand)).join(", "))
        }
        _ => format!("({})", value.as_text().map_or_else(|| value.to_string(), str::to_owned)),
    }
}

fn singular(table: &str) -> &str {
    if table == "meshes" { "mesh" } else { table.strip_suffix('s').unwrap_or(table) }
}

fn label(root: &Value, table: &str, index: usize) -> String {
    let row = &root.rows(table)[index];
    let called = |table, reference: Option<&Value>| {
        row_of(root, table, reference.unwrap_or(&0.into())).map_or("?".into(), |row| label(root, table, row))
    };
    match (table, row.name()) {
        ("emitters", "") => called("pools", row.get("pool")),
        ("links", _) => {
            let trigger = row.get("trigger").and_then(Value::as_text).unwrap_or("?").replace('_', " ");
            let action = match row.get("action").map(|action| (action.as_text(), action.entries())) {
                Some((_, [(kind, keys)])) => match &**kind {
                    "emit" | "carry" => format!("{kind} {}", called("emitters", keys.get("emitter"))),
                    "move" => format!("move to {}", called("pools", keys.get("pool"))),
                    "notify" => format!("notify {}", called("signals", keys.get("signal"))),
                    _ => kind.clone(),
                },
                Some((Some(word), _)) => word.into(),
                _ => "?".into(),
            };
            format!("{trigger} of {}: {action}", called("pools", row.get("pool")))
        }
        (_, "") => format!("{} {}", singular(table), index + 1),
        ("textures" | "meshes", path) => path.rsplit(['/', '\\']).next().unwrap_or(path).into(),
        (_, name) => name.into(),
    }
}
