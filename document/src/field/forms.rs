//! Between the short forms that people write, and the long form that a path names.

use std::borrow::Cow;

use emberlane::effect::Type;
use emberlane_native::keys::{self, Form, Key, Table};

use super::{Field, Slot};
use crate::{Step, Value};

impl Field {
    /// Of all the forms that it may have, the long one for its present value.
    pub(super) fn shape(&self) -> &'static Form {
        let (forms, value) = (self.alternatives(), self.value());
        let fits = |form: &&Form| match (form, value) {
            // `birth` as a list of assignments.
            (Form::List(_), Some(Value::List(items))) => !items.is_empty() && !is_curve(&forms[0]),
            (Form::Vector(length), Some(Value::List(items))) => items.len() == *length,
            (Form::Dotted, Some(value)) => value.is_table() && value.get("keys").is_none(),
            _ => false,
        };
        let form = forms.iter().find(fits).or(forms.first()).unwrap_or(self.form);
        if let Form::Either(inner) = form { inner.first().unwrap_or(form) } else { form }
    }

    pub(super) fn alternatives(&self) -> &'static [Form] {
        match if let Form::Optional(form) = self.form { &**form } else { self.form } {
            Form::Either(forms) => forms,
            form => std::slice::from_ref(form),
        }
    }

    /// Whether it is a table of two ends, such as a shape's radius.
    pub(super) fn is_span(&self) -> bool {
        matches!(self.shape(), Form::Table(Table { name: "Span", .. }))
    }

    /// Whether it is a vector or a colour that one number does not stand for.
    pub(super) fn has_axes(&self) -> bool {
        matches!(self.shape(), Form::Expression(Some(Type::Vector | Type::Color)))
            && (!self.key.is_uniform() || self.is_color())
    }

    /// Its value as a table or a list of its members. `None` if it has none, or if the value does not fit the key.
    pub(super) fn long(&self) -> Option<Cow<'_, Value>> {
        self.expanded(self.value()?)
    }

    pub(super) fn expanded<'a>(&self, value: &'a Value) -> Option<Cow<'a, Value>> {
        let owned = |value| Some(Cow::Owned(value));
        let is_tuple = |form: &Form| matches!(form, Form::Tuple(forms) if forms.len() == value.items().len());
        match (self.shape(), value) {
            (shape, _) if is_curve(shape) => None,
            (Form::Table(_) | Form::Dotted, Value::Table(_)) => Some(Cow::Borrowed(value)),
            (Form::Table(_), Value::List(items)) if items.is_empty() && self.takes_names() => {
                owned(Value::EMPTY)
            }
            (Form::Table(table), Value::List(items)) if self.alternatives().iter().any(is_tuple) => {
                owned(Value::table(table.keys.iter().map(|key| key.name).zip(items.clone())))
            }
            (Form::Table(table), _) if self.is_span() && value.is_scalar() => {
                owned(Value::table(table.keys.iter().map(|end| (end.name, value.clone()))))
            }
            (Form::Table(table), Value::Text(text)) => match self.name_key() {
                Some(key) => owned(Value::table([(key, value.clone())])),
                None => owned(keys::preset(table, text)?.parse().ok()?),
            },
            (Form::Kinds(kinds), _) => {
                let is_kind = |name: &str| kinds.keys.iter().any(|kind| kind.name == name);
                match (value, value.entries()) {
                    (Value::Text(word), _) if is_kind(word) => owned(Value::table([(&**word, Value::EMPTY)])),
                    (_, [(kind, _)]) if is_kind(kind) => Some(Cow::Borrowed(value)),
                    _ => owned(Value::table([(self.bare_kind()?, value.clone())])),
                }
            }
            (Form::Expression(_), Value::Number(_)) if self.has_axes() => {
                owned(vec![value.clone(); 3].into())
            }
            (Form::Expression(_), Value::List(items)) if self.holds_points(value) || items.len() < 2 => None,
            (Form::Expression(_), Value::List(items)) => (items.len() <= 4).then_some(Cow::Borrowed(value)),
            (Form::Vector(length), Value::List(items)) => {
                (items.len() == *length).then_some(Cow::Borrowed(value))
            }
            (form @ Form::Tuple(_), Value::List(_)) => is_tuple(form).then_some(Cow::Borrowed(value)),
            (Form::List(_), Value::List(_)) => Some(Cow::Borrowed(value)),
            _ => None,
        }
    }

    /// Undoes [`expanded`](Self::expanded), unless the file has the long form.
    pub(super) fn shortened(&self, long: Value) -> Value {
        let was_long = self.written.as_ref().is_some_and(Value::is_table);
        let names = Vec::from_iter(long.entries().iter().map(|(key, _)| key.as_str()));
        let values = || Vec::from_iter(long.entries().iter().map(|(_, value)| value.clone()));
        match (self.shape(), long.entries()) {
            (Form::Kinds(_), [(kind, content)]) if *content == Value::EMPTY => kind.as_str().into(),
            _ if was_long => long,
            // A single word might be that of a kind.
            (Form::Kinds(_), [(kind, content)])
                if self.bare_kind() == Some(kind)
                    && content
                        .as_text()
                        .is_none_or(|text| text.contains(|it: char| !it.is_ascii_lowercase())) =>
            {
                content.clone()
            }
            (Form::Table(_), [(key, name)]) if self.name_key() == Some(key) => name.clone(),
            (Form::Table(table), _) => {
                let is_tuple = |form: &Form| matches!(form, Form::Tuple(forms) if forms.len() == names.len());
                let is_in_order = table.keys.iter().zip(&names).all(|(key, name)| key.name == *name);
                if is_in_order && self.alternatives().iter().any(is_tuple) { values().into() } else { long }
            }
            _ => long,
        }
    }

    /// Its long form with another value for one member, or without that member. A new key gets its usual place.
    pub(super) fn with_member(&self, step: &Step, new: Option<Value>) -> Option<Value> {
        let mut long = self.long().map_or_else(|| self.least(), Cow::into_owned);
        match (&mut long, step, self.shape(), new) {
            (Value::Table(entries), Step::Key(name), Form::Kinds(_), Some(new)) => {
                *entries = vec![(name.clone(), new)]
            }
            (Value::Table(entries), Step::Key(name), shape, Some(new)) => {
                if let Some(entry) = entries.iter_mut().find(|entry| entry.0 == *name) {
                    entry.1 = new;
                } else {
                    let keys = shape.table().map_or(&[][..], |table| &table.keys);
                    let place = entries.iter().rposition(|(key, _)| rank(keys, key) <= rank(keys, name));
                    entries.insert(place.map_or(0, |before| before + 1), (name.clone(), new));
                }
            }
            (Value::Table(entries), Step::Key(name), _, None) => entries.retain(|entry| entry.0 != *name),
            (Value::List(items), &Step::Index(index), _, Some(new)) => *items.get_mut(index)? = new,
            (Value::List(items), &Step::Index(index), _, None) => _ = items.remove(index),
            _ => return None,
        }
        Some(long)
    }

    /// A value to start from, which may name rows that the file does not have.
    pub(crate) fn example(&self) -> Option<Value> {
        let example: Value = self.key.example.parse().ok()?;
        if self.slot == Slot::Kind && self.form.can_be_left_out() {
            Some(Value::EMPTY)
        } else {
            Some(example)
        }
    }

    /// Whether a value is the points of a curve, as the reader judges it. Two lists may also be vectors, and three may
    /// be ranges.
    pub(super) fn holds_points(&self, value: &Value) -> bool {
        let is_point = |item: &Value| item.items().first().is_some_and(Value::is_scalar) || item.is_table();
        let are_plain = |length| {
            let is_plain =
                |item: &Value| item.items().len() == length && item.items().iter().all(Value::is_scalar);
            value.items().iter().all(is_plain)
        };
        let has_segment = |item: &Value| matches!(item.items()[2].as_text(), Some("hold" | "linear"));
        match (value.items(), self.shape()) {
            ([], _) => value.get("keys").is_some(),
            (items, Form::Expression(Some(Type::Number))) => items.iter().all(is_point),
            (items @ [_, _], _) if are_plain(3) && !items.iter().any(has_segment) => false,
            ([_, _, _], _) if are_plain(2) && !self.key.prefers_curve() => false,
            (items, _) => items.iter().all(|item| is_point(item) && item.get("keys").is_none()),
        }
    }

    /// The key that a text alone stands for, such as a texture's `name`.
    pub(crate) fn name_key(&self) -> Option<&'static str> {
        let Form::Table(table) = self.shape() else { return None };
        let key = if table.keys.iter().any(|key| key.name == "file") { "file" } else { "name" };
        self.alternatives().iter().any(|form| matches!(form, Form::Text)).then_some(key)
    }

    /// The kind that an expression alone stands for, which is `along` for a direction.
    fn bare_kind(&self) -> Option<&'static str> {
        let [Form::Kinds(kinds), Form::Expression(_)] = self.alternatives() else { return None };
        Some(kinds.keys.first()?.name)
    }

    /// A table with only the keys that it has to have.
    fn least(&self) -> Value {
        let Form::Table(table) = self.shape() else { return Value::EMPTY };
        let required = table.keys.iter().filter(|key| key.is_required);
        Value::table(required.filter_map(|key| Some((key.name, key.example.parse().ok()?))))
    }
}

/// Whether it is a curve that stands by itself, as those in `[curves]` do.
pub(super) fn is_curve(form: &Form) -> bool {
    matches!(form, Form::Table(Table { name: "Curve", .. }))
}

/// The place of a key among those of its table. Names come last, and `curves` just before the rows.
fn rank(keys: &[Key], name: &str) -> usize {
    let place = |name| keys.iter().position(|key| key.name == name);
    let Some(rows) = place("emitters") else { return place(name).unwrap_or(keys.len()) };
    match name {
        "curves" => keys.len(),
        "clips" => keys.len() + 1,
        "emitters" | "pools" | "links" => keys.len() + 2 + place(name).map_or(0, |place| place - rows),
        _ => place(name).unwrap_or(0),
    }
}
