//! The widget that suits a field.

use emberlane::effect::{Stage, Type, Variable};
use emberlane_native::keys::{Form, Key, Table};

use super::{Field, Slot, forms::is_curve};
use crate::{Curve, Value, references};

/// What a [`Field`] holds at present, and so how to edit it.
#[derive(Clone, Debug)]
pub enum Control {
    /// `true` or `false`.
    Flag(bool),
    /// A whole number.
    Whole(i64),
    /// A name or a path.
    Text(String),
    /// A number. An [angle](Field::is_angle) is in radians here, and is best written with [`Value::degrees`].
    Number(f32),
    /// Two to four plain numbers, which may be a [colour](Field::is_color). Its children are its parts.
    Vector(Vec<f32>),
    /// A vector with a part that varies. Its children are its parts.
    Parts,
    /// Its children are the two ends of a range.
    Range,
    /// The points of a curve or a gradient.
    Curve(Curve),
    /// The text of an expression.
    Expression(String),
    /// A choice among the [rows](crate::Document::rows) of a table, to be set to a
    /// [reference](crate::Document::reference).
    Row {
        /// The table, such as `pools`.
        table: &'static str,
        /// The index of the row that it names, if there is such a row.
        row: Option<usize>,
    },
    /// A [choice](crate::Document::choose) among kinds. Its children are the fields of the one that is chosen.
    Kinds {
        /// All that it can be.
        kinds: &'static [Key],
        /// The index of the present one.
        chosen: usize,
    },
    /// Its children are its keys.
    Table,
    /// Its children are its items, which can be [added](crate::Document::push) and [reset](crate::Document::reset).
    List,
    /// Its children are a fixed number of items.
    Tuple,
    /// It is optional, and has to be [switched](crate::Document::switch) on.
    Off,
    /// The TOML of a value that does not fit its key, or that only the text can show.
    Invalid(String),
}

/// One of the ways to give a value that can vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The same for all particles and at all times.
    Constant,
    /// A number for each axis, where the constant is one number for all, as that of a size is.
    Axes,
    /// Each particle draws its own, between two ends.
    Range,
    /// Points over the particle's life, or along a ribbon.
    Curve,
    /// Any formula.
    Expression,
}

impl Field {
    /// What it holds.
    pub fn control(&self) -> Control {
        match self.value() {
            _ if self.is_off() => Control::Off,
            Some(value) => self.control_of(value).unwrap_or_else(|| Control::Invalid(value.to_string())),
            None => Control::Invalid(String::new()),
        }
    }

    fn control_of(&self, value: &Value) -> Option<Control> {
        let has_members = |control| self.long().map(|_| control);
        let is_key = |form: &Form| matches!(form.table(), Some(Table { name: "Key", .. }));
        Some(match (self.shape(), value) {
            (Form::Flag | Form::Expression(None | Some(Type::Flag)), &Value::Flag(flag)) => {
                Control::Flag(flag)
            }
            (Form::Flag, &Value::Number(number)) => Control::Flag(number != 0.0),
            (Form::Text, Value::Text(text)) => Control::Text(text.clone()),
            (Form::Whole, &Value::Number(number)) if number.fract() == 0.0 => Control::Whole(number as i64),
            (Form::Whole, Value::Text(digits)) => Control::Text(digits.clone()),
            (&Form::Row(table), _) => {
                Control::Row { table, row: references::row_of(&self.root, table, value) }
            }
            (Form::Expression(_), &Value::Number(number)) if self.has_axes() => {
                Control::Vector(vec![number as f32; 3])
            }
            (Form::Number | Form::Expression(_), _) if value.as_number().is_some() && !self.has_axes() => {
                Control::Number(value.as_number()?)
            }
            (Form::Number | Form::Vector(_) | Form::Expression(_), Value::Text(text)) => {
                Control::Expression(text.clone())
            }
            (Form::Expression(_), _) if self.holds_points(value) => Control::Curve(Curve::read(value)?),
            (Form::Expression(_), Value::List(ends)) if ends.len() == 2 => Control::Range,
            (Form::Vector(_) | Form::Expression(_), _) => {
                has_members(value.as_numbers().map_or(Control::Parts, Control::Vector))?
            }
            (shape, _) if is_curve(shape) => Control::Curve(Curve::read(value)?),
            (Form::List(item), _) if is_key(item) => Curve::read(value).map_or(Control::List, Control::Curve),
            (Form::Kinds(Table { keys: kinds, .. }), _) => {
                let long = self.long()?;
                Control::Kinds { kinds, chosen: kinds.iter().position(|kind| long.get(kind.name).is_some())? }
            }
            _ if self.is_span() => has_members(Control::Range)?,
            (Form::Table(_) | Form::Dotted, _) => has_members(Control::Table)?,
            (Form::List(_), _) => has_members(Control::List)?,
            (Form::Tuple(_), _) => has_members(Control::Tuple)?,
            _ => return None,
        })
    }

