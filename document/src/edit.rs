//! Edits of one value.

use emberlane_native::keys::{self, Role};

use crate::field::Slot;
use crate::{Control, Document, Error, Field, Path, Result, Step, Value, align::align, outline::TABLES};

impl Document {
    /// Gives a field a value, and makes the tables on the way to it. Only the numbers that differ are written, with
    /// six digits at most, and in degrees where the file has them so. If a row gets another name, all that call it
    /// follow.
    pub fn set(&mut self, path: &Path, value: impl Into<Value>) -> Result<()> {
        let field = self.existing(path)?;
        let value = settled(value.into(), field.value());
        if field.value() == Some(&value) {
            return Ok(());
        }
        self.edit(format_args!("Set {}", title(path)), |this| this.write_in_row(path, Some(value)))
    }

    /// Gives a field its default again, or removes an item from its list. An attribute or a curve that an expression
    /// reads is refused.
    pub fn reset(&mut self, path: &Path) -> Result<()> {
        let field = self.existing(path)?;
        if field.slot() == Slot::Item
            && path.as_row().is_some_and(|(table, _)| TABLES.contains(&table))
            && path.depth() == 2
        {
            return self.delete(path);
        }
        if let Some(reader) = self.first_reader(&field) {
            return Err(Error::new(format_args!("`{}` is still used by `{}`", field.name, title(&reader))));
        }
        self.edit(format_args!("Reset {}", title(path)), |this| match field.slot() {
            Slot::Item => this.remove_item(path),
            _ => this.write_in_row(path, None),
        })
    }

    /// Makes a field one of its kinds, with those of its keys that the new kind has too.
    pub fn choose(&mut self, path: &Path, kind: &str) -> Result<()> {
        let (field, new) = (self.existing(path)?, self.existing(&path.key(kind))?);
        if matches!(field.control(), Control::Kinds { kinds, chosen } if kinds[chosen].name == kind) {
            return Ok(());
        }
        self.edit(format_args!("Set {}", title(path)), |this| {
            let start = this.start_for(&new.path, new.example())?;
            this.write([(new.path.clone(), Some(start))])?;
            for old in field.children().into_iter().filter(|old| old.slot() == Slot::Key) {
                let heir = this.field(&new.path.key(&old.name)).filter(|heir| heir.has_form_of(&old));
                this.write(heir.zip(old.written).map(|(heir, value)| (heir.path, Some(value))))?;
            }
            let is_default = this.existing(path)?.value() == field.default();
            this.write(is_default.then(|| (path.clone(), None)))
        })
    }

    /// Gives an [optional](Field::is_optional) field a value to start from, or takes its value away.
    pub fn switch(&mut self, path: &Path, is_on: bool) -> Result<()> {
        let (field, off) = (self.existing(path)?, Value::Flag(false));
        if !field.is_optional() {
            return Err(Error::new(format_args!("`{}` is not optional", field.name)));
        }
        if is_on != matches!(field.control(), Control::Off) {
            return Ok(());
        }
        let is_on_by_default = field.default().is_some_and(|default| *default != off);
        self.edit(format_args!("Switch {} {}", if is_on { "on" } else { "off" }, title(path)), |this| {
            let value = match (is_on, is_on_by_default) {
                (true, false) => Some(this.start_for(path, field.example())?),
                (false, true) => Some(off),
                _ => None,
            };
            this.write_in_row(path, value)
        })
    }

    /// Adds an item to the end of a list, and gives its path.
    pub fn push(&mut self, list: &Path) -> Result<Path> {
        if let [Step::Key(table)] = list.steps()
            && TABLES.contains(&&**table)
        {
            return self.add(table);
        }
        let field = self.existing(list)?;
        let last = field.children().pop().filter(|last| !last.value().is_some_and(Value::is_table));
        self.edit(format_args!("Add to {}", title(list)), |this| {
            let example = this.start_for(list, field.example());
            let item = last.and_then(|last| last.written).map_or_else(
                || example?.items().last().cloned().ok_or_else(|| Error::new("it is not a list")),
                Ok,
            )?;
            this.append(list, item)
        })
    }

    /// Adds a key to a table that [takes names](Field::takes_names), and gives its path.
    pub fn add_named(&mut self, table: &Path, name: &str) -> Result<Path> {
        let (path, name) = (table.key(name.trim()), name.trim());
        let field = self.existing(&path)?;
        if !field.is_named() || field.written.is_some() {
            return Err(Error::new(format_args!("there is a `{name}` already")));
        }
        let mut values = Vec::new();
        match table.steps().last() {
            Some(Step::Key(key)) if key == "step" => {
                // A step can set only an attribute that a birth declares.
                let birth = self.existing(&table.parent().unwrap_or_default().key("birth").key(name))?;
                if birth.written.is_none() {
                    self.check_name(name, Role::Value)?;
                    values.push((birth.path, Some(0.into())));
                }
                values.push((path.clone(), Some(keys::spelt(name).into())));
            }
            _ if *table == Path::from("curves") => {
                self.check_name(name, Role::Call)?;
                values.push((path.clone(), field.example()));
            }
            Some(Step::Key(key)) if key == "birth" => {
                self.check_name(name, Role::Value)?;
                values.push((path.clone(), Some(0.into())));
            }
            _ => values.push((path.clone(), Some(0.into()))),
        }
        self.edit(format_args!("Add {}", title(&path)), |this| this.write(values).map(|()| path.clone()))
    }

