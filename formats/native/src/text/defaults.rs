//! What a key is when a file leaves it out.
//!
//! The values are the format's own, in `defaults.toml`, and not those of the kernel's constructors:
//! a file has to mean the same in every release.

use std::sync::LazyLock;

use emberlane_common::Limits;

use super::{Item, syntax};

static DEFAULTS: LazyLock<Item> = LazyLock::new(|| {
    syntax::parse(include_str!("defaults.toml"), &Limits::default()).expect("defaults.toml is TOML")
});

/// A struct, or an enum's variant that has fields.
#[derive(Clone, Copy)]
pub(super) struct Record {
    pub name: &'static str,
    pub variant: Option<&'static str>,
}

impl Record {
    /// A table of the fields that have defaults.
    pub fn defaults(self) -> Option<&'static Item> {
        let of_type = DEFAULTS.get(self.name)?;
        self.variant.map_or(Some(of_type), |variant| of_type.get(variant))
    }

    /// A table of the words that stand for whole values.
    pub fn presets(self) -> Option<&'static Item> {
        DEFAULTS.get("presets")?.get(self.name)
    }

    /// The key that a file may have besides the fields. Rows with no name in the model get one for
    /// other rows to call them by.
    pub fn extra_key(self) -> Option<&'static str> {
        match self.name {
            "Effect" => Some("version"),
            "Emitter" | "Mesh" => Some("name"),
            _ => None,
        }
    }
}
