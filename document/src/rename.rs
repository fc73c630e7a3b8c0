//! New names for rows, attributes and curves, which all that call them follow.

use std::ops::Range;

use emberlane_native::keys::{self, Role};

use crate::outline::TABLES;
use crate::references::{Reference, attributes, axes, index_of, mentions_in, row_of};
use crate::{Document, Error, Field, Path, Result, Step, Value, edit::title};

impl Document {
    /// Gives another name to a row, or to a [named](Field::is_named) key. Every field and expression that calls it
    /// follows. A name that is taken, or that would hide a built-in one, is refused.
    pub fn rename(&mut self, path: &Path, name: &str) -> Result<()> {
        let (field, name) = (self.existing(path)?, name.trim());
        self.edit(format_args!("Rename {}", title(path)), |this| match path.as_row() {
            _ if field.is_named() => this.rename_key(&field, name),
            Some(("signals", _)) => this.set(path, name),
            Some(("links", _)) => Err(Error::new("a link has no name")),
            Some((table, _)) if path.depth() == 2 && TABLES.contains(&table) => {
                this.set(&path.key("name"), name)
            }
            _ => Err(Error::new(format_args!("`{}` cannot be renamed", title(path)))),
        })
    }

    /// Within an edit, writes one value. If that changes the name of its row, those that call the row follow.
    pub(crate) fn write_in_row(&mut self, path: &Path, value: Option<Value>) -> Result<()> {
        let Some((table, row)) = path.as_row().filter(|(table, _)| TABLES.contains(table)) else {
            return self.write([(path.clone(), value)]);
        };
        let (before, old_root) = (self.text.clone(), self.root()?.clone());
        self.write([(path.clone(), value)])?;
        let root = self.root()?.clone();
        let (Some(old), Some(new)) = (old_root.rows(table).get(row), root.rows(table).get(row)) else {
            return Ok(());
        };
        if old.name() == new.name() {
            return Ok(());
        }
        let after = std::mem::replace(&mut self.text, before);
        let name = new.name();
        if table == "parameters" && !name.is_empty() {
            self.check_name(name, Role::Value)?;
        } else if table != "includes" && row_of(&old_root, table, &name.into()).is_some() {
            return Err(Error::new(format_args!("another of the {table} has the name `{name}`")));
        }
        let mut calls = self.references(table)?;
        calls.retain(|call| call.row == row && !call.is_by_index);
        self.text = after;
        let renamed = |Reference { field, within, part, .. }| {
            let suffix =
                part.and_then(|part| axes(old).get(part)).map_or(String::new(), |axis| format!(".{axis}"));
            let new = match (&within, name) {
                (None, "") => (index_of(&root, table, row) + part.unwrap_or(0)).into(),
                (None, _) => format!("{name}{suffix}").into(),
                (Some(_), "") => {
                    return Err(Error::new(format_args!("`{}` calls it by its name", title(&field.path))));
                }
                (Some(_), _) => (keys::spelt(name) + &suffix).into(),
            };
            Ok((field, within, new))
        };
        let calls = calls.into_iter().map(renamed).collect::<Result<Vec<_>>>()?;
        self.rewrite(calls)
    }

    /// Fails if a new parameter or attribute, or with [`Role::Call`] a new curve, could not have this name.
    pub(crate) fn check_name(&self, name: &str, role: Role) -> Result<()> {
        let root = self.root()?;
        let owner = match role {
            _ if name.is_empty() => return Err(Error::new("it needs a name")),
            _ if keys::is_built_in(name, role) => "something built in",
            Role::Call if root.get("curves").is_some_and(|curves| curves.get(name).is_some()) => "a curve",
            Role::Value if row_of(root, "parameters", &name.into()).is_some() => "a parameter",
            _ => return Ok(()),
        };
        Err(Error::new(format_args!("`{name}` is the name of {owner}")))
    }

    /// `stem`, or that with the first number that makes it free.
    pub(crate) fn free_name(&self, stem: &str, joint: &str, is_free: impl Fn(&str) -> bool) -> String {
        let plain = stem
            .rsplit_once(joint)
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map_or(stem, |it| it.0);
        let mut names =
            [stem.into()].into_iter().chain((2..).map(|number| format!("{plain}{joint}{number}")));
        names.find(|name: &String| is_free(name)).unwrap_or_default()
    }

