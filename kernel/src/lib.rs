//! A particle kernel for game engines: SIMD, parallel, `no_std`, and the same bits on every platform.
//!
//! An [`Effect`] is plain data, filled in by an importer or by hand. [`Program::compile`] checks it
//! once. A [`World`] plays any number of instances of programs, and after each step its
//! [`View`](draw::View) gives a renderer the particles as columns.
//!
//! ```
//! use emberlane::effect::{Emitter, Pool};
//! use emberlane::{Effect, Program, Spawn, World, glam::Vec3};
//!
//! let mut sparks = Emitter::new(0);
//! sparks.rate = 120.0.into();
//! let mut effect = Effect::default();
//! effect.emitters.push(sparks);
//! effect.pools.push(Pool::default());
//!
//! let mut world = World::new();
//! world.spawn(&Program::compile(&effect)?, Spawn::at(Vec3::ZERO))?;
//! world.step(0.5);
//! assert_eq!(world.live(), 60);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `std` | yes | Hardware square roots on targets without a vector unit. |
//! | `dispatch` | yes | AVX2 and AVX-512 on x86-64, chosen at run time. Needs `std`. |
//! | `profiling` | no | The `profile` module, and scopes for the `profiling` crate. |
//! | `rayon` | no | An [`Executor`] for `rayon`. Needs `std`. |
//! | `serde` | no | `Serialize` and `Deserialize` for an [`Effect`], its fingerprint, and saves of a [`World`]. |
#![no_std]
#![warn(missing_debug_implementations)]

extern crate alloc;
#[cfg(all(feature = "std", feature = "profiling"))]
extern crate std;

// Each of these is a layer, and imports only from those before it.
mod base;

pub mod effect;

mod storage;

mod scenery;

mod ops;

mod compile;

mod sim;

pub mod draw;

mod world;

pub mod offload;
#[cfg(feature = "profiling")]
pub mod profile;

pub use base::{Handle, SimdLevel, WorldError, limits};
pub use compile::{Analysis, CompileOptions, PoolAnalysis, Program, WaitsFor};
pub use effect::Effect;
pub use effect::validate::{CompileError, Problem};
pub use glam;
pub use ops::{Batch, Module, Modules};
pub use scenery::{Collision, Environment, HeightField, Sweeps};
#[cfg(feature = "rayon")]
pub use sim::Rayon;
pub use sim::{Budget, Controls, Event, EventKind, Executor, Lod, Priority, Serial, Step};
pub use world::{Checkpoint, Config, Spawn, Stats, Which, World};
#[cfg(feature = "serde")]
pub use world::{LoadNotice, LoadOutcome, SaveError};
