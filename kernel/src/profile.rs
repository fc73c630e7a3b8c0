//! Where a step's time and memory go. Needs the `profiling` feature, without which none of this is compiled.
//!
//! With the feature, phases and jobs are also scopes of the [`profiling`](https://docs.rs/profiling) crate:
//! turn on one of its back ends to see them in Tracy, Puffin or Superluminal. Puffin's needs this crate's
//! `std` feature, and Tracy's panics unless its client has been started.
//!
//! Nothing below is measured until the world has a [`Profiler`]. Measuring changes no particle, and
//! allocates nothing in a step.
//!
//! ```
//! # #[cfg(feature = "std")] {
//! use std::sync::Arc;
//! use emberlane::World;
//! use emberlane::profile::{Pass, Phase, Profiler, SystemClock};
//!
//! let mut world = World::new();
//! world.set_profiler(Some(Profiler::new(Arc::new(SystemClock::default()))))?;
//! world.step(1.0 / 60.0);
//! let profile = world.profile();
//! println!("{} particles, {} ns in jobs", profile.total.live, profile.time(Phase::Job));
//! for effect in &profile.effects {
//!     println!("{}: {} ns in forces", effect.program.effect().name, effect.time(Pass::Forces));
//! }
//! # }
//! # Ok::<(), emberlane::WorldError>(())
//! ```

#[cfg(feature = "std")]
pub use crate::base::SystemClock;
pub use crate::base::{Clock, Pass, Phase};
pub use crate::sim::{Counts, EffectProfile, PoolProfile, Profile, Profiler, Span};

#[cfg(all(doctest, feature = "std"))]
#[doc = include_str!("../../docs/profiling.md")]
struct Manual;
