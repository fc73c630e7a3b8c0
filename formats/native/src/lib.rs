//! emberlane's own effect files: `.ember` text for people, and the baked `.emberc` for games.
//!
//! Each holds exactly an [`Effect`](emberlane::Effect). A game needs only [`unbake`]:
//!
//! ```
//! use emberlane::{Effect, Program};
//!
//! let mut effect = Effect::default();
//! effect.name = "sparks".into();
//! let file = emberlane_native::bake(&effect);
//!
//! let program = Program::compile(&emberlane_native::unbake(&file)?)?;
//! assert_eq!(program.effect().name, "sparks");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default feature `text` adds the text form, and an importer of both forms that finds their
//! textures. Without it the crate is `no_std`, and links no parser and no image decoder.
#![cfg_attr(not(feature = "text"), no_std)]
#![forbid(unsafe_code)]

extern crate alloc;

mod baked;
#[cfg(feature = "text")]
mod format;
#[cfg(feature = "text")]
#[cfg_attr(not(feature = "gltf"), path = "no_gltf.rs")]
mod gltf;
#[cfg(feature = "text")]
mod include;
#[cfg(feature = "keys")]
pub mod keys;
#[cfg(feature = "text")]
mod lint;
#[cfg(feature = "text")]
mod meshes;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "text")]
mod textures;
#[cfg(feature = "text")]
mod upgrade;
mod v1;

pub use baked::{BAKED_VERSION, UnbakeError, bake, unbake, unbake_within};
#[cfg(feature = "text")]
pub use format::Native;
#[cfg(feature = "text")]
pub use meshes::{find_meshes, split_name as split_mesh_name, unload_meshes};
#[cfg(feature = "text")]
pub use text::{parse, write};
#[cfg(feature = "text")]
pub use textures::find_texture;
#[cfg(feature = "text")]
pub use upgrade::upgrade;

/// The version of both forms that this release writes. It reads all from 1 up to this one.
pub const VERSION: u32 = 2;
