//! Talesmith's `.tparticles` presets, and the emitters in its scenes and prefabs.
//!
//! [`parse`] turns bytes into a [`Document`], [`lower`] turns that into an effect, and [`write()`]
//! turns it back into text. To load a file in one call, use `emberlane-formats`.
//!
//! ```
//! use emberlane_common::{Context, Limits, MemorySource};
//!
//! let no_files = MemorySource::default();
//! let mut context = Context::new(&no_files, Limits::default());
//! let bytes = br#"{ "settings": { "initial": { "speed": [20, 40] }, "forces": { "enabled": true } } }"#;
//! let document =
//!     emberlane_talesmith::parse("a.tparticles", bytes, &context.limits, &mut context.diagnostics).unwrap();
//!
//! assert!(emberlane_talesmith::write(&document).contains(r#""speed": { "min": 20, "max": 40 }"#));
//! let effect = emberlane_talesmith::lower(&document, &mut context).unwrap().effect;
//! assert_eq!(effect.pools[0].gravity.evaluate().unwrap().1.y, 980.0);
//! ```
#![forbid(unsafe_code)]

pub mod document;
mod format;
mod lower;
mod references;
mod serial;

pub use document::Document;
pub use format::Talesmith;
pub use lower::lower;
pub use serial::{parse, write};