    pub(crate) fn append(&mut self, list: &Path, item: Value) -> Result<Path> {
        let mut items = self.existing(list)?.value().map_or(&[][..], Value::items).to_vec();
        let path = list.index(items.len());
        items.push(item);
        self.write([(list.clone(), Some(items.into()))]).map(|()| path)
    }

    pub(crate) fn remove_item(&mut self, item: &Path) -> Result<()> {
        let list = item.parent().unwrap_or_default();
        if self.root()?.at(&list).is_some_and(|list| list.items().len() > 1) {
            self.text = self.text.without(item)?;
            return Ok(());
        }
        self.write([(item.clone(), None)])
    }

    /// The `example` for the field at `path`, fitted to this file: it names rows that are there, which are added if
    /// need be, and its expressions read nothing that is not.
    fn start_for(&mut self, path: &Path, example: Option<Value>) -> Result<Value> {
        let root = Field::of_file(self.root()?).with(path.steps(), example)?.unwrap_or(Value::EMPTY);
        let missing = || Error::new(format_args!("`{}` has no value to start from", title(path)));
        let (start, mut fields) = (Field::at(&root.into(), path).ok_or_else(missing)?, Vec::new());
        start.walk(&mut |field| fields.push(field.clone()));
        // Two nodes in one value are its two ends, so they have to differ.
        let (mut value, mut nodes) = (start, 0);
        for field in fields.iter().filter(|field| !matches!(field.control(), Control::Off)) {
            let is_own = |it: &keys::Mention| !keys::is_built_in(&it.name, it.role);
            let new = if let Some(table) = field.table() {
                let index = if table == "nodes" { std::mem::replace(&mut nodes, 1) } else { 0 };
                while self.root()?.rows(table).len() <= index {
                    self.add(table)?;
                }
                self.reference(table, index)
            } else if field
                .expression_text()
                .is_some_and(|it| keys::mentions(it, |_| false).iter().any(is_own))
            {
                if keys::is_built_in(&field.name, Role::Value) && field.key.path.contains(".birth.") {
                    field.name.as_str().into()
                } else {
                    1.into()
                }
            } else {
                continue;
            };
            value.written = value.with(&field.path.steps()[path.depth()..], Some(new))?;
        }
        value.value().cloned().ok_or_else(missing)
    }
}

/// A path without its row, for a label.
pub(crate) fn title(path: &Path) -> Path {
    path.steps()[if path.as_row().is_some() && path.depth() > 2 { 2 } else { 0 }..].into()
}

/// `new` as it should be written in the place of `old`: what means the same keeps its spelling, and the rest is short.
fn settled(new: Value, old: Option<&Value>) -> Value {
    if let Some(old) = old.filter(|old| means_the_same(old, &new)) {
        return old.clone();
    }
    match new {
        Value::Number(number)
            if old.is_some_and(|old| old.as_text().is_some() && old.as_number().is_some()) =>
        {
            Value::degrees(number.to_degrees() as f32)
        }
        Value::Number(number) => Value::shortened(number),
        Value::List(items) => {
            let olds = old.map_or(&[][..], Value::items);
            let known =
                |item: Value| olds.iter().find(|old| means_the_same(old, &item)).cloned().unwrap_or(item);
            let items =
                if olds.len() == items.len() { items } else { items.into_iter().map(known).collect() };
            let pairs = align(olds, &items);
            // An item that is new is written as the one before it is.
            let model = |index| {
                pairs.iter().rfind(|pair| pair.1 <= index).or(pairs.first()).map(|pair| &olds[pair.0])
            };
            let model = |index| if olds.len() == items.len() { olds.get(index) } else { model(index) };
            Value::List(
                items.iter().zip(0..).map(|(item, index)| settled(item.clone(), model(index))).collect(),
            )
        }
        Value::Table(entries) => {
            let entry = |(key, value): (String, Value)| {
                let value = settled(value, old.and_then(|old| old.get(&key)));
                (key, value)
            };
            Value::Table(entries.into_iter().map(entry).collect())
        }
        other => other,
    }
}

fn means_the_same(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::List(old), Value::List(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| means_the_same(old, new))
        }
        // A seed has more digits than a float.
        (Value::Number(a), Value::Number(b)) if a.fract() == 0.0 && b.fract() == 0.0 => a == b,
        (_, &Value::Number(number)) => old.as_number() == Some(number as f32),
        _ => old == new,
    }
}