    /// The path of a value that needs this curve or attribute.
    pub(crate) fn first_reader(&self, field: &Field) -> Option<Path> {
        let pool = self.pool_of(&field.path).filter(|_| is_in(field, "birth"));
        let own = self.readers(Some(field).filter(|it| it.is_named())?, pool.as_slice()).into_iter();
        let own = own.filter(|(.., role)| *role != Role::Parent).map(|(reader, ..)| reader);
        let step = pool.and_then(|pool| self.field(&Path::row("pools", pool).key("step").key(&field.name)));
        let children = self.inherited().ok()?.into_iter();
        let children = children
            .filter(|(.., sources)| sources.iter().all(|it| *it == field.path) && !sources.is_empty());
        let all =
            own.chain(step.filter(|it| it.is_named() && it.written.is_some())).chain(children.map(|it| it.0));
        all.map(|reader| reader.path).find(|path| !path.starts_with(&field.path))
    }

    /// Where expressions read the curve that `named` is, or the attribute that it declares in any of these pools.
    fn readers(&self, named: &Field, pools: &[usize]) -> Vec<(Field, Range<usize>, Role)> {
        let (Ok(root), true, mut all) = (self.root(), named.is_named(), Vec::new()) else {
            return Vec::new();
        };
        Field::of_file(root).walk(&mut |field| {
            let mentions = mentions_in(field, root).into_iter().filter(|it| it.name == named.name);
            let reads = |it: &keys::Mention| match it.role {
                Role::Call => is_in(named, "curves"),
                Role::Parent => is_in(named, "birth"),
                Role::Value => {
                    is_in(named, "birth")
                        && self.attribute_at(field, &it.name).is_some_and(|it| pools.contains(&it))
                }
                _ => false,
            };
            all.extend(mentions.filter(reads).map(|it| (field.clone(), it.range, it.role)));
        });
        all
    }

    fn rename_key(&mut self, field: &Field, name: &str) -> Result<()> {
        let (root, old) = (self.root()?.clone(), field.name.as_str());
        if name == old {
            return Ok(());
        }
        let taken = || Error::new(format_args!("there is a `{name}` already"));
        let Some(pool) = self.pool_of(&field.path) else {
            if is_in(field, "curves") {
                self.check_name(name, Role::Call)?;
            }
            if root.at(&field.path.parent().unwrap_or_default().key(name)).is_some() {
                return Err(taken());
            }
            self.respell(self.readers(field, &[]), name)?;
            self.text = self.text.with_key_renamed(&field.path, name)?;
            return Ok(());
        };
        self.check_name(name, Role::Value)?;
        let birth = self.existing(&Path::row("pools", pool).key("birth").key(old))?;
        // Pools hand attributes to each other by name, so then all that have this one take the new name.
        let is_shared = !self.readers(&birth, &[]).is_empty()
            || root.rows("links").iter().any(|link| link.at(&"action.move".into()).is_some());
        let declares = |other: &usize| attributes(&root.rows("pools")[*other]).contains(&old);
        let pools =
            if is_shared { (0..root.rows("pools").len()).filter(declares).collect() } else { vec![pool] };
        self.respell(self.readers(&birth, &pools), name)?;
        for pool in pools.into_iter().map(|pool| Path::row("pools", pool)) {
            if root.at(&pool).is_some_and(|pool| attributes(pool).contains(&name))
                || self.field(&pool.key("step").key(name)).is_some_and(|step| !step.is_named())
            {
                return Err(taken());
            }
            for table in [pool.key("birth"), pool.key("step")] {
                self.text = self.text.with_key_renamed(&table.key(old), name)?;
            }
            for list in [pool.key("birth"), pool.join("step.attributes")] {
                let rows = root.at(&list).map_or(&[][..], Value::items).iter().zip(0..);
                let rows = rows.filter(|(row, _)| row.name() == old);
                self.write(rows.map(|(_, row)| (list.index(row).key("name"), Some(name.into()))))?;
            }
        }
        Ok(())
    }

    fn respell(&mut self, readers: Vec<(Field, Range<usize>, Role)>, name: &str) -> Result<()> {
        // Backticks keep `parent.size` from being the built-in one.
        let spelt =
            |role| if keys::is_built_in(name, role) { format!("`{name}`") } else { keys::spelt(name) };
        self.rewrite(readers.into_iter().map(|(field, range, role)| (field, Some(range), spelt(role).into())))
    }
}

/// Whether the field is a key of a table that stands under `table`.
fn is_in(field: &Field, table: &str) -> bool {
    matches!(field.path.steps(), [.., Step::Key(key), _] if key == table)
}
