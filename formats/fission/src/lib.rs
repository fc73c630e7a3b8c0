//! Fission's particle files: `command = value;` statements in a `.txt`.
//!
//! [`parse`] turns bytes into a [`Document`], and [`lower`] turns that into an effect. To load a file
//! in one call, use `emberlane-formats`. While an effect plays, [`set_parent_bounds`] gives an instance
//! a rectangle to emit from, and [`Collectables`] lets the player pick up its particles.
//!
//! ```
//! use emberlane::{Program, Spawn, World, glam::Vec2};
//! use emberlane_common::{Context, Limits, MemorySource};
//! use emberlane_fission::{Collectables, lower, parse};
//!
//! let no_files = MemorySource::default();
//! let mut context = Context::new(&no_files, Limits::default());
//! let bytes = b"maxParticles = 1; emitSpeed = 1; emitPosXY = 40, 0; collectable = 3; collectableType = coin;";
//! let document = parse("coin.txt", bytes, &context.limits, &mut context.diagnostics).unwrap();
//! let imported = lower(&document, &mut context).unwrap();
//!
//! let mut world = World::new();
//! let handle = world.spawn(&Program::compile(&imported.effect)?, Spawn::default())?;
//! world.step(1.0 / 60.0);
//!
//! let coins = Collectables::of(&imported.effect, &imported.images).unwrap();
//! let id = coins.hit_test(&world, handle, Vec2::new(42.0, 3.0)).unwrap();
//! assert_eq!(coins.collect(&mut world, handle, id)?, Some("coin"));
//! assert_eq!(coins.remaining(&world, handle)?, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![forbid(unsafe_code)]

pub mod document;
mod format;
mod host;
mod lower;
mod parse;
mod references;

pub use document::Document;
pub use format::Fission;
pub use host::{Collectables, set_parent_bounds};
pub use lower::lower;
pub use parse::parse;
