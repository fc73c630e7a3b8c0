//! What emberlane's importers share. Hosts get these types through `emberlane-formats`.
//!
//! An importer implements [`Format`]. It reads other files only through [`Assets`], stays within
//! [`Limits`], and says what is wrong through a [`Report`].
#![forbid(unsafe_code)]

mod asset_error;
mod assets;
mod budget;
mod checks;
mod choices;
mod code;
mod commas;
mod diagnostic;
mod discs;
mod draws;
mod field;
mod format;
mod image;
pub mod json;
mod limits;
mod messages;
mod order;
mod report;
mod resample;
mod source;
#[cfg(feature = "testing")]
#[doc(hidden)]
pub mod testing;
mod text;

pub use asset_error::AssetError;
pub use assets::{
    Asset, AssetIndex, AssetPath, AssetSource, Assets, Entry, FileSystem, ImageCache, MemorySource, Walk,
    fold_name, read_regular_file,
};
pub use budget::Budget;
pub use choices::{Choices, Cloud, Dimensions};
pub use code::Code;
pub use commas::{find_decimal_comma, warn_of_decimal_comma};
pub use diagnostic::{Diagnostic, Severity};
pub use discs::soft_disc;
pub use draws::{draw_at_least, draw_with_rate};
pub use field::{Field, Origin};
pub use format::{Context, Format, Imported};
pub use image::Image;
#[cfg(feature = "tga")]
pub use image::decode_tga;
pub use limits::Limits;
pub use messages::{BACKSLASH_HELP, DECIMAL_COMMA_HELP, Quoted, nearest, plain, steers};
pub use order::sort_by_time;
pub use report::{Added, Diagnostics, Report};
pub use source::{Position, SourceFile, Span};
pub use text::{decode_start, decode_text};