    /// The ways in which it can be given. There are none unless it can vary, or be either a number or a vector.
    pub fn modes(&self) -> Vec<Mode> {
        let wanted = match self.shape() {
            _ if self.is_off() => return Vec::new(),
            Form::Number | Form::Vector(_) if self.alternatives().len() > 1 => {
                return vec![Mode::Constant, Mode::Axes];
            }
            Form::Expression(Some(Type::Flag)) => return vec![Mode::Constant, Mode::Expression],
            // An end is as deep as a range can be read.
            Form::Expression(Some(Type::Number)) if self.slot == Slot::End => {
                return vec![Mode::Constant, Mode::Expression];
            }
            Form::Expression(wanted) if self.slot != Slot::End => *wanted,
            _ => return Vec::new(),
        };
        let stage = self.key.stage;
        // Three ranges would be read as a curve where one is preferred.
        let draws = stage.is_some_and(|stage| stage != Stage::Ribbon)
            && wanted != Some(Type::Color)
            && !(self.slot == Slot::Part && self.key.prefers_curve());
        let has_input = stage.is_some_and(|stage| stage == Stage::Ribbon || Variable::T.is_known(stage));
        let modes = [
            (Mode::Constant, true),
            (Mode::Axes, wanted != Some(Type::Number) && !self.has_axes()),
            (Mode::Range, draws),
            (Mode::Curve, has_input),
            (Mode::Expression, true),
        ];
        modes.into_iter().filter_map(|(mode, is_possible)| is_possible.then_some(mode)).collect()
    }

    /// The way in which it is given, if it has [modes](Self::modes).
    pub fn mode(&self) -> Option<Mode> {
        self.modes().first()?;
        match self.control() {
            Control::Vector(_) | Control::Parts if !self.has_axes() => Some(Mode::Axes),
            Control::Flag(_) | Control::Number(_) | Control::Vector(_) | Control::Parts => {
                Some(Mode::Constant)
            }
            Control::Range => Some(Mode::Range),
            Control::Curve(_) => Some(Mode::Curve),
            Control::Expression(_) => Some(Mode::Expression),
            _ => None,
        }
    }

    /// Its value as the text of an expression. A curve has none until it has a name.
    pub fn expression(&self) -> Option<String> {
        let call = |function| {
            let arguments = self.children().iter().map(Self::expression).collect::<Option<Vec<_>>>()?;
            Some(format!("{function}({})", arguments.join(", ")))
        };
        match (self.control(), self.value()?) {
            (Control::Number(_) | Control::Expression(_), Value::Text(text)) => Some(text.clone()),
            (Control::Flag(_) | Control::Number(_), value) => Some(value.to_string()),
            (Control::Range, _) => call("rand"),
            (Control::Vector(_) | Control::Parts, value) => {
                call(if value.items().len() == 4 { "rgba" } else { "vec" })
            }
            _ => None,
        }
    }

    /// How many numbers its constant has, where the key decides that.
    pub(crate) fn width(&self) -> Option<usize> {
        match self.shape() {
            Form::Expression(Some(Type::Number)) => Some(1),
            _ => self.has_axes().then_some(3),
        }
    }

    /// Whether it takes only `true`, `false` and conditions.
    pub(crate) fn is_condition(&self) -> bool {
        matches!(self.shape(), Form::Expression(Some(Type::Flag)))
    }
}
