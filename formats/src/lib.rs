//! Loads an effect file with the textures and effects that it refers to.
//!
//! [`load`] reads from disk, and [`load_from`] from any [`AssetSource`]:
//!
//! ```
//! # #[cfg(feature = "modoki")] {
//! use emberlane_formats::{LoadOptions, MemorySource, load_from};
//!
//! let files = MemorySource::default().with("sparks.particle.json", r#"{ "maxParticles": 200, "drg": 1 }"#);
//! let loaded = load_from(&files, "sparks.particle.json", &LoadOptions::default()).unwrap();
//!
//! assert_eq!(loaded.effect.pools[0].capacity, Some(200));
//! assert_eq!(loaded.diagnostics[0].to_string(), "sparks.particle.json:1:24: unknown key `drg`");
//! assert_eq!(loaded.diagnostics[0].help.as_deref(), Some("did you mean `drag`?"));
//! # }
//! ```
//!
//! Each format is a crate of its own, re-exported here behind a feature of the same name.
#![forbid(unsafe_code)]

mod conversion;
mod detect;
mod error;
mod external;
mod library;
mod list;
mod load;
mod normalize;
mod observed;
#[cfg(feature = "native")]
mod relocate;
mod root;
mod unsaved;

pub use conversion::Conversion;
pub use detect::{format_of_file, format_of_file_with, format_of_name};
pub use emberlane_common as common;
pub use emberlane_common::{
    AssetIndex, AssetPath, AssetSource, Choices, Cloud, Code, Diagnostic, Dimensions, Entry, FileSystem,
    Image, ImageCache, Limits, MemorySource, Position, Severity, SourceFile, Span,
};
pub use error::LoadError;
#[allow(unused_imports, reason = "no format may be enabled")]
pub use list::crates::*;
pub use load::{LoadOptions, Loaded, load, load_from, load_observed, load_unsaved};
pub use normalize::{Normalized, normalize};

/// Compiles the README's example.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

/// And those of the manual.
#[cfg(doctest)]
#[doc = include_str!("../../docs/directing.md")]
struct Directing;

#[cfg(doctest)]
#[doc = include_str!("../../docs/draw-list.md")]
struct DrawList;

#[cfg(all(doctest, feature = "native"))]
#[doc = include_str!("../../docs/embedding.md")]
struct Embedding;

#[cfg(all(doctest, feature = "native"))]
#[doc = include_str!("../../docs/formats/native.md")]
struct Native;

#[cfg(all(doctest, feature = "aurora"))]
#[doc = include_str!("../../docs/formats/aurora.md")]
struct Aurora;

#[cfg(all(doctest, feature = "fission"))]
#[doc = include_str!("../../docs/formats/fission.md")]
struct Fission;

#[cfg(all(doctest, feature = "talesmith"))]
#[doc = include_str!("../../docs/formats/talesmith.md")]
struct Talesmith;
