//! What a key is when a file leaves it out.
//!
//! The values are the format's own, in `defaults.toml`, and not those of the kernel's constructors:
//! a file has to mean the same in every release.

use std::sync::LazyLock;

use emberlane_common::Limits;

use super::{Item, syntax};

static NEW: LazyLock<Item> = LazyLock::new(|| parse(include_str!("defaults.toml")));
static OLD: LazyLock<Item> = LazyLock::new(|| parse(include_str!("../v1/defaults.toml")));

fn parse(text: &str) -> Item {
    syntax::parse(text, &Limits::default()).expect("defaults.toml is TOML")
}

/// Whose types a file is read into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Model {
    /// Those of version 1, in [`crate::v1`].
    Old,
    /// The kernel's.
    New,
}

impl Model {
    fn defaults(self) -> &'static Item {
        if self == Self::Old { &OLD } else { &NEW }
    }
}

/// A struct, or an enum's variant that has fields.
#[derive(Clone, Copy)]
pub(crate) struct Record {
    pub model: Model,
    pub name: &'static str,
    pub variant: Option<&'static str>,
}

impl Record {
    /// A table of the fields that have defaults.
    pub fn defaults(self) -> Option<&'static Item> {
        let of_type = self.model.defaults().get(self.name)?;
        self.variant.map_or(Some(of_type), |variant| of_type.get(variant))
    }

    /// Whether a type that version 1 shares with the kernel has gained this key since.
    pub fn came_later(self, key: &str) -> bool {
        self.model == Model::Old
            && matches!(self.name, "Material" | "Model" | "Mesh")
            && self.defaults().is_some_and(|keys| keys.get(key).is_none())
    }

    /// A table of the words that stand for whole values.
    pub fn presets(self) -> Option<&'static Item> {
        self.model.defaults().get("presets")?.get(self.name)
    }

    /// The keys that a file may have besides the fields. Rows with no name in the model get one for
    /// other rows to call them by.
    pub fn extra_keys(self) -> &'static [&'static str] {
        match (self.name, self.model) {
            ("Effect", Model::Old) => &["version"],
            ("Effect", Model::New) => &["version", "curves", "includes"],
            ("Emitter" | "Mesh", _) => &["name"],
            _ => &[],
        }
    }
}
