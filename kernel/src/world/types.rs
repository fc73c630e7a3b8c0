//! What a host passes to a world and gets back.

use alloc::string::String;
use core::fmt;

use glam::{Affine3A, Vec3};

use super::Controls;
use crate::SimdLevel;

/// Names an instance in the [`World`](super::World) that spawned it. Once that instance has been
/// removed the handle is stale for good, even when another takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Handle {
    /// As one number that is never 0, for a saved game or another language.
    pub const fn to_bits(self) -> u64 {
        ((self.generation as u64) << 32) | self.index.wrapping_add(1) as u64
    }

    /// The reverse of [`Handle::to_bits`]. A number that names no instance gives a stale handle.
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: (bits as u32).wrapping_sub(1), generation: (bits >> 32) as u32 }
    }
}

/// A clip, signal, parameter or node of an instance's effect: a `&str` or a `usize`.
///
/// A name is searched for in each call, but still holds after a [swap](super::World::swap_program).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Which<'a> {
    /// The first that has this name.
    Name(&'a str),
    /// Its place in the effect's list.
    Index(usize),
}

impl<'a> From<&'a str> for Which<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for Which<'a> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl From<usize> for Which<'_> {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// The settings of a [`World`](super::World).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The vector instructions to use. With `None`, the fastest that the CPU has.
    pub simd: Option<SimdLevel>,
    /// The most bytes that the world may take from the allocator. By default there is no limit.
    ///
    /// Where that is met depends on the platform and on what has played before, so it is a backstop.
    /// For limits that are part of the simulation, set a [`Budget`](super::Budget).
    pub memory_limit: usize,
    /// Starts the sequence of seeds for instances that are spawned without one.
    pub seed: u64,
    /// Seconds in one step of a prewarm or a seek: 1/60 by default. Set it to the game's own step to get
    /// exactly the state that stepping would give.
    pub prewarm_step: f32,
    /// The most prewarm steps, at least 1, that an instance takes in one step of the world. Until it
    /// has taken them all it is not in the view. By default it takes them all at once.
    pub prewarm_steps_per_frame: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            simd: None,
            memory_limit: usize::MAX,
            seed: 0,
            prewarm_step: 1.0 / 60.0,
            prewarm_steps_per_frame: u32::MAX,
        }
    }
}

/// How to start an instance.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Spawn<'a> {
    /// From the effect's frame to the world.
    pub transform: Affine3A,
    /// Equal seeds give equal particles. With `None` it is the effect's, or the world picks one; those that it picks can
    /// change with the version of the `fastrand` crate, so set seeds for anything that you store.
    pub seed: Option<u64>,
    /// Room for live particles in the first pools. The rest get the program's defaults.
    pub capacities: &'a [u32],
    /// Its controls from the start.
    pub controls: Controls,
    /// Whether it is removed in the step after it has finished. One that would go on for ever is
    /// stopped after one pass of its timeline.
    pub fire_and_forget: bool,
}

impl Spawn<'_> {
    /// Unturned and unscaled, at `position`.
    pub fn at(position: Vec3) -> Self {
        Self::with_transform(Affine3A::from_translation(position))
    }

    /// With any transform, mirrored and flattened ones included.
    pub fn with_transform(transform: Affine3A) -> Self {
        Self { transform, ..Self::default() }
    }

    /// The same, with a seed.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The same, [removing itself](Spawn#structfield.fire_and_forget) when it is over.
    #[must_use]
    pub fn fire_and_forget(self) -> Self {
        Self { fire_and_forget: true, ..self }
    }

    /// The same, with some of its controls changed.
    #[must_use]
    pub fn adjusted(mut self, change: impl FnOnce(&mut Controls)) -> Self {
        change(&mut self.controls);
        self
    }
}

/// Counts of particles, over all of an instance's pools.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Alive now.
    pub live: u64,
    /// The most that can be alive.
    pub capacity: u64,
    /// Born since the instance was spawned.
    pub born: u64,
    /// Births that were due but found their pool full or the budget spent, or were past the limit on linked births. A
    /// step of many lifetimes adds those of its births that would not all have fitted at once.
    pub dropped: u64,
    /// Events that the host was not told of, as there were [too many](crate::limits::MAX_SIGNALS) in a step.
    pub missed_events: u64,
}

/// Why a call was refused. The world's particles and instances are as they were, but a call that
/// grows pools may have done part of its work when memory or the budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WorldError {
    /// The handle's instance has been removed.
    StaleHandle,
    /// The named argument is NaN, infinite or past one of the [`limits`](crate::limits).
    OutOfRange(&'static str),
    /// The effect has no clip, signal, parameter or node, as this says, of that name.
    UnknownName(&'static str),
    /// The [`Budget`](super::Budget) has too few bytes left at the instance's priority.
    OverBudget {
        /// Bytes that were asked for.
        needed: u64,
        /// Bytes that were left.
        available: u64,
    },
    /// The world has reached its [`memory_limit`](Config::memory_limit).
    OverMemoryLimit {
        /// Bytes of the allocation that was refused.
        needed: usize,
        /// Bytes that were left.
        available: usize,
    },
    /// The allocator refused.
    OutOfMemory,
    /// This CPU or this build does not have the level.
    SimdUnavailable(SimdLevel),
}

impl fmt::Display for WorldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StaleHandle => f.write_str("the instance has been removed"),
            Self::OutOfRange(name) => write!(f, "the {name} is not finite or is out of range"),
            Self::UnknownName(what) => write!(f, "the effect has no {what} of that name"),
            Self::OverBudget { needed, available } => {
                write!(
                    f,
                    "{needed} more bytes are needed, and the budget has {available} left at that priority"
                )
            }
            Self::OverMemoryLimit { needed, available } => {
                write!(f, "{needed} more bytes are needed, and the memory limit leaves {available}")
            }
            Self::OutOfMemory => f.write_str("out of memory"),
            Self::SimdUnavailable(level) => write!(f, "this CPU or build does not support {level}"),
        }
    }
}

impl core::error::Error for WorldError {}
