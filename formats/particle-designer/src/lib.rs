//! Particle Designer's `.plist` and `.pex` files, which play as in cocos2d-x and in Starling.
//!
//! [`parse`] turns bytes into a [`Document`], and [`lower`] turns that into an effect. To load a file
//! in one call, use `emberlane-formats`.
//!
//! ```
//! use emberlane_common::{Context, Limits, MemorySource};
//! use emberlane_particle_designer::{lower, parse};
//!
//! let no_files = MemorySource::default();
//! let mut context = Context::new(&no_files, Limits::default());
//! let bytes = b"<plist><dict>
//!     <key>maxParticles</key><integer>100</integer>
//!     <key>particleLifespan</key><real>2</real>
//! </dict></plist>";
//! let document = parse("a.plist", bytes, &context.limits, &mut context.diagnostics).unwrap();
//!
//! let effect = lower(&document, &mut context).unwrap().effect;
//! assert_eq!(effect.emitters[0].rate, 50.0);
//! ```
#![forbid(unsafe_code)]

pub mod document;
mod format;
mod lower;
mod parse;

pub use document::Document;
pub use format::ParticleDesigner;
pub use lower::lower;
pub use parse::parse;
