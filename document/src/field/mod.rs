//! A value together with the description of its key, which is all that an inspector needs.

mod control;
mod forms;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use emberlane::effect::Type;
use emberlane_native::keys::{self, ANY_NAME, Form, Key, Table};

use crate::{Error, Path, Result, Step, Value};
pub use control::{Control, Mode};

/// The forms of one part of a vector that varies, and of one that does not.
static VARYING_PART: Form = Form::Expression(Some(Type::Number));
static PLAIN_PART: Form = Form::Number;

/// The file as a whole, and a key that its table does not have.
static FILE: LazyLock<Key> =
    LazyLock::new(|| made_up("effect", keys::file().clone(), "The effect as a whole.", true));
static UNKNOWN: LazyLock<Key> =
    LazyLock::new(|| made_up("unknown", Form::Either(Vec::new()), "There is no such key here.", false));

/// By the path of the key.
static DEFAULTS: LazyLock<HashMap<&str, Value>> = LazyLock::new(|| {
    keys::all().into_iter().filter_map(|key| Some((&*key.path, key.default()?.parse().ok()?))).collect()
});

/// What is at a [`Path`], whether the file has it or leaves it to a default. It is a copy, which edits do not change.
#[derive(Clone, Debug)]
pub struct Field {
    /// Where it is.
    pub path: Path,
    /// Its key's meaning, unit and stage. An item, a part or an end of a range has the key of the whole.
    pub key: &'static Key,
    /// Its key, or its axis, or its number from 1.
    pub name: String,
    /// What the file has. With `None` it is left at its default.
    pub written: Option<Value>,
    /// The form of this value, which for an item or a part is not that of its key.
    form: &'static Form,
    slot: Slot,
    default: Option<Value>,
    root: Arc<Value>,
}

/// What a field is to the one that holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    Key,
    /// A key that the file has named.
    Named,
    Kind,
    Item,
    /// An axis of a vector, or a member of a tuple.
    Part,
    /// An end of a range.
    End,
}

impl Field {
    pub(crate) fn of_file(root: &Arc<Value>) -> Self {
        Self { written: Some(Value::clone(root)), ..Self::hollow(root) }
    }

    /// The field at `path` in a file. It copies no other of the file's own keys, such as a large mesh.
    pub(crate) fn at(root: &Arc<Value>, path: &Path) -> Option<Self> {
        let Some((first, rest)) = path.steps().split_first() else { return Some(Self::of_file(root)) };
        rest.iter().try_fold(Self::hollow(root).member(first, Some(root))?, |field, step| field.child(step))
    }

    fn hollow(root: &Arc<Value>) -> Self {
        let (path, key, written) = (Path::default(), &*FILE, Some(Value::EMPTY));
        let (name, root) = (key.name.into(), root.clone());
        Self { path, key, name, written, form: keys::file(), slot: Slot::Key, default: None, root }
    }

    /// What is written, or else the default.
    pub fn value(&self) -> Option<&Value> {
        self.written.as_ref().or(self.default.as_ref())
    }

    /// Its value in a file that leaves it out.
    pub fn default(&self) -> Option<&Value> {
        self.default.as_ref()
    }

    /// Whether it can be [switched](crate::Document::switch) off.
    pub fn is_optional(&self) -> bool {
        let may_be_absent = self.slot == Slot::Key && !self.key.is_required && self.default.is_none();
        matches!(self.form, Form::Optional(_)) || (may_be_absent && !self.is_unknown())
    }

    /// Whether its numbers are red, green and blue, and perhaps alpha.
    pub fn is_color(&self) -> bool {
        match self.shape() {
            Form::Expression(Some(Type::Color)) => true,
            Form::Expression(Some(Type::Vector)) | Form::Vector(_) if self.key.name.ends_with("color") => {
                true
            }
            _ => self.key.name == "initial" && self.value().is_some_and(|value| value.items().len() == 4),
        }
    }

    /// Whether its numbers are radians, which people would rather see as degrees.
    pub fn is_angle(&self) -> bool {
        self.key.unit.is_some_and(|unit| unit.starts_with("radians"))
    }

    /// Whether it is a table that takes keys of any name, as `birth` and `curves` do.
    pub fn takes_names(&self) -> bool {
        self.any_name().is_some()
    }

    /// Whether the file has named its key, as it does that of an attribute or a curve.
    pub fn is_named(&self) -> bool {
        self.slot == Slot::Named
    }

