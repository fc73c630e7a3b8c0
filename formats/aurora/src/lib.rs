//! Aurora's `.mdl` models, as Neverwinter Nights uses them for effects.
//!
//! [`parse()`] turns an ASCII or a binary model into a [`Document`], and [`lower()`] turns that into
//! an effect, with the textures and other models that it names. To load a file in one call, use
//! `emberlane-formats`.
//!
//! ```
//! use emberlane_aurora::document::Controller;
//! use emberlane_common::{Context, Limits, MemorySource};
//!
//! let bytes = b"newmodel sparks
//!     beginmodelgeom sparks
//!     node emitter Spray
//!         birthrate 40
//!         lifeExp 2
//!     endnode
//!     endmodelgeom sparks
//!     donemodel sparks";
//! let no_files = MemorySource::default();
//! let mut context = Context::new(&no_files, Limits::default());
//! let document = emberlane_aurora::parse("sparks.mdl", bytes, &context.limits, &mut context.diagnostics).unwrap();
//!
//! let spray = &document.nodes[0];
//! assert_eq!(*spray.name, "spray");
//! assert_eq!(spray.rest(Controller::LifeExp)[0], 2.0);
//! let effect = emberlane_aurora::lower(&document, &mut context).unwrap().effect;
//! assert_eq!(effect.emitters[0].rate, 40.0);
//! ```
#![forbid(unsafe_code)]

pub mod document;
mod format;
mod lower;
mod parse;
mod references;
pub mod texture;

pub use document::Document;
pub use format::Aurora;
pub use lower::lower;
pub use parse::parse;
