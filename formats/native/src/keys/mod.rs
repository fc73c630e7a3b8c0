//! A description of each key of an `.ember` file, for reference pages, text editors and inspectors.
//!
//! ```
//! use emberlane::effect::Stage;
//! use emberlane_native::keys;
//!
//! let size = keys::all().into_iter().find(|key| key.path == "pools.look.size").unwrap();
//! assert_eq!((size.default().as_deref(), size.stage), (Some("1"), Some(Stage::Look)));
//! ```
//!
//! Types and meanings are those of [`emberlane::effect`], which a test copies to `model.toml`. Defaults and short forms
//! are the reader's own, and so is the answer to when an expression is worked out.

mod describe;
mod example;
mod mentions;
mod sample;
mod schema;

use std::sync::LazyLock;

use emberlane::effect::{Stage, Type};
use emberlane_common::Limits;

use crate::text::defaults::{Model, Record};
use crate::text::formulas::{KEYED, UNIFORM};
use crate::text::{Item, print::one_line, syntax};
pub use mentions::{Mention, Role, is_built_in, mentions, spelt};
pub use schema::json_schema;

/// The name of a [`Key`] that stands for any which its table does not list.
pub const ANY_NAME: &str = "NAME";

static FILE: LazyLock<Form> = LazyLock::new(|| {
    let mut file = describe::file();
    sample::add_to(&mut file);
    file
});

/// The table that a whole file is.
pub fn file() -> &'static Form {
    &FILE
}

/// Every key and kind, each before those within it.
pub fn all() -> Vec<&'static Key> {
    fn within(form: &Form) -> Vec<&Key> {
        let keys = form.table().into_iter().flat_map(|table| &table.keys);
        keys.flat_map(|key| [vec![key], within(&key.form)].concat()).collect()
    }
    within(file())
}

/// The keys that a [`Form::Word`] stands for in the place of `table`, as TOML.
pub fn preset(table: &Table, word: &str) -> Option<String> {
    Record { model: Model::New, name: table.name, variant: None }.presets()?.get(word).map(one_line)
}

/// A key of a table, or one of several kinds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Key {
    /// The last part of its path.
    pub name: &'static str,
    /// The keys that lead to it from the top of the file, such as `emitters.shape.sphere.radius`.
    pub path: String,
    /// What its value can be.
    pub form: Form,
    /// What it does, in Markdown.
    pub meaning: &'static str,
    /// The unit that its meaning gives, such as `"seconds"`. Lengths are in the effect's own `"units"`.
    pub unit: Option<&'static str>,
    /// Whether its table has to have it.
    pub is_required: bool,
    /// A value for it, as TOML.
    pub example: String,
    /// A whole file that has the example.
    pub sample: String,
    /// When it is worked out, if it takes an expression that varies.
    pub stage: Option<Stage>,
    /// The kernel's name for the place of that expression.
    field: &'static str,
    default: Option<&'static Item>,
}

impl Key {
    /// Its value in a file that leaves it out, as TOML.
    pub fn default(&self) -> Option<String> {
        self.default.map(one_line)
    }

    /// Whether it is a vector for which one number may stand, such as a size.
    pub fn is_uniform(&self) -> bool {
        UNIFORM.contains(&self.field)
    }

    /// Whether three pairs of numbers are the points of a curve here, and not a range for each axis.
    pub fn prefers_curve(&self) -> bool {
        KEYED.contains(&self.field)
    }
}

/// What a value can be. Numbers and vectors may also be written as expressions that are constant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Form {
    /// `true` or `false`.
    Flag,
    /// Any number.
    Number,
    /// A whole number.
    Whole,
    /// A list of this many numbers.
    Vector(usize),
    /// Any text.
    Text,
    /// Just this text.
    Word(&'static str),
    /// The name or the index of a row in the effect's table with this name.
    Row(&'static str),
    /// An expression of this type or of any, or a short form: a plain value, a range or a curve over the life.
    Expression(Option<Type>),
    /// A list of any length.
    List(Box<Form>),
    /// A list with one of each of these.
    Tuple(Vec<Form>),
    /// `false` for none, or this.
    Optional(Box<Form>),
    /// Any of these. The first is the usual or the full form.
    Either(Vec<Form>),
    /// Any table, which is what TOML makes of a name that has dots.
    Dotted,
    /// A table.
    Table(Table),
    /// A table with just one of these keys. One whose value [can be left out](Form::can_be_left_out) is also a word.
    Kinds(Table),
}

/// Keys or kinds that go together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Table {
    /// Tables of one name have the same keys, wherever they stand.
    pub name: &'static str,
    /// What it describes, in Markdown. It is empty if its key says it all.
    pub meaning: &'static str,
    /// Its keys, in the order in which they are written.
    pub keys: Vec<Key>,
}

impl Form {
    /// The first table or set of kinds that it is, or that it holds.
    pub fn table(&self) -> Option<&Table> {
        match self {
            Self::Table(table) | Self::Kinds(table) => Some(table),
            Self::List(form) | Self::Optional(form) => form.table(),
            Self::Tuple(forms) | Self::Either(forms) => forms.iter().find_map(Self::table),
            _ => None,
        }
    }

    /// Whether it can be an expression that varies.
    pub fn takes_expression(&self) -> bool {
        match self {
            Self::Optional(form) => form.takes_expression(),
            Self::Either(forms) => forms.iter().any(Self::takes_expression),
            _ => matches!(self, Self::Expression(_)),
        }
    }

    /// Whether it is a table that needs no key, so that a kind with it can be a bare word.
    pub fn can_be_left_out(&self) -> bool {
        matches!(self, Self::Table(table) if table.keys.iter().all(|key| !key.is_required))
    }
}

fn parse(text: &str) -> Item {
    syntax::parse(text, &Limits::default()).expect("the files of `keys` are TOML")
}