    /// The words that stand for whole values, such as `screen` for `axes`.
    pub fn presets(&self) -> Vec<&'static str> {
        let word = |form: &Form| if let Form::Word(word) = *form { Some(word) } else { None };
        self.alternatives().iter().filter_map(word).collect()
    }

    /// The fields within it. A table has one for each of its keys, written or not. A choice of kinds has those of the
    /// kind that is chosen.
    pub fn children(&self) -> Vec<Self> {
        let children = self.members();
        match &children[..] {
            [kind] if kind.slot == Slot::Kind && matches!(kind.form, Form::Table(_)) => kind.members(),
            _ => children,
        }
    }

    /// Visits this field, and all within it whose tables are written.
    pub(crate) fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        // A mesh has thousands of numbers, which call nothing.
        let is_plain = |form: &Form| match form {
            Form::List(item) => matches!(**item, Form::Vector(_)) || self.key.name == "triangles",
            _ => false,
        };
        if self.written.is_some() && !is_plain(self.form) {
            self.members().iter().for_each(|member| member.walk(visit));
        }
    }

    /// Whether it takes the values that `other` does.
    pub(crate) fn has_form_of(&self, other: &Self) -> bool {
        self.slot == other.slot
            && std::mem::discriminant(self.shape()) == std::mem::discriminant(other.shape())
            && (self.width(), self.table()) == (other.width(), other.table())
    }

    pub(crate) fn slot(&self) -> Slot {
        self.slot
    }

    /// The table of the effect whose rows it names.
    pub(crate) fn table(&self) -> Option<&'static str> {
        if let Form::Row(table) = *self.shape() { Some(table) } else { None }
    }

    /// Its text, if that is an expression.
    pub(crate) fn expression_text(&self) -> Option<&str> {
        let is_worked_out = matches!(self.shape(), Form::Expression(_) | Form::Number | Form::Vector(_));
        self.written.as_ref()?.as_text().filter(|_| is_worked_out)
    }

    /// What it should have written when the field at `steps` from it has `new`, or with `None` its default. What
    /// was written in a short form stays in one if it can.
    pub(crate) fn with(&self, steps: &[Step], new: Option<Value>) -> Result<Option<Value>> {
        let Some((step, rest)) = steps.split_first() else { return Ok(new) };
        let missing = || Error::new(format_args!("there is no `{}`", self.path.with(step.clone())));
        let child = self.child(step).ok_or_else(missing)?;
        let is_reset = new.is_none();
        let mut new = child.with(rest, new)?;
        if new == child.written {
            return Ok(self.written.clone());
        }
        let is_needed = match child.slot {
            Slot::Key => child.key.is_required,
            Slot::Named | Slot::Item => false,
            Slot::Kind | Slot::Part | Slot::End => true,
        };
        if new.is_none() && is_needed {
            let needed = || Error::new(format_args!("`{}` has no default", child.name));
            let empty = child.form.can_be_left_out().then_some(Value::EMPTY);
            new = Some(empty.or(child.default.clone()).ok_or_else(needed)?);
        }
        let value = self.shortened(self.with_member(step, new).ok_or_else(missing)?);
        let is_default = self.default.as_ref().is_some_and(|default| {
            *default == value || (*default == Value::List(Vec::new()) && value == Value::EMPTY)
        });
        Ok(Some(value).filter(|_| !(is_reset && is_default && self.slot == Slot::Key)))
    }

    /// The path of the field that stands at `steps` from this one in the text, or of the nearest around that.
    pub(crate) fn long_path(&self, steps: &[Step]) -> Path {
        let Some((step, rest)) = steps.split_first() else { return self.path.clone() };
        let members = self.members();
        let is_short = !self.written.as_ref().is_some_and(Value::is_table);
        match (step, &members[..]) {
            (_, [along]) if along.slot == Slot::Kind && is_short => along.long_path(steps),
            (&Step::Index(index), _) if self.is_span() => {
                members.get(index).map_or(self.path.clone(), |end| end.long_path(rest))
            }
            _ => self.child(step).map_or(self.path.clone(), |child| child.long_path(rest)),
        }
    }

    fn members(&self) -> Vec<Self> {
        let Some(long) = self.long().filter(|_| !self.is_off()) else { return Vec::new() };
        let written = long.entries().iter().map(|(key, _)| key.as_str());
        let steps = match self.shape() {
            Form::Table(Table { keys, .. }) => {
                // `step.attributes` is only another way to write names.
                let is_spare = |key: &Key| key.name == "attributes" && long.get(key.name).is_none();
                let listed =
                    keys.iter().filter(|key| key.name != ANY_NAME && !is_spare(key)).map(|key| key.name);
                let others =
                    written.filter(|&name| name == ANY_NAME || keys.iter().all(|key| key.name != name));
                Vec::from_iter(listed.chain(others).map(|key| Step::Key(key.into())))
            }
            _ if long.is_table() => Vec::from_iter(written.map(|key| Step::Key(key.into()))),
            _ => Vec::from_iter((0..long.items().len()).map(Step::Index)),
        };
        steps.iter().filter_map(|step| self.member(step, Some(&long))).collect()
    }

    fn child(&self, step: &Step) -> Option<Self> {
        self.member(step, self.long().as_deref())
    }

    /// `long` is this field's value in its long form.
    fn member(&self, step: &Step, long: Option<&Value>) -> Option<Self> {
        let value = long.and_then(|long| long.child(step));
        let length = long.map_or(0, |long| long.items().len());
        let (key, form, slot) = match (self.shape(), step) {
            (Form::Table(table), Step::Key(name)) => {
                match (table.keys.iter().find(|key| key.name == name && name != ANY_NAME), self.any_name()) {
                    (Some(end), _) if self.is_span() => (self.key, &end.form, Slot::End),
                    (Some(key), _) => (key, &key.form, Slot::Key),
                    (None, Some(key)) => (key, &key.form, Slot::Named),
                    (None, None) => value.map(|_| (&*UNKNOWN, &UNKNOWN.form, Slot::Key))?,
                }
            }
            (Form::Kinds(kinds), Step::Key(name)) => {
                kinds.keys.iter().find(|kind| kind.name == name).map(|kind| (kind, &kind.form, Slot::Kind))?
            }
            (Form::Dotted, Step::Key(_)) => (self.key, self.form, Slot::Named),
            (Form::List(form), Step::Index(_)) => value.map(|_| (self.key, &**form, Slot::Item))?,
            (Form::Tuple(forms), &Step::Index(index)) => (self.key, forms.get(index)?, Slot::Part),
            (Form::Vector(_), Step::Index(_)) => value.map(|_| (self.key, &PLAIN_PART, Slot::Part))?,
            (Form::Expression(_), Step::Index(_)) if length == 2 => {
                (self.key, if value?.is_scalar() { &VARYING_PART } else { self.form }, Slot::End)
            }
            (Form::Expression(_), Step::Index(_)) => value.map(|_| (self.key, &VARYING_PART, Slot::Part))?,
            _ => return None,
        };
        let name = match (step, slot, self.shape()) {
            (Step::Key(name), ..) => name.clone(),
            (&Step::Index(index), Slot::End, _) => ["min", "max"][index].into(),
            (&Step::Index(index), Slot::Part, Form::Vector(_) | Form::Expression(_)) => {
                if self.is_color() { "rgba" } else { "xyzw" }.get(index..=index)?.into()
            }
            (&Step::Index(index), ..) => (index + 1).to_string(),
        };
        let inherited = || {
            let default = self.expanded(self.default.as_ref()?)?;
            let fits = default.items().len() == length && slot != Slot::Item;
            default.child(step).filter(|_| fits).cloned()
        };
        let own = DEFAULTS.get(&*key.path).filter(|_| slot == Slot::Key).cloned();
        let (written, default) = (value.filter(|_| self.written.is_some()).cloned(), own.or_else(inherited));
        let (path, root) = (self.path.with(step.clone()), self.root.clone());
        Some(Self { path, key, name, written, form, slot, default, root })
    }

    fn any_name(&self) -> Option<&'static Key> {
        let Form::Table(table) = self.shape() else { return None };
        table.keys.iter().find(|key| key.name == ANY_NAME)
    }

    fn is_off(&self) -> bool {
        self.is_optional() && self.value().is_none_or(|value| *value == Value::Flag(false))
    }

    fn is_unknown(&self) -> bool {
        std::ptr::eq(self.key, &*UNKNOWN)
    }
}

fn made_up(name: &'static str, form: Form, meaning: &'static str, is_required: bool) -> Key {
    let mut key = keys::all()[0].clone();
    (key.name, key.form, key.meaning, key.is_required) = (name, form, meaning, is_required);
    (key.path, key.example, key.sample, key.unit) = Default::default();
    key
}
