//! Aurora's `.mdl` models, as Neverwinter Nights uses them for effects.
//!
//! [`parse()`] turns an ASCII or a binary model into a [`Document`]. A [`Finder`] gets the textures
//! and the other models that it names.
//!
//! ```
//! use emberlane_aurora::document::Controller;
//! use emberlane_common::{Diagnostics, Limits};
//!
//! let text = "newmodel sparks
//!     beginmodelgeom sparks
//!     node emitter Spray
//!         birthrate 40
//!     endnode
//!     endmodelgeom sparks
//!     donemodel sparks";
//! let limits = Limits::default();
//! let mut diagnostics = Diagnostics::new(&limits);
//! let document = emberlane_aurora::parse("sparks.mdl", text.as_bytes(), &limits, &mut diagnostics).unwrap();
//!
//! let spray = &document.nodes[0];
//! assert_eq!(*spray.name, "spray");
//! assert_eq!(spray.rest(Controller::Birthrate)[0], 40.0);
//! assert!(spray.tracks.get(Controller::AlphaMid).is_none());
//! ```
#![forbid(unsafe_code)]

pub mod document;
mod finder;
mod parse;
pub mod texture;

pub use document::Document;
pub use finder::{Finder, SearchOrder};
pub use parse::parse;
