//! Rocket Club's particle `.ini` files, and the PLAN files that play them.
//!
//! [`parse`] turns bytes into a [`Document`], and [`lower`] turns that into an effect. To load a file
//! in one call, use `emberlane-formats`.
//!
//! ```
//! use emberlane_common::{Context, Limits, MemorySource};
//!
//! let no_files = MemorySource::default();
//! let mut context = Context::new(&no_files, Limits::default());
//! let bytes = b"[emitter0]\nspawnRate=20\n[stage1]\nstageOnTimeOut=2\n[stage2]\ngravity=1";
//! let document =
//!     emberlane_rocket_club::parse("a.ini", bytes, &context.limits, &mut context.diagnostics).unwrap();
//!
//! let effect = emberlane_rocket_club::lower(&document, &mut context).unwrap().effect;
//! assert_eq!(effect.pools[1].gravity.evaluate().unwrap().1.y, -9.81);
//! assert_eq!(effect.parameter("emitter0.rate"), Some(0));
//! ```
#![forbid(unsafe_code)]

pub mod document;
mod format;
mod lower;
mod parse;
mod references;

pub use document::Document;
pub use format::RocketClub;
pub use lower::lower;
pub use parse::parse;
