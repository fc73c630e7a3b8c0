//! Modoki's `.particle.json` effects.
//!
//! [`parse`] turns bytes into a [`Document`], [`lower`] turns that into an effect, and [`write()`]
//! turns it back into text. To load a file in one call, use `emberlane-formats`.
//!
//! ```
//! use emberlane_common::{Context, Limits, MemorySource};
//!
//! let no_files = MemorySource::default();
//! let mut context = Context::new(&no_files, Limits::default());
//! let bytes = br#"{ "gravity": 9.8, "worldSpace": true }"#;
//! let document =
//!     emberlane_modoki::parse("a.particle.json", bytes, &context.limits, &mut context.diagnostics).unwrap();
//!
//! assert!(emberlane_modoki::write(&document).contains(r#""gravity": [0, -9.8, 0]"#));
//! let effect = emberlane_modoki::lower(&document, &mut context).unwrap().effect;
//! assert_eq!(effect.pools[0].gravity.evaluate().unwrap().1.y, -9.8);
//! ```
#![forbid(unsafe_code)]

pub mod document;
mod format;
mod lower;
mod read;
mod references;
mod text;

pub use document::Document;
pub use format::Modoki;
pub use lower::lower;
pub use text::{parse, write};
